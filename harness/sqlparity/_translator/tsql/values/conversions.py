"""From one type to another, whether a cast, an operator or an assignment asks for it."""

from collections.abc import Sequence
from dataclasses import replace

from sqlparity._core.types import Kind
from sqlparity._translator.common.text import sql, string
from sqlparity._translator.common.values import BOOLEAN, NULL, UNKNOWN, UNTYPED, SourceType, Value
from sqlparity._translator.tsql import assumptions
from sqlparity._translator.tsql.values import (
    collations,
    constants,
    moments,
    number_formats,
    types,
)
from sqlparity._translator.tsql.values.collations import padded
from sqlparity._translator.tsql.values.date_formats import check_form, reading_form, styled
from sqlparity._translator.tsql.values.sites import Site
from sqlparity._translator.tsql.values.types import (
    EXACT,
    FLOAT,
    NUMBERS,
    Family,
    cast,
    family,
    held_as,
)

_BIT_OF_TEXT = (
    "CASE lower(trim({0}))\n  WHEN 'true' THEN TRUE\n  WHEN 'false' THEN FALSE\n"
    "  WHEN '' THEN FALSE\n  ELSE {0}::bigint <> 0\nEND"
)
# Only a number that is seldom met needs more characters than these, beside its decimals.
_ROOM_FOR_AN_INT, _ROOM_FOR_OTHERS = 10, 8


def converted(
    value: Value, target: SourceType, at: Site, style: int | None = None, *, loose: bool = False
) -> Value:
    """Convert as CAST does. If `loose`, PostgreSQL will itself widen the result to the target."""
    held = held_as(target)
    if value.type == UNTYPED or value.is_null:
        result = value if loose else replace(value.wrapped("{}::{}", str(held)), held=held)
        return replace(result, type=target)
    if value.constant is not None:
        try:
            if found := of_constant(value, target, at, style, loose=loose):
                return found
        except ValueError as error:
            return failing(target, str(error), at)
    match family(target), family(value.type):
        case Family.TEXT, _:
            return _to_text(value, target, at, style)
        case Family.MOMENT, _:
            return moments.converted(value, target, at, style, loose=loose)
        case wanted, _ if wanted in (Family.BIT, *NUMBERS):
            return _to_number(value, target, at, loose=loose)
        case Family.UUID, Family.TEXT:
            at.assume(assumptions.NUMBER_TEXT, value)
            return at.make(target, "left({}, 36)::uuid", value)
        case Family.BINARY, Family.TEXT if _is_encoded(value, target, style):
            template = "convert_to({0}, 'WIN1252')"
            template = template if _holds(target, value.type) else f"substr({template}, 1, {{1}})"
            return at.make(target, template, padded(value), target.length or 0)
        case wanted, given if wanted is given and _holds(target, value.type):
            return replace(value, type=target)
    raise _no_conversion(value, target, at)


def alike(values: Sequence[Value], at: Site) -> list[Value]:
    """Convert values that stand side by side to their common type."""
    beside = types.highest([each.type for each in values])
    values = [types.guessed(each, beside) for each in values]
    target = types.common_type(values)
    if target == UNTYPED:
        return list(values)
    if family(target) is Family.TEXT:
        target = collations.labelled(target, values, at)
    kind = held_as(target).kind
    # PostgreSQL widens the others itself if one value has the type already.
    leads = any(it.type.name == target.name and it.held.kind is kind for it in values)
    loose = leads or (family(target) is Family.TEXT and not types.is_padded(target))
    return [replace(converted(each, target, at, loose=loose), type=target) for each in values]


def stored(value: Value, column: Value, at: Site) -> Value:
    """Convert as an assignment does. Both sides raise for too long a text, but for its spaces."""
    target, given, wanted = column.type, family(value.type), family(column.type)
    if given is wanted is Family.TEXT:
        _assume_code_page(value, target, at)
        return value if types.is_padded(target) else padded(value)
    is_rounded = given in EXACT and wanted in (Family.DECIMAL, Family.MONEY)
    is_checked = given is wanted and wanted in (Family.INTEGER, Family.BINARY)
    if column.held == held_as(target) and (is_rounded or is_checked) and target.name != "binary":
        return value
    is_usual = column.held.kind is held_as(target).kind
    result = converted(value, target, at, loose=is_usual)
    if not is_usual and wanted is Family.BIT:
        return result.wrapped("{}::integer")
    return result.wrapped("{} <> 0") if not is_usual and column.held == BOOLEAN else result


def as_text(value: Value, at: Site) -> Value:
    """Return the argument of a function of text, with any padding."""
    value = types.guessed(value, types.VARCHAR)
    if value.type == UNTYPED:
        return replace(value, type=replace(types.VARCHAR, length=1))
    return padded(value) if family(value.type) is Family.TEXT else _written(value, None, None, at)


def as_integer(value: Value, at: Site) -> Value:
    """Return the argument for a count or a position, which PostgreSQL takes only as an integer."""
    result = converted(value, types.INT, at, loose=family(value.type) is Family.INTEGER)
    return cast(result, types.INT) if result.held.kind is Kind.BIGINT else result


def as_number(untyped: Value, at: Site) -> Value:
    """A bare NULL is an `int`, but a parameter may have a fraction."""
    return converted(untyped, types.DECIMAL if untyped.is_undeclared else types.INT, at)


def needs_type(value: Value, at: Site) -> Exception:
    reason = f"this depends on the type of the parameter '{min(value.parameters)}'"
    return at.refuse(reason, "declare it with a `-- param` line")


def failing(target: SourceType, message: str, at: Site) -> Value:
    """Return a value that raises if it is reached. A constant would raise while it is planned."""
    return at.checked(converted(NULL, target, at), sql("CURRENT_DATE IS NOT NULL"), message)


def in_range(value: Value, at: Site) -> Value:
    """Raise for a `tinyint` that only PostgreSQL's wider type can hold."""
    return at.checked(value, sql("{} NOT BETWEEN 0 AND 255", value), "out of range for tinyint")


def becomes_star(number: Value, target: SourceType) -> bool:
    """Tell whether too long a number is written `*`. Any other is an error."""
    return number.type.name in ("tinyint", "smallint", "int") and not types.is_unicode(target)


def of_constant(
    value: Value, target: SourceType, at: Site, style: int | None = None, *, loose: bool = False
) -> Value | None:
    """Convert a constant, if that can be done here. It is `ValueError` where the source raises."""
    wanted, content = family(target), value.constant
    if wanted in (Family.BIT, *NUMBERS) and target != types.DECIMAL:
        is_kept = target == FLOAT or (wanted in EXACT and _fits(value, target))
        if loose and family(value.type) in EXACT and is_kept:
            return replace(value, type=target)
        result = constants.as_number(value, target)
        is_narrower = target.name == "bigint" and result.held.kind is Kind.INT
        return cast(result, target) if is_narrower and not loose else result
    if wanted is Family.TEXT and isinstance(content, str):
        _assume_code_page(value, target, at)
        cut = constants.text(content[: target.length])
        result = replace(cut, type=collations.labelled(target, [value, cut], at))
        return cast(result, result.type) if types.is_padded(target) else result
    if wanted is Family.UUID and isinstance(content, str):
        spelt = constants.as_uuid(content)
    elif wanted is Family.MOMENT and (isinstance(content, str) or types.counts_days(target)):
        if (form := reading_form(style, at)).startswith("YY"):
            return None
        check_form(str(content), style, target)
        spelt = constants.as_moment(value, target, at, day_first=bool(form))
    else:
        return None
    if loose:
        return at.make(target, "{}", string(spelt), held=UNKNOWN)
    return at.make(target, "{} {}", str(held_as(target).kind).upper(), string(spelt))


def _no_conversion(value: Value, target: SourceType, at: Site) -> Exception:
    return at.refuse(f"this conversion of {value.type.name} to {target.name} is not translated")


def _assume_code_page(value: Value, target: SourceType, at: Site) -> None:
    if types.is_unicode(value.type) and not types.is_unicode(target):
        at.assume(assumptions.CODE_PAGE, value)


def _is_encoded(text: Value, target: SourceType, style: int | None) -> bool:
    """Tell whether text becomes just the bytes of its code page."""
    is_narrow = not types.is_unicode(text.type) and "_utf8" not in text.type.collation
    return is_narrow and target.name == "varbinary" and not style


def _holds(target: SourceType, given: SourceType) -> bool:
    """Tell whether text or bytes need neither cutting nor padding."""
    if target.name in ("char", "nchar", "binary"):
        return given.length == target.length and "var" not in given.name
    return target.length is None or (given.length or target.length + 1) <= target.length


def _fits(value: Value, target: SourceType) -> bool:
    """Tell whether every exact number of a value's type is one of the target too."""
    if target.name in types.RANGES or family(target) is family(value.type) is Family.MONEY:
        return types.highest([target, value.type]) is target
    (whole, scale), (room, decimals) = types.digits_of(value), types.digits(target)
    return whole <= room and scale <= decimals


def _to_number(value: Value, target: SourceType, at: Site, *, loose: bool) -> Value:
    wanted, given, held = family(target), family(value.type), held_as(target)
    if value.type == target:
        return value
    if given is Family.TEXT:
        return _number_of_text(value, target, at)
    if given is Family.BIT:
        value = replace(cast(value, types.INT), type=SourceType("tinyint"))
        given = Family.INTEGER
    elif types.counts_days(value.type):
        value, given = moments.days(value, at), Family.MONEY
    elif given not in NUMBERS:
        raise _no_conversion(value, target, at)
    if wanted is Family.BIT:
        return at.make(target, "{} <> 0", value)
    is_widened = given in EXACT and wanted in EXACT and _fits(value, target)
    if (is_widened and value.held.kind is held.kind) or (loose and (is_widened or target == FLOAT)):
        return replace(value, type=target)
    has_fraction = given in (Family.DECIMAL, Family.FLOAT) and value.type.scale != 0
    if wanted is Family.INTEGER and has_fraction:
        value = value.wrapped("trunc({})")
    if wanted is Family.MONEY and not is_widened:
        at.assume(assumptions.VALUE_RANGE, value)
    if given is Family.FLOAT and wanted in (Family.DECIMAL, Family.MONEY):
        return number_formats.exactly(value, target)
    result = cast(value, target)
    return in_range(result, at) if target.name == "tinyint" and not is_widened else result


def _number_of_text(value: Value, target: SourceType, at: Site) -> Value:
    wanted = family(target)
    if value.type.collation != collations.PLAIN:
        at.assume(assumptions.NUMBER_TEXT, value)
    if wanted is Family.BIT:
        return at.make(target, _BIT_OF_TEXT, value)
    if wanted is Family.MONEY:
        at.assume(assumptions.VALUE_RANGE, value)
        value = value.wrapped("translate({}, '$£€¥,', '')")
    template = "{0}::{1}"
    if wanted is not Family.DECIMAL:
        template = f"CASE WHEN rtrim({{0}}) = '' THEN 0 ELSE {template} END"
    result = at.make(target, template, value, str(held_as(target)))
    if target.name == "tinyint":
        return in_range(result, at)
    # A smallint beside the 0 has become an integer.
    return cast(result, target) if target.name == "smallint" else result


def _written(value: Value, style: int | None, length: int | None, at: Site) -> Value:
    match family(value.type):
        case Family.BIT:
            return at.make(constants.text("1").type, "{}::integer::text", value)
        case Family.MOMENT:
            return styled(moments.local(value, at), style, length, at)
        case Family.UUID if (length or 36) >= 36:
            return at.make(SourceType("varchar", 36), "upper({}::text)", value)
        case Family.BINARY if style in (1, 2) and value.type.name != "image":
            width = value.type.length and 2 * value.type.length + 2 * (style == 1)
            template = "'0x' || " * (style == 1) + "upper(encode({}, 'hex'))"
            return at.make(SourceType("varchar", width), template, value)
        case kind if kind in NUMBERS:
            return number_formats.cast_text(value, style, at)
    raise _no_conversion(value, types.VARCHAR, at)


def _to_text(value: Value, target: SourceType, at: Site, style: int | None) -> Value:
    text = value
    if family(value.type) is not Family.TEXT:
        text = _written(value, style, target.length, at)
        if family(value.type) in NUMBERS and not _holds(types.varying(target), text.type):
            text = _too_short(text, value, target, at)
    _assume_code_page(value, target, at)
    label = text.type.collation
    if not types.is_padded(target):
        text = padded(text)
    if _holds(target, text.type):
        return replace(text, type=replace(target, collation=label))
    if types.is_unicode(value.type) and not _holds(types.varying(target), text.type):
        at.assume(assumptions.SURROGATE_PAIRS, value)
    return cast(text, replace(target, collation=label * (label != collations.PLAIN)))


def _too_short(text: Value, number: Value, target: SourceType, at: Site) -> Value:
    """A number is never cut: it is a star or an error."""
    length = target.length or 0
    text = replace(text, type=replace(text.type, length=length))
    has_star = becomes_star(number, target)
    decimals = 2 if family(number.type) is Family.MONEY else number.type.scale or 0
    if length - decimals >= (_ROOM_FOR_AN_INT if has_star else _ROOM_FOR_OTHERS):
        at.assume(assumptions.VALUE_RANGE, number)
        return text
    if has_star:
        return at.make(text.type, "CASE WHEN length({0}) > {1} THEN '*' ELSE {0} END", text, length)
    return at.checked(text, sql("length({}) > {}", text, length), "the number is too long")
