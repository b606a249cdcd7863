"""`WITH`, `SELECT` and `ORDER BY`."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Generic

from sqlglot import exp

from sqlparity._simulator.common import expressions, grouping, set_operations, sources
from sqlparity._simulator.common.catalog import Relation, T
from sqlparity._simulator.common.faults import Fault
from sqlparity._simulator.common.growth import FENCE, HEAVY
from sqlparity._simulator.common.nodes import Node, not_modelled, only, unwrapped
from sqlparity._simulator.common.scopes import Clause, Query, Scope, Source, Value
from sqlparity._syntax.tokens import words

_AROUND_ANY_QUERY = ("with_", "order", "limit", "offset")
_CLAUSES = words("expressions distinct from_ joins where connect group having sort locks")
_Order = Sequence[tuple[Value[T], exp.Ordered]]


@dataclass(frozen=True)
class _Item(Generic[T]):
    """An item of a select list. `node` is `None` where a star stood."""

    name: str
    value: Value[T]
    node: Node | None = None


def query(node: Node, scope: Scope[T]) -> Query[T]:
    """Translate a query, which may refer to the columns and CTEs that `scope` sees."""
    with scope.context.growth.reading(node):
        rows = _query(node, scope)
        scope.context.growth.finish(node, rows.sql)
    return rows


def _query(node: Node, scope: Scope[T]) -> Query[T]:
    scope.rules.check_query(node, scope)
    prefix, scope = with_clause(node, scope)
    if isinstance(node, exp.Select):
        only(node, *_CLAUSES, *_AROUND_ANY_QUERY)
        rows = _select(node, scope.inner())
    elif isinstance(node, exp.SetOperation):
        only(node, "this", "expression", "distinct", *_AROUND_ANY_QUERY)
        chain = [(operator, query(part, scope)) for operator, part in set_operations.branches(node)]
        rows = _sorted_by_output(set_operations.combine(chain, node, scope), node, scope)
    elif isinstance(node, exp.Subquery):
        only(node, "this", *_AROUND_ANY_QUERY)
        rows = _sorted_by_output(query(node.this, scope), node, scope)
    else:
        raise not_modelled(f"{node.key.upper()} as a query", node)
    limit = scope.rules.row_limit(node, scope)
    rows = rows.limited(limit) if limit else rows.fenced()
    sql = rows.sql
    if prefix:
        sql = f"{prefix} SELECT * FROM ({sql}) q" if sql.startswith("WITH") else f"{prefix} {sql}"
    return Query(sql, rows.columns)


def with_clause(node: Node, scope: Scope[T]) -> tuple[str, Scope[T]]:
    """Return PostgreSQL's `WITH` for a statement, and the scope in which its CTEs are known."""
    clause = node.args.get("with_")
    if not clause:
        return "", scope
    scope, definitions = scope.inner(), []
    for table in clause.expressions:
        alias = table.args["alias"]
        key, name = scope.key_of(alias.this), scope.context.new_alias()
        if key in scope.common_tables:
            raise scope.rules.fault(Fault.REPEATED_COMMON_TABLE, alias, alias.name)
        rows = scope.rules.common_table(table, scope) or query(table.this, scope)
        rows = sources.as_table(rows, alias, scope)
        relation = Relation(key, name, rows.columns)
        scope.rules.check_source(Source(key, name, relation), table, scope)
        scope.common_tables[key] = relation
        definitions.append(f"{name} AS ({rows.sql})")
    return "WITH " + ", ".join(definitions), scope


def where_clause(node: Node, scope: Scope[T]) -> str:
    """Translate the `WHERE` of a select or a change, if it has one."""
    clause = node.args.get("where")
    return f"WHERE {expressions.condition(clause.this, scope)}" if clause else ""


def _select(node: exp.Select, scope: Scope[T]) -> Query[T]:
    rows = scope.rules.rows(node, scope)
    group_by = grouping.group_by(node.args["group"], scope) if node.args.get("group") else ""
    scope.clause = Clause.HAVING
    clause = node.args.get("having")
    having = expressions.predicate(clause.this, scope) if clause else ""
    scope.clause = Clause.SELECT
    items = [item for entry in node.expressions for item in select_items(entry, scope)]
    scope.clause = Clause.ORDER_BY
    marks: dict[int, Hashable] = {}
    order = [(_sort_key(key.this, items, marks, scope), key) for key in _order_of(node)]
    if group_by or having or scope.groups.outputs:
        rows = grouping.grouped(rows, group_by, scope) + (f" WHERE {having}" if having else "")
    growth, groups = scope.context.growth, scope.groups
    for sql, name in groups.outputs.items():
        growth.weights[f"{groups.alias}.{name}"] = growth.weight(sql)
    named = [(item.name, item.value) for item in items]
    result = Query.selecting(named, rows, growth.weight)
    if node.args.get("distinct"):
        return _distinct(result, items, order, node, scope)
    if any(len(key.sql) > HEAVY and key is item.value for key, _ in order for item in items):
        return _sorted_afterwards(named, order, rows, scope)
    return Query(result.sql + _order_by(order, scope), result.columns)


def _sorted_afterwards(
    items: Sequence[tuple[str, Value[T]]], order: _Order[T], rest: str, scope: Scope[T]
) -> Query[T]:
    """Select the keys too, and sort by those columns, so that no item is written again as a key."""
    cells = [value for _, value in items]
    cells += [key for key, _ in order if key not in cells]
    rows = Query.selecting([("", cell) for cell in cells], rest).limited(FENCE)
    read = rows.values("q.")
    keys = _order_by([(read[cells.index(key)], node) for key, node in order], scope)
    shown = [(name, read[n]) for n, (name, _) in enumerate(items)]
    return Query.selecting(shown, f"FROM ({rows.sql}) q{keys}")


def select_items(node: Node, scope: Scope[T]) -> list[_Item[T]]:
    """Translate an entry of a select list, which a star makes several."""
    if isinstance(node, exp.Star) or (isinstance(node, exp.Column) and node.is_star):
        return _expand_star(node, scope)
    if isinstance(node, exp.Alias):
        name = scope.rules.spell(node.args["alias"])
        return [_Item(name, expressions.value(node.this, scope), node.this)]
    bare = unwrapped(node)
    is_column = (
        isinstance(bare, exp.Column) and not (bare.is_star or bare.db) and scope.try_column(bare)
    )
    name = scope.rules.spell(bare.this) if is_column else ""
    return [_Item(name, expressions.value(node, scope), node)]


def _expand_star(node: Node, scope: Scope[T]) -> list[_Item[T]]:
    only(node, "this", "table")
    chosen = [(scope, source) for source in scope.sources]
    if table := node.args.get("table"):
        key = scope.key_of(table)
        in_sight = [(outer, source) for outer in scope.outwards() for source in outer.sources]
        chosen = [(outer, source) for outer, source in in_sight if source.key == key][:1]
        if not chosen:
            raise scope.rules.fault(Fault.UNKNOWN_STAR_QUALIFIER, node, table.name)
    select = node.parent
    if select is not None and isinstance(select.parent, exp.Exists):
        return [_Item("", expressions.value(exp.Literal.number(1), scope))]
    if not chosen:
        raise scope.rules.fault(Fault.STAR_WITHOUT_TABLE, node)
    return [
        _Item(column.name, expressions.column_in_clause(owner, source.value_of(column), node))
        for owner, source in chosen
        for column in source.relation.columns
    ]


def _order_of(node: Node) -> list[exp.Ordered]:
    order = node.args.get("order")
    return list(order.expressions) if order else []


def _output_number(key: Node, items: Sequence[_Item[T]], scope: Scope[T]) -> int | None:
    """Return the index of the select item that a sort key names by position or by name."""
    if isinstance(key, exp.Literal) and key.is_int:
        if not 1 <= int(key.name) <= len(items):
            raise scope.rules.fault(Fault.POSITION_OUT_OF_RANGE, key, key.name)
        return int(key.name) - 1
    key = unwrapped(key)
    if not isinstance(key, exp.Column) or key.table:
        return None
    name = scope.key_of(key.this)
    found = [n for n, item in enumerate(items) if scope.rules.fold(item.name) == name]
    if len(found) > 1:
        raise scope.rules.fault(Fault.AMBIGUOUS_COLUMN, key, key.name)
    return found[0] if found else None


def _sort_key(
    key: Node, items: Sequence[_Item[T]], marks: dict[int, Hashable], scope: Scope[T]
) -> Value[T]:
    """`marks` keeps the items' fingerprints from one key to the next."""
    number = _output_number(key, items, scope)
    if number is not None:
        return items[number].value
    mark, kind = expressions.fingerprint(key, scope), type(unwrapped(key))
    for index, item in enumerate(items):
        if item.node is None or type(unwrapped(item.node)) is not kind:
            continue
        if index not in marks:
            marks[index] = expressions.fingerprint(item.node, scope)
        if marks[index] == mark:
            return item.value
    return expressions.value(key, scope)


def _order_by(order: _Order[T], scope: Scope[T]) -> str:
    keys = [scope.rules.sort_item(grouping.never_a_position(key), node) for key, node in order]
    return f" ORDER BY {', '.join(keys)}" if keys else ""


def _distinct(
    rows: Query[T], items: Sequence[_Item[T]], order: _Order[T], node: Node, scope: Scope[T]
) -> Query[T]:
    selected = [item.value.sql for item in items]
    for key, place in order:
        if key.sql not in selected:
            raise scope.rules.fault(Fault.SORT_KEY_NOT_IN_DISTINCT, place)
    numbered = [(selected.index(key.sql), place) for key, place in order]
    return _sorted(set_operations.distinct(rows, node, scope), numbered, scope)


def _sorted_by_output(rows: Query[T], node: Node, scope: Scope[T]) -> Query[T]:
    items = [_Item(column.name, Value(column.sql, column.type)) for column in rows.columns]
    first = node
    while not isinstance(first, exp.Select):
        first = first.this
    written = [entry.unalias() for entry in first.expressions]
    numbered = []
    for key in _order_of(node):
        number = _output_number(key.this, items, scope)
        if number is None and key.this in written and len(written) == len(items):
            number = written.index(key.this)
        if number is None:
            raise scope.rules.fault(Fault.SORT_KEY_NOT_IN_SET_OPERATION, key)
        numbered.append((number, key))
    return _sorted(rows, numbered, scope)


def _sorted(rows: Query[T], order: Sequence[tuple[int, exp.Ordered]], scope: Scope[T]) -> Query[T]:
    keys = [(Value(f"q.c{n + 1}", rows.columns[n].type), node) for n, node in order]
    return Query(f"SELECT * FROM ({rows.sql}) q{_order_by(keys, scope)}", rows.columns)
