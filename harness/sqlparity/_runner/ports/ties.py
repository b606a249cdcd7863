"""Rows that tie: they may come in any order, and any of them may fall beyond a TOP or a FETCH.

The source is asked again, without its limit and for the ranks of keys that it does not show.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sqlparity._compare.rows import compare_rows
from sqlparity._compare.sides import Sides
from sqlparity._core.errors import SqlParityError
from sqlparity._core.types import Row
from sqlparity._engines.native import phrase
from sqlparity._runner.memo import attempt
from sqlparity._runner.native.ordering import DIRECTION, Select, selects_in
from sqlparity._runner.native.reach import RANDOM, Code
from sqlparity._runner.ports.original import Original
from sqlparity._suite.scripts.placeholders import Edit, edited
from sqlparity._syntax.clients.steps import Call
from sqlparity._syntax.tokens import Token

# Rows, each after its sort keys.
_Keyed = list[tuple[Row, Row]]

# Over the words of a select that are in no brackets. A limit WITH TIES leaves nothing open.
_TOP = re.compile(r"(?:DISTINCT |ALL )?(?P<it>TOP (?:\( \)|\S+)(?: PERCENT)?) (?!WITH|PERCENT)")
_NOT_A_LATER_SELECT = r"(?:(?!; |SELECT )\S+ )*?"
_FETCH = re.compile(
    rf"{_NOT_A_LATER_SELECT}(?P<it>(?:OFFSET .+? ROWS? )?FETCH (?:FIRST|NEXT) .*?ROWS? ONLY"
    r"|OFFSET .+? ROWS?(?! FETCH))\b(?! FETCH)"
)
_ROWNUM = re.compile(r".* FROM \( \) (?:\S+ )?(?P<it>WHERE ROWNUM (?:<=|<|=) (?:: )?\S+)$")


@dataclass(frozen=True)
class Ties:
    """Those of one set of rows. `sides` sets any rows of the source beside any of the port."""

    original: Original
    index: int
    sides: Callable[[Sequence[Row], Sequence[Row]], Sides]

    def allow(self, actual: Sequence[Row]) -> bool:
        """Say whether the source might just as well have given these rows in this order.

        Each must be one that ties with the source's row at its place.
        """
        if not (keyed := self._keyed("DENSE_RANK() OVER (ORDER BY {key})", len(actual))):
            return False
        given, pool = keyed
        sides = self.sides([row for _, row in pool], actual)
        groups: defaultdict[Row, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
        for side, (ranked, rows) in enumerate([(pool, sides.expected), (given, sides.actual)]):
            for (rank, _), row in zip(ranked, rows, strict=True):
                groups[tuple(map(self.original.as_compared, rank))][side].append(row)
        found = (compare_rows(tied, own, sides.shape) for tied, own in groups.values() if own)
        return not any(difference.extra_count for difference in found if difference)

    def null_keys(self) -> dict[Row, bool]:
        """Say of each row that the source has to choose from whether it is sorted by a NULL."""
        _, pool = self._keyed("{value}", len(self.original.results[self.index].rows)) or ([], [])
        rows = self.sides([row for _, row in pool], []).expected
        return {row: None in keys for (keys, _), row in zip(pool, rows, strict=True)}

    def _keyed(self, template: str, count: int) -> tuple[_Keyed, _Keyed] | None:
        """Return the `count` rows that the source gives, and all that it has to choose from.

        A sort key that is no column is asked for as the `template` has it.
        """
        original, order = self.original, self.original.order_of(self.index)
        result, select, ordering = original.results[self.index], order.select, order.ordering
        width, limit, hidden = len(result.columns), list[Token](), list[Code]()
        if count != len(result.rows) or not (select or (ordering and ordering.columns)):
            return None
        shown = list(ordering.columns if ordering else ())
        if select:
            limit, keys = _limit_and_keys(select)
            places = [select.column_of(key, original.trial.names_of(result), width) for key in keys]
            hidden = [key for key, place in zip(keys, places, strict=True) if place is None]
            shown = [*(p for p in places if p is not None), *range(width, width + len(hidden))]
            if hidden and (
                select.is_compound or not (select.items and all([*select.items, *keys]))
            ):
                return None
        edits = [self._asking(select, hidden, template)] if select and hidden else []
        given = pool = self._rows_with(edits) if edits else result.rows
        if limit:
            pool = self._rows_with([*edits, Edit(limit[0].start, limit[-1].end, " ")])
        one, other = ([(tuple(r[i] for i in shown), r[:width]) for r in s] for s in (given, pool))
        return (one, other) if len(given) == count else None

    def _asking(self, select: Select, keys: Sequence[Code], template: str) -> Edit:
        def spelt(key: Code) -> str:
            last = key[DIRECTION.sub("", phrase(key), count=1).count(" ")]
            whole, value = (self._call.text[key[0].start : each.end] for each in (key[-1], last))
            return ", " + template.format(key=whole, value=value)

        end = select.items[-1][-1].end
        return Edit(end, end, "".join(map(spelt, keys)))

    @property
    def _call(self) -> Call:
        call = self.original.outcome.transcript.rows_from[self.index]
        assert call
        return call

    def _rows_with(self, edits: Sequence[Edit]) -> Sequence[Row]:
        """Run an edited query. If that fails, nothing is known to tie."""
        trial, call = self.original.trial, self._call
        changed = replace(call, text=edited(call, edits).text, anchors=())
        steps = tuple(changed if step is call else step for step in trial.script.steps)
        outcome = attempt(replace(trial, variant=replace(trial.script, steps=steps)).outcome)
        if isinstance(outcome, SqlParityError) or outcome.transcript.error:
            return []
        results = outcome.transcript.gathered.results
        return results[self.index].rows if len(results) == len(self.original.results) else []


def _limit_and_keys(select: Select) -> tuple[list[Token], list[Code]]:
    """Find the words that cut the rows short, and the keys up to the first random one."""
    outer, keys = _outside_brackets(select.rest), select.keys
    text = phrase(outer)
    found = _FETCH.match(text) or (None if select.is_compound else _TOP.match(text))
    if not (found or keys or select.is_compound) and (cut := _ROWNUM.match(text)):
        opening = outer[text.count(" ", 0, text.rindex("FROM ( )")) + 1]
        inner = selects_in(_within(select.rest[select.rest.index(opening) :]))
        if inner and inner[-1].keys:
            found, keys = cut, inner[-1].keys
    steady = next((n for n, key in enumerate(keys) if any(t.word in RANDOM for t in key)), None)
    first, last = (text.count(" ", 0, at) for at in found.span("it")) if found else (0, -1)
    return outer[first : last + 1], list(keys[:steady])


def _outside_brackets(code: Code) -> list[Token]:
    kept, depth = [], 0
    for token in code:
        depth -= token.word == ")"
        kept += [token] * (not depth)
        depth += token.word == "("
    return kept


def _within(code: Code) -> Code:
    """Return what stands in the brackets with which some code starts."""
    return code[1 : code.index(_outside_brackets(code)[1])]
