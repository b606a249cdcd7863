"""Matching the names that people type, and saying what they may have meant."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from itertools import count

from sqlparity._core.errors import did_you_mean
from sqlparity._core.targets import Target
from sqlparity._suite.typed_text.parsing import shown

_OTHER_TARGET_NAMES = {
    **dict.fromkeys(("mssql", "sqlserver", "sql server", "sql_server"), "tsql"),
    **dict.fromkeys(("pg", "psql", "pgsql"), "postgres"),
    **dict.fromkeys(("ora", "plsql"), "oracle"),
}


def fold(name: str) -> str:
    """Return what is compared when names are matched."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def loosely(name: str) -> str:
    """Return what is compared when a name of T-SQL's or Oracle's is matched to one of Python's."""
    return re.sub(r"[\W_]", "", fold(name))


def unknown(noun: str, name: str, known: Collection[str]) -> str:
    """Return the message for a name that is none of those known."""
    choices = f"; expected one of {', '.join(sorted(known))}" if known else ""
    return f"unknown {noun} {shown(name)}{did_you_mean(name, known) or choices}"


def unknown_target(name: str) -> str:
    if meant := _OTHER_TARGET_NAMES.get(fold(name)):
        return f"unknown target {shown(name)}; did you mean '{meant}'?"
    return unknown("target", name, list(Target))


def misspelling_of(name: str, found: Iterable[str], likeness: float = 0.88) -> str | None:
    """Return one of `found` that is probably a slip for `name`, unless `name` itself is there."""
    candidates = {other.casefold(): other for other in found}
    if name in candidates.values():
        return None
    nearest = get_close_matches(name.casefold(), candidates, n=1, cutoff=likeness)
    return candidates[nearest[0]] if nearest else None


def unused(stem: str, taken: Collection[str]) -> str:
    """Return the stem, with the least number after it that makes it new."""
    names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in taken)
