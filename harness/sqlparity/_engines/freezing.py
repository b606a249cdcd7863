"""Stops a server's clock, by writing one instant wherever a statement would read it."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from sqlparity._core.targets import Target
from sqlparity._core.types import Row
from sqlparity._engines.facts import Clock
from sqlparity._engines.registry import SERVERS
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.tokens import Token, TokenKind, latest
from sqlparity._syntax.tokens import words as keywords

# A place in a text, and what to put there.
_Edit = tuple[int, int, str]

_BEFORE_A_NAME = keywords("AS FUNCTION INTO TABLE REFERENCES EXISTS INDEX VIEW WITH")
_LISTS = ("SELECT", "RETURNING")
_CLAUSES = (*_LISTS, "FROM", "BY", "SET", "VALUES", "INTO", "WHERE")
_AFTER_AN_ITEM = (",", ")", ";", "", "FROM", "WHERE", "ORDER", "UNION", "EXCEPT", "INTERSECT")
_VERBATIM_STRING = re.compile(r"(\$\w*\$)(.*)(\1)|(n?q'.)(.*)(.')", re.DOTALL | re.IGNORECASE)


def frozen(sql: str, target: Target, now: datetime) -> str:
    """Return a statement as it would be if the time were always `now`."""
    return _frozen(sql, target, now) if reads_clock(sql, target) else sql


def frozen_definitions(
    rows_of: Callable[[str], Sequence[Row]], target: Target, now: datetime
) -> list[str]:
    """Return the statements that freeze the defaults, routines and views which a server has."""
    found = (str(sql) for (sql,) in rows_of(SERVERS[target].clock.definitions))
    return [changed for sql in found if (changed := frozen(sql, target, now)) != sql]


# The same long port is sent for each input.
@lru_cache(maxsize=128)
def reads_clock(sql: str, target: Target) -> bool:
    """Say whether a text has a word for which freezing it may change it."""
    clock, lowered = SERVERS[target].clock, sql.lower()
    # Every statement comes by here, and `in` is a hundred times faster than these patterns.
    names = (*clock.calls, *clock.words, *clock.first_arguments)
    patterns = [rf"\b{name}\b" for name in names if name in lowered]
    patterns += [clock.literal.format(word=w) for w in clock.literals if f"'{w}'" in lowered]
    return any(re.search(pattern, sql, re.IGNORECASE) for pattern in patterns)


@lru_cache(maxsize=256)
def _frozen(sql: str, target: Target, now: datetime) -> str:
    clock = SERVERS[target].clock
    instant = now.astimezone(UTC).replace(tzinfo=None).isoformat(" ", "microseconds")
    found = list(tokens(sql, target))
    edits = [*_readings(found, clock, instant), *_code_in_strings(found, target, now)]
    for start, end, text in sorted(edits, reverse=True):
        sql = sql[:start] + text + sql[end:]
    for word, days in clock.literals.items():
        meant = instant if days is None else now.astimezone(UTC).date() + timedelta(days)
        sql = re.sub(clock.literal.format(word=word), f"'{meant}'", sql, flags=re.IGNORECASE)
    return sql


def _readings(found: Sequence[Token], clock: Clock, instant: str) -> Iterator[_Edit]:
    # Padded, so that there is always a word before and some after.
    words = [*(token.word or "'" for token in found), "", "", "", ""]
    for index, token in enumerate(found):
        name, first = token.text.lower(), index
        while words[first - 1] == ".":
            first -= 2
        if token.kind is not TokenKind.WORD or _is_being_named(words, first, index):
            continue
        # A function of the user's own may have the name of one that tells the time.
        is_built_in = first == index or words[first] == clock.schema
        if is_built_in and name in clock.first_arguments and _has_one_argument(words, index):
            argument = clock.first_arguments[name].format(now=instant)
            yield found[index + 1].end, found[index + 1].end, f"{argument}, "
        if name in clock.calls and words[index + 1 : index + 3] == ["(", ")"]:
            template, last = clock.calls[name], index + 2
        elif name in clock.words and first == index:
            has_digits = (words[index + 1], words[index + 3]) == ("(", ")")
            template, last = clock.words[name], index + 3 if has_digits else index
        else:
            continue
        if is_built_in or "{call}" in template:
            call = "".join(each.text for each in found[first : last + 1])
            digits = "".join(words[index + 1 : last + 1])
            text = template.format(now=instant, second=instant[:19], digits=digits, call=call)
            if clock.names_columns and _is_a_whole_column(words, first, last):
                text += f' AS "{name}"'
            yield found[first].start, found[last].end, text


def _is_being_named(words: Sequence[str], first: int, index: int) -> bool:
    # T-SQL has `column AS f()` for a computed column.
    is_computed = words[first - 1] == "AS" and words[index + 1 : index + 3] == ["(", ")"]
    return words[first - 1] in _BEFORE_A_NAME and not is_computed


def _has_one_argument(words: Sequence[str], index: int) -> bool:
    depth = 0
    for word in words[index + 1 :]:
        depth += (word in ("(", "[")) - (word in (")", "]"))
        if depth == 0 or (depth == 1 and word == ","):
            return word == ")" and words[index + 1] == "("
    return False


def _is_a_whole_column(words: Sequence[str], first: int, last: int) -> bool:
    starts_item = words[first - 1] in (*_LISTS, "DISTINCT", ",")
    ends_item = words[last + 1] in _AFTER_AN_ITEM
    return starts_item and ends_item and latest(_CLAUSES, words[:first]) in _LISTS


def _code_in_strings(found: Sequence[Token], target: Target, now: datetime) -> Iterator[_Edit]:
    """Freeze the bodies of routines and blocks, and SQL that is run from a string."""
    for index, token in enumerate(found):
        if token.kind is not TokenKind.STRING or not reads_clock(token.text, target):
            continue
        before = " ".join(each.word for each in found[max(index - 3, 0) : index])
        if re.search(rf"\b(?:{SERVERS[target].clock.before_code})$", before):
            yield token.start, token.end, _frozen_string(token.text, target, now)


def _frozen_string(text: str, target: Target, now: datetime) -> str:
    if verbatim := _VERBATIM_STRING.fullmatch(text):
        opening, body, closing = (part for part in verbatim.groups() if part is not None)
        return opening + frozen(body, target, now) + closing
    prefix, _, body = text[:-1].partition("'")
    code = frozen(body.replace("''", "'"), target, now).replace("'", "''")
    return f"{prefix}'{code}'"
