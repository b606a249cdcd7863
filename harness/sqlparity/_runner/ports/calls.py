"""What a call gives back on PostgreSQL, arranged as the source's routine would send it.

There the OUT values are one row, among which are the names of cursors, and a function that returns
nothing still gives a row.
"""

from collections.abc import Sequence
from dataclasses import replace

from sqlparity._compare.rows import have_same_rows
from sqlparity._core.scripts import statements_of
from sqlparity._core.sessions import ResultSet
from sqlparity._core.types import Kind, SqlType
from sqlparity._runner.judging.tables import projected
from sqlparity._runner.ports.running import PortOutcome
from sqlparity._runner.translating.ports import Port
from sqlparity._syntax.lexer import first_word

_NOT_SHOWN = "the port's OUT values were not compared: the source does not select or print its own"


def arranged(
    port: Port, outcome: PortOutcome, wanted: Sequence[ResultSet]
) -> tuple[Sequence[ResultSet], list[str]]:
    """Return the port's sets of rows in the arrangement that fits best, and any warning."""
    results, cursors, target = outcome.given.results, outcome.cursors, port.compiled.target
    steps = statements_of(port.compiled.steps)
    calls = {each.location for each in steps if first_word(each.text, target) == "CALL"}
    if not (cursors or calls or any(map(_is_void, results))):
        return results, []
    if len(results) > len(wanted) or cursors:
        results = tuple(each for each in results if not _is_void(each))
    sets, values, by_argument = list[ResultSet](), list[ResultSet](), list[ResultSet]()
    for result in results:
        cells = [(index, cell) for row in result.rows for index, cell in enumerate(row)]
        named = [
            (i, cursors[cell]) for i, cell in cells if isinstance(cell, str) and cell in cursors
        ]
        if not (named or result.location in calls):
            sets.append(result)
            by_argument.append(result)
            continue
        sets += (rows for _, rows in named if rows)
        places = range(len(result.columns))
        if others := [index for index in places if index not in dict(named)]:
            values.append(_only(result, others))
        by_argument += filter(None, (dict(named).get(i, _only(result, [i])) for i in places))

    def likeness(found: Sequence[ResultSet]) -> tuple[bool, int]:
        fits = [len(each.columns) for each in found] == [len(each.columns) for each in wanted]
        pairs = zip(found, wanted, strict=False)
        return fits, fits and sum(have_same_rows(own.rows, other.rows) for own, other in pairs)

    best = max(([*sets, *values], by_argument, sets), key=likeness)
    return best, [_NOT_SHOWN] * (best is sets)


def _is_void(result: ResultSet) -> bool:
    is_empty = (row in (("",), (None,)) for row in result.rows)
    return result.types == (SqlType(Kind.UNKNOWN),) and all(is_empty)


def _only(result: ResultSet, kept: Sequence[int]) -> ResultSet:
    types = result.types and tuple(result.types[index] for index in kept)
    columns = tuple(result.columns[index] for index in kept)
    return replace(result, columns=columns, rows=projected(result.rows, kept), types=types)
