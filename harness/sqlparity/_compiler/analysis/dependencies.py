"""Which values of a query are decided by others, going by keys, groups and equalities."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import permutations

from sqlglot import exp

from sqlparity._compiler.analysis.collated import is_caseless
from sqlparity._compiler.catalog import TABLE
from sqlparity._compiler.facts import facts, has_facts
from sqlparity._compiler.frontend.names.annotate import is_grouped_aggregate
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.row_functions import returns_rows
from sqlparity._compiler.trees import (
    GROUPING_SETS,
    from_items,
    items_in,
    joins_of,
    names_output,
    outputs,
    table_of,
)
from sqlparity._syntax.queries.walks import nodes_of

# How many queries deep a key is followed, which bounds the work on a long chain of CTEs.
_MAX_DEPTH = 12


class Dependencies:
    """Answers for the queries of one bound statement. When in doubt, it says no."""

    def __init__(self, statement: exp.Expr) -> None:
        self._ctes = {cte.alias: cte.this for cte in nodes_of(statement, exp.CTE)}
        self._answers: dict[tuple[int, frozenset[str]], bool] = {}
        self._depth = 0

    def decide(
        self, level: exp.Expr, given: Iterable[exp.Expr], wanted: Iterable[exp.Expr]
    ) -> bool:
        """Tell whether rows of a SELECT or UPDATE that agree on `given` agree on `wanted`."""
        known = _Known(level, given)
        conditions = list(_equalities(level))
        while not all(map(known.holds, wanted := list(wanted))):
            size = known.size
            for left, right, outer_side in conditions:
                if known.holds(left) and outer_side in (None, table_of(right)):
                    known.values.add(right)
            known.whole |= {a for a, item in known.items.items() if self._is_whole(item, known)}
            known.follow_numbering()
            if known.size == size:
                return False
        return True

    def decide_outputs(self, query: exp.Expr, names: frozenset[str]) -> bool:
        """Tell whether rows of a query that agree on the named columns agree on all."""
        columns = outputs(query)
        if all(column.alias in names for column in columns):
            return True
        if not isinstance(query, exp.Select) or self._depth > _MAX_DEPTH:
            return False
        limit = query.args.get("limit")
        if isinstance(limit, exp.Limit) and limit.expression == exp.Literal.number(1):
            return True
        if (id(query), names) not in self._answers:
            self._depth += 1
            given = [column.this for column in columns if column.alias in names]
            distinct = query.args.get("distinct")
            on = distinct and distinct.args.get("on")
            self._answers[id(query), names] = self.decide(query, given, columns) or bool(
                on and self.decide(query, given, on.expressions)
            )
            self._depth -= 1
        return self._answers[id(query), names]

    def _is_whole(self, item: exp.Expr, known: _Known) -> bool:
        if item.alias in known.whole:
            return True
        names = frozenset(v.name for v in known.values if table_of(v) == item.alias)
        if table := TABLE.get(item):
            return any(
                names.issuperset(key.columns)
                and not any(table.by_name[name].nullable for name in key.columns)
                for key in table.unique_keys
            )
        if item.args.get("ordinality"):
            return item.alias_column_names[-1] in names and known.holds(item.this)
        if isinstance(item, exp.Values):
            return _rows_differ(item, names)
        query = self._ctes.get(item.name) if isinstance(item, exp.Table) else item.this
        return query is not None and self.decide_outputs(query, names)


class _Known:
    """The values, and the whole items of FROM, on which two rows are known to agree."""

    def __init__(self, level: exp.Expr, given: Iterable[exp.Expr]) -> None:
        self._level = level
        self._outputs = {each.alias: each.this for each in level.expressions}
        self.items = {item.alias: item for item in from_items(level)}
        self.values = {self._spelt_out(value) for value in given}
        self.whole: set[str] = set()

    @property
    def size(self) -> int:
        return len(self.values) + len(self.whole)

    def holds(self, node: exp.Expr) -> bool:
        """Tell whether the rows agree on a value."""
        node = self._spelt_out(node)
        if node in self.values:
            return True
        if isinstance(node, exp.Column):
            return node.table in self.whole or node.table not in self.items
        if is_grouped_aggregate(node) and node.parent_select is self._level:
            return self._is_one_group()
        if isinstance(node, exp.Filter | exp.WithinGroup) and is_grouped_aggregate(node.this):
            return self.holds(node.this)
        if has_facts(node) and facts(node).volatile:
            return False
        if returns_rows(node) and not isinstance(node.parent, exp.Table):
            return False
        return all(map(self.holds, node.iter_expressions()))

    def follow_numbering(self) -> None:
        """A row's number and its partition single it out."""
        for value in self.values:
            is_numbering = isinstance(value, exp.Window) and call_name(value.this) == "row_number"
            if is_numbering and all(map(self.holds, value.args.get("partition_by") or ())):
                self.whole.update(self.items)

    def _is_one_group(self) -> bool:
        keys = items_in(self._level, "group")
        return all(not isinstance(key, GROUPING_SETS) and self.holds(key) for key in keys)

    def _spelt_out(self, node: exp.Expr) -> exp.Expr:
        return self._outputs.get(node.name, node) if names_output(node) else node


def _equalities(level: exp.Expr) -> Iterator[tuple[exp.Expr, exp.Expr, str | None]]:
    """Yield each equality both ways, with the only table that it can decide in an outer join."""
    where = level.args.get("where")
    conditions: list[tuple[exp.Expr, str | None]] = [(where.this, None)] if where else []
    for join in joins_of(level):
        if join.args.get("on") and join.text("side") in ("", "LEFT"):
            conditions.append((join.args["on"], join.this.alias if join.text("side") else None))
    for condition, outer_side in conditions:
        for term in condition.flatten() if isinstance(condition, exp.And) else [condition]:
            if isinstance(term, exp.EQ) and not isinstance(term.expression, exp.Any | exp.All):
                for left, right in permutations((term.this, term.expression)):
                    # Several keys that mind case may be equal to one text that does not.
                    if is_caseless(right) or not is_caseless(left, right):
                        yield left, right, outer_side


def _rows_differ(values: exp.Values, names: frozenset[str]) -> bool:
    picked = [index for index, name in enumerate(values.alias_column_names) if name in names]
    keys = {tuple(row.expressions[index] for index in picked) for row in values.expressions}
    is_constant = all(isinstance(value, exp.Literal) for key in keys for value in key)
    return is_constant and len(keys) == len(values.expressions)
