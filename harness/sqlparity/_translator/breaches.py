"""Tells whether the data breaks what a translation assumes. It needs no sqlglot."""

import re
from collections.abc import Iterable

from sqlparity._core.compiled import Assumption
from sqlparity._core.types import Value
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


def explains(assumption: Assumption, results: Iterable[Value], port_error: str) -> bool:
    """Tell whether a failure shows a breach, by the source's results or the port's coded error."""
    if not (kind := KINDS.get(assumption.name)):
        return False
    if port_error:
        return bool(kind.port_error and re.match(kind.port_error, port_error))
    sign = kind.source_text
    return bool(sign and any(isinstance(it, str) and re.search(sign, it) for it in results))
