"""Recursive `WITH` (sqlrf/SELECT.html, "Recursive Subquery Factoring")."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._simulator.common import expressions, grouping, queries, set_operations, sources
from sqlparity._simulator.common.catalog import Column, Relation
from sqlparity._simulator.common.nodes import Node, not_modelled, only, own_parts, quoted, unwrapped
from sqlparity._simulator.oracle import types
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.functions.aggregates import gathers_groups, row_key
from sqlparity._simulator.oracle.types import Kind, Query, Scope, Source, Type, Value
from sqlparity._simulator.oracle.types.conversions import common_type, convert

# The part of a CTE that holds `SEARCH` and `CYCLE`, each of which adds a column.
_ADDED = "key_expressions"


def common_table(node: exp.CTE, scope: Scope) -> Query | None:
    """Translate a CTE that reads itself, or return `None` if it does not."""
    alias = node.args["alias"]
    key, names = scope.key_of(alias.this), [scope.key_of(name) for name in alias.columns]
    if len(set(names)) < len(names):
        raise ora(32049, alias)
    if not _references(node.this, key, scope):
        if node.args.get(_ADDED):
            raise ora(32480, alias)
        return None
    if not names:
        raise ora(32039, alias)
    rows = _Recursion(node, key, scope).query()
    # The caller names the columns from this list, which must now cover the added ones.
    for clause in node.args.get(_ADDED, ()):
        alias.append("columns", clause.expression.copy())
    return rows


def _references(node: Node, key: str, scope: Scope) -> list[exp.Table]:
    tables = [table for table in node.find_all(exp.Table) if isinstance(table.this, exp.Identifier)]
    return [table for table in tables if scope.key_of(table.this) == key]


def _split(body: Node, key: str, scope: Scope) -> tuple[Node, exp.Select, exp.Table]:
    """Return the anchor, the recursive member, and where that reads the query's own name."""
    chain = set_operations.branches(_bare(body))
    recursive = [index for index, (_, part) in enumerate(chain) if _references(part, key, scope)]
    if len(recursive) == len(chain) > 1:
        raise ora(32043 if len(chain) == 2 else 32041, body)
    if chain[-1][0] != "UNION ALL":
        raise ora(32040, body)
    if len(recursive) > 1:
        raise ora(32041, body)
    if len(chain) > 2:
        # The manual allows several anchors, and its page on ORA-32041 does not.
        raise not_modelled("several anchors that are not in a subquery", body)
    only(_bare(body), "this", "expression", "distinct")
    member = _bare(chain.pop(recursive[0])[1])
    references = _references(member, key, scope)
    if not isinstance(member, exp.Select) or any(r.parent_select is not member for r in references):
        raise ora(32042, member)
    if len(references) > 1:
        raise ora(32490, references[1], key)
    _check_member(member, references[0])
    return chain[0][1], member, references[0]


def _bare(node: Node) -> Node:
    while isinstance(node, exp.Subquery) and not node.args.get("order"):
        node = node.this
    return node


def _check_member(member: exp.Select, reference: exp.Table) -> None:
    inside = [part for clause in member.iter_expressions() for part in own_parts(clause)]
    has_aggregate = any(map(gathers_groups, inside))
    if has_aggregate or any(member.args.get(c) for c in ("distinct", "group", "having", "connect")):
        raise ora(32486, member)
    joins = member.args.get("joins") or []
    own = next((n for n, join in enumerate(joins) if join.this is reference), -1)
    is_optional = own >= 0 and joins[own].side in ("LEFT", "FULL")
    if is_optional or any(join.side in ("RIGHT", "FULL") for join in joins[own + 1 :]):
        raise ora(32487, reference)


def _room_to_grow(anchor: Type) -> Type:
    """Return a column's type without the bounds that hold only for the anchor."""
    if anchor.kind in types.TEXTS and anchor.size != 0:
        return Type(Kind.VARCHAR2, types.MAX_TEXT_BYTES, national=anchor.national)
    if anchor.kind is Kind.NUMBER:
        return types.WHOLE if anchor.is_whole else types.NUMBER
    return anchor


class _Recursion:
    def __init__(self, node: exp.CTE, key: str, scope: Scope) -> None:
        self._node, self._key, self._scope = node, key, scope
        anchor, self._select, self._reference = _split(node.this, key, scope)
        self._anchor = sources.as_table(queries.query(anchor, scope), node.args["alias"], scope)
        self._name = scope.context.new_alias()
        self._columns = [replace(c, type=_room_to_grow(c.type)) for c in self._anchor.columns]
        clauses = {c.text("kind"): c for c in node.args.get(_ADDED, ())}
        self._search = clauses.get("DEPTH") or clauses.get("BREADTH")
        self._cycle = clauses.get("CYCLE")
        self._watched = self._watched_columns()
        self._marks_cycles = self._cycle is not None and self._watched is not None
        # Columns that are kept beside those of the query, and handed from a row to its children.
        hidden = {"seen": self._watched, "trail": self._search}
        self._hidden = [name for name, purpose in hidden.items() if purpose is not None]

    def query(self) -> Query:
        member = self._settled_member()
        steps = f"{self._step(self._anchor, is_anchor=True)} UNION ALL {self._step(member)}"
        added = [*self._search_column(), *self._cycle_column()]
        own = [(column.name, Value(column.sql, column.type)) for column in self._columns]
        rows = Query.selecting([*own, *(("", value) for value in added)], f"FROM {self._name} q")
        return replace(rows, sql=f"WITH RECURSIVE {self._name} AS ({steps})  {rows.sql}")

    def _settled_member(self) -> Query:
        """Translate the member again until its columns need no wider types than it has read."""
        while True:
            member = self._member()
            width = len(self._columns)
            if len(member.columns) != width + len(self._hidden):
                raise ora(1789, self._select)
            settled = [
                replace(ours, type=self._wider(ours.type, theirs.type))
                for ours, theirs in zip(self._columns, member.columns[:width], strict=True)
            ]
            if settled == self._columns:
                return member
            self._columns = settled

    def _wider(self, ours: Type, theirs: Type) -> Type:
        common = common_type([Value("", ours), Value("", theirs)], self._node, 1790)
        if common.kind is not ours.kind:
            raise not_modelled("a recursive member with another type than its anchor", self._node)
        return _room_to_grow(common)

    def _member(self) -> Query:
        member, scope = self._select.copy(), self._scope.inner()
        hidden = [Column(f"#{name}", types.VARCHAR2, name) for name in self._hidden]
        if hidden and any(item.is_star for item in member.expressions):
            raise not_modelled("* in a recursive member", member)
        for column in hidden:
            member.append("expressions", exp.column(column.name, quoted=True))
        unmarked = f"(SELECT * FROM {self._name} WHERE NOT is_cycle)"
        rows = unmarked if self._marks_cycles else self._name
        scope.common_tables[self._key] = Relation(self._key, rows, (*self._columns, *hidden))
        return queries.query(member, scope)

    def _step(self, rows: Query, is_anchor: bool = False) -> str:
        """Return the anchor or the member with its columns converted, and the hidden ones added."""
        pairs = zip(rows.values("q."), self._columns, strict=False)
        values = [convert(value, column.type, self._node) for value, column in pairs]
        cells = [
            f"{value.sql}{'::ora.exact_whole' * column.type.is_whole}::{column.type.postgres}"
            f" AS {column.sql}"
            for value, column in zip(values, self._columns, strict=True)
        ]
        given = (f"q.{column.sql}" for column in rows.columns[len(self._columns) :])
        inherited = {name: "'{}'" if is_anchor else next(given) for name in self._hidden}
        if self._watched is not None:
            key, seen = row_key([values[n] for n in self._watched]), inherited["seen"]
            if self._cycle:
                cells += [f"{seen}::text[] || {key} AS seen", f"{key} = ANY ({seen}) AS is_cycle"]
            else:
                cells.append(f"ora.visit({seen}, {key}, 32044) AS seen")
        if self._search:
            place = f"row_number() OVER ({self._sibling_order(self._search)})"
            cells.append(f"{inherited['trail']}::bigint[] || {place} AS trail")
        # OFFSET keeps PostgreSQL from computing a column again for each hidden one that reads it.
        source = f"SELECT * FROM ({rows.sql}) q OFFSET 0" if inherited else rows.sql
        return f"SELECT {', '.join(cells)} FROM ({source}) q"

    def _own_scope(self) -> Scope:
        scope = Scope(self._scope.context)
        scope.sources.append(Source("", "q", Relation("", "", tuple(self._columns))))
        return scope

    def _sibling_order(self, search: Node) -> str:
        return grouping.sort_items(search.this, self._own_scope())

    def _search_column(self) -> list[Value]:
        if self._search is None:
            return []
        order = "ORDER BY trail"
        if self._search.text("kind") == "BREADTH":
            keys = self._sibling_order(self._search).removeprefix("ORDER BY")
            order = f"ORDER BY cardinality(trail), {keys}"
        return [Value(f"(row_number() OVER ({order}))::numeric", types.COUNT)]

    def _cycle_column(self) -> list[Value]:
        if self._cycle is None:
            return []
        marks = self._cycle.args["to"], self._cycle.args["default"]
        if not all(isinstance(mark, exp.Literal) and len(mark.name) == 1 for mark in marks):
            raise not_modelled("cycle marks other than single characters", self._node)
        yes, no = (f"{quoted(mark.name)}::text" for mark in marks)
        sql = f"CASE WHEN is_cycle THEN {yes} ELSE {no} END" if self._marks_cycles else no
        return [Value(sql, Type(Kind.VARCHAR2, 1))]

    def _watched_columns(self) -> list[int] | None:
        """Return the columns that make a cycle by repeating, or `None` if none can repeat."""
        if self._cycle:
            listed = self._cycle.this.expressions
            for column in listed:
                expressions.value(column, self._own_scope())
        else:
            listed = self._columns_in_conditions()
        watched = sorted({n for n in map(self._index_of, listed) if n is not None})
        return None if any(self._counts(index) for index in watched) else watched

    def _columns_in_conditions(self) -> list[Node]:
        """The manual speaks of `WHERE` only, but Oracle reads a join's condition as part of it."""
        member = self._select
        joins = member.args.get("joins") or []
        conditions = [member.args.get("where"), *(join.args.get("on") for join in joins)]
        if any(join.args.get("using") or join.method for join in joins):
            raise not_modelled("USING or NATURAL in a recursive member", member)
        found: list[Node] = [c for part in conditions if part for c in part.find_all(exp.Column)]
        is_lateral = any(isinstance(join.this, exp.Lateral) for join in joins)
        if is_lateral and all(self._index_of(column) is None for column in found):
            raise not_modelled("cycles of a recursion that only a lateral view restricts", member)
        return found

    def _index_of(self, node: Node) -> int | None:
        """Return which of the query's own columns a node of the member is, if any."""
        node, reference = unwrapped(node), self._reference
        if not isinstance(node, exp.Column) or node.is_star:
            return None
        own = self._scope.key_of((reference.args.get("alias") or reference).this)
        if node.table and self._scope.key_of(node.args["table"]) != own:
            return None
        names, name = [column.name for column in self._columns], self._scope.key_of(node.this)
        return names.index(name) if name in names else None

    def _counts(self, index: int) -> bool:
        """Tell whether the member adds a constant to a column, which then never repeats."""
        items: Sequence[Node] = self._select.expressions
        if index >= len(items) or any(item.is_star for item in items):
            return False
        item = unwrapped(items[index].unalias())
        if isinstance(item, exp.Cast) and self._columns[index].type.is_whole:
            item = unwrapped(item.this)
        if not isinstance(item, exp.Add | exp.Sub) or self._index_of(item.this) != index:
            return False
        return bool(item.expression.is_int and item.expression.to_py())
