"""A table as it is being made or altered."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from sqlglot import exp

from sqlparity._simulator.common import expressions
from sqlparity._simulator.common.catalog import row_function
from sqlparity._simulator.common.nodes import Node, Place, call_name, not_modelled, unwrapped
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.functions.dates import CLOCKS
from sqlparity._simulator.oracle.objects import object_key, spelled
from sqlparity._simulator.oracle.queries.pseudocolumns import pseudocolumn
from sqlparity._simulator.oracle.statements.definitions.enforcement import (
    Device,
    breaches,
    devices,
    released_keys,
)
from sqlparity._simulator.oracle.statements.storage import (
    MOST_COLUMNS,
    Action,
    Catalog,
    Constraint,
    Demand,
    StoredColumn,
    Table,
    View,
    tables_having,
)
from sqlparity._simulator.oracle.types import Scope, Type, Value, conversions
from sqlparity._syntax.statements import Name


class TableChange:
    """`statements` are PostgreSQL's for its columns; those for the rest follow from the `table`.

    `others` is the catalog, in which other tables may lose their foreign keys.
    """

    def __init__(self, table: Table, scope: Scope) -> None:
        self.table, self.scope, self.others = table, scope, scope.context.catalog
        self.statements: list[str] = []
        self.is_new = self.others.entry(table.key) is None

    @property
    def catalog(self) -> Catalog:
        return self.others.with_entry(self.table)

    def finished(self) -> Action:
        if self.table.width > MOST_COLUMNS:
            raise ora(1792)
        self._mark_required_columns()
        before = self.scope.context.catalog
        is_unchanged = self.others is before and before.entry(self.table.key) == self.table
        if is_unchanged:
            return Action("; ".join(self.statements) or "SELECT")
        return transition(before, self.catalog, self.statements)

    def _mark_required_columns(self) -> None:
        demands = self.table.demanding(Demand.NOT_NULL, Demand.PRIMARY_KEY)
        required = {sql for each in demands if each.enabled for sql in each.columns}
        columns = tuple(replace(c, nullable=c.sql not in required) for c in self.table.columns)
        self.table = replace(self.table, columns=columns)

    def alter(self, change: str) -> None:
        self.statements.append(f"ALTER TABLE {self.table.sql} {change}")

    def fail_if_any(self, number: int, condition: str) -> None:
        """Raise Oracle's error if a row meets a condition of PostgreSQL's."""
        self.statements.append(f"SELECT ora.fail({number}) FROM {self.table.sql} WHERE {condition}")

    def put_column(self, column: StoredColumn) -> None:
        columns = tuple(column if each.sql == column.sql else each for each in self.table.columns)
        self.table = replace(self.table, columns=columns)

    def put_constraint(self, changed: Constraint) -> None:
        declared = tuple(changed if c.label == changed.label else c for c in self.table.declared)
        self.table = replace(self.table, declared=declared)

    def put_other(self, table: Table) -> None:
        """Note a change to a table that refers to this one, and may be this one."""
        if table.key == self.table.key:
            self.table = table
        else:
            self.others = self.others.with_entry(table)

    def columns_read(self, node: Node) -> tuple[str, ...]:
        """Return the columns that an expression over one row reads."""
        names = {self.scope.key_of(column.this) for column in node.find_all(exp.Column)}
        return tuple(column.sql for column in self.table.columns if column.name in names)

    def row_value(self, node: Node, stored_as: Type | None = None) -> Value:
        """Translate an expression over one row, for an index or a virtual column."""
        _check_deterministic(node)
        value = expressions.value(node, self.scope.over_one_row(self.table))
        if stored_as:
            value = Value(conversions.stored(value, stored_as, node), stored_as)
        elif isinstance(unwrapped(node), exp.Column) and self.columns_read(node):
            return Value(value.sql.partition(".")[2], value.type)
        result, storage = value.type.postgres, attrgetter("postgres")
        creation, call = row_function(self.table, value.sql, result, storage)
        self.statements.append(creation)
        return Value(call, value.type)


def transition(before: Catalog, after: Catalog, statements: Sequence[str] = ()) -> Action:
    """Return what takes PostgreSQL from one catalog to the next, around statements of its own."""
    kept = set(map(id, before.entries))
    changed = [each for each in after.entries if id(each) not in kept and isinstance(each, Table)]
    old = {t.sql: t for new in changed for t in tables_having(new.sql, before) if t.sql == new.sql}
    altered = [(old[table.sql], table) for table in changed if table.sql in old]
    had = [device for was, _ in altered for device in devices(was, before)]
    needs = [device for table in changed for device in devices(table, after)]
    loosened = [was for was, table in altered if not {*was.declared} <= {*table.declared}]
    steps = [
        *(device.removal for device in reversed(_lacking(had, needs))),
        *released_keys(loosened, after),
        *statements,
        *(sql for was, table in altered for sql in breaches(was, table)),
        *(device.creation for device in _lacking(needs, had)),
    ]
    return Action("; ".join(filter(None, steps)) or "SELECT", after)


def _lacking(wanted: Sequence[Device], present: Sequence[Device]) -> list[Device]:
    """Return devices in the order in which they can be made."""
    known = set(present)
    return sorted((each for each in wanted if each not in known), key=attrgetter("refers"))


def existing_table(name: Name, scope: Scope) -> Table:
    """Return the table that a definition names."""
    table = scope.context.catalog.get(object_key(name, scope))
    if not isinstance(table, Table):
        raise ora(942, name, name.text)
    return table


def table_not_view(name: Name, scope: Scope) -> Table:
    """Return the table that is indexed or truncated. A view has an error of its own there."""
    if scope.context.catalog.find(object_key(name, scope), View):
        raise ora(1702, name)
    return existing_table(name, scope)


def columns_named(table: Table, names: Sequence[Name]) -> list[StoredColumn]:
    """Return the columns that a definition lists."""
    by_name, found = {column.name: column for column in table.columns}, list[StoredColumn]()
    for name in names:
        if name.owner:
            raise not_modelled("an attribute of a column", name)
        if spelled(name) not in by_name:
            raise ora(904, name, name.text)
        if by_name[spelled(name)] in found:
            raise ora(957, name, name.text)
        found.append(by_name[spelled(name)])
    return found


def check_column_name(name: str, table: Table, place: Place) -> None:
    """sqlrf/Database-Object-Names-and-Qualifiers.html: not even quotes make ROWID a column."""
    if name == "ROWID":
        raise ora(904, place, name)
    if any(column.name == name for column in table.columns):
        raise ora(957, place, name)


def normalised(node: Node) -> str:
    """Return what two expressions over one row share if Oracle takes them for the same."""
    return unwrapped(node).sql(normalize=True)


def _check_deterministic(node: Node) -> None:
    is_volatile = any(
        pseudocolumn(part) in (*CLOCKS, "USER") or call_name(part).startswith("SYS_")
        for part in node.walk()
        if call_name(part) != "SYS_EXTRACT_UTC"
    )
    if is_volatile or node.find(exp.Query, exp.Rand):
        raise not_modelled("an index or a virtual column that reads more than its row", node)
    if any(call_name(part).startswith("REGEXP_") for part in node.walk()):
        # The manual allows it, but servers since 12.2 are reported to raise ORA-01743.
        raise not_modelled("a regular expression in an index or a virtual column", node)
