"""The mathematical functions. Most give a number of their argument's type."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.values import UNTYPED, SourceType, Value
from sqlparity._translator.tsql.values import types
from sqlparity._translator.tsql.values.conversions import as_integer, as_number, converted
from sqlparity._translator.tsql.values.number_formats import exactly
from sqlparity._translator.tsql.values.sites import Function, Site
from sqlparity._translator.tsql.values.types import FLOAT, INT, Family, cast, family

_OF_FLOATS = {
    **{name: name.lower() + "({0})" for name in ("SQRT", "EXP", "SIN", "COS", "TAN", "COT")},
    **{name: name.lower() + "({0})" for name in ("ASIN", "ACOS", "ATAN")},
    "LOG": "ln({0})",
    "LOG10": "log({0})",
    "SQUARE": "power({0}, 2)",
}
_OF_TWO_FLOATS = {"LOG": "ln({0}) / ln({1})", "ATN2": "atan2({0}, {1})"}


def promoted(value: Value, at: Site) -> Value:
    """Return a number in the type that a function or an aggregate gives for it."""
    if value.type == UNTYPED:
        return as_number(value, at)
    if value.type.name in ("tinyint", "smallint", "int"):
        return converted(value, INT, at)
    if family(value.type) in types.EXACT:
        return replace(value, type=types.MONEY) if value.type.name == "smallmoney" else value
    return converted(value, FLOAT, at)


def _of_floats(at: Site) -> Value:
    template = (_OF_TWO_FLOATS if at.arguments[1:] else _OF_FLOATS)[at.name]
    values = (
        converted(it, FLOAT, at, loose=family(it.type) is Family.INTEGER) for it in at.arguments
    )
    return at.make(FLOAT, template, *values)


def _of_its_type(at: Site) -> Value:
    value, name = promoted(at.arguments[0], at), at.name.lower()
    if family(value.type) is Family.INTEGER and name != "abs":
        return cast(value.wrapped("sign({})"), value.type) if name == "sign" else value
    type_ = value.type
    if family(type_) is Family.DECIMAL and name in ("ceiling", "floor"):
        type_ = types.decimal(type_.precision or types.MOST_DIGITS, 0)
    return replace(value.wrapped(name + "({})"), type=type_, held=value.held.bare)


def _round(at: Site) -> Value:
    value, places = promoted(at.arguments[0], at), as_integer(at.arguments[1], at)
    cuts = at.arguments[2].constant if at.arguments[2:] else 0
    if not isinstance(cuts, int):
        raise at.refuse("the third argument of ROUND is not a constant", "choose with CASE")
    template, kind = "trunc({}, {})" if cuts else "round({}, {})", family(value.type)
    if kind is Family.FLOAT:
        given = at.arguments[0] if family(at.arguments[0].type) is kind else value
        return cast(at.make(FLOAT, template, exactly(given), places), FLOAT)
    if kind is Family.INTEGER:
        return cast(at.make(value.type, template, value, places), value.type)
    result = at.make(value.type, template, value, places)
    is_same = isinstance(places.constant, int) and places.constant >= (value.type.scale or 0)
    if kind is Family.DECIMAL and not cuts and not is_same and _may_carry(value):
        return cast(result, value.type)
    return result


def _may_carry(value: Value) -> bool:
    """Tell whether rounding up may need a digit that the type lacks, which is an error."""
    return value.type != types.DECIMAL and (
        value.held.precision is not None or value.constant is not None
    )


def _through_floats(at: Site) -> Value:
    """These are computed in floats, and converted back."""
    type_: SourceType = promoted(at.arguments[0], at).type
    if type_ == types.DECIMAL:
        raise at.refuse("the decimals of this depend on those of a parameter", "cast it")
    if family(type_) is Family.DECIMAL:
        type_ = types.decimal(types.MOST_DIGITS, (type_.scale or 0) if at.name == "POWER" else 18)
    first, *rest = at.arguments
    values = [converted(first, FLOAT, at), *(converted(it, FLOAT, at, loose=True) for it in rest)]
    return converted(at.make(FLOAT, at.name.lower() + "({})", values), type_, at)


def _random(at: Site) -> Value:
    """It is drawn once for a statement, as a subquery is."""
    if at.arguments:
        raise at.refuse("PostgreSQL draws other numbers from a seed", "leave the seed out")
    is_in_query = at.node.find_ancestor(exp.Select, exp.DML)
    return at.make(FLOAT, "(SELECT random())" if is_in_query else "random()")


FUNCTIONS: dict[str, Function] = {
    **dict.fromkeys(_OF_FLOATS, (1, 1, _of_floats)),
    **dict.fromkeys(("ABS", "SIGN", "CEILING", "FLOOR"), (1, 1, _of_its_type)),
    **dict.fromkeys(("DEGREES", "RADIANS"), (1, 1, _through_floats)),
    "LOG": (1, 2, _of_floats),
    "ATN2": (2, 2, _of_floats),
    "POWER": (2, 2, _through_floats),
    "ROUND": (2, 3, _round),
    "RAND": (0, 1, _random),
    "PI": (0, 0, lambda at: at.make(FLOAT, "pi()")),
}
