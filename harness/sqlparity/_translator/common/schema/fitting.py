"""Makes the catalog describe the tables and views of a hand-written schema."""

from collections.abc import Sequence
from dataclasses import replace

from sqlparity._core.errors import RefusalError
from sqlparity._core.scripts import Parameter
from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.names import loose
from sqlparity._translator.common.schema.definitions import Definition
from sqlparity._translator.common.schema.drafts import Draft
from sqlparity._translator.common.values import NULL
from sqlparity._translator.results import PortColumn, PortRelation

_EXACT_NUMBERS = {Kind.BOOLEAN, Kind.SMALLINT, Kind.INT, Kind.BIGINT, Kind.DECIMAL}
_FAMILIES = (_EXACT_NUMBERS, {Kind.TEXT, Kind.CHAR}, {Kind.DATE, Kind.TIMESTAMP})


def counterpart(found: Definition, relations: Sequence[PortRelation]) -> PortRelation | None:
    """Return the relation of the same name, in any schema if it is the only one."""
    named = [each for each in relations if loose(each.name) == loose(found.name)]
    placed = [each for each in named if loose(each.schema) == loose(found.schema)]
    return next(iter(placed or (named if len(named) == 1 else ())), None)


def fit(draft: Draft, written: PortRelation) -> None:
    """Give a relation the names and types that were written for it. It then needs no statement."""
    relation, by_name = draft.relation, {loose(each.name): each for each in written.columns}
    relation.port_schema, relation.port = written.schema, written.name
    relation.columns = [_fitted(draft, it, by_name.get(loose(it.name))) for it in relation.columns]
    kept = [each.port for each in relation.columns if not each.refusal]
    is_complete = len(kept) == len(relation.columns)
    relation.is_whole = is_complete and kept == [each.name for each in written.columns]
    relation.refusal = relation.write_refusal = None
    relation.assumptions = relation.write_assumptions = ()
    draft.context.assumptions, draft.context.uses_collation = {}, False
    for made in (draft.statements, draft.indexes, draft.last, draft.after_rows, draft.left_out):
        made.clear()


def _fitted(draft: Draft, column: Column, written: PortColumn | None) -> Column:
    what, context = f"'{draft.relation.name}.{column.name}'", draft.context
    try:
        if not written:
            raise RefusalError(f"the hand-written schema has nothing for {what}; add that column")
        value = column.value
        if value is NULL:
            typed = Parameter(written.name, written.type, context.location)
            value = draft.rules.values.parameter(typed, context)
        if not _are_alike(value.held, written.type):
            found = "another type" if written.type.kind is Kind.UNKNOWN else written.type
            reason = f"the hand-written schema has {found} for {what}"
            raise context.refuse(context.location, reason, f"make it {value.held}")
        if written.ignores_case and not draft.ignores_case(value):
            reason = f"the hand-written schema ignores the case of {what}, and the source does not"
            raise context.refuse(context.location, reason, f"make it {value.held}")
    except RefusalError as error:
        return replace(column, refusal=RefusalError(error.message, context.location))
    # Most functions make plain text of a citext, so it needs the collation as plain text does.
    ignores_case = written.ignores_case and not written.is_citext
    value = replace(value, held=written.type, ignores_case=ignores_case)
    return Column(
        column.name,
        written.name,
        value,
        column.default,
        replaces_null=column.replaces_null,
        generated=column.generated,
    )


def _are_alike(usual: SqlType, written: SqlType) -> bool:
    kinds = {usual.kind, written.kind}
    return len(kinds) == 1 or any(kinds <= family for family in _FAMILIES)
