"""The functions that return rows, and their columns. `generate_series` has rules of its own."""

import re
from collections.abc import Callable
from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.facts import Facts, facts, has_facts
from sqlparity._compiler.frontend.json import rows as json
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.coercion import assign
from sqlparity._compiler.frontend.types.datatypes import BIGINT, INT, TEXT
from sqlparity._compiler.frontend.types.derived import computed
from sqlparity._core.types import Kind, SqlType
from sqlparity._syntax.queries.walks import nodes_of

# Each with its name. One with no name is called after the function, or its alias.
RowColumns = list[tuple[str, Facts]]
ORDINALITY = Facts(BIGINT, nullable=False)
# A text that ends in a space, or an array with such an element.
_SPACED = re.compile(r' (?:"\s*[,}]|\Z)')


def is_readable(array: SqlType) -> bool:
    """Tell an array that the ports can look into. A char(n)[] is held without its padding."""
    return array.element is not None and array.element.kind is not Kind.CHAR


def element_of(array: exp.Expr) -> Facts | None:
    """Describe the elements of a value, if it is an array that the ports can look into."""
    known = facts(array)
    element = known.type.element
    if element is None or not is_readable(known.type):
        return None
    # No port checks the length of an element, so it cannot be relied on.
    held = TEXT if element.is_text else element
    constants = nodes_of(array, exp.Literal)
    is_spaced = known.may_end_in_space or any(_SPACED.search(each.name) for each in constants)
    return replace(
        computed(held, [known]),
        nullable=True,
        labels=element.labels,
        may_end_in_space=is_spaced and held == TEXT,
    )


def _unnest(call: exp.Expr) -> RowColumns | None:
    elements = [known for array in call.expressions if (known := element_of(array))]
    return [("", known) for known in elements] if len(elements) == len(call.expressions) else None


def _subscripts(call: exp.Expr) -> RowColumns | None:
    if len(call.expressions) != 2 or element_of(call.expressions[0]) is None:
        return None
    assign(call.expressions[1], INT)
    return [("", Facts(INT, nullable=False))]


def _parts(call: exp.Expr) -> RowColumns | None:
    if len(call.expressions) not in (2, 3):
        return None
    known = computed(TEXT, [facts(assign(each, TEXT)) for each in list(call.expressions)])
    return [("", replace(known, nullable=True, may_end_in_space=True))]


# Each converts the arguments in place, and gives None for a call that only PostgreSQL runs.
ROW_FUNCTIONS: dict[str, Callable[[exp.Expr], RowColumns | None]] = {
    "unnest": _unnest,
    "generate_subscripts": _subscripts,
    "string_to_table": _parts,
    "regexp_split_to_table": _parts,
    **json.ROW_FUNCTIONS,
}


def row_columns(call: exp.Expr) -> RowColumns:
    """List the columns of a call with typed arguments, if it returns rows that we can port."""
    describe = ROW_FUNCTIONS.get(call_name(call))
    return (describe and all(map(has_facts, call.expressions)) and describe(call)) or []


def selected_facts(call: exp.Expr) -> Facts | None:
    """Describe such a call as a value, which is NULL once a longer one beside it goes on alone."""
    columns = row_columns(call)
    return replace(columns[0][1], nullable=True) if len(columns) == 1 else None


def returns_rows(node: exp.Expr) -> bool:
    """Tell whether a node calls a function that returns a set."""
    return call_name(node) in ("generate_series", *ROW_FUNCTIONS)
