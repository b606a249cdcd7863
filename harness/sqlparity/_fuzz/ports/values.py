"""The values on which ports go wrong, for one column or parameter."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import product, starmap
from operator import add

from sqlparity._core.types import Kind, SqlType, Value
from sqlparity._fuzz.pools import Pool, fitting_to, pool_for
from sqlparity._runner.compiling.vocabulary import Vocabulary
from sqlparity._syntax.tokens import words

_CLOCKS = words(
    "getdate getutcdate sysdatetime sysutcdatetime sysdatetimeoffset current_timestamp sysdate"
    " systimestamp current_date localtimestamp"
)
# The units that a word counts in, where it is not that unit's own name.
_UNITS = {
    "month": words("add_months months_between mm m"),
    "year": words("yy yyyy"),
    "hour": words("hh"),
    "minute": words("mi n"),
    "week": words("wk ww"),
}
_TO_NUMBER = words("int bigint smallint decimal numeric money float number to_number isnumeric")
_TO_MOMENT = words("datetime datetime2 to_date to_timestamp isdate")
_SEARCHING = words("instr charindex patindex replace regexp_substr regexp_replace string_split")
_FORMS = ("%Y%m%d", "%m/%d/%Y", "%d-%b-%Y", "%d-%b-%y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y")
_NEAR = [timedelta(seconds=n) for n in (0, 1, -1, 6 * 3600, -6 * 3600, 86399, 86400, -86400)]
_YEARS = range(1900, 2101)
_MOMENTS = (
    "2024-03-10 08:00",
    "2024-03-11 07:00",
    "2024-01-01 01:00",
    "2023-01-30 13:05",
    "2024-02-28 23:30",
    "2024-06-15 18:45:30",
    "2024-01-06 12:00",
    "2023-11-30",
    "2000-02-29",
    "2024-05-31 23:59:59.997",
)
_NUMBERS = (
    4,
    9,
    -3,
    12,
    33,
    1000,
    *map(Decimal, ("1.5", "-2.5", "0.125", "7.7", "10.05", "0.3333")),
)
_WORDS = ("Ab", "ab", "B", "abc", "a b", " a", "10", "9", "a-b", "Abc de", "x,y,z", "aBcDeFgHiJkL")
_DIGITS = ("1", "2", "10", "9", "007", "-3", " 4", "12345")
_DATES = ("2024-01-02", "20240229", "2023-12-31", "01/02/2024", "13/02/2024", "15-JAN-2024")


def near_misses(text: str) -> list[str]:
    """The same text in other letter case, and last with a trailing space.

    Only ASCII letters change, so that no verdict rests on the port's locale.
    """
    return [text.encode().swapcase().decode(), text.encode().upper().decode(), f"{text} "]


def like_match(pattern: str, number: int) -> str:
    """Return a text that a `LIKE` pattern matches, another for each number where it can."""

    def filled(part: re.Match[str]) -> str:
        if part[0] == "%":
            return "y" * (number % 2)
        if part[0] == "_" or part[0].startswith("[^"):
            return "xq7-"[number % 4]
        spans = re.findall(r"(.)(?:-(.))?", part[0][1:-1])
        choices = [n for low, high in spans for n in range(ord(low), ord(high or low) + 1)]
        return chr(choices[number % len(choices)]) if choices else ""

    return re.sub(r"\[.+?]|[%_]", filled, pattern)


def aimed_values(sql_type: SqlType, met: Vocabulary) -> list[Value]:
    """List the constants that a column meets, several times, and then their neighbours."""
    if sql_type.kind is Kind.BOOLEAN:
        return fitting_to(map(bool, met.numbers), sql_type)
    exact = fitting_to(_numbers(met) if sql_type.is_number else met.strings, sql_type)
    return [*exact * 3, *_constants(sql_type, met)]


def port_pool(sql_type: SqlType, met: Vocabulary, everywhere: Vocabulary) -> Pool:
    """Draw on the constants that a column has `met`, and less often on all the others.

    Rare letters, signs and trailing spaces come late, as few ports are right about all of them.
    """
    if sql_type.kind is Kind.UNKNOWN:
        return Pool((), (), ())
    usual = pool_for(sql_type, replace(everywhere, numbers=(), strings=(), words=frozenset()))
    own, others = _constants(sql_type, met), _constants(sql_type, everywhere)
    pool = replace(usual, constants=[*own * (1 + len(others) // max(1, len(own))), *others])
    if sql_type.is_number:
        return replace(pool, edges=[*pool.edges, *fitting_to(_NUMBERS, sql_type)])
    if sql_type.is_text:
        return _text_pool(pool, sql_type, met)
    return replace(
        pool, edges=[*pool.edges, *_moments(map(datetime.fromisoformat, _MOMENTS), sql_type)]
    )


def _text_pool(pool: Pool, sql_type: SqlType, met: Vocabulary) -> Pool:
    def fit(texts: Sequence[object]) -> list[Value]:
        return fitting_to(texts, sql_type)

    padded = [f"{text} " for text in (*met.strings, "A")]
    rare = [*pool.limits, *(text for text in pool.edges if text not in _WORDS), *fit(["e"])]
    plain = Pool(
        fit(("a", "A", "b")), pool.constants, fit(_WORDS), rare, [*pool.awkward, *fit(padded)]
    )
    # One row that cannot be converted would make the whole query raise.
    forms = [*_DIGITS * bool(met.words & _TO_NUMBER), *_DATES * bool(met.words & _TO_MOMENT)]
    if not (convertible := fit(forms)):
        return plain
    rare += [*plain.common, *plain.edges, *fit(["1.5", "1e2"])]
    return Pool(convertible[:3], fit(met.strings), convertible, rare, plain.awkward)


def _constants(sql_type: SqlType, code: Vocabulary) -> list[Value]:
    if sql_type.is_number:
        step = Decimal(10) ** -min(2, 2 if sql_type.scale is None else sql_type.scale)
        steps = (Decimal(0), Decimal(1), Decimal(-1), step, -step)
        return fitting_to(starmap(add, product(_numbers(code), steps)), sql_type)
    if sql_type.is_text:
        matches = (like_match(text, number) for text in code.strings for number in (0, 9))
        texts = tuple(dict.fromkeys([*code.strings, *matches, *_texts_around(code)]))
        found = pool_for(sql_type, replace(code, strings=texts)).constants
        return [*found, *fitting_to((str(text).upper() for text in found[::4]), sql_type)]
    units = {unit for unit, names in _UNITS.items() if names & code.words}
    clock = {"current_date", *units} if code.words & _CLOCKS else set()
    found = pool_for(sql_type, replace(code, words=code.words | clock)).constants
    near = starmap(add, product(_named_moments(code), _NEAR))
    return list(dict.fromkeys([*_moments(near, sql_type), *found]))


def _texts_around(code: Vocabulary) -> Iterator[str]:
    """Yield texts that have a separator twice, and those that a plain regular expression finds."""
    for text in code.strings:
        if len(text) <= 2 and not text.isalnum() and code.words & _SEARCHING:
            yield f"a{text}b{text}c"
        if any(word.startswith("regexp") for word in code.words):
            yield re.sub(r"\.[*+]|[\\^$*+?()]|\|.*", "", re.sub(r"\\d", "7", text))


def _numbers(code: Vocabulary) -> list[Decimal]:
    quoted = (text for text in code.strings if re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]+)?", text))
    return [*code.numbers, *map(Decimal, quoted)]


def _named_moments(code: Vocabulary) -> Iterator[datetime]:
    for text in code.strings:
        with suppress(ValueError):
            if (moment := datetime.fromisoformat(text)).year in _YEARS:
                yield moment.replace(tzinfo=None)
        for form in _FORMS:
            with suppress(ValueError):
                if (moment := datetime.strptime(text.partition(" ")[0], form)).year in _YEARS:
                    yield moment
    for year in (int(number) for number in _numbers(code) if number in _YEARS):
        yield from (datetime(year, 1, 1), datetime(year, 12, 31))


def _moments(moments: Iterable[datetime], sql_type: SqlType) -> list[Value]:
    if sql_type.kind is Kind.DATE:
        return fitting_to((each.date() for each in moments), sql_type)
    return fitting_to(moments, sql_type)
