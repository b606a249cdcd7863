"""A change to a table's definition, and the checks and defaults that it may add."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from sqlglot import exp

from sqlparity._core.errors import NotModelledError
from sqlparity._simulator.common import expressions, operands
from sqlparity._simulator.common.catalog import row_function
from sqlparity._simulator.common.nodes import Node, Place, call_name, quoted, unwrapped
from sqlparity._simulator.common.scopes import Clause
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.objects import fold
from sqlparity._simulator.tsql.procedural.routines.calls import keys_called_in
from sqlparity._simulator.tsql.statements import sequences
from sqlparity._simulator.tsql.statements.definitions import entries
from sqlparity._simulator.tsql.statements.definitions.entries import Part, Stored, TableColumn
from sqlparity._simulator.tsql.statements.definitions.supplementary import count_characters
from sqlparity._simulator.tsql.statements.relations import TableSource
from sqlparity._simulator.tsql.statements.trees import tree
from sqlparity._simulator.tsql.types import GUID, ROWVERSION, Action, Catalog, Scope
from sqlparity._simulator.tsql.types.conversions import assign
from sqlparity._syntax.statements import Check, Expression, Name
from sqlparity._syntax.tsql.schema_statements import NamedDefault

NOTHING = "SELECT"
_PREFIXES = {entries.FOREIGN: "FK", entries.CHECK: "CK", entries.DEFAULT: "DF"}


def together(statements: Sequence[str], catalog: Catalog | None, set_aside: str = "") -> Action:
    """Return one action that either does all these things or none."""
    body = "; ".join(statements)
    tag = f"$together{zlib.crc32(body.encode())}$"
    sql = f"DO {tag} BEGIN {body}; END {tag}" if statements else NOTHING
    return Action(sql, catalog, set_aside=set_aside)


def row_expression(written: Expression) -> Node:
    """Return a check, a default or a computed column."""
    node = tree(written)
    if node.find(exp.Query):
        raise reject(1046, "a subquery is not allowed here", node)
    return node


def row_trigger(name: str, when: str, body: str) -> list[str]:
    """Return what creates a PostgreSQL trigger, and a function of the same name for it."""
    function = f"CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS"
    # The capital puts it before PostgreSQL's own checks of foreign keys.
    trigger = f'CREATE TRIGGER "A{name}" {when} EXECUTE FUNCTION {name}()'
    return [f"{function} {quoted(f'BEGIN {body}; END')}", trigger]


def without_trigger(name: str) -> str:
    return f"DROP FUNCTION IF EXISTS {name} CASCADE"


class TableChange:
    """Changes a table, gathering the PostgreSQL statements that do the same.

    It `validates` the table's rows against new constraints. `doubt` says what is not modelled.
    """

    def __init__(self, table: Stored, scope: Scope, *, validates: bool = True) -> None:
        self.table = table
        self.scope = scope
        self.validates = validates
        self.is_new = scope.context.catalog.entry(table.key) is None
        self.statements: list[str] = []
        self.doubt = ""

    @property
    def catalog(self) -> Catalog:
        return entries.redefined(self.scope.context.catalog, self.table)

    def action(self) -> Action:
        entry = self.scope.context.catalog.entry(self.table.key)
        if isinstance(entry, entries.UnmodelledTable):
            return together((), self.catalog, entry.reason)
        return together(self.statements, self.catalog, self.doubt)

    def row_scope(self) -> Scope:
        scope = self.scope.inner()
        scope.sources.append(TableSource(fold(self.table.name), self.table.sql, self.table))
        scope.clause = Clause.WHERE
        return scope

    def columns(self, names: Sequence[Name], missing: int = 1911) -> list[TableColumn]:
        return named_columns(self.table, names, missing)

    def columns_in(self, node: Node) -> tuple[str, ...]:
        found = (self.table.column(each.name) for each in node.find_all(exp.Column))
        return tuple(dict.fromkeys(column.sql for column in found if column))

    def alter(self, action: str) -> None:
        self.statements.append(f"ALTER TABLE {self.table.sql} {action}")

    def refuse_rows(self, number: int, message: str) -> None:
        """Raise an error if the table has any row."""
        failure = f"tsql.fail({number}, {quoted(message)}, ctid)"
        self.statements.append(f"PERFORM {failure} FROM {self.table.sql}")

    def new_part(self, kind: str, name: Name | None, own: Sequence[str]) -> Part:
        """Name a constraint or an index, which is yet to be added."""
        table = self.table
        label = entries.unused_name(f"part {table.sql}", (p.label for p in table.parts))
        made_up = f"{_PREFIXES.get(kind, kind)}__{table.name[:8]}__{label[-8:].upper()}"
        text = name.text if name else made_up
        key = "" if kind == entries.INDEX else table.part_key(text)
        if key and ((catalog := self.catalog).entry(key) or catalog.has_constraint(key)):
            raise reject(2714, f"the constraint '{text}' has the name of another object", name)
        part = Part(key, (), kind=kind, name=text, label=label, own=tuple(own))
        return replace(part, is_system_named=not name)

    def add(self, part: Part) -> None:
        self.table = self.table.with_parts((*self.table.parts, part))

    def update(self, part: Part) -> None:
        parts = (part if each.label == part.label else each for each in self.table.parts)
        self.table = self.table.with_parts(parts)

    def remove(self, part: Part) -> None:
        self.statements += part.removal
        self.table = self.table.with_parts(p for p in self.table.parts if p.label != part.label)

    @contextmanager
    def enforcing(self, part: Part) -> Iterator[None]:
        """Add a part, and keep it even if what would enforce it is not modelled."""
        done = len(self.statements)
        self.add(part)
        try:
            yield
        except NotModelledError as error:
            del self.statements[done:]
            self.doubt = error.message
            [part] = (each for each in self.table.parts if each.label == part.label)
            self.update(replace(part, unmodelled=f"{error.message}, in {part.name}"))

    def enable(self, part: Part, *, validates: bool) -> None:
        """Turn on a check or a foreign key that is off."""
        self.statements += part.checking if validates else part.trusting
        self.update(replace(part, is_disabled=False, is_trusted=validates))


def named_columns(table: Stored, names: Sequence[Name], missing: int) -> list[TableColumn]:
    found = []
    for name in names:
        if not (column := table.column(name.text)):
            raise reject(missing, f"'{table.name}' has no column '{name.text}'", name)
        found.append(column)
    return found


def without_constraint(table: Stored, *labels: str) -> str:
    drops = (f"DROP CONSTRAINT IF EXISTS {label}" for label in labels)
    return f"ALTER TABLE {table.sql} {', '.join(drops)}"


def check_persisted(column: TableColumn, place: Place) -> None:
    """Reject a computed column that a check or a foreign key cannot use."""
    if column.formula and not column.formula.is_persisted:
        raise reject(1764, f"'{column.name}' must be persisted to be in this constraint", place)


def add_check(change: TableChange, written: Check, column: Name | None) -> None:
    """Add a check, which may use only `column` if it is written as part of that."""
    part = change.new_part(entries.CHECK, written.name, ())
    scope, table = change.row_scope(), change.table
    with change.enforcing(part):
        node = row_expression(written.condition)
        sequences.forbid_drawing(node)
        change.update(part := replace(part, own=change.columns_in(node)))
        count_characters(node, scope)
        test = expressions.predicate(node, scope)
        for read in (entries.details(each) for each in table.columns if each.sql in part.own):
            if column and fold(read.name) != fold(column.text):
                raise reject(8141, f"the check of '{column.text}' uses another column", column)
            check_persisted(read, written)
        if operands.has_binding(test):
            creation, test = row_function(table, test, "boolean", lambda each: each.storage)
            change.statements.append(creation)
        checking = [f"ALTER TABLE {table.sql} ADD CONSTRAINT {part.label} CHECK ({test})"]
        removal = (without_constraint(table, part.label), without_trigger(part.label))
        trusting = tuple(_untrusted_check(part, test, table))
        if calls := keys_called_in(node, scope):
            # A function sees the row that it checks, which PostgreSQL's own check comes before.
            checking += [without_constraint(table, part.label), *trusting]
        part = replace(part, removal=removal, checking=(*checking,), trusting=trusting, calls=calls)
        change.enable(part, validates=change.validates)
        if written.states:
            change.update(replace(part, is_trusted=False))


def _untrusted_check(part: Part, test: str, table: Stored) -> list[str]:
    """A row that breaks it may still have its other columns updated, which PostgreSQL forbids."""
    message = quoted(f'new row violates check constraint "{part.label}"')
    breaks = f"EXISTS (SELECT FROM (SELECT NEW.*) {table.sql} WHERE NOT {test})"
    body = f"IF {breaks} THEN RAISE check_violation USING MESSAGE = {message}; END IF; RETURN NULL"
    events = f"INSERT OR UPDATE OF {', '.join(part.own)}" if part.own else "INSERT"
    return row_trigger(part.label, f"AFTER {events} ON {table.sql} FOR EACH ROW", body)


def add_default(change: TableChange, column: TableColumn, written: NamedDefault) -> None:
    """Give a column its default. One that is not modelled costs only the writes that use it."""
    if column.has_default:
        raise reject(1781, f"'{column.name}' has a default already", written)
    if column.identity or column.formula or column.type == ROWVERSION:
        number = 1754 if column.identity else 1752 if column.formula else 1755
        raise reject(number, f"'{column.name}' cannot have a default", written)
    node = row_expression(written.value)
    if found := node.find(exp.Column) or next(_variables(node), None):
        raise reject(128, f"a default cannot use the name '{found.name}'", found)
    sequences.check_drawing(node)
    part = change.new_part(entries.DEFAULT, written.name, (column.sql,))
    try:
        sql = _default_value(node, column, change.scope)
    except NotModelledError as error:
        sql = f"tsql.fail(0, {quoted(error.message)}, NULL::{column.type.storage})"
    change.alter(f"ALTER {column.sql} SET DEFAULT ({sql})")
    removal = (f"ALTER TABLE {change.table.sql} ALTER {column.sql} DROP DEFAULT",)
    calls = keys_called_in(node, change.scope)
    change.add(replace(part, removal=removal, text=written.text, calls=calls))
    drawn = sequences.drawn(node)
    change.table = change.table.with_column(replace(column, has_default=True, sequences=drawn))


def _variables(node: Node) -> Iterator[Node]:
    return (each for each in node.find_all(exp.Parameter) if not each.name.startswith("@"))


def _default_value(node: Node, column: TableColumn, scope: Scope) -> str:
    if column.unread and not isinstance(unwrapped(node), exp.Null):
        raise NotModelledError(column.unread)
    if call_name(unwrapped(node)) == "NEWSEQUENTIALID" and column.type == GUID:
        return "tsql.sequential_id()"
    with operands.left_unbound(scope):
        return assign(expressions.value(node, scope), column, node)


def drop_constraint(change: TableChange, name: Name, *, if_present: bool) -> None:
    table = change.table
    part = next((p for p in table.parts if p.key == table.part_key(name.text)), None)
    if part is None:
        if if_present:
            return
        number = 3733 if change.catalog.has_constraint(table.part_key(name.text)) else 3728
        raise reject(number, f"'{name.text}' is not a constraint of '{table.name}'", name)
    if is_referred_to(change, part):
        raise reject(3725, f"a foreign key refers to '{name.text}'", name)
    change.remove(part)
    if part.kind == entries.DEFAULT:
        [column] = (entries.details(c) for c in table.columns if c.sql in part.own)
        change.table = change.table.with_column(replace(column, has_default=False, sequences=()))


def is_referred_to(change: TableChange, key: Part) -> bool:
    """Tell whether a foreign key depends on an index, which is the first that fits it."""
    fitting = [p for p in change.table.parts if p.is_referable and p.own == key.own]
    references = entries.references_to(change.table.key, change.catalog)
    return fitting[:1] == [key] and any(part.columns == key.own for _, part in references)
