"""What is known of a value, given what is known of those that it is made from."""

from collections.abc import Sequence
from dataclasses import replace

from sqlparity._compiler.collations import DEFAULT, derived_from
from sqlparity._compiler.facts import Facts
from sqlparity._compiler.frontend.types.digits import covering, digits_of
from sqlparity._core.types import Kind, SqlType

_PRINTED_LENGTHS = {
    Kind.BOOLEAN: 5,
    Kind.SMALLINT: 6,
    Kind.INT: 11,
    Kind.BIGINT: 20,
    Kind.DECIMAL: 41,
    Kind.REAL: 15,
    Kind.DOUBLE: 24,
    Kind.DATE: 10,
    Kind.TIME: 15,
    Kind.TIMESTAMP: 26,
    Kind.TIMESTAMPTZ: 29,
    Kind.UUID: 36,
}


def computed(result: SqlType, operands: Sequence[Facts]) -> Facts:
    """Describe a value that is NULL when any operand is."""
    has_fraction = result.is_float or result.kind is Kind.DECIMAL
    # A truth value carries nothing of its operands that could break an assumption later.
    sources = [] if result.kind is Kind.BOOLEAN else operands
    return Facts(
        result,
        nullable=any(each.nullable for each in operands),
        inexact=has_fraction and any(each.inexact for each in operands),
        volatile=any(each.volatile for each in operands),
        columns=frozenset().union(*(each.columns for each in sources)),
        parameters=frozenset().union(*(each.parameters for each in sources)),
        floating=result.kind is Kind.DECIMAL and any(each.floating for each in operands),
        size=max((each.reached_size for each in operands), default=0) if result.may_be_long else 0,
        collation=derived_from(each.collation for each in operands) if result.is_text else DEFAULT,
    )


def one_of(result: SqlType, alternatives: Sequence[Facts]) -> Facts:
    """Describe a value that is one of several, as that of a CASE or of a UNION's column."""
    known = computed(result, alternatives)
    if result.kind is Kind.DECIMAL:
        return replace(known, digits=covering([digits_of(each) for each in alternatives]))
    if result.is_text:
        lengths = [longest_text(each) for each in alternatives]
        return replace(
            known,
            longest=None if None in lengths else max(length or 0 for length in lengths),
            may_be_empty=any(each.may_be_empty for each in alternatives),
            may_end_in_space=any(each.may_end_in_space for each in alternatives),
        )
    return known


def unbounded(value: Facts) -> Facts:
    """Forget what only holds for the first rows of a recursive query's column."""
    return replace(value, digits=None, longest=None, floating=False)


def longest_text(value: Facts) -> int | None:
    """Return the most characters that a value has as text, if that is known."""
    if not value.type.is_text:
        return _PRINTED_LENGTHS.get(value.type.kind)
    bounds = [bound for bound in (value.longest, value.type.length) if bound is not None]
    return min(bounds, default=None)


def ends_in_space(parts: Sequence[Facts]) -> bool:
    """Tell whether values may end in a space when joined, though no stored text does."""
    for part in reversed(parts):
        if part.may_end_in_space:
            return True
        if not part.may_be_empty and not part.columns and not part.parameters:
            return False
    return False


def total_length(parts: Sequence[Facts]) -> int | None:
    """Return the most characters that values have when joined, if that is known."""
    lengths = [longest_text(part) for part in parts]
    return None if None in lengths else sum(length or 0 for length in lengths)
