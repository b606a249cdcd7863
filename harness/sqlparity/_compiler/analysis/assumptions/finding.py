"""Finds the assumptions of a statement, on its source tree before any rewrite."""

from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler import breaches as names
from sqlparity._compiler.analysis.assumptions.collations import icu_text
from sqlparity._compiler.analysis.assumptions.guarantees import Guarantees, guaranteed_of
from sqlparity._compiler.analysis.assumptions.uses import (
    SOURCE_ERRORS,
    STATEMENTS,
    AssumptionUse,
    Finder,
)
from sqlparity._compiler.analysis.collated import has_icu_text
from sqlparity._compiler.catalog import TableDef
from sqlparity._compiler.dialect import Dialect
from sqlparity._compiler.facts import FACTS, facts, has_facts, type_of
from sqlparity._compiler.frontend.types.calls import is_aggregate
from sqlparity._compiler.frontend.types.constants import integer_of, text_of
from sqlparity._compiler.frontend.types.overloads import MOMENTS
from sqlparity._compiler.rewrite.rules import Context
from sqlparity._core.compiled import Assumption
from sqlparity._core.tables import Table
from sqlparity._core.types import Kind
from sqlparity._syntax.queries.walks import all_nodes, nodes_of, top_down

_FRACTIONS = (Kind.DECIMAL, Kind.REAL, Kind.DOUBLE)
_STRINGS = (Kind.TEXT, Kind.CHAR, Kind.BYTEA, Kind.UNKNOWN)


def assumption_uses(tree: exp.Expr, dialect: Dialect) -> Iterator[AssumptionUse]:
    """Yield each place where a bound statement relies on an assumption."""
    listed, nodes = dialect.values.assumptions, top_down(tree)
    values = FACTS.among(nodes)
    kinds = {known.type.kind for known in values}
    finders: list[Finder] = []
    if kinds.intersection(_STRINGS) or any(known.may_be_empty for known in values):
        finders += listed.text
    if kinds.intersection(_FRACTIONS):
        finders += listed.fractions
    if kinds.intersection(MOMENTS):
        finders += listed.dates
    if kinds & {Kind.INTERVAL, Kind.TIME}:
        finders += listed.lengths_of_time
    if any(known.type.is_carried for known in values):
        finders += listed.carried
    if listed.text and has_icu_text(values):
        finders.append(icu_text)
    finders += listed.always
    for node in nodes if finders else ():
        for find in finders:
            yield from find(node)


def assume(tree: exp.Expr, context: Context) -> None:
    """Record the assumptions of a bound statement."""
    guarantees = Guarantees(tree, context.catalog)
    for each in assumption_uses(tree, context.dialect):
        if not guarantees.cover(each):
            record(each, context)


def record(use: AssumptionUse, context: Context) -> None:
    """Record one use. A rule may do so itself, for a use that has no `breach` to watch for."""
    if use.name == names.BINARY_COLLATION and context.catalog.settings.tsql_collation:
        return
    known, constant = facts(use.value), text_of(use.value)
    is_first = use.name not in context.assumptions
    worded = _worded(use.name, context)
    # An aggregate grows with its rows, which no setting helps.
    is_of_rows = use.name == names.TEXT_LENGTH and any(map(is_aggregate, all_nodes(use.value)))
    context.assume(
        replace(
            worded,
            remedy="" if is_of_rows else worded.remedy,
            location=context.locate(use.value) if is_first else context.location,
            columns=known.columns if use.stored else frozenset(),
            parameters=known.parameters if use.stored else frozenset(),
            source_columns=_origins(use.value, context),
            source_parameters=known.parameters,
            broken_by_source=names.breaks(use.name, constant) and _is_certain(use.value),
            computed=use.breach is not None,
            source_error=SOURCE_ERRORS.get(use.name),
        )
    )


def _origins(value: exp.Expr, context: Context) -> frozenset[tuple[str, str]]:
    """Return the columns that a value comes from, but for the numbers that cut or choose a text."""

    def is_number(owner: str, name: str) -> bool:
        table = context.catalog.relations.get(owner)
        column = table.by_name.get(name) if isinstance(table, TableDef) else None
        return column is not None and column.type.is_number

    known = facts(value)
    return frozenset(c for c in known.columns if not (known.type.is_text and is_number(*c)))


def assume_marker_is_free(source: exp.Expr, lowered: exp.Expr, context: Context) -> None:
    """If a rewrite has used the marker, record that no text of the statement may hold it."""
    character = context.dialect.values.character_function
    calls = (call for call in nodes_of(lowered, exp.Anonymous) if call.name == character)
    if not any(integer_of(call.expressions[0]) == names.MARKER_CODE for call in calls):
        return
    name = names.NONCHARACTER
    values = filter(has_facts, source.find_all(exp.Column, exp.Placeholder, exp.Literal))
    for value in (v for v in values if type_of(v).kind in _STRINGS or type_of(v).is_carried):
        context.assume(
            Assumption(
                name,
                STATEMENTS[name],
                context.location,
                columns=facts(value).columns,
                parameters=facts(value).parameters,
                broken_by_source=names.breaks(name, text_of(value)),
            )
        )


def _is_certain(constant: exp.Expr) -> bool:
    """Tell whether a constant is used whatever the data."""
    return isinstance(constant.parent, exp.Tuple | exp.Alias | exp.Predicate)


def assume_storable(table: Table, definition: TableDef, context: Context) -> None:
    """Record what must be true of a table's rows for the target to store them."""
    keyed = {name for key in (table.primary_key, *table.unique_keys) for name in key}
    for column in table.columns:
        place = frozenset({(table.name, column.name)})
        for name in context.dialect.values.assumptions.column(column, column.name in keyed):
            if name not in guaranteed_of(definition, column.name):
                context.assume(replace(_worded(name, context), columns=place))


def _worded(name: str, context: Context) -> Assumption:
    own = context.dialect.values.assumptions
    text = own.statements.get(name, STATEMENTS[name])
    return Assumption(name, text, context.location, remedy=own.remedies.get(name, ""))
