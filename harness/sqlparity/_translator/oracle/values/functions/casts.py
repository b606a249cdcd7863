"""TO_CHAR, TO_NUMBER, TO_DATE and TO_TIMESTAMP."""

import re

from sqlglot import exp

from sqlparity._translator.common.standard.calls import chosen
from sqlparity._translator.common.text import case, sql, string
from sqlparity._translator.common.values import Value, computed
from sqlparity._translator.oracle import assumptions
from sqlparity._translator.oracle.values import constants, conversions, types
from sqlparity._translator.oracle.values.conversions import as_number, as_text, varying
from sqlparity._translator.oracle.values.sites import Site
from sqlparity._translator.oracle.values.types import Family, family

_MASK = re.compile(
    r"(?P<fill>FM)?(?P<before>S)?(?P<currency>\$|(?<=FM)L)?"
    r"(?P<whole>[09][09,]*)(?P<decimals>\.[09]+)?(?P<after>S|MI|PR)?"
)
_CURRENCY_WIDTHS = {"$": 1, "L": 10}
_USUAL_SETTINGS = re.compile(
    r"(\s*(NLS_DATE_LANGUAGE\s*=\s*'?(AMERICAN|ENGLISH)'?|NLS_NUMERIC_CHARACTERS\s*=\s*'\.,'))+\s*",
    re.IGNORECASE,
)


def _model(site: Site, model: Value, settings: Value | None) -> str:
    if settings and not _USUAL_SETTINGS.fullmatch(site.written(settings, "list of settings")):
        raise site.refuse(f"a format under {settings}")
    return site.written(model, "format")


def _mask(site: Site, model: str) -> re.Match[str]:
    """PostgreSQL would take G and D from the server's locale."""
    found = _MASK.fullmatch(model.upper().replace("G", ",").replace("D", "."))
    if not found:
        instead = "use 9, 0, commas, a point between digits, FM, $, S, MI and PR"
        raise site.refuse(f"the number format {model!r}", instead)
    return found


def to_char(
    site: Site, value: Value, model: Value | None = None, settings: Value | None = None
) -> Value:
    if value.type.name == "clob" and model is None:
        return types.never_empty(types.text("{}", value))
    if model is None or value.is_null:
        return varying(as_text(site, value))
    written = _model(site, model, settings)
    if family(value) is Family.UNTYPED and not re.search("[09]", written):
        value = conversions.as_moment(site, value)
    if family(value) is Family.MOMENT:
        return conversions.printed(site, value, written)
    if family(value) in (Family.DAYS, Family.MONTHS):
        raise site.refuse("an interval as text", "EXTRACT its fields")
    return _printed_number(site, as_number(site, value), _mask(site, written))


def _printed_number(site: Site, value: Value, mask: re.Match[str]) -> Value:
    site.needs_digits(value)
    digits, decimals = len(mask["whole"].replace(",", "")), len(mask["decimals"] or ".") - 1
    most, scale = types.bound(value), value.type.scale
    is_rounded = scale is None or scale > decimals
    if is_rounded and not types.is_at_least(value, 0):
        site.assume(assumptions.NEGATIVE_ZERO, value)
    value = conversions.as_numeric(site, value) if value.held.is_float else value
    spelt, width = string(re.sub("[$L]", "", mask[0])), _width(mask)
    type_ = types.Known("varchar2", width, counts_bytes=True, is_ascii=True)
    result = computed("to_char({}, {})", value, spelt, type=type_, held=types.TEXT)
    if mask["currency"]:
        # PostgreSQL leaves the currency's sign where the format has it, apart from the digits.
        result = result.wrapped(r"regexp_replace({}, '[0-9.]', '$\&')")
    if most is not None and most <= 10**digits - (is_rounded or scale == 0):
        return result
    # For a number that is too large, PostgreSQL has # only in the places of the digits.
    hashes = string("#" * width)
    if site.draws:
        return result.wrapped("regexp_replace({}, '.*#.*', {})", hashes)
    limit = f"{'9' * digits}.{'9' * decimals}5" if is_rounded else str(10**digits)
    return result.written(case([(sql("abs({}) >= {}", value, limit), hashes)], result))


def _width(mask: re.Match[str]) -> int:
    """Every format has a place for the sign. PR has two."""
    number = len(mask["whole"] + (mask["decimals"] or ""))
    return number + _CURRENCY_WIDTHS.get(mask["currency"], 0) + (2 if mask["after"] == "PR" else 1)


def to_number(
    site: Site, value: Value, model: Value | None = None, settings: Value | None = None
) -> Value:
    if model is None or value.is_null:
        return as_number(site, value)
    mask, value = _mask(site, _model(site, model, settings)), as_text(site, value)
    if mask["after"]:
        raise site.refuse("reading a sign after the digits")
    site.assume(assumptions.NUMBER_FORMATS, value)
    signs = "$" * bool(mask["currency"]) + "," * ("," in mask["whole"])
    if signs:
        value = value.wrapped("translate({}, {}, '')", constants.text(signs))
    return as_number(site, value)


def number_or_default(site: Site, guarded: exp.Expr) -> Value:
    """DEFAULT ... ON CONVERSION ERROR, for which NULL is no error."""
    if site.name != "TO_NUMBER" or site.node.expressions[1:]:
        raise site.refuse("ON CONVERSION ERROR, for a date or with a format,", "test it with CASE")
    value = as_text(site, site.scope.value(guarded.this))
    default = as_number(site, site.scope.value(guarded.expressions[0]))
    is_number = sql("{} ~ {}", value, string(f"^{conversions.NUMBER.pattern}$"))
    tests = [is_number, sql("{} IS NOT NULL", value)]
    return chosen(tests, [as_number(site, value), default], site.node, site.scope)


def to_moment(
    site: Site, value: Value, model: Value | None = None, settings: Value | None = None
) -> Value:
    """Even a DATE is first made text, in the session's format."""
    name = site.name.removeprefix("TO_").lower()
    if value.is_null:
        return conversions.as_moment(site, value, name)
    written = _model(site, model, settings) if model else conversions.usual_format(site, name)
    value = value if family(value) is Family.TEXT else as_text(site, value)
    return conversions.parsed(site, value, written, name)
