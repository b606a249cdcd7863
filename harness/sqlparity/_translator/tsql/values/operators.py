"""Arithmetic, the bitwise operators, and `+` on text."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from sqlglot import exp

from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common.nodes import bare, operands
from sqlparity._translator.common.text import chain
from sqlparity._translator.common.values import UNTYPED, SourceType, Value, derived, merged
from sqlparity._translator.tsql import assumptions
from sqlparity._translator.tsql.values import collations, constants, moments, types
from sqlparity._translator.tsql.values.conversions import (
    alike,
    as_number,
    as_text,
    converted,
    failing,
    in_range,
    needs_type,
)
from sqlparity._translator.tsql.values.sites import Site
from sqlparity._translator.tsql.values.types import MOST_DIGITS, Family, cast, digits_of, family

SIGNS: dict[type, str] = {
    exp.Add: "+",
    exp.Sub: "-",
    exp.Mul: "*",
    exp.Div: "/",
    exp.Mod: "%",
    exp.BitwiseAnd: "&",
    exp.BitwiseOr: "|",
    exp.BitwiseXor: "#",
}
_OF_BITS = {
    "&": "{0}::integer & {1}::integer = 1",
    "|": "{0}::integer | {1}::integer = 1",
    "#": "{0} <> {1}",
}
LEAST_DECIMALS = 6


def operation(at: Site) -> Value:
    """Translate a chain of operators from the left, however long."""
    spine = [at.node]
    # A part of the chain may be a key of GROUP BY.
    while type(left := bare(spine[-1].this)) in SIGNS and not at.scope.grouped:
        spine.append(left)
    texts = [at.scope.value(left)]
    for each in reversed(spine):
        sign, right = SIGNS[type(each)], at.scope.value(each.expression)
        highest = types.highest([texts[0].type, texts[-1].type, right.type])
        if sign == "+" and family(highest) is Family.TEXT:
            texts.append(right)
        else:
            texts = [binary(concatenated(texts, at), sign, right, Site(each, at.scope))]
    return concatenated(texts, at)


def piped(at: Site) -> Value:
    return concatenated([*map(at.scope.value, operands(at.node, exp.DPipe))], at)


def concatenated(values: Sequence[Value], at: Site) -> Value:
    if len(values) == 1:
        return values[0]
    parts = [as_text(each, at) for each in values]
    type_ = joined_type(parts, at)
    result = derived(chain("||", parts), parts, type_, types.held_as(types.VARCHAR))
    if all(types.is_padded(each.type) for each in values):
        return cast(result, replace(type_, name=type_.name.replace("var", "")))
    known = [each.constant for each in parts if isinstance(each.constant, str)]
    return constants.known(result, "".join(known)) if len(known) == len(parts) else result


def joined_type(parts: Sequence[Value], at: Site) -> SourceType:
    """Return the type of texts that are put end to end."""
    lengths = [each.type.length or 0 for each in parts]
    type_ = collations.labelled(types.varying(types.highest([it.type for it in parts])), parts, at)
    if all(lengths) and sum(lengths) > types.longest(type_):
        at.assume(assumptions.TEXT_LENGTH, *parts)
    return replace(type_, length=min(sum(lengths), types.longest(type_)) if all(lengths) else None)


def binary(left: Value, sign: str, right: Value, at: Site) -> Value:
    left, right = _operand(left, sign, right, at), _operand(right, sign, left, at)
    type_ = types.highest([left.type, right.type])
    match family(type_):
        case _ if type_ == UNTYPED:
            return binary(converted(left, types.INT, at), sign, right, at)
        case Family.BIT if sign in _OF_BITS:
            return at.make(types.BIT, _OF_BITS[sign], *alike([left, right], at))
        case Family.INTEGER:
            return _of_integers(left, sign, right, at)
        case Family.DECIMAL | Family.MONEY if sign not in _OF_BITS:
            left, right = (_exact(each, type_, at) for each in (left, right))
            rule = _of_money if family(type_) is Family.MONEY else _of_decimals
            return rule(left, sign, right, at)
        case Family.FLOAT if sign in "+-*/":
            return at.make(type_, f"{{}} {sign} {{}}", *alike([left, right], at))
        case Family.MOMENT if sign in "+-" and types.counts_days(type_):
            return _of_days(left, sign, right, at)
        case Family.BINARY if sign == "+":
            return at.make(SourceType("varbinary"), "{} || {}", left, right)
    raise at.invalid(f"this operator does not take {left.type.name} and {right.type.name}")


def _operand(value: Value, sign: str, other: Value, at: Site) -> Value:
    """Beside stored integers, an undeclared factor is as likely a rate as a count."""
    is_factor = sign in "*/" and family(other.type) is Family.INTEGER and other.columns
    if value.is_undeclared and (is_factor or other.type == UNTYPED):
        raise needs_type(value, at)
    if value.is_undeclared and family(other.type) is Family.MOMENT:
        return converted(value, types.INT, at, loose=True)
    return types.guessed(value, other.type)


def negated(at: Site) -> Value:
    value = at.scope.value(at.node.this)
    if value.type == UNTYPED:
        value = as_number(value, at)
    if family(value.type) not in types.NUMBERS:
        raise at.invalid(f"a minus sign does not take {value.type.name}")
    type_ = replace(value.type, name=value.type.name.replace("tiny", "small"), length=None)
    if isinstance(value.constant, int | Decimal):
        amount = value.constant
        return constants.number(-amount if isinstance(amount, int) else amount.copy_negate(), type_)
    return replace(value.wrapped("-{}"), type=type_)


def inverted(at: Site) -> Value:
    value = at.scope.value(at.node.this)
    if value.type.name not in types.RANGES:
        raise at.invalid(f"~ does not take {value.type.name}")
    return value.wrapped({"bit": "NOT {}", "tinyint": "255 - {}"}.get(value.type.name, "(~ {})"))


def _quotient(left: Value, right: Value, type_: SourceType, at: Site) -> Value:
    """Divide, and cut off what is beyond the type's scale."""
    scale, places = types.digits(type_)[1], _rounded_at(at.node)
    is_unsaid = types.DECIMAL in (left.type, right.type)
    is_numeric = Kind.DECIMAL in (left.held.kind, right.held.kind)
    if is_numeric and places is not None and places < min(scale, LEAST_DECIMALS):
        # What would be cut off has no bearing on the rounding.
        if not _is_precise(left, right, places + 1):
            at.assume(assumptions.LARGE_QUOTIENT, left)
        return at.make(types.DECIMAL if is_unsaid else type_, "{} / {}", left, right)
    if is_unsaid:
        reason = "the decimals of this quotient depend on those of a parameter"
        raise at.refuse(reason, "declare its precision and scale in a `-- param` line")
    return _cut_quotient(left, right, type_, at)


def _cut_quotient(left: Value, right: Value, type_: SourceType, at: Site) -> Value:
    """PostgreSQL rounds a quotient, but keeps at least the decimals of its dividend."""
    (whole1, scale1), (whole2, scale2) = digits_of(left), digits_of(right)
    scale = types.digits(type_)[1]
    decimals = max(scale1, scale + scale2) + whole2
    is_numeric = Kind.DECIMAL in (left.held.kind, right.held.kind)
    if not (is_numeric and _is_precise(left, right, scale)):
        if whole1 + decimals <= MOST_DIGITS:
            left = cast(left, types.decimal(whole1 + decimals, decimals))
        elif is_numeric and scale <= LEAST_DECIMALS:
            at.assume(assumptions.LARGE_QUOTIENT, left)
        else:
            # A cast to more digits than that would reach no other target.
            return at.make(type_, f"div({{}} * 1e{scale}, {{}}) * 1e-{scale}", left, right)
    return at.make(type_, "trunc({} / {}, {})", left, right, scale)


def _rounded_at(node: exp.Expr) -> int | None:
    """Return the decimals of a ROUND or a cast that is just around a node."""
    while isinstance(node.parent, exp.Paren):
        node = node.parent
    around, sizes = node.parent, []
    if isinstance(around, exp.Anonymous) and around.name.upper() == "ROUND":
        sizes = around.expressions
    elif isinstance(around, exp.Cast | exp.Convert):
        target = around.args.get("to") or around.this
        sizes = target.expressions if target.args["kind"] in ("decimal", "numeric") else []
    return max(int(sizes[1].to_py()), 0) if len(sizes) == 2 and sizes[1].is_int else None


def sure_decimals(whole: int) -> int:
    """Return the decimals at which PostgreSQL rounds a quotient with so many whole digits."""
    return 16 - (whole - 1) // 4 * 4


def _is_precise(left: Value, right: Value, scale: int) -> bool:
    """Tell whether that rounding cannot carry into the decimals that are kept.

    It would take a run of nines, and none is longer than the divisor.
    """
    whole = digits_of(left)[0]
    if not isinstance(right.constant, int | Decimal) or not right.constant:
        return whole + digits_of(right)[1] + scale <= sure_decimals(1)
    divisor = Decimal(right.constant)
    nines = len(str(abs(divisor.as_integer_ratio()[0]) - 1))
    return scale + nines <= sure_decimals(whole - divisor.adjusted())


def _exact(value: Value, type_: SourceType, at: Site) -> Value:
    if family(value.type) is Family.BIT:
        return replace(
            converted(value, types.INT, at),
            type=types.decimal(1, 0) if type_.name == "decimal" else types.INT,
        )
    return value if family(value.type) in types.EXACT else converted(value, type_, at)


def _of_integers(left: Value, sign: str, right: Value, at: Site) -> Value:
    left, right = alike([left, right], at)
    type_ = left.type
    if sign in "/%" and right.constant == 0 and left.constant is not None:
        return failing(type_, "division by zero", at)
    result = at.make(type_, f"{{}} {sign} {{}}", left, right, held=merged([left, right]).held)
    if sign not in "+-*":
        return result
    if type_.name == "tinyint":
        return in_range(result, at)
    # PostgreSQL counts in a bigint, and has no constant that is a smallint.
    is_wider = result.held.kind is not types.held_as(type_).kind
    return cast(result, type_) if is_wider and (sign == "*" or result.columns) else result


def _of_money(left: Value, sign: str, right: Value, at: Site) -> Value:
    type_ = types.highest([left.type, right.type])
    are_both = family(left.type) is family(right.type)
    if sign in "+-*" or (sign == "/" and family(right.type) is Family.MONEY):
        at.assume(assumptions.VALUE_RANGE, left, right)
    if sign == "/":
        return _quotient(left, right, type_, at)
    template = "round({} * {}, 4)" if sign == "*" and are_both else f"{{}} {sign} {{}}"
    return at.make(type_, template, left, right)


def _of_decimals(left: Value, sign: str, right: Value, at: Site) -> Value:
    """The rules are those of "Precision, scale, and length"."""
    (whole1, scale1), (whole2, scale2) = digits_of(left), digits_of(right)
    whole, scale = {
        "*": (whole1 + whole2 + 1, scale1 + scale2),
        "/": (whole1 + scale2, max(LEAST_DECIMALS, scale1 + whole2 + scale2 + 1)),
        "%": (min(whole1, whole2), max(scale1, scale2)),
    }.get(sign, (max(whole1, whole2) + 1, max(scale1, scale2)))
    if sign in "+-":
        kept = min(scale, MOST_DIGITS - whole + 1)
    else:
        kept = min(scale, max(MOST_DIGITS - whole, LEAST_DECIMALS))
    type_ = types.decimal(min(whole + kept, MOST_DIGITS), kept)
    if whole + kept > MOST_DIGITS:
        at.assume(assumptions.VALUE_RANGE, left, right)
    if sign == "/":
        return _quotient(left, right, type_, at)
    if types.DECIMAL in (left.type, right.type):
        type_, kept = types.DECIMAL, scale
    result = at.make(type_, f"{{}} {sign} {{}}", left, right)
    return result.wrapped("round({}, {})", kept) if kept < scale else result


def _of_days(left: Value, sign: str, right: Value, at: Site) -> Value:
    """Each operand is a number of days from 1900."""
    type_ = types.highest([left.type, right.type])
    if sign == "+" and family(left.type) is not Family.MOMENT:
        left, right = right, left
    left = converted(left, type_, at)
    if family(right.type) is Family.INTEGER:
        result = at.make(type_, f"{{}} {sign} {{}}", left, interval(right, "day", at))
    else:
        right = converted(right, type_, at)
        template = f"{{}} {sign} ({{}} - {moments.DAY_ZERO})"
        result = converted(at.make(types.DATETIME2, template, left, right), type_, at)
    moments.assume_range(result, at)
    return result


def interval(count: Value, unit: str, at: Site, times: int = 1) -> Value:
    held = SqlType(Kind.INTERVAL)
    if isinstance(count.constant, int):
        amount = count.constant * times
        return at.make(
            count.type, f"interval '{{}} {unit}{'s' * (abs(amount) != 1)}'", str(amount), held=held
        )
    return at.make(
        count.type, f"{{}} * interval '{times} {unit}{'s' * (times != 1)}'", count, held=held
    )
