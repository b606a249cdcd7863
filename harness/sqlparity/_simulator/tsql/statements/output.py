"""The `OUTPUT` clause, from the page of that name.

A write becomes a CTE called `changed`, which has a row for each changed row. Its columns are the
*carried* ones: those that `OUTPUT` reads of the row before, of the row after, and of other tables.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum

from sqlglot import exp

from sqlparity._simulator.common import expressions, queries
from sqlparity._simulator.common.faults import Fault
from sqlparity._simulator.common.nodes import Node, not_modelled
from sqlparity._simulator.common.scopes import Clause
from sqlparity._simulator.tsql.driver import presented
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.functions.aggregates import is_aggregate
from sqlparity._simulator.tsql.queries.checks import check_collations
from sqlparity._simulator.tsql.statements import insertions
from sqlparity._simulator.tsql.statements.definitions import entries
from sqlparity._simulator.tsql.statements.definitions.entries import Table
from sqlparity._simulator.tsql.statements.relations import relation_named
from sqlparity._simulator.tsql.types import Column, Query, Scope, Source, Type, Value
from sqlparity._syntax.tsql.writes import ACTION

CHANGED = "changed"
VERB = "verb"


class Image(Enum):
    """The two versions of a changed row, by the names that `OUTPUT` has for them."""

    AFTER = "inserted"
    BEFORE = "deleted"


@dataclass(frozen=True)
class Carried:
    """A column of `origin` that `changed` holds as `name`."""

    name: str
    origin: Image | Source
    column: Column


class Output:
    """A write's `OUTPUT` clauses. `others` are the tables in sight, apart from the changed one."""

    def __init__(self, write: Node, table: Table, others: Sequence[Source], scope: Scope) -> None:
        self._scope, self._others = scope, others
        self._rows = Scope(scope.context)
        self._rows.clause = Clause.WHERE
        self._offered: list[Carried] = []
        if clauses := write.args.get("returning") or ():
            if not isinstance(write, exp.Delete):
                self._offer(Image.AFTER.value, Image.AFTER, table)
            if not isinstance(write, exp.Insert):
                self._offer(Image.BEFORE.value, Image.BEFORE, table)
            for source in others:
                self._offer(source.key, source, source.relation)
        self._has_verb = isinstance(write, exp.Merge)
        self._storing, self._answer = "", None
        for clause in clauses:
            if into := clause.args.get("into"):
                self._storing = self._stored(self._query(clause), into, table)
            else:
                self._answer = self._query(clause)
                check_collations(self._answer, clause)
        read = f"{self._storing} {self._answer.sql if self._answer else ''}"
        self.carried = [each for each in self._offered if f"{CHANGED}.{each.name}" in read]
        for each in self.carried:
            self._check_origin(each, write)

    @property
    def is_written(self) -> bool:
        return bool(self._storing or self._answer)

    @property
    def sent(self) -> Query | None:
        """The rows for the client, unless any go into a table too."""
        return None if self._storing else self._answer

    def ending(self, definitions: Sequence[str]) -> tuple[str, tuple[str, ...] | None]:
        """Return a statement that counts the changed rows, and the names of what it returns."""
        if self._answer is None:
            last = self._storing or f"SELECT 1 FROM {CHANGED}"
            return f"WITH {', '.join(definitions)} {last}", None
        if self._storing:
            definitions = [*definitions, f"storing AS ({self._storing})"]
        cells = ", ".join(map(presented, self._answer.values()))
        sql = f"WITH {', '.join(definitions)} SELECT {cells} FROM ({self._answer.sql}) q"
        return sql, tuple(column.name for column in self._answer.columns)

    def _offer(self, key: str, origin: Image | Source, table: Table) -> None:
        first = len(self._offered)
        offered = [Carried(f"o{n}_", origin, c) for n, c in enumerate(table.columns, first)]
        self._offered += offered
        columns = tuple(replace(each.column, sql=each.name) for each in offered)
        self._rows.sources.append(Source(key, CHANGED, replace(table, columns=columns)))

    def _query(self, clause: Node) -> Query:
        for part in (part for item in clause.expressions for part in item.walk()):
            if isinstance(part, exp.Query):
                raise reject(10705, "a subquery may not appear in OUTPUT", part)
            if isinstance(part, exp.Window):
                raise self._rows.rules.fault(Fault.MISPLACED_WINDOW, part, "OUTPUT")
            if is_aggregate(part):
                raise reject(158, "an aggregate may not appear in OUTPUT", part)
            if isinstance(part, exp.Column) and not part.table:
                self._refuse_unqualified(part)
        items = [named for item in clause.expressions for named in self._items(item)]
        return Query.selecting(items, f"FROM {CHANGED}")

    def _refuse_unqualified(self, column: exp.Column) -> None:
        key = self._scope.key_of(column.this)
        if any(c.name.lower() == key for each in self._others for c in each.relation.columns):
            raise not_modelled("a column in OUTPUT without the name of its table", column)
        raise self._rows.rules.fault(Fault.UNKNOWN_COLUMN, column, column.name)

    def _items(self, item: Node) -> list[tuple[str, Value]]:
        if self._has_verb:
            self._rows.context.binds[ACTION] = Value(f"{CHANGED}.{VERB}", Type("nvarchar", 10))
        if isinstance(item, exp.Star):
            raise reject(102, "incorrect syntax near '*'", item)
        try:
            if isinstance(item, exp.Placeholder):
                return [(ACTION, expressions.value(item, self._rows))]
            return [(each.name, each.value) for each in queries.select_items(item, self._rows)]
        finally:
            self._rows.context.binds.pop(ACTION, None)

    def _stored(self, rows: Query, into: Node, changed: Table) -> str:
        name = into.this if isinstance(into, exp.Schema) else into
        table = relation_named(name, self._scope)
        if not table.is_table:
            raise reject(330, "OUTPUT cannot go into a view or a CTE", name)
        parts = table.parts if isinstance(table, entries.Stored) else ()
        children = entries.references_to(table.key, self._scope.context.catalog)
        enabled = [p.kind for p in (*parts, *(p for _, p in children)) if not p.is_disabled]
        if entries.FOREIGN in enabled:
            raise reject(332, "OUTPUT cannot go into either side of a foreign key", name)
        if entries.CHECK in enabled:
            raise reject(333, "OUTPUT cannot go into a table that has a CHECK", name)
        for part in (each for each in parts if each.unmodelled):
            raise not_modelled(part.unmodelled, name)
        if table.key == changed.key:
            raise not_modelled("OUTPUT into the table that is changed", name)
        return insertions.insert_query(
            insertions.into(table, into, self._scope), rows, into, self._scope
        )

    def _check_origin(self, carried: Carried, write: Node) -> None:
        """Msg 4186 is for a view's column that a subquery defines, which the catalog forgets."""
        column = entries.details(carried.column)
        if column.unread or (column.formula and not column.formula.is_stored):
            raise not_modelled(f"OUTPUT of the column {column.name}", write)
        if not isinstance(carried.origin, Image):
            table = carried.origin.relation
            if isinstance(table, entries.View) and table.sql.count("(SELECT") > 1:
                raise not_modelled("OUTPUT of a view that has a subquery", write)
