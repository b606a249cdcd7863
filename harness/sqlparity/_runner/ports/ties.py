"""Rows that tie: they may come in any order, and any of them may fall beyond a TOP or a FETCH.

The source is asked again, without its limit and for the ranks of keys that it does not show.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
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
from sqlparity._syntax.tokens import Token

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
        """Say whether the source might just as well have given these rows in this order."""
        original, order = self.original, self.original.order_of(self.index)
        result, select = original.results[self.index], order.select
        if len(actual) != len(result.rows):
            return False
        if select is None:
            is_by_columns = order.ordering and order.ordering.keyed_sql is None
            shown = order.ordering.columns if order.ordering and is_by_columns else ()
            return bool(shown) and self._fit(result.rows, result.rows, shown, actual)
        limit, keys = _limit_and_keys(select)
        names, width = original.trial.names_of(result), len(result.columns)
        places = [select.column_of(key, names, width) for key in keys]
        hidden = [key for key, place in zip(keys, places, strict=True) if place is None]
        ranks = [self._ranks(select, hidden)] if hidden and select.items else []
        if hidden and (select.is_compound or not ranks):
            return False
        given = self._rows_with(ranks) if ranks else result.rows
        pool = (
            self._rows_with([*ranks, Edit(limit[0].start, limit[-1].end, " ")]) if limit else given
        )
        shown = (*(p for p in places if p is not None), *range(width, width + len(hidden)))
        return len(given) == len(actual) and self._fit(given, pool, shown, actual)

    def _fit(
        self, given: Sequence[Row], pool: Sequence[Row], keys: Sequence[int], actual: Sequence[Row]
    ) -> bool:
        """Each of the port's rows must be one that ties with the source's row at its place."""

        def rank(row: Row) -> Hashable:
            return tuple(self.original.as_compared(row[index]) for index in keys)

        width = len(self.original.results[self.index].columns)
        sides = self.sides([row[:width] for row in pool], actual)
        groups: defaultdict[Hashable, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
        for side, (ranked, rows) in enumerate([(pool, sides.expected), (given, sides.actual)]):
            for row, own in zip(ranked, rows, strict=True):
                groups[rank(row)][side].append(own)
        found = (compare_rows(tied, own, sides.shape) for tied, own in groups.values() if own)
        return not any(difference.extra_count for difference in found if difference)

    def _ranks(self, select: Select, keys: Sequence[Code]) -> Edit:
        call = self.original.outcome.transcript.rows_from[self.index]
        assert call
        bare = (key[: DIRECTION.sub("", phrase(key), count=1).count(" ") + 1] for key in keys)
        texts = (call.text[key[0].start : key[-1].end] for key in bare)
        end = select.items[-1][-1].end
        return Edit(end, end, "".join(f", DENSE_RANK() OVER (ORDER BY {text})" for text in texts))

    def _rows_with(self, edits: Sequence[Edit]) -> Sequence[Row]:
        """Run an edited query. If that fails, nothing is known to tie."""
        trial = self.original.trial
        call = self.original.outcome.transcript.rows_from[self.index]
        assert call
        changed = replace(call, text=edited(call, edits).text, anchors=())
        steps = tuple(changed if step is call else step for step in trial.script.steps)
        outcome = attempt(replace(trial, variant=replace(trial.script, steps=steps)).outcome)
        if isinstance(outcome, SqlParityError) or outcome.transcript.error:
            return []
        results = outcome.transcript.gathered.results
        return results[self.index].rows if len(results) == len(self.original.results) else []


def _limit_and_keys(select: Select) -> tuple[Code, list[Code]]:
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
