"""Oracle's answers to what shared code asks about values."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.regexps.nodes import UnportedError
from sqlparity._core.scripts import Parameter
from sqlparity._core.types import Kind, SqlType
from sqlparity._syntax.oracle.words import NEWER
from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.context import Context
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.standard.rules import StandardValues
from sqlparity._translator.common.text import Sql, sql, string
from sqlparity._translator.common.values import SourceType, Value, computed, predicate
from sqlparity._translator.oracle.values import (
    comparisons,
    constants,
    conversions,
    operators,
    storing,
    types,
)
from sqlparity._translator.oracle.values.functions import (
    aggregates,
    dates,
    numbers,
    signatures,
    strings,
)
from sqlparity._translator.oracle.values.sites import Site
from sqlparity._translator.oracle.values.types import Family, family

_DRAWS = ("NEXTVAL", "CURRVAL")
_VOLATILE = ("nextval(", "gen_random_uuid(", "random(")
_PARAMETER_TYPES = {
    **dict.fromkeys((Kind.SMALLINT, Kind.INT, Kind.BIGINT), SourceType("number", scale=0)),
    **dict.fromkeys((Kind.TIMESTAMP, Kind.TIMESTAMPTZ), SourceType("timestamp")),
    Kind.TEXT: SourceType("varchar2"),
    Kind.CHAR: SourceType("char"),
    Kind.DECIMAL: SourceType("number"),
    Kind.REAL: SourceType("binary_float"),
    Kind.DOUBLE: SourceType("binary_double"),
    Kind.DATE: SourceType("date"),
    Kind.INTERVAL: SourceType(types.DAYS),
    Kind.BYTEA: SourceType("raw"),
    Kind.BOOLEAN: SourceType("number", precision=1, scale=0),
}


class Values(StandardValues):
    count_type = types.COUNT
    rank_type = types.RANK
    fraction_type = types.INEXACT

    def value(self, node: exp.Expr, scope: Scope) -> Value:
        with _at(node, scope) as site:
            result = _own_value(site) or super().value(node, scope)
            _require_one_draw(site, result)
            return _as_held(site, result)

    def condition(self, node: exp.Expr, scope: Scope) -> Value:
        with _at(node, scope) as site:
            match node:
                case exp.Like() | exp.Escape():
                    return comparisons.like(site)
                case exp.Anonymous(expressions=[test]) if site.name == "LNNVL":
                    return predicate("{} IS NOT TRUE", scope.condition(test), nullable=False)
                case exp.Anonymous() | exp.Column() | exp.Boolean():
                    if (test := scope.value(node)).held.kind is Kind.BOOLEAN:
                        return test
            return super().condition(node, scope)

    def declared(self, written: exp.Expr, collation: str, context: Context) -> Value:
        return types.declared(written, collation, context)

    def limits(self, column: Value) -> Sql | None:
        most = 10 ** (column.type.precision or 0) - 1
        is_wider = column.held.is_integer and most
        return sql("{} BETWEEN {} AND {}", column, -most, most) if is_wider else None

    def parameter(self, parameter: Parameter, context: Context) -> Value:
        value = super().parameter(parameter, context)
        if (type_ := _PARAMETER_TYPES.get(parameter.type.kind)) is None:
            return value
        if parameter.type.is_text:
            return types.never_empty(replace(value, type=type_, held=types.TEXT))
        return replace(value, type=type_)

    def unified(self, values: Sequence[Value], node: exp.Expr, scope: Scope) -> list[Value]:
        with _at(node, scope) as site:
            return comparisons.unified(site, values)

    def comparable(self, values: Sequence[Value], node: exp.Expr, scope: Scope) -> list[Value]:
        with _at(node, scope) as site:
            return comparisons.comparable(site, values)

    def assigned(self, value: Value, column: Column, node: exp.Expr, scope: Scope) -> Value:
        with _at(node, scope) as site:
            return storing.assigned(site, value, column.value)

    def widened(self, value: Value, node: exp.Expr, scope: Scope) -> Value:
        """Forget the bounds and facts that hold only in the first round of a recursion."""
        if family(value) is Family.TEXT:
            return replace(value, type=types.Known("varchar2"), held=types.TEXT)
        type_ = types.Known(value.type.name, is_inexact=types.known(value).is_inexact)
        return replace(
            value, type=type_, held=types.NUMERIC if type_.name == "number" else value.held
        )


@contextmanager
def _at(node: exp.Expr, scope: Scope) -> Iterator[Site]:
    site = Site(node, scope)
    try:
        yield site
    except UnportedError as error:
        raise scope.context.refuse(node, f"not translated: {error}", error.instead) from None


def _own_value(site: Site) -> Value | None:
    has_booleans = site.scope.context.settings.oracle_version >= NEWER
    match site.node:
        case exp.Dot(expression=exp.Var(name="NEXTVAL" | "CURRVAL")):
            return _sequence_number(site)
        case exp.Predicate() | exp.Connector() | exp.Not() if has_booleans:
            return replace(site.scope.condition(site.node), type=SourceType("boolean"))
        case exp.Neg():
            return operators.negation(site)
        case exp.Add() | exp.Sub() | exp.Mul() | exp.Div():
            return operators.operation(site)[0]
        case exp.DPipe():
            return strings.concatenated(site, *strings.joined_parts(site))
        case exp.Rand():
            return numbers.drawn(site)
        case exp.Trim():
            return strings.trim(site)
        case exp.Cast():
            return storing.cast(site)
        case exp.Extract():
            return dates.extracted(site)
        case exp.DateDiff():
            ends = (conversions.as_moment(site, site.value(it)) for it in ("this", "expression"))
            return dates.between(*ends)
        case exp.AtTimeZone():
            value = conversions.as_moment(site, site.value("this"))
            return storing.rezoned(site, value, site.value("zone"), is_local=False)
        case exp.Anonymous():
            return signatures.called(site) or aggregates.translated(site)
        case exp.Window() | exp.WithinGroup() | exp.IgnoreNulls():
            return aggregates.translated(site)
    return constants.translated(site)


def _as_held(site: Site, value: Value) -> Value:
    """Read a CHAR or a NUMBER that a hand-written table, or a function, gives in another type."""
    is_column = isinstance(site.node, exp.Column) and not isinstance(value.type, types.Known)
    if is_column and value.type.name == "char" and value.held.kind is Kind.TEXT:
        padded = SqlType(Kind.CHAR, value.type.length)
        return replace(value.wrapped(f"{{}}::{padded}"), held=padded) if padded.length else value
    if value.type.name != "number" or value.held.kind not in (Kind.BOOLEAN, Kind.REAL, Kind.DOUBLE):
        return value
    held = types.INT if value.held.kind is Kind.BOOLEAN else types.NUMERIC
    is_before_window = isinstance(site.node.parent, exp.Window) and site.node.arg_key == "this"
    return value if is_before_window else replace(value.wrapped(f"{{}}::{held}"), held=held)


def _sequence_number(site: Site) -> Value:
    context, sequence = site.scope.context, site.node.this
    parts = (
        (sequence.this, sequence.expression) if isinstance(sequence, exp.Dot) else (None, sequence)
    )
    schema, name = map(context.dialect.name, parts)
    if not (spelt := context.catalog.sequences.get(context.key(schema, name))):
        raise site.invalid(f"the schema has no sequence {name}")
    word = site.node.expression.name
    row = site.node.find_ancestor(exp.Select, exp.Tuple, exp.Update) or site.node
    draws = [
        each
        for each in row.find_all(exp.Dot, bfs=False)
        if each.expression.name in _DRAWS and each.this.name.upper() == sequence.name.upper()
    ]
    # Oracle draws once for a row, however often and in whatever order the sequence is named.
    if len(draws) > 1 and any(each.expression.name == "NEXTVAL" for each in draws):
        if not _is_computed_first(draws[0], row, site.scope):
            raise site.refuse("this second use of a sequence in a row", "give it the first column")
        word = "NEXTVAL" if site.node is draws[0] else "CURRVAL"
    type_ = types.number_type(None, 0)
    return computed(f"{word.lower()}({{}})", string(spelt), type=type_, held=types.BIGINT)


def _is_computed_first(draw: exp.Expr, row: exp.Expr, scope: Scope) -> bool:
    """PostgreSQL computes the values of an INSERT in the order of the table's columns."""
    if isinstance(row, exp.Update) or row.expressions[0].unalias() is not draw:
        return False
    write = row.find_ancestor(exp.Insert)
    if not write or not isinstance(write.this, exp.Schema):
        return bool(write or isinstance(row, exp.Select))
    first = write.this.expressions[0]
    name = scope.context.dialect.name(first.this if isinstance(first, exp.Column) else first)
    return name == scope.context.relation(write.this.this).columns[0].name


def _require_one_draw(site: Site, result: Value) -> None:
    """A wrapper that repeats its operand would get another value each time."""
    written = sum(map(result.text.count, _VOLATILE))
    if written > 1 and 0 < site.draws < written:
        raise site.refuse("this use of a new or random value, which would be computed twice,")
