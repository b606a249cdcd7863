"""T-SQL's answers to what shared code asks about values."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._core.scripts import Parameter, placeholder
from sqlparity._core.types import Kind
from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.context import Context
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.standard.rules import StandardValues
from sqlparity._translator.common.text import Sql, sql
from sqlparity._translator.common.values import BPCHAR, UNKNOWN, UNTYPED, SourceType, Value
from sqlparity._translator.tsql.values import (
    collations,
    comparisons,
    constants,
    conversions,
    operators,
    patterns,
    types,
)
from sqlparity._translator.tsql.values.comparisons import NEW_UUID
from sqlparity._translator.tsql.values.functions import (
    aggregates,
    casts,
    choices,
    dates,
    numbers,
    searches,
    strings,
    zones,
)
from sqlparity._translator.tsql.values.sites import Function, Site
from sqlparity._translator.tsql.values.types import Family, family, held_as

_UUID = SourceType("uniqueidentifier")
_FUNCTIONS: dict[str, Function] = {
    **casts.FUNCTIONS,
    **choices.FUNCTIONS,
    **dates.FUNCTIONS,
    **numbers.FUNCTIONS,
    **searches.FUNCTIONS,
    **strings.FUNCTIONS,
    **zones.FUNCTIONS,
    **dict.fromkeys(("NEWID", "NEWSEQUENTIALID"), (0, 0, lambda at: at.make(_UUID, NEW_UUID))),
}
_OF_NODES: dict[type, Callable[[Site], Value]] = {
    **dict.fromkeys((exp.Literal, exp.National, exp.HexString), constants.literal),
    **dict.fromkeys((exp.Cast, exp.Convert), casts.cast),
    **dict.fromkeys(operators.SIGNS, operators.operation),
    exp.DPipe: operators.piped,
    exp.Neg: operators.negated,
    exp.BitwiseNot: operators.inverted,
    exp.Collate: collations.explicit,
    exp.Trim: searches.trim,
    exp.AtTimeZone: zones.at_time_zone,
    exp.CurrentTimestamp: dates.now,
}
_SINCE_2022 = ("GREATEST", "LEAST", "DATETRUNC")
# As the engine declares a parameter.
_OF_PARAMETERS = {
    Kind.BOOLEAN: types.BIT,
    Kind.SMALLINT: SourceType("smallint"),
    Kind.INT: types.INT,
    Kind.BIGINT: types.BIGINT,
    Kind.DECIMAL: types.DECIMAL,
    Kind.REAL: SourceType("real"),
    Kind.DOUBLE: types.FLOAT,
    Kind.CHAR: SourceType("nchar", 1),
    Kind.TEXT: types.TEXT_PARAMETER,
    Kind.DATE: types.DATE,
    Kind.TIME: SourceType("time", precision=6),
    Kind.TIMESTAMP: SourceType("datetime2", precision=6),
    Kind.TIMESTAMPTZ: SourceType("datetime2", precision=6),
    Kind.UUID: _UUID,
    Kind.BYTEA: SourceType("varbinary"),
}


class Values(StandardValues):
    def value(self, node: exp.Expr, scope: Scope) -> Value:
        at = Site(node, scope)
        called = node.this if isinstance(node, exp.Window | exp.WithinGroup) else node
        if isinstance(called, exp.Anonymous) and called.name.upper() in aggregates.NAMES:
            return aggregates.aggregate(node, Site(called, scope))
        match node:
            case exp.Window(this=exp.WithinGroup(this=ranked)) if (
                ranked.name.upper() in aggregates.PERCENTILES
            ):
                return aggregates.percentile(node, Site(ranked, scope))
            case _ if type(node) in _OF_NODES:
                return _OF_NODES[type(node)](at)
            case exp.Parameter() if at.name == "@DATEFIRST":
                return constants.number(dates.first_weekday(at))
            case exp.Anonymous() if at.name in _FUNCTIONS:
                return _call(at)
            case exp.Column() | exp.Parameter():
                return collations.implicit(_as_usual(super().value(node, scope)))
        return super().value(node, scope)

    def condition(self, node: exp.Expr, scope: Scope) -> Value:
        if isinstance(node, exp.Like | exp.Escape):
            return patterns.like(node, Site(node, scope))
        return super().condition(node, scope)

    def parameter(self, parameter: Parameter, context: Context) -> Value:
        given = parameter.type
        type_ = _OF_PARAMETERS.get(given.kind, UNTYPED)
        if given.kind is Kind.DECIMAL and given.precision:
            type_ = types.decimal(given.precision, given.scale or 0)
        type_ = replace(type_, length=given.length) if given.length else type_
        return Value(placeholder(parameter.name), type=type_, held=given)

    def declared(self, written: exp.Expr, collation: str, context: Context) -> Value:
        """Return the facts of a column of this type, with the DDL's COLLATE if it has one."""
        type_ = types.read_type(written, 1, context)
        if family(type_) is not Family.TEXT:
            return Value("", type=type_, held=held_as(type_))
        own = collations.named(collation, context)
        type_ = replace(type_, collation=own.name)
        return Value("", type=type_, held=held_as(type_), ignores_case=own.ignores_case)

    def limits(self, column: Value) -> Sql | None:
        """Return the check that keeps a column within its type, where PostgreSQL's is wider."""
        if column.type.name == "smallmoney":
            return sql("{} BETWEEN -214748.3648 AND 214748.3647", column)
        return sql("{} BETWEEN 0 AND 255", column) if column.type.name == "tinyint" else None

    def unified(self, values: Sequence[Value], node: exp.Expr, scope: Scope) -> list[Value]:
        return conversions.alike(values, Site(node, scope))

    def comparable(self, values: Sequence[Value], node: exp.Expr, scope: Scope) -> list[Value]:
        return comparisons.comparable(values, Site(node, scope))

    def settled(self, value: Value, node: exp.Expr, scope: Scope) -> Value:
        if value.held != UNKNOWN:
            return value
        if value.is_undeclared:
            raise conversions.needs_type(value, Site(node, scope))
        if family(value.type) is Family.TEXT:
            return replace(value, held=held_as(types.VARCHAR))
        return types.cast(value, types.INT if value.type == UNTYPED else value.type)

    def assigned(self, value: Value, column: Column, node: exp.Expr, scope: Scope) -> Value:
        return conversions.stored(value, column.value, Site(node, scope))

    def sort_key(self, value: Value, node: exp.Expr, scope: Scope) -> Value:
        return comparisons.sort_key(value, Site(node, scope))

    def group_key(self, value: Value, node: exp.Expr, scope: Scope) -> Value:
        return comparisons.group_key(value, Site(node, scope))


def _call(at: Site) -> Value:
    least, most, translate = _FUNCTIONS[at.name]
    if at.name in _SINCE_2022 and at.scope.context.settings.tsql_version < 2022:
        raise at.invalid(f"{at.name} needs tsql_version = 2022")
    if not least <= len(at.node.expressions) <= most:
        raise at.invalid(f"{at.name} does not take {len(at.node.expressions)} arguments")
    return translate(at)


def _as_usual(value: Value) -> Value:
    """Convert a column that a hand-written table holds in another kind of type."""
    held, usual = value.held, held_as(value.type)
    is_alike = held.kind is usual.kind or (held.is_integer and usual.is_integer)
    if is_alike or held == BPCHAR or UNKNOWN in (held, usual):
        return value
    if usual.kind is Kind.BOOLEAN:
        return replace(value.wrapped("{} <> 0"), held=usual)
    number = value.wrapped("{}::integer") if held.kind is Kind.BOOLEAN else value
    return types.cast(number, value.type)
