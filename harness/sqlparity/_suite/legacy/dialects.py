"""Tells T-SQL and Oracle from PostgreSQL, by what only they would accept."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sqlparity._core.errors import Location, Note, SuiteError
from sqlparity._core.targets import SOURCE, VERSIONS, Target
from sqlparity._suite.text import read_text
from sqlparity._suite.topics.listing import is_sql
from sqlparity._suite.topics.migrations import MAX_SCHEMA_BYTES
from sqlparity._suite.topics.queries import target_of
from sqlparity._syntax.tokens import words

_PROSE = re.compile(r"--[^\n]*|/\*.*?(?:\*/|\Z)|'[^']*'|\"[^\"\n]*\"", re.DOTALL)
_MAKES_A_TABLE = re.compile(r"\bCREATE\s+(?:UNLOGGED\s+)?TABLE\s+(?!#)", re.IGNORECASE)
_OTHER_ENDINGS = words("ddl tsql plsql pls tab tbl vw seq prc fnc udf trg pkg pks pkb tps tpb")
_SIGNS = {
    # First, so that it wins a tie. An extension may give it another dialect's types.
    SOURCE: r"""
        \b(?:bigserial|jsonb|timestamptz|bytea|plpgsql)\b | \bserial\s+(?:PRIMARY|NOT)\b
        | \bCREATE\s+(?:EXTENSION|DOMAIN)\b | \bAS\s+\$\w*\$ | ::(?:text|date|int|regclass)\b
    """,
    Target.TSQL: r"""
        ^[ \t]*GO[ \t]*$ | \[dbo\] | \b(?:TABLE|VIEW|INTO|FROM)\s+\[
        | \b(?:CREATE|KEY|UNIQUE)\s+(?:NON)?CLUSTERED\b
        | \b(?:nvarchar|datetime2|uniqueidentifier)\b | \b(?:int|bigint)\s+IDENTITY\b
        | \bSET\s+(?:NOCOUNT|ANSI_NULLS)\b | \bDECLARE\s+@ | \bSELECT\s+TOP\s*[(\d]
        | \bGETDATE\(\) | \(NOLOCK\)
    """,
    Target.ORACLE: r"""
        ^[ \t]*/[ \t]*$ | \bN?VARCHAR2\b | \bNUMBER\s*\(\d | \bFROM\s+DUAL\b | \(\+\)
        | \bCONNECT\s+BY\b | \bPACKAGE\s+BODY\b | ^@@\w
    """,
}

# What the oldest version would not read, and the first that does.
_NEWER = {
    Target.TSQL: (
        2022,
        r"\b(?:GREATEST|LEAST|GENERATE_SERIES|DATETRUNC|DATE_BUCKET)\s*\( | \bDISTINCT\s+FROM\b",
    ),
    Target.ORACLE: (
        23,
        r"\bVALUES\s*\((?:[^();]|\([^();]*\))*\)\s*,\s*\( | \bTABLE\s+IF\s+(?:NOT\s+)?EXISTS\b",
    ),
}
_FLAGS = re.IGNORECASE | re.MULTILINE | re.VERBOSE


def dialect_of(file: Path) -> Target:
    """Return the dialect of which a script shows most signs. With none it is PostgreSQL."""
    return _dialect_shown(_code_of(file))


def dialect_of_text(text: str) -> Target:
    return _dialect_shown(_PROSE.sub(" ", text))


def doubts_on_dialect(file: Path, source: Target) -> list[Note]:
    """A script that is asked for by itself is read as the user says, with a remark."""
    shown = dialect_of(file)
    message = f"is read as {source}, though it seems to be {shown}; if so, give --from {shown}"
    return [] if shown in (source, SOURCE) else [Note(message, Location.of(file))]


def dialect_among(files: Iterable[Path]) -> Target:
    """Go by the scripts that make tables. One folder of PostgreSQL's is enough for that."""
    by_folder: dict[Path, Counter[Target]] = defaultdict(lambda: Counter({SOURCE: 0}))
    for file in files:
        if not target_of(file) and _MAKES_A_TABLE.search(code := _code_of(file)):
            by_folder[file.parent][_dialect_shown(code)] += 1
    dialects = Counter(map(_most_common, by_folder.values()))
    return SOURCE if SOURCE in dialects else _most_common(dialects)


def is_script(file: Path) -> bool:
    """Say whether a file is SQL, perhaps under the ending that tools give to one kind of object."""
    has_ending = file.suffix.lower()[1:] in _OTHER_ENDINGS
    return is_sql(file) or (has_ending and "CREATE" in _code_of(file).upper())


def version_needed(files: Iterable[Path], source: Target) -> int:
    """Return the oldest version of their dialect that the scripts seem to fit."""
    newer, signs = _NEWER[source]
    is_newer = any(re.search(signs, _code_of(file), _FLAGS) for file in files)
    return newer if is_newer else VERSIONS[source][0]


def _code_of(file: Path) -> str:
    with suppress(SuiteError):
        return _PROSE.sub(" ", read_text(file, MAX_SCHEMA_BYTES))
    return ""


def _dialect_shown(code: str) -> Target:
    signs = (target for target, each in _SIGNS.items() for _ in re.finditer(each, code, _FLAGS))
    return _most_common(Counter(signs))


def _most_common(counts: Counter[Target]) -> Target:
    return max(counts, key=counts.__getitem__, default=SOURCE)
