"""What makes PostgreSQL compare, sort and group values as SQL Server does."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.values import UNTYPED, Value
from sqlparity._translator.tsql.assumptions import TRAILING_SPACES
from sqlparity._translator.tsql.values import collations, types
from sqlparity._translator.tsql.values.conversions import alike, converted
from sqlparity._translator.tsql.values.sites import Site
from sqlparity._translator.tsql.values.types import EXACT, Family, family

_ORDERINGS = (exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between)
_INCOMPARABLE = ("text", "ntext", "image", "xml")
# The last six bytes count most, and the first three groups are stored backwards.
_UUID_KEY = (
    "substr({0}::text, 25) || regexp_replace(\n  {0}::text,\n"
    r"  '(..)(..)(..)(..)-(..)(..)-(..)(..)-(....).*', '\9\7\8\5\6\4\3\2\1'"
    "\n)"
)
NEW_UUID = "gen_random_uuid()"
_EXACT_IN_A_REAL = 2**24


def comparable(values: Sequence[Value], at: Site) -> list[Value]:
    subject, *others = values
    for each in values:
        _check_comparable(each, at)
    orders = isinstance(at.node, _ORDERINGS) or isinstance(at.node.parent, _ORDERINGS)
    pairs = [_pair(subject, each, at) for each in others]
    values = [pairs[0][0], *(other for _, other in pairs)]
    if any(first.text != values[0].text for first, _ in pairs):
        values = alike([subject, *others], at)
    kind = family(values[0].type)
    if kind is Family.UUID and orders:
        return [sort_key(each, at) for each in values]
    if kind is not Family.TEXT:
        return list(values)
    if keys := [it for it in values if it.is_indexed and not collations.is_trimmed(it)]:
        at.assume(TRAILING_SPACES, *keys)
    trimmed = [each if each.is_indexed else collations.trimmed(each) for each in values]
    return collations.following(trimmed, at, orders=orders)


def sort_key(value: Value, at: Site) -> Value:
    _check_comparable(value, at)
    if family(value.type) is Family.UUID and value.text != NEW_UUID:
        return at.make(replace(types.VARCHAR, collation=collations.PLAIN), _UUID_KEY, value)
    if family(value.type) is Family.TEXT and value.constant is None:
        return collations.following([value], at, orders=True)[0]
    return value


def group_key(value: Value, at: Site) -> Value:
    _check_comparable(value, at)
    if family(value.type) is not Family.TEXT:
        return value
    if not collations.is_trimmed(value):
        at.assume(TRAILING_SPACES, value)
    if value.constant is not None and not isinstance(at.node, exp.SetOperation):
        return value
    orders = isinstance(at.node, exp.Anonymous) and at.name in ("MIN", "MAX")
    return collations.following([value], at, orders=orders)[0]


def _check_comparable(value: Value, at: Site) -> None:
    if value.type.name in _INCOMPARABLE:
        raise at.invalid(f"{value.type.name} cannot be compared, sorted or grouped")


def _pair(left: Value, right: Value, at: Site) -> list[Value]:
    kinds = {family(left.type), family(right.type)}
    if kinds <= {*EXACT} or kinds == {Family.TEXT} or left.type == right.type == UNTYPED:
        return [left, right]
    for value, other, order in ((left, right, 1), (right, left, -1)):
        whole = other.constant if isinstance(other.constant, int) else None
        if value.type == types.BIT and whole in (0, 1):
            return [value, converted(other, types.BIT, at)][::order]
        if value.held.is_float and whole is not None and abs(whole) <= _EXACT_IN_A_REAL:
            return [left, right]
    return alike([left, right], at)
