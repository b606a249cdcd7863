"""What statements may have left behind in a session, so that no later run meets it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from sqlparity._core.errors import SetAsideError
from sqlparity._core.loading import Upkeep
from sqlparity._core.sessions import Bind, Limits, Response, ResultSet, Session
from sqlparity._core.targets import Target
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.tokens import TokenKind, words

_READING_STARTS = words("select with values table (")
# A statement that starts otherwise, or has one of the words below, may change more than rows.
_KNOWN_STARTS = _READING_STARTS | words(
    "insert update delete merge truncate lock set declare if"
    " begin start commit end rollback save savepoint release"
)
# What these do shows in no text, but in a survey.
_SURVEYED_STARTS = words("call fetch close")
_DEFINING = words(
    "create alter drop rename grant revoke deny disable enable exec execute cursor dbcc use"
    " parse exec_ddl_statement dbms_session set_config"
)
_WRITING = words("insert update delete merge truncate")
_NAMES = (TokenKind.WORD, TokenKind.QUOTED)
_ASSIGNS = re.compile(r"[=+*/%&|^-]|\.$")


@dataclass
class Traces:
    """The tables and sequences that may have changed, and the statements that undo the rest.

    If `is_everything`, only making the schema again will do.
    """

    tables: set[str] = field(default_factory=set)
    sequences: set[str] = field(default_factory=set)
    undoing: list[str] = field(default_factory=list)
    is_everything: bool = False


class WatchedSession:
    """A session that keeps the statements that it is given."""

    def __init__(self, session: Session, upkeep: Upkeep, limits: Limits) -> None:
        self._session = session
        self._upkeep = upkeep
        self._limits = limits
        self._statements: dict[str, None] = {}
        self._has_set_aside = False
        self._marks = self._survey()

    def respond(
        self, sql: str, binds: Sequence[Bind] = (), limits: Limits | None = None
    ) -> Response:
        self._statements[sql] = None
        try:
            return self._session.respond(sql, binds, limits)
        except SetAsideError:
            self._has_set_aside = True
            raise

    def execute(
        self, sql: str, binds: Sequence[Bind] = (), limits: Limits | None = None
    ) -> ResultSet | None:
        return self.respond(sql, binds, limits).last

    def __getattr__(self, name: str) -> Any:
        return getattr(self._session, name)

    def traces(self) -> Traces:
        """Work out what the statements so far may have done."""
        upkeep, target = self._upkeep, self._session.info.target
        texts = [_read(sql, target) for sql in self._statements]
        options = {option for text in texts for option in text.options}
        defines = self._has_set_aside or any(text.defines(upkeep) for text in texts)
        if defines or options - upkeep.options.keys():
            return Traces(is_everything=True)
        self._session.roll_back()
        found = self._surveyed() if upkeep.survey_query else self._named(texts)
        found.undoing = [sql for option in sorted(options) if (sql := upkeep.options[option])]
        return found

    def _survey(self) -> set[tuple[str, ...]]:
        if not (upkeep := self._upkeep).survey_query:
            return set()
        empty = surely_empty(self._session, upkeep, self._limits)
        marks = (query for table, query in upkeep.marks.items() if table not in empty)
        queries = ";\n".join([upkeep.survey_query, *marks])
        results = self._session.respond(queries, limits=self._limits).results
        return {tuple(map(str, row)) for result in results for row in result.rows}

    def _surveyed(self) -> Traces:
        # A table that is empty on one side has a mark only on the other.
        moved = self._survey() ^ self._marks
        return Traces(
            {name for kind, name, _ in moved if kind == "table"},
            {name for kind, name, _ in moved if kind == "sequence"},
            is_everything=any(kind == "schema" for kind, _, _ in moved),
        )

    def _named(self, texts: Sequence["_Text"]) -> Traces:
        """Without triggers, a write reaches the tables that it names, and their cascades."""
        upkeep, target = self._upkeep, self._session.info.target
        named = {name for text in texts if text.writes for name in text.names}

        def is_named(spelt: str) -> bool:
            return _last_name(spelt, target) in named

        is_through_view = any(map(is_named, upkeep.views))
        tables = {
            name for name, spelt in upkeep.tables.items() if is_through_view or is_named(spelt)
        }
        tables = upkeep.with_cascades(tables)
        draws = any("nextval" in t.keywords or {"next", "value"} <= t.keywords for t in texts)
        sequences = {
            each.sequence
            for each in upkeep.restarts
            if draws or any(table in tables for table, _ in each.columns)
        }
        return Traces(tables, sequences)


def surely_empty(session: Session, upkeep: Upkeep, limits: Limits) -> set[str]:
    """Name some tables that have no row, if that is quicker than to ask each."""
    found = session.execute(upkeep.empty_query, limits=limits) if upkeep.empty_query else None
    return {str(name) for (name,) in found.rows} if found else set()


@dataclass(frozen=True)
class _Text:
    """A statement's words in lower case. `names` are the quoted ones too."""

    start: str
    keywords: set[str]
    names: Collection[str]
    options: Collection[str]
    selects_into: bool

    @property
    def writes(self) -> bool:
        return not _WRITING.isdisjoint(self.keywords)

    def defines(self, upkeep: Upkeep) -> bool:
        """Say whether it may change more than rows, sequences and the options that it sets."""
        is_surveyed = bool(upkeep.survey_query) and self.start in _SURVEYED_STARTS
        if not (self.start in _KNOWN_STARTS or is_surveyed) or not _DEFINING.isdisjoint(
            self.keywords
        ):
            return True
        return self.selects_into and upkeep.select_into_creates


@lru_cache(maxsize=1024)
def _read(sql: str, target: Target) -> _Text:
    found = list(tokens(sql, target))
    spelt = [token.word.lower() for token in found]
    threes = list(zip(spelt, found[1:], [*spelt[2:], ""], strict=False))
    # `SET DATEFORMAT dmy` sets an option. `SET price = 1` does so only as a statement of its own.
    options = {
        name.text.lower()
        for place, (word, name, after) in enumerate(threes)
        if word == "set" and name.kind in _NAMES and not (place and _ASSIGNS.match(after))
    }
    selects_into = any(
        name.word == "INTO" and word not in ("insert", "merge") and not after.startswith("@")
        for word, name, after in threes
    )
    names = {token.name.casefold() for token in found}
    return _Text(next(iter(spelt), ""), set(spelt), names, options, selects_into)


@lru_cache(maxsize=4096)
def _last_name(spelt: str, target: Target) -> str:
    *_, last = tokens(spelt, target)
    return last.name.casefold()
