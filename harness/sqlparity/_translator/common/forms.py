"""A translated query, as clauses that can still be changed, and how it is laid out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.names import port_names, spelt
from sqlparity._translator.common.text import Sql, chain, clause, enclosed, fits, hanging
from sqlparity._translator.common.values import Value


@dataclass(frozen=True)
class Query:
    """A SELECT, or an `operator` such as UNION ALL between `branches`.

    The `ending` has whole clauses, such as LIMIT. `stars` is a shorter select list, which is
    written as long as the columns are still those beside it.
    """

    columns: tuple[Column, ...]
    from_: str = ""
    where: tuple[Sql, ...] = ()
    group: tuple[str, ...] = ()
    having: tuple[Sql, ...] = ()
    order: tuple[str, ...] = ()
    ending: tuple[str, ...] = ()
    distinct: bool = False
    with_: tuple[str, ...] = ()
    is_recursive: bool = False
    operator: str = ""
    branches: tuple[Query, ...] = ()
    stars: tuple[tuple[Column, ...], tuple[str, ...]] = ((), ())

    @property
    def values(self) -> list[Value]:
        return [column.value for column in self.columns]

    @property
    def text(self) -> str:
        return "\n".join(self._clauses())

    @property
    def subquery(self) -> Sql:
        """It in parentheses, on one line if it fits."""
        line = " ".join(clauses := list(self._clauses()))
        return Sql(enclosed(line if fits(line) else "\n".join(clauses)))

    def converted(self, convert: Callable[[int, Value], Value]) -> Query:
        """Change each output, given its position from 0, once the rows have been chosen."""
        values = [convert(*each) for each in enumerate(self.values)]
        is_same = all(new.text == old.text for new, old in zip(values, self.values, strict=True))
        if not is_same and (self.distinct or self.order or self.branches):
            return self.nested().converted(convert)
        return self.with_values(values)

    def with_values(self, values: Sequence[Value]) -> Query:
        pairs = zip(self.columns, values, strict=True)
        return replace(self, columns=tuple(replace(it, value=value) for it, value in pairs))

    def renamed(self, names: Sequence[str] = (), ports: Sequence[str] = ()) -> Query:
        """Give the outputs new names if there are any, and ports that all differ."""
        names = names or [column.name for column in self.columns]
        pairs = zip(self.columns, names, strict=True)
        wanted = (it.port if it.name == name else name for it, name in pairs)
        ports = ports or port_names(it or f"column{n}" for n, it in enumerate(wanted, 1))
        triples = zip(self.columns, names, ports, strict=True)
        columns = tuple(replace(it, name=name, port=port) for it, name, port in triples)
        first = [self.branches[0].renamed(names, ports)] if self.branches else []
        return replace(self, columns=columns, branches=(*first, *self.branches[1:]))

    def nested(self, alias: str = "q") -> Query:
        """Return a plain SELECT of all of this one's outputs."""
        inner = self.renamed()
        columns = tuple(replace(it, value=read(it)) for it in inner.columns)
        return Query(columns, f"{inner.subquery} AS {spelt(alias)}")

    def _clauses(self) -> Iterator[str]:
        if self.with_:
            yield f"WITH {'RECURSIVE ' * self.is_recursive}" + ",\n".join(self.with_)
        for position, branch in enumerate(self.branches):
            yield from [self.operator] if position else []
            is_bare = self._takes_bare(branch, position)
            yield from branch._clauses() if is_bare else [branch.subquery.text]
        if not self.branches:
            columns, items = self.stars
            items = items if columns == self.columns else tuple(map(output, self.columns))
            yield clause("SELECT DISTINCT" if self.distinct else "SELECT", items)
        if self.from_:
            yield f"FROM {self.from_}"
        if self.where:
            yield filter_clause("WHERE", self.where)
        if self.group:
            yield clause("GROUP BY", self.group)
        if self.having:
            yield filter_clause("HAVING", self.having)
        if self.order:
            yield clause("ORDER BY", self.order)
        yield from self.ending

    def _takes_bare(self, branch: Query, position: int) -> bool:
        if branch.order or branch.ending or branch.with_:
            return False
        is_level = branch.operator.startswith("INTERSECT") == self.operator.startswith("INTERSECT")
        return not branch.branches or (is_level and not position)


def filter_clause(keyword: str, conditions: Sequence[Sql]) -> str:
    """Write WHERE, HAVING or ON."""
    return f"{keyword} {hanging(chain('AND', conditions).text)}"


def output(column: Column) -> str:
    """Write an item of a select list."""
    is_named = column.port in ("", column.value.label)
    return column.value.text if is_named else f"{column.value} AS {spelt(column.port)}"


def read(column: Column, qualifier: str = "") -> Value:
    """Return the value of a column, as a query that reads it sees it."""
    value = column.value.written(Sql(spelt(qualifier, column.port)))
    return replace(value, label=column.port, is_indexed=column.value.is_indexed)
