"""The types of operations on bit strings. A result has a length only where that is certain."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.facts import Facts, facts, has_facts, type_of
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.coercion import coerce, is_untyped
from sqlparity._compiler.frontend.types.constants import text_of
from sqlparity._compiler.frontend.types.datatypes import BIGINT, INT
from sqlparity._compiler.frontend.types.derived import computed
from sqlparity._core.types import Kind, SqlType
from sqlparity._syntax.bits import read_bits
from sqlparity._syntax.queries.walks import children

BITS = SqlType(Kind.BIT)
# What each takes and gives.
OPERATIONS: dict[type[exp.Expr] | str, tuple[tuple[SqlType, ...], SqlType]] = {
    **dict.fromkeys((exp.BitwiseAnd, exp.BitwiseOr, exp.BitwiseXor), ((BITS, BITS), BITS)),
    **dict.fromkeys((exp.BitwiseLeftShift, exp.BitwiseRightShift), ((BITS, INT), BITS)),
    exp.DPipe: ((BITS, BITS), BITS),
    exp.BitwiseNot: ((BITS,), BITS),
    "get_bit": ((BITS, INT), INT),
    "set_bit": ((BITS, INT, INT), BITS),
    "bit_count": ((BITS,), BIGINT),
    "strpos": ((BITS, BITS), INT),
    "length": ((BITS,), INT),
}


def is_bits(node: exp.Expr) -> bool:
    """Tell whether a node is a bit string."""
    return has_facts(node) and type_of(node).kind is Kind.BIT


def length_of(node: exp.Expr) -> int | None:
    """Return how many bits a bit string has, if that is known."""
    if type_of(node).length is None and isinstance(node, exp.Cast) and node.this.is_string:
        return len(read_bits(text_of(node.this) or "") or "")
    return type_of(node).length


def operation(node: exp.Expr) -> Facts | None:
    """Describe an operation on bit strings, if the node is one that we know."""
    construct = call_name(node) or type(node)
    if construct not in OPERATIONS or not any(map(is_bits, given := children(node))):
        return None
    wanted, result = OPERATIONS[construct]
    if len(given) != len(wanted) or not all(map(_is_taken, given, wanted)):
        return None
    given = list(map(coerce, given, wanted))
    if result == BITS:
        result = replace(result, length=_length(node, [length_of(g) for g in given if is_bits(g)]))
    return computed(result, list(map(facts, given)))


def _length(node: exp.Expr, operands: list[int | None]) -> int | None:
    known = list(filter(None, operands))
    if isinstance(node, exp.DPipe):
        return sum(known) if known == operands else None
    # PostgreSQL raises unless both operands have one length.
    return next(iter(known), None)


def _is_taken(node: exp.Expr, wanted: SqlType) -> bool:
    kinds = (Kind.BIT,) if wanted == BITS else (Kind.SMALLINT, Kind.INT)
    return has_facts(node) and (is_untyped(node) or type_of(node).kind in kinds)
