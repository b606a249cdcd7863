"""PostgreSQL's statements as trees. Queries and values wait, unparsed, until they are read."""

from difflib import get_close_matches
from functools import partial

from sqlparity._core.errors import did_you_mean
from sqlparity._syntax import statements as tree
from sqlparity._syntax.postgres import expressions
from sqlparity._syntax.postgres.definitions import Definitions
from sqlparity._syntax.postgres.sqlglot_text import SqlglotText, word_of
from sqlparity._syntax.postgres.transactions import transaction
from sqlparity._syntax.tokens import TokenKind

_QUERY_VERBS = ("(", "SELECT", "TABLE", "VALUES", "WITH", "INSERT", "UPDATE", "DELETE", "MERGE")

_DEFINING_VERBS = ("CREATE", "ALTER", "DROP", "TRUNCATE")
_OTHER_VERBS = """
ABORT ANALYZE BEGIN CALL CHECKPOINT CLOSE CLUSTER COMMENT COMMIT COPY DEALLOCATE DECLARE DISCARD DO
END EXECUTE EXPLAIN FETCH GRANT IMPORT LISTEN LOAD LOCK MOVE NOTIFY PREPARE REASSIGN REFRESH
REINDEX RELEASE RESET REVOKE ROLLBACK SAVEPOINT SECURITY SET SHOW START UNLISTEN VACUUM \\
"""
_ALTERS = ("ALTER TABLE", "ALTER TYPE", "ALTER DOMAIN", "ALTER SEQUENCE", "ALTER VIEW")
_OBJECTS = ("TABLE", "VIEW", "INDEX", "DOMAIN", "UNIQUE", "TEMPORARY")
_TEMPORARY = tuple(
    f"{scope}{word}" for scope in ("", "GLOBAL ", "LOCAL ") for word in ("TEMP", "TEMPORARY")
)
_CHECK_OPTIONS = ("WITH CHECK OPTION", "WITH LOCAL CHECK OPTION", "WITH CASCADED CHECK OPTION")
_EVENTS = frozenset({"INSERT", "UPDATE", "DELETE", "TRUNCATE"})


def parse(text: SqlglotText) -> tree.Statement:
    """Read one statement, or raise `InvalidSqlError`."""
    verb = word_of(text.tokens[0])
    if verb not in _QUERY_VERBS:
        return Parser(text).statement()
    # All of it goes to sqlglot, so it needs no tokens of ours.
    body = _whole(text, expressions.parse_statement)
    return tree.QueryOrWrite(body.span, verb, body)


def parse_value(text: SqlglotText) -> tree.Expression:
    """Read a text that is one value."""
    return _whole(text, expressions.parse_value)


def _whole(text: SqlglotText, read: expressions.Parse) -> tree.Expression:
    span = tree.Span(text.tokens[0].start, text.tokens[-1].end + 1, text.place(text.tokens[0]))
    return tree.Expression(span, partial(read, text, span))


class Parser(Definitions):
    """Each method goes on from the words that `statement` or `_create` has taken."""

    def statement(self) -> tree.Statement:
        found = self._definition() or transaction(self) or self._other()
        self.finish()
        return found

    def _definition(self) -> tree.Statement | None:
        if self.take("CREATE"):
            return self._create()
        if kind := self.take(*_ALTERS):
            return self.alter(kind.removeprefix("ALTER "))
        if kind := self.take("DROP TABLE", "DROP VIEW", "DROP INDEX"):
            return self._drop(kind.removeprefix("DROP "))
        if self.take("TRUNCATE TABLE", "TRUNCATE"):
            names = self.separated(self.table_name)
            restarts = self.take("RESTART IDENTITY", "CONTINUE IDENTITY") == "RESTART IDENTITY"
            says_only = any(token.word == "ONLY" for token in self.tokens)
            return tree.Truncate(self.whole, names, restarts, self._cascades(), says_only)
        return None

    def _drop(self, kind: str) -> tree.Drop:
        start = self.position
        clauses = (self.unparsed(start),) if kind == "INDEX" and self.take("CONCURRENTLY") else ()
        if_present, names = bool(self.take("IF EXISTS")), self.separated(self.table_name)
        return tree.Drop(self.whole, kind, names, if_present, self._cascades(), clauses=clauses)

    def _cascades(self) -> bool:
        return self.take("CASCADE", "RESTRICT") == "CASCADE"

    def _other(self) -> tree.Unparsed:
        self.position = 0
        if self.take(*_DEFINING_VERBS):
            # A misspelt CREATE TABLE must not pass for some other kind of object.
            meant = get_close_matches(self.peek(), _OBJECTS, 1, 0.8)
            if meant and meant[0] != self.peek():
                raise self.error(f"did you mean '{meant[0]}'?")
        elif self.peek() not in _OTHER_VERBS.split():
            hint = did_you_mean(self.peek(), (*_QUERY_VERBS, *_DEFINING_VERBS))
            raise self.error(hint.removeprefix("; "))
        return self.rest(0)

    def _create(self) -> tree.Statement | None:
        replaces, temporary = bool(self.take("OR REPLACE")), bool(self.take(*_TEMPORARY))
        self.take("UNLOGGED")
        start = self.position
        if self.take("TABLE"):
            return self.create_table(temporary)
        if kind := self.take("UNIQUE INDEX", "INDEX"):
            return self.create_index(unique=kind != "INDEX")
        if self.take("VIEW"):
            name, columns, clauses = self.name(), self.names(), self.storage()
            self.expect("AS")
            query, _ = self.query(*_CHECK_OPTIONS)
            return tree.CreateView(self.whole, name, columns, query, temporary, replaces, clauses)
        if self.take("MATERIALIZED VIEW", "FOREIGN TABLE", "RECURSIVE VIEW"):
            self.take("IF NOT EXISTS")
            return self.rest(start, self.name())
        if self.take("DOMAIN"):
            name, _, base = self.name(), self.take("AS"), self.type()
            return tree.CreateDomain(self.whole, name, base, self.column_options())
        if self.take("TYPE"):
            name = self.name()
            if not self.take("AS ENUM"):
                return self.rest(start, name)
            return tree.CreateEnum(self.whole, name, self.items(self._label))
        if self.take("SEQUENCE"):
            self.take("IF NOT EXISTS")
            return tree.CreateSequence(self.whole, self.name(), self.sequence_options())
        if self.take("COLLATION"):
            return self._collation()
        if kind := self.take("TRIGGER", "CONSTRAINT TRIGGER", "RULE"):
            return self._trigger(kind.removeprefix("CONSTRAINT "))
        return None

    def _collation(self) -> tree.CreateCollation | None:
        if_absent, name = bool(self.take("IF NOT EXISTS")), self.name()
        if not self.at("("):
            return None
        return tree.CreateCollation(self.whole, name, if_absent, self.listed(self._option))

    def _option(self) -> tuple[str, str]:
        name, _, start = self.name(), self.take("="), self.position
        self.skip((",",))
        value = "".join(token.name for token in self.tokens[start : self.position])
        return name.text.lower(), value.strip("'").lower()

    def _label(self) -> tree.Expression:
        if self.token.kind is not TokenKind.STRING and not self.at("U &"):
            raise self.unexpected("a label in quotes")
        return self.value()

    def _trigger(self, kind: str) -> tree.CreateTrigger:
        start, marker = self.position, "TO" if kind == "RULE" else "ON"
        self.skip((marker,))
        self.expect(marker)
        events = _EVENTS.intersection(self.unparsed(start).words.split())
        table = self.name()
        self.rest(start)
        return tree.CreateTrigger(self.whole, kind, table, events)
