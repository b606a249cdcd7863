"""A table's columns: their types, defaults, identities and formulas."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._core.errors import RefusalError
from sqlparity._core.scripts import Statement
from sqlparity._core.types import Kind
from sqlparity._syntax import statements as tree
from sqlparity._translator.common.assumptions import COMPUTABLE
from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.forms import read
from sqlparity._translator.common.names import SYSTEM_COLUMNS, port_names, spelt
from sqlparity._translator.common.schema.definitions import Field, Rule
from sqlparity._translator.common.schema.drafts import Draft, refusing
from sqlparity._translator.common.schema.formulas import storable
from sqlparity._translator.common.schema.sequences import (
    counted,
    identity_sequence,
    numbering,
    spelt_options,
)
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.text import Binding, Sql, enclosed, sql, string
from sqlparity._translator.common.values import COLLATION, NULL, Value


def declare_columns(draft: Draft) -> None:
    """Give a table's relation the columns that have a type, and places for its formulas."""
    table, context = draft.definition, draft.context
    names = port_names((each.name for each in table.columns), SYSTEM_COLUMNS)
    rules = [rule for rule in table.rules if rule.is_enabled]
    for field, name in zip(table.columns, names, strict=True):
        column = Column(field.name, name, NULL, refusal=field.refusal)
        try:
            if field.type and not field.refusal:
                own = field.collation.text if field.collation else ""
                with refusing(field.span.place):
                    value = draft.rules.values.declared(field.type.read(), own, context)
                column = replace(column, value=_stored(value, draft, field, name, rules))
        except RefusalError as error:
            column = replace(column, refusal=error)
        draft.relation.columns.append(column)


def _stored(value: Value, draft: Draft, field: Field, name: str, rules: list[Rule]) -> Value:
    using = [rule for rule in rules if field in rule.columns]
    return replace(
        value.written(Sql(spelt(name))),
        nullable=not field.required and not any(rule.is_primary for rule in using),
        is_indexed=bool(using),
        columns=value.columns | {(draft.definition.title, field.name)},
    )


def complete_columns(draft: Draft) -> dict[Field, str]:
    """Work out how each column gets its value, and return the lines of those that are kept."""
    lines, columns = {}, draft.relation.columns
    for position, field in enumerate(draft.definition.columns):
        column, filling = columns[position], ""
        try:
            with refusing(field.span.place):
                if column.refusal:
                    raise column.refusal
                column, filling = _filled(draft, field, column)
        except RefusalError as error:
            is_missed = field.required or field.default
            column = replace(column, refusal=error, default_refusal=error if is_missed else None)
            draft.leave_out(f"the column '{field.name}'", error)
        else:
            value = column.value
            draft.context.uses_collation |= value.ignores_case
            limit = None if field.formula else draft.rules.values.limits(read(column))
            parts = (
                *(spelt(column.port), str(value.held), f"COLLATE {COLLATION}" * value.ignores_case),
                *("NOT NULL" * (field.required and not field.identity), filling),
                f"CHECK ({limit})" * bool(limit),
            )
            lines[field] = " ".join(filter(None, parts))
        columns[position] = column
    return lines


def _filled(draft: Draft, field: Field, column: Column) -> tuple[Column, str]:
    if field.formula:
        return _computed(draft, field, field.formula, column)
    if not field.type:
        raise draft.context.refuse(field.span.place, "a column with no type is not translated")
    if field.identity:
        return _numbered(draft, field.identity, column)
    if not field.default:
        return column, ""
    scope = Scope(draft.context, draft.rules)
    column = replace(column, replaces_null=field.default.replaces_null)
    try:
        with refusing(field.default.place):
            node = field.default.value.read()
            value = draft.rules.values.assigned(scope.value(node), column, node, scope)
    except RefusalError as error:
        draft.leave_out(f"the default of '{field.name}'", error)
        return replace(column, default_refusal=error), ""
    # Its grammar takes only some operators, and would take a COLLATE for the column's.
    written = enclosed(value.text) if value.binding < Binding.SIGN else value.text
    return (column, "") if value.is_null else (replace(column, default=value), f"DEFAULT {written}")


def _computed(
    draft: Draft, field: Field, formula: tree.Generated, column: Column
) -> tuple[Column, str]:
    context, node = draft.context, formula.value.read()
    gathered, context.assumptions = context.assumptions, {}
    try:
        scope, rules = draft.scope, draft.rules.values
        value = storable(node, draft, "a computed column")
        if field.type:
            value, facts = rules.assigned(value, column, node, scope), column.value
        else:
            value = rules.settled(value, node, scope)
            facts = _stored(value, draft, field, column.port, draft.definition.rules)
            facts = replace(facts, nullable=facts.nullable and value.nullable)
            facts = replace(facts, ignores_case=value.held.is_text and draft.ignores_case(value))
        draft.relation.assumptions += tuple(context.assumptions.values())
        if not formula.stored and node.find(exp.Div, exp.Mod, exp.Cast, exp.Convert):
            context.assume(COMPUTABLE, node, value)
    finally:
        context.assumptions |= gathered
    if facts.held.kind is Kind.UNKNOWN:
        raise context.refuse(node, "a computed column of no known type is not translated")
    column = replace(column, value=facts, generated="formula")
    return column, f"GENERATED ALWAYS AS {enclosed(value.text)} STORED"


def _numbered(draft: Draft, identity: tree.Identity, column: Column) -> tuple[Column, str]:
    """Every identity takes values BY DEFAULT, so that rows can be copied in."""
    said, held = numbering(identity.options), column.value.held
    column = replace(
        column,
        generated="identity" if identity.always else "default identity",
        replaces_null=identity.replaces_null,
    )
    schema, options = draft.relation.port_schema, spelt_options(said, counted(held))
    sequence = spelt(schema, draft.take_name(f"{draft.relation.port}_{column.port}_seq"))
    if held.is_integer:
        owned = identity_sequence(draft.relation, column)
        column = replace(column, default=sql("nextval({})", owned))
        return column, "GENERATED BY DEFAULT AS IDENTITY" + f" ({options})" * bool(options)
    place, column = identity.place, replace(column, default=sql("nextval({})", string(sequence)))
    draft.statements.append(Statement(f"CREATE SEQUENCE {sequence} {options}".rstrip(), place))
    owning = f"ALTER SEQUENCE {sequence} OWNED BY {draft.name}.{spelt(column.port)}"
    draft.last.append(Statement(owning, place))
    return column, f"NOT NULL DEFAULT {column.default}"
