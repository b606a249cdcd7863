"""What the files want and the server lacks. Each gap costs only what depends on it, with a note."""

import re
from collections.abc import Callable
from itertools import accumulate

from sqlparity._core.errors import EngineError, Location, Note
from sqlparity._engines.postgres.applying.surroundings import OWN_SCHEMA
from sqlparity._engines.postgres.applying.wording import (
    NAME,
    QUALIFIED_NAME,
    Wording,
    quoted,
    stored,
)
from sqlparity._syntax.tokens import Token

NEWEST_VERSION = 18
_NOT_PERMITTED, _SYNTAX, _NO_OBJECT, _NO_FUNCTION = "42501", "42601", "42704", "42883"
_BAD_NAME, _NO_SCHEMA = "42602", "3F000"
_NO_EXTENSION = ("0A000", "58P01", _NOT_PERMITTED)
# A function, a type or operator class, a relation, a schema.
_MISSING = (_NO_FUNCTION, _NO_OBJECT, "42P01", _NO_SCHEMA)
# PostgreSQL keeps these for superusers, though they read no file and reach no other database.
_HARMLESS_EXTENSIONS = frozenset(
    {"vector", "postgis", "moddatetime", "autoinc", "insert_username", "earthdistance", "bloom"}
)
_RELATIONS = "(?:MATERIALIZED |RECURSIVE )?VIEW|FOREIGN TABLE"
_ROUTINES = "FUNCTION|PROCEDURE|AGGREGATE"
_CREATE = "CREATE(?: OR REPLACE)?"
# Without these, every table takes the same rows and does the same with them.
_DISPENSABLE = (
    f"(?:{_CREATE}|ALTER|DROP) (?:{_RELATIONS}|{_ROUTINES}|INDEX|EXTENSION|SERVER|STATISTICS)"
    "|COMMENT|SELECT|REFRESH|IMPORT|GRANT|REVOKE"
)
_WAY_OUT = "point SQLPARITY_POSTGRES_BIN at a PostgreSQL that has"


class Gaps:
    """`run` runs a statement as the owner, and `run_privileged` as the server's given login.

    `unusable` are the relations that are left out, and `types` those that text stands in for.
    """

    def __init__(
        self, version: int, run: Callable[[str], object], run_privileged: Callable[[str], object]
    ) -> None:
        self.notes: list[Note] = []
        self.unusable: dict[str, Note] = {}
        self.types: set[str] = set()
        self._lacking: list[str] = []
        self._version = version
        self._server = f"this PostgreSQL {version}"
        self._run = run
        self._run_privileged = run_privileged

    def bridged(self, statement: Wording, error: EngineError, place: Location) -> str | None:
        """Return what to run for a statement that failed, which may be nothing, or else `None`."""
        for bridge in (
            self._extension,
            self._reworded,
            self._collation,
            self._type,
            self._dependent,
        ):
            if (instead := bridge(statement, error, place)) is not None:
                return instead
        return None

    def advice(self, error: EngineError) -> str:
        """Return the end of the message for a failure that may be the server's, not the file's."""
        if error.code == _NO_SCHEMA:
            return "; if your host or an extension provides it, list a file that creates it first"
        if self._lacking and error.code in _MISSING:
            return f"; if that comes from {' or '.join(self._lacking)}, {_WAY_OUT} it"
        if error.code == _NOT_PERMITTED:
            return "; a schema is applied by a login that owns one database and has no other rights"
        may_be_newer = error.code == _NO_FUNCTION or error.message.startswith("syntax error")
        if may_be_newer and self._version < NEWEST_VERSION:
            return (
                f"; PostgreSQL {self._version} read this, so if it is written for a newer one,"
                f" set SQLPARITY_POSTGRES_BIN=download to get {NEWEST_VERSION}"
            )
        return ""

    def _extension(self, statement: Wording, error: EngineError, place: Location) -> str | None:
        named = next(statement.find(f"^CREATE EXTENSION (?:IF NOT EXISTS )?(?P<it>{NAME})"), None)
        if not named or error.code not in _NO_EXTENSION:
            return None
        name = stored(named[0])
        if error.code == _NOT_PERMITTED and name in _HARMLESS_EXTENSIONS:
            schemas = (stored(each[0]) for each in statement.find(f"SCHEMA (?P<it>{NAME})"))
            schema = quoted(next(schemas, "public"))
            self._run_privileged(f"CREATE EXTENSION {name} SCHEMA {schema} CASCADE")
            return ""
        reason = f"{self._server} lacks it; {_WAY_OUT} it"
        if error.code == _NOT_PERMITTED:
            reason = "it needs a superuser"
        self._lacking.append(f"extension '{name}'")
        self.notes.append(Note(f"extension '{name}' is left out: {reason}", place))
        return ""

    def _reworded(self, statement: Wording, error: EngineError, place: Location) -> str | None:
        """Say in this server's words what was written for a newer one, or for another machine."""
        if error.code == _NO_OBJECT and statement.starts("SET"):
            return ""
        if error.code == _NO_FUNCTION and re.search(r"uuidv[47]\(\)", error.message):
            uuids = r"(?P<it>(?:PG_CATALOG \. )?UUIDV[47] \( \))"
            text = statement.replaced(uuids, "pg_catalog.gen_random_uuid()")
            change = "uuidv7() and uuidv4() are gen_random_uuid(), which is in no order of time"
        elif error.code == _SYNTAX and self._version < NEWEST_VERSION:
            text = _all_stored(statement)
            change = "a virtual column is stored"
        elif error.code == _BAD_NAME:
            # A tool's mark for the schema, which is a comment everywhere but in a string.
            text = re.sub(r"(?<=')/\*[^'\n]*?\*/", "", statement.text)
            change = "a comment before a name in a string is dropped"
        elif error.code == _NO_OBJECT and error.message.startswith("tablespace"):
            clause = f"(?P<it>(?:USING INDEX )?TABLESPACE {NAME})"
            is_move = "SET TABLESPACE" in statement.words
            text = statement.replaced(clause, "TABLESPACE pg_default" * is_move)
            change = "there is only the default tablespace"
        else:
            return None
        if text.split() == statement.text.split():
            return None
        self._note_once(f"on {self._server}, {change}", place)
        return text

    def _collation(self, statement: Wording, error: EngineError, place: Location) -> str | None:
        missing = re.match(r'collation "(?:pg_catalog\.)?(.+?)" for encoding', error.message)
        if error.code != _NO_OBJECT or not missing:
            return None
        name = missing[1]
        stand_in = f"{OWN_SCHEMA}.{quoted(name)}"

        def instead(written: list[Token]) -> str:
            is_missing = stored(written[-1]) == name
            return stand_in if is_missing else "".join(each.text for each in written)

        self._run(f'CREATE COLLATION IF NOT EXISTS {stand_in} FROM "C"')
        self._note_once(f"collation '{name}' is \"C\" here: {self._server} lacks it", place)
        return statement.replaced(f"COLLATE (?P<it>{QUALIFIED_NAME})", instead)

    def _type(self, statement: Wording, error: EngineError, place: Location) -> str | None:
        """Let text stand in for a type of an extension, so that its table keeps its rows."""
        missing = re.fullmatch(r'type "([\w.]+)(?:\[\])?" does not exist', error.message)
        if self._lacking and missing and statement.starts("(?:CREATE|ALTER)(?: UNLOGGED)? TABLE"):
            self._run(f"CREATE DOMAIN {missing[1]} AS text")
            self.types.add(missing[1].removeprefix("public."))
            return statement.text
        sized = re.fullmatch(r'type modifier is not allowed for type "([\w.]+)"', error.message)
        if sized and sized[1].removeprefix("public.") in self.types:
            name = sized[1].rpartition(".")[2].upper()
            return statement.replaced(rf"{name} (?P<it>\( [\w ,]+ \))", "")
        return None

    def _dependent(self, statement: Wording, error: EngineError, place: Location) -> str | None:
        is_foreign = error.code == _NOT_PERMITTED or error.message.startswith('language "')
        if is_foreign and statement.starts(f"{_CREATE} (?:{_ROUTINES})"):
            self._lacking.append("a function that is left out")
        elif not (self._lacking and error.code in _MISSING and statement.starts(_DISPENSABLE)):
            return None
        kinds = f"{_RELATIONS}|{_ROUTINES}|INDEX"
        pattern = f"^{_CREATE} (?:{kinds})(?: CONCURRENTLY| IF NOT EXISTS)* (?!ON )"
        named = next(statement.find(f"{pattern}(?P<it>{QUALIFIED_NAME})"), [])
        name = "".join(map(stored, named)).removeprefix("public.")
        if statement.starts(f"{_CREATE} (?:{_RELATIONS})"):
            self.unusable[name] = Note(error.message, place)
        elif not statement.starts("COMMENT|GRANT|REVOKE|ALTER .* OWNER TO"):
            what = f"'{name}'" if name else "a statement"
            self.notes.append(Note(f"{what} is left out: {error.message}", place))
        return ""

    def _note_once(self, message: str, place: Location) -> None:
        if all(note.message != message for note in self.notes):
            self.notes.append(Note(message, place))


def _all_stored(statement: Wording) -> str:
    """Make each generated column a stored one."""
    text, listed = statement.text, statement.tokens
    for (opening,) in reversed(list(statement.find(r"GENERATED ALWAYS AS (?P<it>\()"))):
        rest = listed[listed.index(opening) :]
        depths = accumulate((each.text == "(") - (each.text == ")") for each in rest)
        closing = next((n for n, depth in enumerate(depths) if not depth), len(rest) - 1)
        kinds = [each for each in rest[closing + 1 :][:1] if each.word in ("STORED", "VIRTUAL")]
        text = f"{text[: rest[closing].end]} STORED{text[(kinds or rest[closing:])[0].end :]}"
    return text
