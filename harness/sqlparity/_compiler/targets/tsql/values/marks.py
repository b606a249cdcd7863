"""A mark behind texts that are tested for equality.

Then none ends in a space, which SQL Server would ignore. The mark changes their order, so texts
that are ordered get none.
"""

from sqlglot import exp

from sqlparity._compiler.analysis.constructs import EQUALITIES, compared, construct_of
from sqlparity._compiler.facts import facts, type_of, with_facts
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.constants import text_of
from sqlparity._compiler.frontend.types.derived import longest_text
from sqlparity._compiler.frontend.types.infer import infer
from sqlparity._compiler.frontend.types.predicates import compared_query
from sqlparity._compiler.rewrite.build import called, constant, joined, typed, wrap
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._core.types import Kind

_MARK = "."
_MATCHING = (*EQUALITIES, exp.Case, "nullif")


def marked_behind(node: exp.Expr) -> list[exp.Expr]:
    """List the operands that get a mark, where that costs no index."""
    is_match = construct_of(node) in _MATCHING and not compared_query(node)
    operands = compared(node) if is_match else []
    if {type_of(each).kind for each in operands} != {Kind.TEXT} or is_too_short_to_pad(operands):
        return []
    constants = [text for each in operands if (text := text_of(each)) is not None]
    if any(not text or text.endswith(" ") for text in constants):
        return operands
    may_use_index = any(isinstance(each, exp.Column) for each in operands)
    is_spaced = any(facts(each).may_end_in_space for each in operands)
    return operands if is_spaced and not may_use_index else []


def is_too_short_to_pad(operands: list[exp.Expr]) -> bool:
    """Tell whether a text is compared with constants that leave it no room for more spaces."""
    constants = [text for each in operands if (text := text_of(each)) is not None]
    lengths = [longest_text(facts(each)) for each in operands if text_of(each) is None]
    if len(lengths) != 1 or lengths[0] is None or not constants:
        return False
    return all(len(text) >= lengths[0] and not text.endswith(" ") for text in constants)


@rule("trailing-spaces", "SQL Server ignores trailing spaces in a comparison", *_MATCHING)
def mark_trailing_spaces(node: exp.Expr, _: Context) -> exp.Expr | None:
    """Put a mark behind texts that are compared, and take it off any result."""
    operands = marked_behind(node)
    for operand in operands:
        wrap(operand, lambda text: joined(text, constant(_MARK)))
    if operands and call_name(node) == "nullif":
        known = facts(node)
        infer(node)
        return with_facts(called("left", node, typed(exp.Neg(this=constant(1)))), known)
    return node if operands else None
