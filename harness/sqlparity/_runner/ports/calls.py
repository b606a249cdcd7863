"""What a call gives back on PostgreSQL, arranged as the source's routine would send it.

There the OUT values are one row, among which are the names of cursors, and a function that returns
nothing still gives a row.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from sqlparity._core.scripts import statements_of
from sqlparity._core.sessions import ResultSet
from sqlparity._core.types import Kind, SqlType, Value
from sqlparity._runner.judging.tables import projected
from sqlparity._runner.ports.running import PortOutcome
from sqlparity._runner.translating.ports import Port
from sqlparity._syntax.lexer import first_word

Cursors = Mapping[Value, ResultSet | None]

_NOT_SHOWN = "the port's OUT values were not compared: the source does not select or print its own"


def arranged(
    port: Port, outcome: PortOutcome, wanted: Sequence[ResultSet]
) -> tuple[Sequence[ResultSet], list[str]]:
    """Return the port's sets of rows in the first arrangement that fits, and any warning."""
    results, cursors, target = outcome.given.results, outcome.cursors, port.compiled.target
    steps = statements_of(port.compiled.steps)
    calls = {each.location for each in steps if first_word(each.text, target) == "CALL"}
    if not (cursors or calls or any(map(_is_void, results))):
        return results, []
    widths = [len(each.columns) for each in wanted]
    if len(results) > len(wanted) or cursors:
        results = tuple(each for each in results if not _is_void(each))

    def sets(how: str) -> Iterator[ResultSet]:
        for result in results:
            is_call = result.location in calls
            named = [
                i for row in result.rows for i, cell in enumerate(row) if _names(cell, cursors)
            ]
            if not (is_call or named):
                yield result
            elif how == "one by one" and len(result.rows) == 1:
                for index, cell in enumerate(result.rows[0]):
                    found = cursors[cell] if index in named else _only(result, [index])
                    yield from filter(None, [found])
            else:
                cells = (cell for row in result.rows for cell in row if _names(cell, cursors))
                yield from filter(None, map(cursors.get, cells))
                others = [index for index in range(len(result.columns)) if index not in named]
                yield from [_only(result, others)] * (bool(others) and how != "not at all")

    for how in ("together", "one by one", "not at all"):
        if [len(each.columns) for each in sets(how)] == widths:
            return list(sets(how)), [_NOT_SHOWN] * (how == "not at all")
    return list(sets("together")), []


def _names(cell: object, cursors: Cursors) -> bool:
    return isinstance(cell, str) and cell in cursors


def _is_void(result: ResultSet) -> bool:
    return result.types == (SqlType(Kind.UNKNOWN),) and result.rows in ([("",)], [(None,)])


def _only(result: ResultSet, kept: Sequence[int]) -> ResultSet:
    types = result.types and tuple(result.types[index] for index in kept)
    columns = tuple(result.columns[index] for index in kept)
    return replace(result, columns=columns, rows=projected(result.rows, kept), types=types)
