"""What `+`, `-`, `*` and `/` mean for each pair of types (sqlrf/Data-Types.html)."""

from fractions import Fraction

from sqlglot import exp

from sqlparity._translator.common.nodes import bare
from sqlparity._translator.common.values import SourceType, Value, computed
from sqlparity._translator.oracle.values import constants, types
from sqlparity._translator.oracle.values.conversions import as_number, converted
from sqlparity._translator.oracle.values.functions import dates, numbers
from sqlparity._translator.oracle.values.sites import Site
from sqlparity._translator.oracle.values.types import Family, family

SIGNS: dict[type, str] = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/"}
_INTERVALS = (Family.DAYS, Family.MONTHS)


def operation(site: Site, times: int = 1) -> tuple[Value, bool]:
    """Translate an operator. A difference of DATEs takes in a factor, and says that it has.

    So `(a - b) * 24` divides once, and whole hours come out whole.
    """
    node, sign = site.node, SIGNS[type(site.node)]
    if sign == "*" and (scaled := _scaled(site, times)):
        return scaled
    left = site.value("this")
    if family(left) is Family.MOMENT and sign in "+-" and (part := _part_of_day(site)):
        count = constants.number(1) if part[0] is None else site.scope.value(part[0])
        if family(count) is Family.NUMBER:
            return dates.moved(site, left, sign, count, part[1]), False
    right = site.scope.value(node.expression)
    if sign == "-" and left.type.name == right.type.name == "date":
        return dates.difference(site, left, right, times), True
    return _combined(site, left, sign, right), False


def _scaled(site: Site, times: int) -> tuple[Value, bool] | None:
    for side, other in (("this", "expression"), ("expression", "this")):
        factor, inner = constants.fraction(site.node.args[side]), bare(site.node.args[other])
        is_open = isinstance(inner, exp.Sub | exp.Mul) and not site.scope.known(inner)
        if is_open and factor and factor.denominator == 1 and dates.DAY % factor == 0:
            is_whole = dates.DAY % (factor * times) == 0
            total = int(factor) * (times if is_whole else 1)
            value, is_scaled = operation(Site(inner, site.scope), total)
            if is_scaled:
                return value, is_whole
            pair = {side: site.value(side), other: value}
            return _combined(site, pair["this"], "*", pair["expression"]), False
    return None


def _part_of_day(site: Site) -> tuple[exp.Expr | None, Fraction] | None:
    """Take the like of `1 / 24` or `n / 1440` apart."""
    node = bare(site.node.expression)
    if (days := constants.fraction(node)) is not None:
        return None, days
    divisor = constants.fraction(node.expression) if isinstance(node, exp.Div) else None
    return (node.this, 1 / divisor) if divisor and not site.scope.known(node) else None


def _combined(site: Site, left: Value, sign: str, right: Value) -> Value:
    first, second = family(left), family(right)
    is_turned = second is Family.MOMENT if sign == "+" else sign == "*" and second in _INTERVALS
    if is_turned and first is not second:
        return _combined(site, right, sign, left)
    if second is Family.MOMENT and sign == "-":
        return dates.difference(site, converted(site, left, right), right)
    if first is Family.MOMENT and sign in "+-":
        if second in _INTERVALS:
            return dates.shifted(site, left, sign, right)
        return dates.moved(site, left, sign, as_number(site, right), Fraction(1))
    if first in _INTERVALS:
        if first is Family.MONTHS and sign in "*/" and not (sign == "*" and types.is_whole(right)):
            raise site.refuse("a fraction of an interval of months", "compute it as a number")
        right = converted(site, right, left) if sign in "+-" else as_number(site, right)
        type_ = SourceType(left.type.name)
        return computed(f"{{}} {sign} {{}}", left, right, type=type_, held=types.INTERVAL)
    return numbers.arithmetic(site, as_number(site, left), sign, as_number(site, right))


def negation(site: Site) -> Value:
    value = site.value("this")
    if family(value) in _INTERVALS:
        return value.wrapped("-{}")
    return numbers.negated(as_number(site, value))
