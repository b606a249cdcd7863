"""Values that each engine draws for itself: the next numbers of sequences, and random ones."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import chain, takewhile
from uuid import UUID

from sqlparity._compare.drawn import reconciled
from sqlparity._compare.sides import Keys, Sides
from sqlparity._core.loading import Restart
from sqlparity._core.randomness import MARK
from sqlparity._core.types import Kind, Row, SqlType, Value
from sqlparity._engines.native import phrase
from sqlparity._runner.judging.tables import projected
from sqlparity._runner.ports.copying import PortCopy
from sqlparity._runner.ports.matching import Match, bare_name, paired, spellings
from sqlparity._runner.ports.original import Original
from sqlparity._runner.ports.parts import Part
from sqlparity._runner.workers.datasets import whole_number
from sqlparity._suite.names import loosely
from sqlparity._syntax.tokens import words

_UUID = re.compile(
    r"\b([0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?)[0-9a-f]{8}([0-9a-f]{4})\b", re.IGNORECASE
)
_UUID_BYTES = 16
# One that only sorts leaves open which rows come, and not what is in them.
_RANDOM_NUMBERS = re.compile(r"(?<!ORDER BY )\b(?:RAND|DBMS_RANDOM|CRYPT_GEN_RANDOM)\b")
_DRAWING = re.compile(r"\b(?:NEXTVAL|NEXT VALUE)\b")
# The rows of a query may be given their keys in any order.
_OF_MANY_ROWS = re.compile(r"\bINSERT (?:(?!VALUES )\S+ )*?SELECT |\b(?:MERGE|CURSOR|LOOP)\b")
# These follow the INSERT for which a trigger fires.
_AFTER_AN_EVENT = words("ON OR , AS")
_BEFORE_THE_ROWS = words("VALUES SELECT OUTPUT DEFAULT")


def next_numbers(
    original: Original, matches: Sequence[Match], restarts: Sequence[Restart]
) -> dict[str, int]:
    """Say where each of a port's sequences must stand, as far as the source shows that."""
    known = original.outcome.next_numbers
    identities = {each.name: each.number for each in known if each.is_identity}
    theirs = [(spellings(e.schema, e.name), e.number) for e in known if not e.is_identity]
    ours = [(spellings(*each.sequence.rpartition(".")[::2]), each.sequence) for each in restarts]
    numbers = paired(ours, theirs)
    for restart in (each for each in restarts if each.sequence not in numbers):
        for match, index in _numbered(matches, [restart]):
            if match.is_identity(index) and match.source.name in identities:
                numbers[restart.sequence] = identities[match.source.name]
            # Oracle does not tell where an identity stands, and one may take a sequence's place.
            elif keys := _drawn_keys(original, match, index):
                numbers[restart.sequence] = (min if restart.step > 0 else max)(keys)
    return numbers


def without_drawn(
    original: Original, copy: PortCopy, parts: Sequence[Part], may_skip_keys: bool
) -> tuple[list[Sides], list[str]]:
    """Return each part's sides without what drawing explains, and name the random columns.

    A value is random only if the source does not give it again when it runs a second time.
    """

    def second_rows(part: Part) -> Sequence[Row]:
        rows = original.second_rows(part.table or part.index)
        held = copy.tables.get(part.table) if part.table not in original.defined_tables else None
        return projected(rows, held.places) if held else rows

    keys = dict(_generated_keys(original, copy.matches, copy.restarts))
    sets = [_with_keys(part.sides, part.table, keys) for part in parts]
    if not may_skip_keys and any(map(_has_other_keys, sets)):
        sets = [part.sides for part in parts]
    if original.outcome.reach.may_draw(original.trial.script.calls):
        stored = original.outcome.before.readable_rows.values()
        new = _uuids_in(row for part in parts if not part.origin for row in part.expected)
        if new := new and new - _uuids_in(chain.from_iterable(stored)):
            new -= _uuids_in(chain.from_iterable(map(second_rows, parts)))
            sets = [_with_marks(sides, new) for sides in sets]
    if _RANDOM_NUMBERS.search(phrase(original.reached.code)):
        sets = [
            sides if part.kept else _with_random_columns(sides, part.expected, second_rows(part))
            for part, sides in zip(parts, sets, strict=True)
        ]
    return reconciled(sets), [c.name for each in sets for c in each.shape.columns if c.random]


def _generated_keys(
    original: Original, matches: Sequence[Match], restarts: Sequence[Restart]
) -> Iterator[tuple[Keys, set[int]]]:
    """Yield each column in which both sides draw keys, with those that the source has drawn."""
    in_order = not _OF_MANY_ROWS.search(phrase(original.reached.code))
    for match, index in _numbered(matches, restarts):
        if new := _drawn_keys(original, match, index):
            old = map(whole_number, original.values_of(match.source, index))
            column = (match.source.name, match.source.columns[index].name)
            yield Keys(column, sorted(key for key in old if key is not None), in_order), new


def _numbered(matches: Sequence[Match], restarts: Sequence[Restart]) -> Iterator[tuple[Match, int]]:
    columns = {column for restart in restarts for column in restart.columns}
    for match in matches:
        for index, column in match.columns.items():
            if match.port and (match.port.name, column.name) in columns:
                yield match, index


def _drawn_keys(original: Original, match: Match, index: int) -> set[int]:
    """Return the new keys of a column, unless the query may have given them itself."""
    table, outcome, reached = match.source, original.outcome, original.reached
    is_written = table.name in original.changed_tables and table in outcome.after.tables
    if not (is_written and _may_draw_keys(original, match, index)):
        return set()
    new = {row[index] for row in outcome.after.rows_of(table)} - {*original.values_of(table, index)}
    named = [loosely(column.name) in reached.names for column in table.columns]
    if (named[index] or not any(named)) and new & original.given_numbers:
        return set()
    return {key for each in new if (key := whole_number(each)) is not None}


def _may_draw_keys(original: Original, match: Match, index: int) -> bool:
    """An identity or a default draws the keys that no INSERT gives, and a sequence any."""
    code, is_identity = original.reached.code, match.is_identity(index)
    starts = (at for at, token in enumerate(code) if token.word == "INSERT")
    inserts = [code[at:] for at in starts if phrase(code[at + 1 : at + 2]) not in _AFTER_AN_EVENT]
    if not inserts or "IDENTITY_INSERT" in original.reached.words:
        return False
    if _DRAWING.search(phrase(code)) and not is_identity:
        return True
    heads = (takewhile(lambda token: token.word not in _BEFORE_THE_ROWS, each) for each in inserts)
    lists = [{loosely(token.name) for token in head} for head in heads]
    column = {loosely(bare_name(match.source)), loosely(match.source.columns[index].name)}
    has_sequences = any(not each.is_identity for each in original.outcome.next_numbers)
    return (is_identity or has_sequences) and not any(column <= n for n in lists)


def _with_keys(sides: Sides, table: str, generated: Mapping[Keys, set[int]]) -> Sides:
    """Mark the columns that hold generated keys, and those whose new values are all such keys."""
    keys, columns = {}, list(sides.shape.columns)
    new_rows = set(sides.expected) - set(sides.expected_before)
    for index, column in enumerate(columns):
        values = {row[index] for row in new_rows} - {None}
        for own, new in generated.items():
            if own.column == (table, column.name):
                keys[index], columns[index] = own, replace(column, copy_of=own.column)
            elif values & new and values <= new.union(own.old):
                keys.setdefault(index, own)

    def whole(rows: Sequence[Row]) -> list[Row]:
        return [tuple(_whole(v) if i in keys else v for i, v in enumerate(row)) for row in rows]

    shape = replace(sides.shape, columns=tuple(columns))
    return replace(
        sides, shape=shape, keys=keys, expected=whole(sides.expected), actual=whole(sides.actual)
    )


def _has_other_keys(sides: Sides) -> bool:
    return any({r[i] for r in sides.expected} != {r[i] for r in sides.actual} for i in sides.keys)


def _whole(value: Value) -> Value:
    return int(value) if isinstance(value, Decimal) and value == whole_number(value) else value


def _with_marks(sides: Sides, drawn: set[str]) -> Sides:
    """Give the UUIDs that the source drew the run's mark, by which the comparison knows them."""

    def mark(found: re.Match[str]) -> str:
        return found[1] + MARK + found[2] if _digits(found[0]) in drawn else found[0]

    def marked(value: Value) -> Value:
        if isinstance(value, UUID):
            return UUID(_UUID.sub(mark, str(value)))
        return _UUID.sub(mark, value) if isinstance(value, str) else value

    expected, actual = (
        [tuple(map(_as_uuid, row)) for row in rows] for rows in (sides.expected, sides.actual)
    )
    columns = [
        replace(each, type=SqlType(Kind.UUID))
        if any(type(r[i]) is UUID for r in expected)
        else each
        for i, each in enumerate(sides.shape.columns)
    ]
    shape = replace(sides.shape, columns=tuple(columns))
    return replace(
        sides, shape=shape, expected=[(*map(marked, r),) for r in expected], actual=actual
    )


def _with_random_columns(sides: Sides, first: Sequence[Row], second: Sequence[Row]) -> Sides:
    def is_random(index: int) -> bool:
        one, other = (Counter(row[index] for row in rows) for rows in (first, second))
        return len(first) == len(second) and one != other and index not in sides.marked

    columns = (replace(each, random=is_random(i)) for i, each in enumerate(sides.shape.columns))
    return replace(sides, shape=replace(sides.shape, columns=tuple(columns)))


def _uuids_in(rows: Iterable[Row]) -> set[str]:
    values = (_as_uuid(value) for row in rows for value in row)
    texts = (str(each) for each in values if isinstance(each, str | UUID))
    return {_digits(found[0]) for text in texts for found in _UUID.finditer(text)}


def _as_uuid(value: Value) -> Value:
    return UUID(bytes=value) if isinstance(value, bytes) and len(value) == _UUID_BYTES else value


def _digits(text: str) -> str:
    return text.replace("-", "").lower()
