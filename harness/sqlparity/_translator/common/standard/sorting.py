"""The ORDER BY of a query, whose keys may name its outputs."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property

from sqlglot import exp

from sqlparity._syntax.queries.expressions import is_star
from sqlparity._translator.common.comments import remark
from sqlparity._translator.common.forms import Query, SortKey
from sqlparity._translator.common.names import spelt
from sqlparity._translator.common.nodes import bare, is_aggregate
from sqlparity._translator.common.scopes import Scope, embedded, fingerprint
from sqlparity._translator.common.standard.expressions import is_constant
from sqlparity._translator.common.standard.windows import direction
from sqlparity._translator.common.values import Value


def ordered(query: Query, node: exp.Expr, scope: Scope) -> Query:
    """Add the ORDER BY that a node may have. For a SELECT, `scope` has its sources."""
    if not (order := node.args.get("order")):
        return query
    scope.context.only(order, "expressions")
    query = query.nested() if query.order or query.ending else query
    sorter = _Sorter(query, node, scope)
    keys = [key for each in order.expressions if (key := sorter.key(each))]
    if (query.distinct or query.branches) and any(key.position is None for key in keys):
        # PostgreSQL sorts these only by their very outputs.
        query = query.nested()
        keys = [key for each in order.expressions if (key := sorter.outer_key(each, query))]
    return replace(query, order=tuple(keys), remarks={**query.remarks, "order": remark(order)})


@dataclass
class _Sorter:
    query: Query
    node: exp.Expr
    scope: Scope

    def key(self, key: exp.Expr) -> SortKey | None:
        if (position := self._position(key)) is not None:
            return self._sorted(key, self.query.values[position], position)
        if not isinstance(self.node, exp.Select):
            return self.outer_key(key, self.query)
        has_aliases = self.scope.context.dialect.sorts_by_aliases
        value = self.scope.value(key.this.transform(self._aliased) if has_aliases else key.this)
        if is_constant(value, key.this):
            return None
        return self._sorted(key, value, self._outputs.get(self._qualified(value)))

    def outer_key(self, key: exp.Expr, outer: Query) -> SortKey | None:
        """Compute a key from the outputs alone, as `outer` reads them."""
        if (position := self._position(key)) is not None:
            return replace(self._sorted(key, outer.values[position], position), qualified="")

        def output(node: exp.Expr) -> exp.Expr:
            found = self._named(node) if isinstance(node, exp.Column) and not node.table else []
            position = found[0] if found else self._selected(node)
            return node if position is None else embedded(outer.values[position])

        computed = key.this.transform(output)
        if not isinstance(self.node, exp.Select) or computed.find(exp.Column, exp.Star):
            reason = "under DISTINCT or a set operator, this sort key is not one of the outputs"
            raise self.scope.context.refuse(key, reason, "select it too")
        value = self.scope.value(computed)
        if is_constant(value, key.this):
            return None
        return replace(self._sorted(key, value, None), qualified="")

    def _sorted(self, key: exp.Expr, value: Value, position: int | None) -> SortKey:
        made = self.scope.rules.values.sort_key(value, key, self.scope)
        if position is None or made.text != value.text:
            return SortKey(made, direction(key, made), qualified=self._qualified(made))
        # A key that the source spells out, rather than naming its output, is spelt out here too.
        written = bare(key.this)
        is_name = isinstance(written, exp.Column) and not written.table
        is_named = is_name or written.is_int or not value.columns
        is_repeated = not is_named and isinstance(self.node, exp.Select)
        qualified = self._qualified(made) if is_repeated else ""
        return SortKey(made, direction(key, made), position, qualified)

    def _position(self, key: exp.Expr) -> int | None:
        """Find the output that a key names, numbers or repeats."""
        context, written = self.scope.context, bare(key.this)
        if isinstance(key.this, exp.Literal) and key.this.is_int:
            if not 1 <= int(written.name) <= len(self.query.columns):
                raise context.invalid(key, f"the query has no column number {written.name}")
            return int(written.name) - 1
        is_select = isinstance(self.node, exp.Select)
        is_name = isinstance(written, exp.Column) and not (is_select and written.table)
        found = self._named(written) if is_name else []
        if len({self._qualified(self.query.values[each]) for each in found}) > 1:
            raise context.invalid(key, f"the sort key '{written.name}' is ambiguous")
        if found:
            return found[0]
        return self._selected(written) if self.query.distinct or not is_select else None

    def _named(self, column: exp.Expr) -> list[int]:
        dialect = self.scope.context.dialect
        wanted = dialect.key(dialect.name(column.this))
        return [n for n, each in enumerate(self.query.columns) if dialect.key(each.name) == wanted]

    def _selected(self, node: exp.Expr) -> int | None:
        if not isinstance(self.node, exp.Select):
            return next((n for n, each in enumerate(self._items) if each == node), None)
        position = self._fingerprints.get(fingerprint(node, self.scope))
        if position is None and isinstance(node, exp.Column) and self.scope.find(node):
            return self._outputs.get(self._qualified(self.scope.value(node)))
        return position

    def _aliased(self, node: exp.Expr) -> exp.Expr:
        """Put an output in the place of its name, which an aggregate cannot mean."""
        if not isinstance(node, exp.Column) or node.table or not (found := self._named(node)):
            return node
        call, value = node.find_ancestor(exp.Anonymous), self.query.values[found[0]]
        if node.find_ancestor(exp.Query) or (call and is_aggregate(call)):
            return node
        if not self.scope.find(node):
            return embedded(value)
        if self._qualified(value) != self._qualified(self.scope.value(node)):
            reason = f"'{node.name}' in this sort key is both an alias and a column"
            raise self.scope.context.refuse(node, reason, "qualify the column, or change the alias")
        return node

    def _qualified(self, value: Value) -> str:
        """Spell a value, with its table if it is a bare column."""
        return self._tables.get(value.text, value.text)

    @cached_property
    def _tables(self) -> dict[str, str]:
        sources = [each for level in self.scope.levels() for each in level.sources if each.port]
        pairs = ((it.port, column.port) for it in reversed(sources) for column in it.columns)
        return {spelt(column): spelt(table, column) for table, column in pairs}

    @cached_property
    def _outputs(self) -> dict[str, int]:
        return {self._qualified(each): n for n, each in enumerate(self.query.values)}

    @cached_property
    def _items(self) -> list[exp.Expr]:
        """The first select list, unless a star hides its positions."""
        first = self.node
        while not isinstance(first, exp.Select):
            first = first.this
        items = [bare(each.unalias()) for each in first.expressions]
        return [] if any(map(is_star, items)) else items

    @cached_property
    def _fingerprints(self) -> dict[Hashable, int]:
        return {fingerprint(each, self.scope): n for n, each in enumerate(self._items)}
