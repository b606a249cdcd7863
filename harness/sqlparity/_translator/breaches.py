"""Tells whether the data breaks what a translation assumes. It needs no sqlglot."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import product

from sqlparity._core.compiled import Assumption
from sqlparity._core.results import Difference
from sqlparity._core.types import Row, Value
from sqlparity._translator.common import assumptions as common
from sqlparity._translator.oracle import assumptions as oracle
from sqlparity._translator.tsql import assumptions as tsql

KINDS = {
    each.name: each
    for module in (common, tsql, oracle)
    for each in vars(module).values()
    if isinstance(each, common.AssumptionKind)
}


def is_broken(assumption: Assumption, values: Iterable[Value]) -> bool:
    """Tell whether the source's text, or a value of its columns or parameters, is a breach."""
    kind = KINDS.get(assumption.name)
    return assumption.broken_by_source or bool(kind and any(map(kind.is_broken_by, values)))


def explains(
    assumption: Assumption,
    results: Iterable[Value],
    port_error: str,
    differences: Iterable[Difference],
) -> bool:
    """Tell whether a failure shows a breach, by the source's results or what the port gave."""
    if not (kind := KINDS.get(assumption.name)):
        return False
    if port_error:
        return bool(kind.port_error and re.match(kind.port_error, port_error))
    pairs = (pair for each in differences for pair in product(each.missing, each.extra))
    if kind.moves_last_digit and any(_are_one_apart(*pair) for pair in pairs):
        return True
    sign = kind.source_text
    return bool(sign and any(isinstance(it, str) and re.search(sign, it) for it in results))


def _are_one_apart(expected: Row, found: Row) -> bool:
    """Tell rows that differ only in numbers, each by one in the last place that it has."""
    cells = [pair for pair in zip(expected, found, strict=False) if pair[0] != pair[1]]
    for one, other in cells:
        if not (isinstance(one, int | Decimal) and isinstance(other, int | Decimal)):
            return False
        places = (int(Decimal(it).normalize().as_tuple().exponent) for it in (one, other) if it % 1)
        if abs(one - other) != Decimal(1).scaleb(min(places, default=0)):
            return False
    return bool(cells)
