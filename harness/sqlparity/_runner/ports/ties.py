"""Rows that tie: they may come in any order, and any of them may fall beyond a TOP or a FETCH.

The source is asked again, without its limit and for the ranks of keys that it does not show. If
a procedure has the select, that is edited in a schema of its own.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sqlparity._compare.rows import compare_rows
from sqlparity._compare.sides import Sides
from sqlparity._core.types import Row
from sqlparity._engines.native import phrase
from sqlparity._runner.native.ordering import (
    BY_HIDDEN_KEYS,
    Order,
    Select,
    outside_brackets,
    selects_in,
    without_direction,
)
from sqlparity._runner.native.reach import RANDOM, Code
from sqlparity._runner.ports.original import Original
from sqlparity._runner.ports.probes import rows_with, run_edited
from sqlparity._suite.scripts.placeholders import Edit
from sqlparity._syntax.tokens import Token, words

# Rows, each after its sort keys.
_Keyed = list[tuple[Row, Row]]

# Over the words of a select that are in no brackets. A limit WITH TIES leaves nothing open.
_TOP = re.compile(r"(?:DISTINCT |ALL )?(?P<it>TOP (?:\( \)|\S+)(?: PERCENT)?) (?!WITH|PERCENT)")
_NOT_A_LATER_SELECT = r"(?:(?!; |SELECT )\S+ )*?"
_FETCH = re.compile(
    rf"{_NOT_A_LATER_SELECT}(?P<it>(?:OFFSET .+? ROWS? )?FETCH (?:FIRST|NEXT) .*?ROWS? ONLY"
    r"|OFFSET .+? ROWS?(?! FETCH))\b(?! FETCH)"
)
_ROWNUM = re.compile(
    rf"{_NOT_A_LATER_SELECT}FROM (?P<subquery>\( \)) (?:\S+ )?"
    r"(?P<it>WHERE ROWNUM (?:<=|<|=) (?:: )?\S+)(?= ;|$)"
)
_WHOLE_VIEW = re.compile(r"SELECT \* FROM (?:\S+ \. )*\S+")
_LIMITING = words("TOP OFFSET FETCH ROWNUM")
_RANK = "DENSE_RANK() OVER (ORDER BY {key})"


def asked_order(original: Original, index: int) -> Order:
    """A subquery that is sorted and then cut by ROWNUM keeps its order."""
    order = original.order_of(index)
    is_cut = order.select and not order.ordering and _cut_by_rownum(order.select)
    return replace(order, ordering=BY_HIDDEN_KEYS) if is_cut else order


@dataclass(frozen=True)
class Ties:
    """Those of one set of rows. `sides` sets any rows of the source beside any of the port.

    It has an `order` where the text alone does not show which select gave the rows.
    """

    original: Original
    index: int
    sides: Callable[[Sequence[Row], Sequence[Row]], Sides]
    order: Order | None = None

    def allow(self, actual: Sequence[Row]) -> bool | None:
        """Say whether the source might just as well have given these rows in this order, if known.

        Each must be one that ties with the source's row at its place.
        """
        if len(actual) != len(self.original.results[self.index].rows):
            return False
        view = self._of_view()
        if not (keyed := (view or self)._keyed(_RANK)):
            return None
        given, pool = keyed
        sides = self.sides([row for _, row in pool], actual)
        if view:
            # A view's ORDER BY only chooses its rows.
            places = {row: place for place, row in enumerate(sides.expected)}
            sides = replace(sides, actual=sorted(sides.actual, key=lambda r: places.get(r, 0)))
        if len(given) != len(actual):
            return None
        groups: defaultdict[Row, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
        for side, (ranked, rows) in enumerate([(pool, sides.expected), (given, sides.actual)]):
            for (rank, _), row in zip(ranked, rows, strict=True):
                groups[tuple(map(self.original.as_compared, rank))][side].append(row)
        found = (compare_rows(tied, own, sides.shape) for tied, own in groups.values() if own)
        return not any(difference.extra_count for difference in found if difference)

    def null_keys(self) -> dict[Row, bool]:
        """Say of each row that the source has to choose from whether it is sorted by a NULL."""
        _, pool = self._keyed("{value}") or ([], [])
        rows = self.sides([row for _, row in pool], []).expected
        return {row: None in keys for (keys, _), row in zip(pool, rows, strict=True)}

    def _of_view(self) -> "Ties | None":
        """Return those of a view's own select, if the query is all of a view that has a limit."""
        original, reach = self.original, self.original.outcome.reach
        call = original.outcome.transcript.rows_from[self.index]
        code = [token for token in reach.code_of(call.text if call else "") if token.word != ";"]
        body = reach.body(code[-1]) if _WHOLE_VIEW.fullmatch(phrase(code)) else ()
        start = next((token for token in body if token.word in ("SELECT", "WITH")), None)
        if not (call and start) or _LIMITING.isdisjoint(token.word for token in body):
            return None
        select = reach.text_with(start)[start.start :]
        view = run_edited(original, call.text, [Edit(0, len(call.text), select)])
        return replace(self, original=view) if view else None

    def _keyed(self, template: str) -> tuple[_Keyed, _Keyed] | None:
        """Return the rows that the source gives, and all that it has to choose from.

        A sort key that is no column is asked for as the `template` has it.
        """
        original, order = self.original, self.order or self.original.order_of(self.index)
        result, ordering = original.results[self.index], order.ordering
        width, limit, edits = len(result.columns), list[Token](), list[Edit]()
        shown, hidden = list(ordering.columns if ordering else ()), list[Code]()
        if order.select:
            select, limit, keys = _limit_and_keys(order.select)
            places = [select.column_of(key, original.trial.names_of(result), width) for key in keys]
            hidden = [key for key, place in zip(keys, places, strict=True) if place is None]
            shown = [*(p for p in places if p is not None), *range(width, width + len(hidden))]
            if hidden and (select.is_compound or not all([select.items, *select.items, *keys])):
                return None
            edits = [_asking(select, hidden, template, order.text)] if hidden else []
            if hidden and select is not order.select and (items := order.select.items):
                edits.append(Edit(items[0][0].start, items[-1][-1].end, "*"))
        elif not shown:
            return None
        given = pool = rows_with(original, self.index, order.text, edits) if edits else result.rows
        if limit:
            edits.append(Edit(limit[0].start, limit[-1].end, " "))
            pool = rows_with(original, self.index, order.text, edits)
        if not (given and pool) or len(given[0]) != width + len(hidden):
            return None
        one, other = ([(tuple(r[i] for i in shown), r[:width]) for r in s] for s in (given, pool))
        return one, other


def _asking(select: Select, keys: Sequence[Code], template: str, text: str) -> Edit:
    """Add a column for each key to a select in some text."""

    def spelt(key: Code) -> str:
        whole, value = (text[key[0].start : each[-1].end] for each in (key, without_direction(key)))
        return ", " + template.format(key=whole, value=value)

    end = select.items[-1][-1].end
    return Edit(end, end, "".join(map(spelt, keys)))


def _limit_and_keys(select: Select) -> tuple[Select, list[Token], list[Code]]:
    """Find the select with the columns, the words that cut its rows short, and its sort keys.

    Keys count only up to the first random one.
    """
    outer, keys = outside_brackets(select.rest), select.keys
    found = _FETCH.match(phrase(outer)) or (not select.is_compound and _TOP.match(phrase(outer)))
    if not found and (cut := _cut_by_rownum(select)):
        found, inner = cut
        names = [phrase(item[-1:]) for item in inner.items]
        shows_all = list(map(phrase, select.items)) in (["*"], names)
        select, keys = inner if shows_all else select, inner.keys
    steady = next((n for n, key in enumerate(keys) if any(t.word in RANDOM for t in key)), None)
    limit = []
    if found:
        first, last = (found.string.count(" ", 0, at) for at in found.span("it"))
        limit = outer[first : last + 1]
    return select, limit, list(keys[:steady])


def _cut_by_rownum(select: Select) -> tuple[re.Match[str], Select] | None:
    """Find the condition on ROWNUM, and the sorted subquery of which it takes the first rows."""
    outer = outside_brackets(select.rest)
    if select.keys or select.is_compound or not (cut := _ROWNUM.match(phrase(outer))):
        return None
    opening = outer[cut.string.count(" ", 0, cut.start("subquery"))]
    inner = selects_in(_within(select.rest[select.rest.index(opening) :]))
    return (cut, inner[-1]) if inner and inner[-1].keys else None


def _within(code: Code) -> Code:
    """Return what stands in the brackets with which some code starts."""
    return code[1 : code.index(outside_brackets(code)[1])]
