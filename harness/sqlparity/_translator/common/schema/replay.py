"""Follows a script as its server would run it in an empty database, and keeps what it leaves."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from sqlglot import exp

from sqlparity._core.errors import Location, Note, RefusalError, SqlParityError
from sqlparity._core.source_text import SourceText
from sqlparity._syntax import statements as tree
from sqlparity._syntax.clients.steps import ClientScript
from sqlparity._syntax.statements import Name, Span
from sqlparity._translator.common.schema.copies import copied_columns, filling
from sqlparity._translator.common.schema.definitions import (
    RELATIONS,
    Action,
    Definition,
    Field,
    Origin,
)
from sqlparity._translator.common.schema.guards import Guards, Held
from sqlparity._translator.common.schema.losses import NAME, WRITING, Losses, mentions
from sqlparity._translator.common.schema.objects import BY_HAND, RejectedError
from sqlparity._translator.common.schema.seeds import is_text
from sqlparity._translator.common.values import Value

_WRITTEN_TABLE = re.compile(rf"\w+\s+(?:(?:INTO|FROM|TABLE)\b\s*)?{NAME}", re.IGNORECASE)
_CHANGING = re.compile(r"(?i)(CREATE(?!\s+SCHEMA)|ALTER(?!\s+SESSION)|DROP|RENAME)\s")
_KEEPING = re.compile(r"(?i)(SELECT|CREATE|ALTER|DROP)\b")
_POLICY = re.compile(r"(?i)SECURITY\s+POLICY|DBMS_(RLS|REDACT)")
_DEEPEST_DYNAMIC_SQL = 4
_LONGEST_DYNAMIC_SQL = 1_000_000


class Replay(Losses):
    """While there is `doubt` whether statements run, each costs what it would have changed.

    Each of `usual_settings` is a name, and patterns for the values that we translate under and for
    the SQL on which another would bear. A definition keeps the `stored_settings` that it was made
    under. `collation` is the database's, if the script says one. `places` are those of the
    statements that keep their comments, rather than hand them to their parts.
    """

    usual_settings: ClassVar[tuple[tuple[str, str, str], ...]]
    stored_settings: ClassVar[tuple[str, ...]] = ()
    keys_take_all_null: ClassVar = False

    def __init__(self, version: int) -> None:
        super().__init__()
        self.version = version
        self.actions: list[Action] = []
        self.places: list[Location] = []
        self.notes: list[Note] = []
        self.passed: dict[str, list[Location]] = {}
        self.settings: dict[str, str] = {}
        self.variables: dict[str, Held] = {}
        self.databases: set[str] = set()
        self.collation = ""
        self.doubt = ""
        self.has_returned = False
        self._uncommitted = 0
        self._depth = 0

    @abstractmethod
    def statements(self, source: SourceText) -> Iterator[tree.Statement]:
        """Read a call. What cannot be read goes to `lose_unread`."""

    @abstractmethod
    def apply_own(self, statement: tree.Statement) -> None:
        """Apply a statement that only this dialect has, or `lose_statement`."""

    @abstractmethod
    def unaffected(self, text: str) -> str:
        """Take out of a text what means the same under any settings."""

    def inherited(self, column: Field) -> Field:
        """Take from the copy of a column what a table that a query makes does not inherit."""
        return column

    def bounded(self, said: dict[str, int], counter: Value) -> dict[str, int]:
        """Add the bounds that a sequence has in the source, and would not have in PostgreSQL."""
        return said

    def check_settings(self, settings: Mapping[str, str], text: str, place: Location) -> None:
        """Refuse SQL whose meaning a setting may change."""
        for name, usual, affected in self.usual_settings:
            is_unusual = name in settings and not re.fullmatch(usual, settings[name])
            if is_unusual and re.search(affected, self.unaffected(text), re.IGNORECASE):
                why = f"SQL that depends on {name} {settings[name]} is not translated"
                raise RefusalError(f"{why}; take that setting out, or {BY_HAND}", place)

    def run(self, script: ClientScript) -> None:
        for call in script.calls:
            if not call.is_implied and not call.is_echo:
                for _ in range(call.times):
                    self.run_text(call.source)
        self.link()

    def run_text(self, source: SourceText) -> None:
        """Follow a batch or a block, whose variables and jumps are its own."""
        around, self.variables = (self.doubt, self.variables), {}
        try:
            for statement in self.statements(source):
                self._follow_or_note(statement, source)
        finally:
            (self.doubt, self.variables), self.has_returned = around, False

    def _follow_or_note(self, statement: tree.Statement, source: SourceText) -> None:
        try:
            self.follow(statement, source)
        except RejectedError as error:
            if self._depth:
                raise
            if not isinstance(self.origin.statement, tree.Drop):
                self.notes.append(Note(f"{error.message}, so this is left out", error.location))

    def run_dynamic(self, text: str | None) -> None:
        """Run SQL from a string. `text` is None if that is not a constant."""
        if text is None or self._depth >= _DEEPEST_DYNAMIC_SQL:
            if WRITING.search(self.lose_strings(self.origin.source.text, "dynamic SQL")):
                self.act("dynamic SQL")
            else:
                self.pass_over()
            return
        self._depth += 1
        try:
            self.run_text(SourceText(text, self.origin.statement.place))
        finally:
            self._depth -= 1

    def begin(self, statement: tree.Statement, source: SourceText) -> None:
        self.count += 1
        self.origin = Origin(statement, source, self.settings)
        if not re.match(r"(?i)(IF|BEGIN|ALTER\s+TABLE)\b", self.origin.text):
            self.places.append(statement.place)

    def follow(self, statement: tree.Statement, source: SourceText) -> None:
        if self.has_returned:
            return
        self.begin(statement, source)
        if self.doubt and _CHANGING.match(self.origin.text):
            if not self.lose(self.origin.text, f"a statement under {self.doubt}", statement.place):
                self.pass_over()
            return
        try:
            self.apply(statement)
        except RejectedError:
            raise
        except SqlParityError as error:
            self.lose_unread(source, statement.span, error)

    def follow_inner(self, statements: Iterable[tree.Statement], doubt: str = "") -> None:
        origin, before, self.doubt = self.origin, self.doubt, self.doubt or doubt
        try:
            for statement in statements:
                self.follow(statement, origin.source)
            self.origin = origin
        finally:
            if doubt and self.doubt == doubt:
                self.doubt = before

    def apply(self, statement: tree.Statement) -> None:
        match statement:
            case tree.If():
                self._choose(statement)
            case tree.While():
                self.follow_inner(statement.body, "a loop")
            case tree.Block():
                self._attempt(statement)
            case tree.CreateTable() if statement.query and not statement.elements:
                self.copy_table(statement.name, statement.query.read(), statement.clauses)
            case tree.CreateTable() if statement.query:
                self.create_refused("table", statement.name, "it has both columns and a query")
            case tree.CreateTable():
                self.create_table(statement)
            case tree.CreateView():
                self.create("view", statement.name, replaces=statement.replaces)
            case tree.CreateIndex():
                self.create_index(statement)
            case tree.CreateSequence():
                self.create("sequence", statement.name).options = statement.options
            case tree.Alter(kind="SEQUENCE"):
                self.alter_sequence(statement)
                if self.actions or re.search(r"(?i)RESTART\W*$", self.origin.text):
                    self.act("where ALTER SEQUENCE leaves a sequence")
            case tree.QueryOrWrite() | tree.Truncate():
                self.act()
            case _:
                self.apply_own(statement)

    @property
    def guards(self) -> Guards:
        return Guards(self, self.actions, self.variables)

    def _choose(self, choice: tree.If) -> None:
        holds = self.guards.holds(choice.condition.read())
        if holds is None:
            self.follow_inner(
                (*choice.body, *choice.otherwise), "a condition that we cannot decide"
            )
        else:
            self.follow_inner(choice.body if holds else choice.otherwise)

    def _attempt(self, block: tree.Block) -> None:
        origin = self.origin
        try:
            self.follow_inner(block.body)
        except RejectedError:
            if not block.handlers:
                raise
            self.origin = origin
            for handler in block.handlers:
                self.follow_inner(handler.body, "a handler" if block.handlers[1:] else "")

    def copy_table(self, name: Name, query: exp.Expr, clauses: Sequence[tree.Node] = ()) -> None:
        """Make a table of a query, if that lists columns of one table, and insert its rows."""
        origin, span = self.origin, self.origin.statement.span
        if not (columns := copied_columns(query, self)):
            self.create_refused("table", name, "its query does more than list a table's columns")
            return
        table = self.create("table", name)
        table.columns, table.takes_identity = [*map(self.inherited, columns)], True
        for clause in clauses:
            self.own_clause(table, clause)
        insert = tree.Expression(span, lambda: filling(name, table, query))
        self.origin = replace(origin, statement=tree.QueryOrWrite(span, "INSERT", insert))
        self.act(table=table)
        table.takes_identity = False
        self.restart(table)

    def create_index(self, index: tree.CreateIndex) -> None:
        table = self.existing(index.table, *RELATIONS)
        if table.kind == "view":
            table.notes.append(
                Note(f"the index of the view {table.title} is left out", index.place)
            )
        elif not table.refusal:
            self.add_rule(table, index, None)

    def drop(self, kind: str, names: Iterable[Name], *, if_present: bool) -> None:
        for name in names:
            if not if_present or self.find(name, kind):
                self.remove(self.existing(name, kind))

    def act(self, refusal: str = "", table: Definition | None = None) -> Action:
        """Record the statement at hand as one that reads or writes rows."""
        origin = self.origin
        named, keeps_rows = _WRITTEN_TABLE.match(origin.text), bool(_KEEPING.match(origin.text))
        if not table and named and named[1] and not keeps_rows:
            table = self.relation(self.name_in(named[1]))
        action = Action(origin, self.count, table, keeps_rows=keeps_rows and not table)
        if table:
            action.takes_identity, table.has_rows = table.takes_identity, True
        last = self.actions[-1] if self.actions else None
        if last and last.made_at == self.count - 1 and not last.restarts:
            action.triggers = last.triggers
        else:
            action.triggers = tuple(each for each in self.of_kind("trigger") if each.is_enabled)
        if refusal and _POLICY.search(origin.text):
            self.lose_named(origin.text, "a security policy")
        if why := refusal or (self.doubt and f"a statement under {self.doubt}"):
            message = f"{why} is not translated; {BY_HAND}"
            action.refusal = RefusalError(message, origin.statement.place)
        self.actions.append(action)
        return action

    def call(self, name: Name) -> None:
        """A routine may write to any table, and change what it or those that it calls do."""
        texts, routines = [self.origin.text], self.of_kind("procedure", "function", "package body")
        for text in texts:
            for called in [each for each in routines if mentions(text, each)]:
                routines.remove(called)
                texts.append(called.origin.text[len("CREATE") :])
                self.lose(texts[-1], "a call of a procedure", name.place)
        self.variables.clear()
        self.act("a call of a procedure")

    def leave(self, *, is_certain: bool) -> None:
        """Return from a batch or a block, or jump within it."""
        if self.doubt or not is_certain:
            self.doubt = "a jump"
        else:
            self.has_returned = True

    def restart(self, table: Definition) -> None:
        """Record that a table's identity goes on from its rows."""
        self.actions.append(Action(self.origin, self.count, table, restarts=True))

    def end_transaction(self, *, undoes: bool) -> None:
        for action in self.actions[self._uncommitted :] if undoes else ():
            message = "a statement that a ROLLBACK may undo is not translated; take both out"
            action.refusal = RefusalError(message, self.origin.statement.place)
        self._uncommitted = len(self.actions)

    def set_option(self, name: str, value: str) -> None:
        """Origins share the settings, which are therefore never changed in place."""
        self.settings = {**self.settings, name: "?" if self.doubt else value}

    def pass_over(self) -> None:
        verb, *rest = self.origin.text.upper().split()[:2]
        has_kind = verb in ("CREATE", "ALTER", "DROP", "EXEC", "EXECUTE", "UPDATE")
        opening = " ".join([verb, *rest]) if has_kind else verb
        self.passed.setdefault(re.split(r"[(;]", opening)[0], []).append(
            self.origin.statement.place
        )

    def lose_statement(self, what: str = "", place: Location | None = None) -> None:
        what = what or f"the statement {' '.join(self.origin.text.upper().split()[:2])}"
        if not self.lose(self.origin.text, what, place or self.origin.statement.place):
            self.act(what)

    def lose_unread(self, source: SourceText, span: Span, error: SqlParityError) -> None:
        self.begin(tree.Unparsed(span, ""), source)
        self.lose_statement(f"SQL that cannot be read ({error.message})", error.location)

    def assign(self, variable: str, held: Held = None) -> None:
        self.variables[variable.lstrip("@").upper()] = None if self.doubt else held

    def assign_text(self, variable: str, value: tree.Expression | None) -> None:
        self.assign(variable, self.constant_text(value.read()) if value else None)

    def constant_text(self, node: exp.Expr) -> str | None:
        """Return what a string or a variable, or several that are joined, spell."""
        if isinstance(node := node.unnest(), exp.Add | exp.DPipe):
            parts = [self.constant_text(each) for each in node.flatten()]
            text = None if None in parts else "".join(map(str, parts))
            return text if text and len(text) <= _LONGEST_DYNAMIC_SQL else None
        if isinstance(node, exp.Parameter | exp.Column | exp.Identifier):
            held = self.variables.get(node.name.upper())
            return held if isinstance(held, str) else None
        return node.name if is_text(node) else None
