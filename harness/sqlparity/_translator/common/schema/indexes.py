"""Indexes, and what makes a unique key treat NULL as the source's does."""

from collections.abc import Sequence

from sqlglot import exp

from sqlparity._core.scripts import Statement
from sqlparity._core.types import Kind
from sqlparity._syntax import statements as tree
from sqlparity._translator.common.layout import fits, hanging
from sqlparity._translator.common.names import spelt
from sqlparity._translator.common.nodes import operands
from sqlparity._translator.common.schema.definitions import Rule
from sqlparity._translator.common.schema.drafts import Draft
from sqlparity._translator.common.schema.formulas import storable
from sqlparity._translator.common.text import Sql, chain, listed, sql
from sqlparity._translator.common.values import Value

_MOST_COLUMNS = 32
# What stands for NULL in an index, beside a flag that tells it from the value itself.
_STAND_INS = {
    Kind.BOOLEAN: "false",
    **dict.fromkeys((Kind.SMALLINT, Kind.INT, Kind.BIGINT, Kind.DECIMAL), "0"),
    **dict.fromkeys((Kind.REAL, Kind.DOUBLE), "0"),
    **dict.fromkeys((Kind.TEXT, Kind.CHAR, Kind.BYTEA), "'0'"),
    **dict.fromkeys((Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ), "'2000-01-01'"),
    **dict.fromkeys((Kind.TIME, Kind.INTERVAL), "'00:00'"),
    Kind.UUID: "'00000000-0000-0000-0000-000000000000'",
}


def key_values(draft: Draft, rule: Rule) -> list[Value]:
    """Return what a key or an index is of."""
    columns = [draft.value(each) for each in rule.columns]
    keys = rule.node.keys if isinstance(rule.node, tree.CreateIndex) else ()
    values = [
        storable(key.value.read(), draft, "an index")
        if isinstance(key.value, tree.Expression)
        else columns.pop(0)
        for key in keys
    ] or columns
    if not values or any(each.held.kind not in _STAND_INS for each in values):
        raise draft.context.refuse(rule.node, "an index on this type is not translated")
    return values


def add_index(draft: Draft, rule: Rule, index: tree.CreateIndex, name: str) -> None:
    values, dialect = key_values(draft, rule), draft.context.dialect
    orders = [" DESC" * key.descending for key in index.keys] or [""]
    items = [_item(value) + order for value, order in zip(values, orders, strict=True)]
    wanted = {dialect.key(dialect.name(each)) for each in index.included}
    included = [
        Sql(spelt(each.port))
        for each in draft.relation.columns
        if dialect.key(each.name) in wanted and not each.refusal
    ][: max(_MOST_COLUMNS - len(items), 0)]
    rest = [f"INCLUDE {listed(included)}"] if included else []
    _create(draft, rule, name, items, rest, _filter(draft, rule))


def limit_nulls(draft: Draft, rule: Rule, values: Sequence[Value], *, takes_all_null: bool) -> None:
    """Both sources take two NULLs for equal, and PostgreSQL 14 can only do so in a second index.

    A key that `takes_all_null` passes over the rows that have nothing but NULL in it.
    """
    optional = [it for it in values if it.nullable and it.text not in _filtered_out(draft, rule)]
    if not optional or (takes_all_null and len(values) == 1):
        return
    if rule.deferral:
        raise draft.context.refuse(rule.node, "a deferrable key that takes NULL is not translated")
    tests = [*_filter(draft, rule), chain("OR", [sql("{} IS NULL", it) for it in optional])]
    if takes_all_null and len(optional) == len(values):
        tests.append(chain("OR", [sql("{} IS NOT NULL", it) for it in values]))
    items = [_item(each) for each in values if each not in optional]
    for value in optional:
        items.append(f"({sql('{} IS NULL', value)})")
        if len(optional) > 1:
            items.append(f"COALESCE({value}, {_STAND_INS[value.held.kind]})")
    stem = rule.name or "_".join([draft.relation.port, *(each.label for each in values)])
    _create(draft, rule, draft.take_name(f"{stem}_nulls"), items, [], tests)


def _where(rule: Rule) -> list[exp.Expr]:
    where = rule.node.where if isinstance(rule.node, tree.CreateIndex) else None
    return [*operands(where.read(), exp.And)] if where else []


def _filter(draft: Draft, rule: Rule) -> list[Sql]:
    return [*map(draft.scope.condition, _where(rule))]


def _filtered_out(draft: Draft, rule: Rule) -> set[str]:
    """Return the columns that the filter says are not NULL."""
    tests = (each.this for each in _where(rule) if isinstance(each, exp.Not))
    return {draft.scope.value(test.this).text for test in tests if isinstance(test, exp.Is)}


def _create(
    draft: Draft, rule: Rule, name: str, items: list[str], rest: list[str], tests: list[Sql]
) -> None:
    parts = [
        f"CREATE {'UNIQUE ' * rule.is_unique}INDEX {spelt(name)}",
        f"ON {draft.name} {listed([*map(Sql, items)])}",
        *rest,
        *([hanging(f"WHERE {chain('AND', tests)}")] if tests else []),
    ]
    text = " ".join(parts) if fits(" ".join(parts)) else hanging("\n".join(parts))
    draft.indexes.append(Statement(text, rule.node.place))


def _item(value: Value) -> str:
    return value.text if value.label else f"({value})"
