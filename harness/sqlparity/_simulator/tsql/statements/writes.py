"""`INSERT`, `UPDATE`, `DELETE` and `MERGE`."""

from collections.abc import Sequence

from sqlglot import exp

from sqlparity._simulator.common import expressions, queries, sources, writes
from sqlparity._simulator.common.faults import Fault
from sqlparity._simulator.common.nodes import Node, not_modelled, only
from sqlparity._simulator.common.scopes import Clause
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.statements.constraints import Table
from sqlparity._simulator.tsql.types import Column, Scope, Source, Type, common_type
from sqlparity._simulator.tsql.types.conversions import assign, implicitly

_MOST_ROWS = 1000


def change(node: Node, scope: Scope) -> str:
    """Translate a statement that changes rows."""
    prefix, scope = queries.with_clause(node, scope)
    if isinstance(node, exp.Merge):
        return _merge(node, prefix, scope)
    scope = scope.inner()
    if isinstance(node, exp.Insert):
        return f"{prefix} {_insert(node, scope)}"
    target, rows = _target(node, scope)
    if isinstance(node, exp.Update):
        return f"{prefix} {writes.update_rows(target, _settings(node, target, scope), rows)}"
    return f"{prefix} {writes.delete_rows(target, rows)}"


def _check_identity(table: Table, names: Sequence[Node], number: int) -> None:
    identities = {column.name.lower() for column in table.columns if column.identity}
    for name in names:
        if name.name.lower() in identities:
            raise reject(number, f"the identity column '{name.name}' cannot be given a value", name)


def _insert(node: exp.Insert, scope: Scope) -> str:
    has_names = isinstance(node.this, exp.Schema)
    target, names = (node.this.this, node.this.expressions) if has_names else (node.this, [])
    only(target, "this")
    table = writes.target_table(target.this, scope)
    _check_identity(table, names, 544)
    columns = writes.target_columns(table, names, scope)
    if node.args.get("default"):
        return writes.insert_row(table, [])
    body = node.expression
    if isinstance(body, exp.Values):
        _check_width(len(body.expressions[0].expressions), columns, 109 if names else 213, node)
        return _insert_values(table, columns, body, scope)
    rows = queries.query(body.pop(), scope)
    _check_width(len(rows.columns), columns, 120 if names else 213, node)
    return writes.insert_query(table, columns, rows, node, scope)


def _check_width(width: int, columns: Sequence[Column], too_few: int, node: Node) -> None:
    if width != len(columns):
        number = too_few + (width > len(columns) and too_few != 213)
        raise reject(number, f"the INSERT has {len(columns)} columns and {width} values", node)


def _insert_values(table: Table, columns: Sequence[Column], node: exp.Values, scope: Scope) -> str:
    rows = [row.expressions for row in node.expressions]
    if len(rows) > _MOST_ROWS:
        raise reject(10738, f"INSERT takes at most {_MOST_ROWS} rows of VALUES", node)
    if any(len(row) != len(columns) for row in rows):
        raise reject(10709, "the rows of VALUES differ in width", node)
    scope.clause = Clause.VALUES
    stored = [
        _stored_cells(cells, column, scope)
        for cells, column in zip(zip(*rows, strict=True), columns, strict=True)
    ]
    tuples = ", ".join(f"({', '.join(row)})" for row in zip(*stored, strict=True))
    return f"INSERT INTO {table.sql} ({', '.join(c.sql for c in columns)}) VALUES {tuples}"


def _stored_cells(cells: Sequence[Node], column: Column, scope: Scope) -> list[str]:
    """The cells of one column first take their common type, and only then the column's."""
    values = [None if writes.is_default(c) else expressions.value(c, scope) for c in cells]
    given = [value for value in values if value]
    shared = common_type(given, cells[0]) if given else column.type
    return [
        assign(implicitly(value, shared, cell), column, cell) if value else writes.DEFAULT
        for value, cell in zip(values, cells, strict=True)
    ]


def _settings(node: Node, target: Source, scope: Scope) -> writes.Assignments[Type]:
    items, names = node.expressions, [item.this for item in node.expressions]
    _check_identity(target.relation, names, 8102)
    for item, name in zip(items, names, strict=True):
        if not isinstance(name, exp.Column):
            raise not_modelled("this form of SET", item)
        table = name.args.get("table")
        if table and scope.key_of(table) not in (target.key, target.relation.key):
            raise scope.rules.fault(Fault.UNKNOWN_QUALIFIER, item, f"{table.name}.{name.name}")
    columns = writes.target_columns(target.relation, [name.this for name in names], scope)
    with scope.reading(Clause.SET):
        return writes.assignments(columns, [item.expression for item in items], items[0], scope)


def _target(node: Node, scope: Scope) -> tuple[Source, str]:
    """Return the source whose rows change, and the `FROM` and `WHERE` clauses that choose them."""
    table, clause = node.this, node.args.get("from_")
    joined = clause.this if clause else node.args.get("using")
    only(table, "this")
    items = [] if joined is None else [sources.from_items(joined, (), scope)]
    key = scope.key_of(table.this)
    found = [source for source in scope.sources if source.key == key]
    found = found or [source for source in scope.sources if source.relation.key == key]
    if len(found) > 1:
        raise reject(8154, f"the table '{table.name}' is ambiguous", table)
    if not found:
        items.append(sources.from_items(table, (), scope))
        found = scope.sources[-1:]
    if not found[0].relation.is_table:
        raise not_modelled("changing rows through a view, a CTE or a derived table", table)
    return found[0], f"FROM {', '.join(items)} {queries.where_clause(node, scope)}"


def _merge(node: exp.Merge, prefix: str, scope: Scope) -> str:
    """Make each `WHEN` a change of its own. In one statement, they all see the same rows."""
    only(node.this, "this", "alias")
    writes.target_table(node.this.this, scope)
    pair = scope.inner()
    items = [sources.from_items(item, (), pair) for item in (node.this, node.args["using"])]
    if len(pair.sources) != 2:
        raise not_modelled("MERGE from a join", node)
    on = expressions.predicate(node.args["on"], pair)
    steps, matched = [], []
    earlier: dict[tuple[bool, bool], list[str]] = {}
    for arm in node.args["whens"].expressions:
        kind = (bool(arm.args.get("matched")), bool(arm.args.get("source")))
        inner, rows = _arm_rows(arm, pair, items, on)
        rows += _arm_filter(arm, earlier.setdefault(kind, []), inner)
        steps.append(_arm_change(arm, pair.sources[0], rows, inner))
        if kind[0] and isinstance(arm.args["then"], exp.Update):
            matched.append(f"SELECT {pair.sources[0].alias}.ctid AS row_id {rows}")
    definitions = ", ".join(f"arm{number} AS ({step})" for number, step in enumerate(steps))
    check = "SELECT"
    if matched:
        failure = "tsql.fail(8672, 'MERGE matched one row more than once', count(*))"
        check += f" {failure} FROM ({matched[0]}) q GROUP BY row_id HAVING count(*) > 1"
    return f"{f'{prefix},' if prefix else 'WITH'} {definitions} {check}"


def _arm_rows(arm: Node, pair: Scope, items: Sequence[str], on: str) -> tuple[Scope, str]:
    if arm.args["matched"]:
        return pair, f"FROM {', '.join(items)} WHERE {on}"
    own, other = (0, 1) if arm.args["source"] else (1, 0)
    inner = pair.beside()
    inner.sources.append(pair.sources[own])
    return inner, f"FROM {items[own]} WHERE NOT EXISTS (SELECT FROM {items[other]} WHERE {on})"


def _arm_filter(arm: Node, earlier: list[str], scope: Scope) -> str:
    if "true" in earlier:
        raise reject(5324, "a WHEN follows one of its kind that has no condition", arm)
    siblings = arm.parent.expressions[: arm.index] if arm.parent else []
    for other in siblings:
        same_kind = all(other.args.get(p) == arm.args.get(p) for p in ("matched", "source"))
        if same_kind and type(other.args["then"]) is type(arm.args["then"]):
            raise reject(10714, "two WHEN clauses of one kind do the same thing", arm)
    test = expressions.condition(arm.args["condition"], scope)
    sql = "".join(f" AND {other} IS NOT TRUE" for other in earlier) + f" AND {test}"
    earlier.append(test)
    return sql


def _arm_change(arm: Node, target: Source, rows: str, scope: Scope) -> str:
    action = arm.args["then"]
    has_row = arm.args.get("matched") or arm.args.get("source")
    if isinstance(action, exp.Insert) == bool(has_row):
        number = 10711 if has_row else 10710
        raise reject(number, "this action is not allowed in this kind of WHEN", arm)
    if isinstance(action, exp.Update):
        return writes.update_rows(target, _settings(action, target, scope), rows)
    if isinstance(action, exp.Insert) and isinstance(action.expression, exp.Tuple):
        if any(column.table for column in action.this.expressions):
            raise reject(10739, "the columns that MERGE inserts into take no prefix", action)
        names = [column.this for column in action.this.expressions]
        _check_identity(target.relation, names, 544)
        columns = writes.target_columns(target.relation, names, scope)
        row = writes.assignments(columns, action.expression.expressions, action, scope)
        return writes.insert_row(target.relation, row, rows)
    if action.name == "DELETE":
        return writes.delete_rows(target, rows)
    raise not_modelled("this action of MERGE", arm)
