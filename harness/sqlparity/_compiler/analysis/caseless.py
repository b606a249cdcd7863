"""Columns of citext, which other targets hold as plain text.

That is right only while no value is compared. So the uses that compare none are listed here.
"""

from collections.abc import Iterator

from sqlglot import exp

from sqlparity._compiler.analysis.keys import matched_by, sorted_by
from sqlparity._compiler.annotations import CASELESS, IMPLIED_KEY
from sqlparity._compiler.facts import type_of
from sqlparity._compiler.trees import WRITES, Contents, is_assignment, outputs
from sqlparity._core.types import Kind


def caseless_uses(contents: Contents, is_statement: bool) -> Iterator[exp.Expr]:
    """Yield each such value that may be compared. What a view selects may be, by its readers."""
    found = list(filter(CASELESS.is_on, contents.nodes))
    returned = set(map(id, _only_returned(contents.tree))) if found and is_statement else ()
    return (node for node in found if id(node) not in returned and not _is_plain_use(node))


def _only_returned(statement: exp.Expr) -> list[exp.Expr]:
    if not isinstance(statement, (exp.Select, *WRITES)):
        return []
    is_query = isinstance(statement, exp.Select)
    keys = [*matched_by(statement), *sorted_by(statement)] if is_query else []
    values = (each.unalias() for each in outputs(statement))
    return [value for value in values if not any(value is key for key in keys)]


def _is_plain_use(value: exp.Expr) -> bool:
    parent = value.parent
    if isinstance(parent, exp.Cast):
        return type_of(parent).kind is Kind.TEXT
    is_stored = parent is not None and is_assignment(parent)
    return is_stored or isinstance(parent, exp.Is) or IMPLIED_KEY.is_on(value)
