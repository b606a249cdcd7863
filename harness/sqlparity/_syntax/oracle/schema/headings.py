"""What a statement is about, which its first words tell even if the rest cannot be read."""

from dataclasses import dataclass
from itertools import pairwise

from sqlparity._core.errors import EngineError
from sqlparity._syntax.oracle.schema.tables import EXISTENCE_TESTS, Tables
from sqlparity._syntax.oracle.words import NEWER
from sqlparity._syntax.statements import Name
from sqlparity._syntax.tokens import words

_ADJECTIVES = words("""
    OR REPLACE NO FORCE NOFORCE EDITIONABLE NONEDITIONABLE EDITIONING GLOBAL PRIVATE TEMPORARY
    SHARDED DUPLICATED IMMUTABLE BLOCKCHAIN UNIQUE BITMAP MULTIVALUE SEARCH VECTOR BIGFILE SMALLFILE
    UNDO SHARED JSON RELATIONAL DUALITY COLLECTION USECASE
""")
_NAMED_KINDS = (
    *("TABLE", "VIEW", "INDEX", "SEQUENCE", "SYNONYM", "PUBLIC SYNONYM", "MATERIALIZED VIEW"),
    *("FUNCTION", "PROCEDURE", "PACKAGE BODY", "PACKAGE", "TYPE BODY", "TYPE", "TRIGGER", "DOMAIN"),
    *("USER", "CLUSTER"),
)
# The kind of what no statement that is modelled can tell, such as a role or a comment.
UNSEEN = "UNSEEN"
_UNSEEN_VERBS = (
    *("COMMENT", "GRANT", "REVOKE", "ANALYZE", "AUDIT", "NOAUDIT", "PURGE"),
    *("ALTER SYSTEM FLUSH", "ALTER USER"),
)
_UNSEEN_KINDS = (
    *("MATERIALIZED VIEW LOG", "ROLE", "PROFILE", "TABLESPACE", "DIRECTORY", "CONTEXT"),
    *("DATABASE LINK", "PUBLIC DATABASE LINK", "DIMENSION", "LIBRARY", "RESTORE POINT"),
)
_EXCHANGES = {("EXCHANGE", "PARTITION"), ("EXCHANGE", "SUBPARTITION")}
_WRITES = ("INSERT INTO", "UPDATE", "DELETE FROM", "DELETE", "MERGE INTO")


@dataclass(frozen=True)
class Heading:
    """`table` is the one that an index or a trigger is on, and `parents` those it refers to.

    It `is_conditional` if it has IF EXISTS or IF NOT EXISTS. `spellings` are all its tokens.
    """

    verb: str
    kind: str
    name: Name | None = None
    is_unique: bool = False
    is_conditional: bool = False
    table: Name | None = None
    parents: tuple[Name, ...] = ()
    spellings: frozenset[str] = frozenset()


class Headings(Tables):
    def spellings(self) -> list[str]:
        """Return the text's tokens, with each name as Oracle stores it."""
        return [token.word or token.name for token in self.tokens]

    def heading(self) -> Heading | None:
        """Look at the opening of a definition, or of a write to one table, without moving."""
        try:
            return self._heading()
        except EngineError:
            return None
        finally:
            self.position = 0

    def _heading(self) -> Heading | None:
        if written := self.take(*_WRITES):
            spellings = frozenset(self.spellings())
            return Heading(written.split()[0], "TABLE", self._name_if_any(), spellings=spellings)
        if verb := self.take(*_UNSEEN_VERBS):
            return Heading(verb, UNSEEN)
        verb = self.take("CREATE", "ALTER", "DROP", "TRUNCATE")
        if not verb or (verb == "ALTER" and _EXCHANGES & {*pairwise(self._words)}):
            return None
        adjectives = []
        while self.peek() in _ADJECTIVES:
            adjectives.append(self.advance().word)
        if self.take(*_UNSEEN_KINDS):
            return Heading(verb, UNSEEN)
        if not (kind := self.take(*_NAMED_KINDS)):
            return None
        test = "IF NOT EXISTS" if verb == "CREATE" else "IF EXISTS"
        is_conditional = self.version >= NEWER and "REPLACE" not in adjectives and self.at(test)
        if self.take(*EXISTENCE_TESTS) and self.version >= NEWER and not is_conditional:
            raise self.not_read(f"this test of whether a {kind.lower()} exists")
        name = self._name_if_any()
        tables = self._names_after("ON") if kind in ("INDEX", "TRIGGER") else ()
        parents = self._names_after("REFERENCES") if kind == "TABLE" else ()
        is_unique, table = "UNIQUE" in adjectives, next(iter(tables), None)
        spellings = frozenset(self.spellings())
        return Heading(verb, kind, name, is_unique, bool(is_conditional), table, parents, spellings)

    def _name_if_any(self) -> Name | None:
        return self.name() if self.at_name else None

    def _names_after(self, word: str) -> tuple[Name, ...]:
        found = []
        for index in (n for n, each in enumerate(self._words) if each == word):
            self.position = index + 1
            found.append(self._name_if_any())
            if word == "ON":
                break
        return tuple(filter(None, found))
