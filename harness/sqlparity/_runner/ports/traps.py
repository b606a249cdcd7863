"""The usual traps of a migration. One is named only where the rows show it."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import chain, product
from typing import Any

from sqlparity._compare.rows import have_same_rows
from sqlparity._compare.sides import Sides
from sqlparity._core.errors import SqlParityError
from sqlparity._core.results import Difference
from sqlparity._core.types import Row, Value
from sqlparity._runner.native.databases import Contents
from sqlparity._runner.ports.comparing import PortComparison
from sqlparity._runner.ports.original import Original
from sqlparity._runner.ports.parts import Part
from sqlparity._runner.ports.ties import Ties
from sqlparity._runner.workers.datasets import whole_number
from sqlparity._syntax.tokens import words

LETTER_CASE, TRAILING_SPACES = "letter case", "trailing spaces"
EMPTY_STRINGS, INTEGER_DIVISION, NULL_ORDER = "empty strings", "integer division", "NULL order"

# A trap's name, and what shows it.
Signs = Iterator[tuple[str, str]]

_NUMBERS = (int, float, Decimal)
_DIVIDING = words("/ /= AVG")
# These take `''` as PostgreSQL does.
_REMOVING = words("REPLACE REGEXP_REPLACE")


def traps_behind(
    comparison: PortComparison, run_again: Callable[[Original], PortComparison]
) -> list[str]:
    """Say which traps a difference may be due to. The port may be `run_again` on other rows."""
    original, found = comparison.original, dict[str, str]()
    if not (comparison.differing or _distance(comparison)):
        return []
    for part, difference in comparison.differing:
        sides = part.sides
        if have_same_rows(sides.expected, sides.actual):
            signs = _in_order(original, part)
        else:
            signs = chain(
                _at_the_cut(original, part, difference), _in_rows(original, sides, difference)
            )
        found = dict(signs) | found
    for name, spellings, sign in _mendings(original) if not found else ():
        with suppress(SqlParityError):
            again = run_again(_respelt(original, spellings))
            is_whole = not any(flaw.error for flaw in again.copy.flaws)
            if is_whole and _distance(again) < _distance(comparison):
                found[name] = sign
    has_empty = "" in original.given_texts and _REMOVING.isdisjoint(original.reached.words)
    if not found and original.facts.lacks_empty_text and has_empty:
        found[EMPTY_STRINGS] = "the source takes '' for NULL"
    return [f"likely trap: {name} ({sign})" for name, sign in found.items()]


def _in_rows(original: Original, sides: Sides, difference: Difference) -> Signs:
    """Rows that are not shown as a pair count as one if traps explain all that tells them apart."""
    paired, divides = len(difference.paired), not _DIVIDING.isdisjoint(original.reached.words)
    whole = [divides and _is_whole(sides, index) for index in range(len(sides.shape.columns))]
    rows = [*zip(difference.missing, difference.extra[:paired], strict=False)]
    rows += product(difference.missing[paired:], difference.extra[paired:])
    for number, (expected, got) in reversed(list(enumerate(rows))):
        cells = (each for each in zip(expected, got, whole, strict=True) if each[0] != each[1])
        names: dict[Any, str | None] = {each[:2]: _trap_of(original, *each) for each in cells}
        is_cut = any(n == INTEGER_DIVISION and int(a) == int(b) for (a, b), n in names.items())
        if number < paired or is_cut or all(names.values()):
            for (one, other), name in names.items():
                sign = f"the source has {_shown(one)} and the port {_shown(other)}"
                yield from [(name, sign)] if name else ()


def _is_whole(sides: Sides, index: int) -> bool:
    """Say whether a side has only integers in a column. A lone 3.00 may be so by chance."""
    for rows in (sides.expected, sides.actual):
        numbers = {value for row in rows if isinstance(value := row[index], _NUMBERS)}
        is_telling = len(numbers) > 1 or all(type(each) is int for each in numbers)
        if is_telling and all(each == whole_number(each) for each in numbers):
            return True
    return False


def _trap_of(original: Original, expected: Any, got: Any, is_whole: bool) -> str | None:
    if {expected, got} == {"", None} or (got == "" and original.facts.lacks_empty_text):
        return EMPTY_STRINGS
    if (expected, got) == (0, None) and "" in original.stored_texts:
        return EMPTY_STRINGS
    if isinstance(expected, str) and isinstance(got, str):
        # The padding of a char(n) may have come to stand within a text.
        is_joined = original.padded and expected.replace(" ", "") == got.replace(" ", "")
        if is_joined or expected.rstrip(" ") == got.rstrip(" "):
            return TRAILING_SPACES
        return LETTER_CASE if expected.lower() == got.lower() else None
    if not (is_whole and isinstance(expected, _NUMBERS) and isinstance(got, _NUMBERS)):
        return None
    less, more = sorted((expected, got), key=lambda number: abs(float(number)))
    # An integer may have been multiplied or summed since it was cut.
    is_cut = more != whole_number(more) and (type(less) is int or less == whole_number(more))
    return INTEGER_DIVISION if is_cut else None


def _in_order(original: Original, part: Part) -> Signs:
    expected, actual, order = part.sides.expected, part.sides.actual, part.order
    keys = order.ordering.columns if order.ordering else ()
    nulls = {row for row, has_null in _null_keys(original, part).items() if has_null}
    kept = ([row for row in rows if row not in nulls] for rows in (expected, actual))
    one, other = ([tuple(row[i] for i in keys or range(len(row))) for row in rows] for rows in kept)
    if nulls and one == other:
        yield NULL_ORDER, "only the rows that are sorted by a NULL are out of place"
    elif original.ignores_case:
        pairs = (
            cells for rows in zip(one, other, strict=True) for cells in zip(*rows, strict=True)
        )
        texts = ((a, b) for a, b in pairs if isinstance(a, str) and isinstance(b, str))
        first, second = next((p for p in texts if p[0].lower() != p[1].lower()), ("", ""))
        if (first < second) != (first.lower() < second.lower()):
            yield LETTER_CASE, f"the source sorts {first!r} before {second!r}"


def _at_the_cut(original: Original, part: Part, difference: Difference) -> Signs:
    """Where the rows are cut short, NULLs that sort elsewhere bring other rows."""
    if difference.missing_count == difference.extra_count:
        has_null = _null_keys(original, part)
        one, other = (
            set(map(has_null.get, rows)) for rows in (difference.missing, difference.extra)
        )
        if None not in other and (True in one) != (True in other):
            yield NULL_ORDER, "only one side has rows that are sorted by a NULL"


def _null_keys(original: Original, part: Part) -> dict[Row, bool]:
    return {} if part.table or part.kept else Ties(original, part.index, part.beside).null_keys()


def _mendings(original: Original) -> Iterator[tuple[str, Mapping[Any, Value], str]]:
    """For each trap, respell the stored text that only one side may take for some other."""
    stored, given = sorted(original.stored_texts), sorted(original.given_texts)
    parts = {part.lower(): part for text in given for part in re.split("[%_]", text) if part}
    within = re.compile("|".join(map(re.escape, sorted(parts, key=len, reverse=True))), re.I)
    usual = {text.lower(): text for text in (*stored, *given)}
    cased = {text: usual[text.lower()] for text in stored}
    for text in (each for each in stored if cased[each] not in original.given_texts):
        cased[text] = within.sub(lambda found: parts.get(found[0].lower(), found[0]), cased[text])
    spaced = {text.rstrip(" "): text for text in given}
    trimmed = {text: spaced.get(text.rstrip(" "), text.rstrip(" ")) for text in stored}
    is_blind = any(table.stored[index].ignores_case for table, index in original.text_columns)
    apart = {text: text[:-1] + "~" for text in stored if usual[text.lower()] != text}
    for name, side, spellings, alike, applies in (
        (LETTER_CASE, "source", cased, cased, is_blind),
        (LETTER_CASE, "port", apart, cased, not is_blind),
        (TRAILING_SPACES, "source", trimmed, trimmed, original.facts.ignores_trailing_spaces),
    ):
        old = next((old for old, new in spellings.items() if old != new), None)
        if applies and old is not None:
            pair = f"{_shown(old)} and {_shown(alike[old])}"
            yield name, spellings, f"the {side} takes {pair} for the same"


def _respelt(original: Original, spellings: Mapping[Value, Value]) -> Original:
    outcome, read = original.outcome, dict(original.outcome.before.read)
    for table, _ in original.text_columns:
        rows = outcome.before.rows_of(table)
        read[table.name] = table, [tuple(map(spellings.get, row, row)) for row in rows]
    before = Contents(read)
    after = before if outcome.after is outcome.before else outcome.after
    return Original(original.trial, replace(outcome, before=before, after=after))


def _distance(comparison: PortComparison) -> float:
    """Count the rows that differ by more than letter case and trailing spaces."""

    def folded(rows: Sequence[Row]) -> Counter[Row]:
        return Counter(
            tuple(v.rstrip(" ").lower() if isinstance(v, str) else v for v in row) for row in rows
        )

    raised = comparison.original.error
    if raised or comparison.outcome.given.error:
        return 0 if raised and comparison.outcome.given.error else math.inf
    sides = ((folded(p.sides.expected), folded(p.sides.actual)) for p in comparison.parts)
    return sum((one - other).total() + (other - one).total() for one, other in sides)


def _shown(value: object) -> str:
    return "NULL" if value is None else repr(value[:40]) if isinstance(value, str) else str(value)
