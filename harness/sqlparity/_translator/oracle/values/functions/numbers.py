"""Arithmetic. A NUMBER that PostgreSQL holds as an integer must still divide and grow as one."""

from dataclasses import replace
from decimal import Decimal
from math import prod

from sqlparity._core.types import INTEGER_BITS, Kind, SqlType
from sqlparity._translator.common.text import case, sql
from sqlparity._translator.common.values import SourceType, Value, computed, merged
from sqlparity._translator.oracle import assumptions
from sqlparity._translator.oracle.values import constants, types
from sqlparity._translator.oracle.values.conversions import as_number, as_numeric
from sqlparity._translator.oracle.values.sites import Site
from sqlparity._translator.oracle.values.types import INEXACT, bound, known, number, number_type

# PostgreSQL gives a quotient, a root or a power at least so many digits.
_SURE_DIGITS = 16


def arithmetic(site: Site, left: Value, sign: str, right: Value) -> Value:
    if left.held.is_float or right.held.is_float:
        return _of_floats(site, f"{{}} {sign} {{}}", left, right)
    if sign == "/":
        return _quotient(site, left, right)
    bounds = [each for each in (bound(left), bound(right)) if each is not None]
    scales = [max(it.type.scale, 0) for it in (left, right) if it.type.scale is not None]
    most = (prod if sign == "*" else sum)(bounds) if len(bounds) == 2 else None
    scale = (sum(scales) if sign == "*" else max(scales)) if len(scales) == 2 else None
    held = merged([left, right]).held.bare
    if held.is_integer and (most is None or most >= 2 ** (INTEGER_BITS[held.kind] - 1)):
        held = types.holder(most)
        if left.constant is None:
            left = left.wrapped(f"{{}}::{held}")
        else:
            right = right.wrapped(f"{{}}::{held}")
    type_ = number_type(most, scale, _least(left, sign, right))
    return number(f"{{}} {sign} {{}}", left, right, type=type_, held=held)


def _least(left: Value, sign: str, right: Value) -> int | None:
    first, second = known(left).least, known(right).least
    if first is None or second is None or sign == "*":
        return None
    if sign == "+":
        return first + second
    return first - right.constant if isinstance(right.constant, int) else None


def _of_floats(site: Site, template: str, *operands: Value) -> Value:
    site.assume(assumptions.FINITE_FLOATS, *operands)
    if any(each.held.kind is Kind.DOUBLE for each in operands):
        return computed(template, *operands, type=SourceType("binary_double"), held=types.DOUBLE)
    reals = (it if it.held.is_float else it.wrapped("{}::real") for it in operands)
    return computed(template, *reals, type=SourceType("binary_float"), held=SqlType(Kind.REAL))


def _quotient(site: Site, left: Value, right: Value) -> Value:
    type_, divisor = INEXACT, right.constant
    if divisor == 0:
        # PostgreSQL would divide constants even in a branch that is never taken.
        right = as_numeric(site, right).wrapped("(SELECT {})")
    precision, scale = left.type.precision, left.type.scale
    if isinstance(divisor, int) and divisor and precision and scale is not None and scale >= 0:
        # A division by 2 or 100 comes to an end.
        ends = (n for n in range(1, _SURE_DIGITS - precision + 1) if 10**n % divisor == 0)
        if decimals := next(ends, 0):
            type_ = number_type(bound(left), scale + decimals)
    if left.held.is_integer and right.held.is_integer:
        if divisor is None:
            left = as_numeric(site, left)
        else:
            right = as_numeric(site, right)
    return number("{} / {}", left, right, type=type_)


def negated(value: Value) -> Value:
    if isinstance(value.constant, int):
        return constants.number(-value.constant)
    if isinstance(value.constant, Decimal):
        return constants.number(value.constant.copy_negate())
    return replace(_with_room(value).wrapped("-{}"), type=replace(known(value), least=None))


def _with_room(value: Value) -> Value:
    """The least value of an integer type has no opposite in it."""
    if not value.held.is_integer or value.type.precision is not None:
        return value
    held = types.holder(bound(value))
    return replace(value.wrapped(f"{{}}::{held}"), held=held)


def absolute(_: Site, value: Value) -> Value:
    return replace(_with_room(value).wrapped("abs({})"), type=replace(known(value), least=0))


def sign(site: Site, value: Value) -> Value:
    if value.held.is_float:
        raise site.refuse("SIGN of a binary float", "cast it to NUMBER")
    site.needs_digits(value)
    return computed(
        "sign({})", as_numeric(site, value), type=number_type(1, 0, -1), held=types.NUMERIC
    )


def rounded(site: Site, value: Value, places: Value | None = None) -> Value:
    """ROUND, TRUNC, CEIL and FLOOR. PostgreSQL would make a float of an integer."""
    scale = places.constant if places else 0
    scale = max(scale, 0) if isinstance(scale, int) else None
    keeps_units = places is None or (types.is_at_least(places, 0) and not places.nullable)
    if types.is_whole(value) and keeps_units:
        return value
    if value.held.is_float:
        site.assume(assumptions.QUOTIENT_DIGITS, value)
    site.needs_digits(value)
    most = bound(value)
    type_ = number_type(most and most + (site.name != "TRUNC") if keeps_units else None, scale)
    arguments = [as_numeric(site, value), *([places] if places else [])]
    return computed(f"{site.name.lower()}({{}})", arguments, type=type_, held=types.NUMERIC)


def mod(site: Site, value: Value, divisor: Value) -> Value:
    """Oracle gives the dividend back for a divisor of zero."""
    if value.held.is_float or divisor.held.is_float:
        raise site.refuse("MOD of a binary float", "cast it to NUMBER")
    site.needs_digits(value, divisor)
    remainder = sql("mod({}, {})", value, divisor)
    if not divisor.constant:
        remainder = case([(sql("{} = 0", divisor), value)], remainder)
    first, second = value.type.scale, divisor.type.scale
    scale = None if first is None or second is None else max(first, second, 0)
    most = bound(divisor if divisor.constant else value)
    type_ = number_type(most, scale, 0 if types.is_at_least(value, 0) else None)
    facts = merged([value, divisor])
    return replace(facts.written(remainder), type=type_, held=facts.held.bare)


def power(site: Site, base: Value, exponent: Value) -> Value:
    if base.held.is_float or exponent.held.is_float:
        return _of_floats(site, "power({}, {})", base, exponent.wrapped("{}::float8"))
    scale, times = base.type.scale, exponent.constant
    is_short = isinstance(times, int) and scale is not None and 0 <= times * scale <= _SURE_DIGITS
    is_exact = is_short and types.is_at_least(exponent, 0)
    if not is_exact:
        site.assume(assumptions.QUOTIENT_DIGITS, base, exponent)
    base = base if exponent.held.kind is Kind.DECIMAL else as_numeric(site, base)
    return number("power({}, {})", base, exponent, type=replace(INEXACT, is_inexact=not is_exact))


def of_numerics(site: Site, *values: Value) -> Value:
    """SQRT, EXP, LN and LOG."""
    template = f"{site.name.lower()}({', '.join(['{}'] * len(values))})"
    if len(values) == 1 and values[0].held.is_float:
        site.assume(assumptions.FINITE_FLOATS, *values)
        return computed(template, *values, type=SourceType("binary_double"), held=types.DOUBLE)
    return number(template, *(as_numeric(site, each) for each in values), type=INEXACT)


def of_doubles(site: Site, *values: Value) -> Value:
    """The functions of angles, which PostgreSQL has only for floats."""
    return computed(
        f"{site.name.lower()}({{}})::numeric", list(values), type=INEXACT, held=types.NUMERIC
    )


def drawn(site: Site) -> Value:
    """DBMS_RANDOM.VALUE, which may have two bounds."""
    bounds = [as_number(site, site.scope.value(each)) for each in site.node.expressions]
    template = "{0} + random()::numeric * ({1} - {0})" if bounds else "random()::numeric"
    return number(template, *bounds, type=number_type(None, None))


def bit_and(site: Site, left: Value, right: Value) -> Value:
    if wide := [it for it in (left, right) if not types.holder(bound(it)).is_integer]:
        site.assume(assumptions.BIGINT_BITS, *wide)
    both = [it if it.held.is_integer else it.wrapped("{}::bigint") for it in (left, right)]
    held = merged([left, right]).held
    held = held if held.is_integer else types.BIGINT
    return number("{} & {}", *both, type=number_type(None, 0), held=held)


def bucket(site: Site, value: Value, low: Value, high: Value, count: Value) -> Value:
    site.needs_digits(value, low, high)
    return types.place("width_bucket({})", [as_numeric(site, value), low, high, count])


def as_float(site: Site, value: Value) -> Value:
    return types.floating(value, site.name.removeprefix("TO_").lower())
