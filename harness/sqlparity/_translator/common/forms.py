"""A translated query, as clauses that can still be changed, and how it is laid out."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sqlparity._syntax.tokens import words
from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.layout import fits, hanging
from sqlparity._translator.common.names import port_names, spelt
from sqlparity._translator.common.text import Binding, Sql, chain, clause, enclosed
from sqlparity._translator.common.values import Value

# Those of types and operators that are written otherwise.
_INNER_NAMES = words("int2 int4 int8 float4 float8 bool bpchar btrim ltrim rtrim timezone")


@dataclass(frozen=True)
class SortKey:
    """A key of ORDER BY, which may be the output at a `position` from 0.

    It is spelt only when the outputs have their last names, since PostgreSQL looks there first.
    `qualified` is a spelling that no output can capture.
    """

    value: Value
    direction: str
    position: int | None = None
    qualified: str = ""

    def spelt(self, columns: Sequence[Column]) -> str:
        return self._key(columns) + self.direction

    def _key(self, columns: Sequence[Column]) -> str:
        text = self.value.text
        if self.position is None:
            is_captured = self.qualified and any(_may_be_called(it, text) for it in columns)
            return self.qualified if is_captured else text
        if self.qualified:
            return self.qualified
        name = spelt(columns[self.position].port)
        is_clear = name and sum(_may_be_called(it, name) for it in columns) == 1
        return name if is_clear else str(self.position + 1)


@dataclass(frozen=True)
class Query:
    """A SELECT, or an `operator` such as UNION ALL between `branches`.

    The `ending` has whole clauses, such as LIMIT. `stars` is a shorter select list, which is
    written as long as the columns are still those beside it. `remarks` go above the
    `select`, `from_`, `group` and `order`.
    """

    columns: tuple[Column, ...]
    from_: str = ""
    where: tuple[Sql, ...] = ()
    group: tuple[str, ...] = ()
    having: tuple[Sql, ...] = ()
    order: tuple[SortKey, ...] = ()
    ending: tuple[str, ...] = ()
    distinct: bool = False
    with_: tuple[str, ...] = ()
    is_recursive: bool = False
    operator: str = ""
    branches: tuple[Query, ...] = ()
    stars: tuple[tuple[Column, ...], tuple[str, ...]] = ((), ())
    remarks: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_plain(self) -> bool:
        """Whether nothing else in it depends on its outputs."""
        return not (self.distinct or self.order or self.branches)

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
        return self.with_values(values) if self.takes(values) else self.nested().converted(convert)

    def takes(self, values: Sequence[Value]) -> bool:
        """Tell whether it would give the same rows, in the same order, with these outputs."""
        return self.is_plain or [it.text for it in values] == [it.text for it in self.values]

    def with_values(self, values: Sequence[Value]) -> Query:
        columns = tuple(
            replace(it, value=replace(value, remark=it.value.remark))
            for it, value in zip(self.columns, values, strict=True)
        )
        return replace(self, columns=columns)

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
            yield with_clause(self.with_, self.is_recursive)
        for position, branch in enumerate(self.branches):
            yield from [self.operator] if position else []
            is_bare = self._takes_bare(branch, position)
            yield from branch._clauses() if is_bare else [branch.subquery.text]
        if not self.branches:
            columns, items = self.stars
            if _spellings(columns) != _spellings(self.columns):
                items = tuple(map(output, self.columns))
            opening = "SELECT DISTINCT" if self.distinct else "SELECT"
            yield self.remarks.get("select", "") + clause(opening, items)
        if self.from_:
            yield self.remarks.get("from_", "") + f"FROM {self.from_}"
        if self.where:
            yield filter_clause("WHERE", self.where)
        if self.group:
            yield self.remarks.get("group", "") + clause("GROUP BY", self.group)
        if self.having:
            yield filter_clause("HAVING", self.having)
        if self.order:
            keys = (key.spelt(self.columns) for key in self.order)
            yield self.remarks.get("order", "") + clause("ORDER BY", keys)
        yield from self.ending

    def _takes_bare(self, branch: Query, position: int) -> bool:
        if branch.order or branch.ending or branch.with_:
            return False
        is_level = branch.operator.startswith("INTERSECT") == self.operator.startswith("INTERSECT")
        return not branch.branches or (is_level and not position)


def with_clause(tables: Sequence[str], is_recursive: bool) -> str:
    opening = "WITH RECURSIVE" if is_recursive else "WITH"
    return opening + ("\n" if tables[0].startswith("--") else " ") + ",\n".join(tables)


def common_table(name: str, clauses: Sequence[str]) -> str:
    return f"{name} AS " + enclosed("\n".join(clauses))


def filter_clause(keyword: str, conditions: Sequence[Sql]) -> str:
    """Write WHERE, HAVING or ON."""
    test = chain("AND", conditions)
    text = hanging(test.text) if test.binding <= Binding.AND else test.text
    return f"{test.remark}{keyword} {text}"


def output(column: Column) -> str:
    """Write an item of a select list."""
    is_named = column.port in ("", column.value.label)
    return (
        column.value.remark + column.value.text + ("" if is_named else f" AS {spelt(column.port)}")
    )


def read(column: Column, qualifier: str = "") -> Value:
    """Return the value of a column, as a query that reads it sees it."""
    value = column.value.written(Sql(spelt(qualifier, column.port)))
    return replace(value, label=column.port, is_indexed=column.value.is_indexed)


def _spellings(columns: Sequence[Column]) -> list[tuple[str, str]]:
    return [(column.port, column.value.text) for column in columns]


def _may_be_called(column: Column, name: str) -> bool:
    """PostgreSQL calls an unnamed output after a column, function or type in it."""
    if column.port:
        return spelt(column.port) == name
    word = name.strip('"')
    return word in _INNER_NAMES or bool(
        re.search(rf"(?i)(?<!\w){re.escape(word)}(?!\w)", column.value.text)
    )
