"""The rules that run before any other, and write the same PostgreSQL for every target.

Assumptions are found in what they write, and PostgreSQL runs it to check for a breach.
"""

from sqlglot import exp

from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.row_functions import ROW_FUNCTIONS
from sqlparity._compiler.rewrite import idioms
from sqlparity._compiler.rewrite.arrays import arrival, operators
from sqlparity._compiler.rewrite.queries import row_functions, series
from sqlparity._compiler.rewrite.rules import Context, apply_rules
from sqlparity._compiler.trees import Contents, copy_tree

EXPANDING = (
    # First, since an operand that returns rows must not be moved into a subquery.
    row_functions.select_inserted,
    row_functions.join_selected,
    row_functions.settle_in_from,
    series.join_selected_series,
    arrival.collect_in_order,
    arrival.insert_in_order,
    operators.respell,
    idioms.round_float,
    idioms.drop_leading_zero,
)


def expanded(contents: Contents, context: Context) -> Contents:
    """Return a bound tree, which is left as it is, with fewer kinds of construct."""
    has_carried = any(known.type.is_carried for known in contents.facts)
    if not has_carried and not any(map(_is_expanded, contents.of(exp.Anonymous, exp.Cast))):
        return contents
    return Contents(apply_rules(copy_tree(contents.tree), EXPANDING, context))


def _is_expanded(node: exp.Expr) -> bool:
    return call_name(node) in ROW_FUNCTIONS or idioms.is_idiom(node)
