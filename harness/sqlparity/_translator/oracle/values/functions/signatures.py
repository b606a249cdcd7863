"""The functions of one row, and the types to which their arguments are converted."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain, repeat

from sqlglot import exp

from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common.values import SourceType, Value, computed
from sqlparity._translator.oracle import assumptions
from sqlparity._translator.oracle.values import conversions, storing
from sqlparity._translator.oracle.values.functions import (
    casts,
    choices,
    dates,
    numbers,
    regexps,
    strings,
)
from sqlparity._translator.oracle.values.sites import Site
from sqlparity._translator.oracle.values.types import Family, family, is_ascii


def _single_bytes(site: Site, value: Value) -> Value:
    if not is_ascii(value):
        site.assume(assumptions.ASCII_TEXT, value)
    return conversions.as_text(site, value)


_ARGUMENTS: dict[str, Callable[[Site, Value], Value]] = {
    "any": lambda _, value: value,
    "text": conversions.as_text,
    "bytes": _single_bytes,
    "number": conversions.as_number,
    "whole": conversions.as_whole,
    "integer": conversions.as_integer,
    "ordinal": conversions.as_ordinal,
    "moment": conversions.as_moment,
    "date": conversions.as_date,
}


def _rounded(site: Site, value: Value, unit: Value | None = None) -> Value:
    if family(value) is Family.MOMENT:
        return dates.truncated(site, value, unit)
    places = unit and conversions.as_integer(site, unit)
    return numbers.rounded(site, conversions.as_number(site, value), places)


def _hexadecimal(site: Site, value: Value) -> Value:
    """Here, and only here, text stands for its own bytes."""
    if family(value) is Family.TEXT:
        value = conversions.as_text(site, value).wrapped("convert_to({}, 'UTF8')")
        value = replace(value, type=SourceType("raw"))
    elif family(value) is not Family.RAW:
        raise site.refuse(f"RAWTOHEX of {family(value)}")
    return conversions.as_text(site, value)


def _guid(_: Site) -> Value:
    template = "uuid_send(gen_random_uuid())"
    return computed(template, type=SourceType("raw", 16), held=SqlType(Kind.BYTEA))


def _empty_lob(site: Site) -> Value:
    """Unlike other empty values, it is not NULL."""
    name = site.name.removeprefix("EMPTY_").lower()
    held = SqlType(Kind.TEXT if name == "clob" else Kind.BYTEA)
    return computed(f"''::{held}", type=SourceType(name), held=held)


def _from_zone(site: Site, value: Value, zone: Value) -> Value:
    return storing.rezoned(site, value, zone, is_local=True)


# An argument with `?` may be left out, and one with `*` may also repeat.
_FUNCTIONS: dict[str, tuple[Callable[..., Value], str]] = {
    name: (rule, signature)
    for names, rule, signature in (
        ("NVL", choices.nvl, "any any"),
        ("NVL2", choices.nvl2, "any any any"),
        ("DECODE", choices.decode, "any any any any*"),
        ("GREATEST LEAST", choices.extreme, "any any*"),
        ("ABS", numbers.absolute, "number"),
        ("SIGN", numbers.sign, "number"),
        ("ROUND TRUNC", _rounded, "any any?"),
        ("CEIL FLOOR", numbers.rounded, "number"),
        ("MOD", numbers.mod, "number number"),
        ("POWER", numbers.power, "number number"),
        ("SQRT EXP LN", numbers.of_numerics, "number"),
        ("LOG", numbers.of_numerics, "number number"),
        ("SIN COS TAN ASIN ACOS ATAN SINH COSH TANH", numbers.of_doubles, "number"),
        ("ATAN2", numbers.of_doubles, "number number"),
        ("BITAND", numbers.bit_and, "whole whole"),
        ("WIDTH_BUCKET", numbers.bucket, "number number number integer"),
        ("TO_BINARY_DOUBLE TO_BINARY_FLOAT", numbers.as_float, "number"),
        ("CONCAT", strings.concatenated, "any any any*"),
        ("SUBSTR", strings.substr, "text integer integer?"),
        ("SUBSTRB", strings.substr, "bytes integer integer?"),
        ("INSTRB", strings.instr, "bytes bytes integer? ordinal?"),
        ("DBMS_LOB.SUBSTR", strings.part_of_lob, "text integer integer?"),
        ("INSTR", strings.instr, "text text integer? ordinal?"),
        ("LENGTH LENGTHB DBMS_LOB.GETLENGTH", strings.length, "any"),
        ("LTRIM RTRIM", strings.trimmed, "any text?"),
        ("LPAD RPAD", strings.padded, "text integer text?"),
        ("REPLACE", strings.replaced, "text text text?"),
        ("TRANSLATE", strings.translated, "text text text"),
        ("UPPER LOWER INITCAP", strings.cased, "any"),
        ("NLS_UPPER NLS_LOWER NLS_INITCAP", strings.cased, "any any?"),
        ("ASCII", strings.code, "bytes"),
        ("CHR NCHR", strings.character, "integer"),
        ("UNISTR", strings.unescaped, "text"),
        ("REVERSE", strings.reversed_, "bytes"),
        ("TO_CLOB TO_NCLOB", strings.as_clob, "text"),
        ("REGEXP_LIKE", regexps.like, "text text text?"),
        ("REGEXP_SUBSTR", regexps.substr, "text text ordinal? ordinal? text? integer?"),
        ("REGEXP_COUNT", regexps.count, "text text ordinal? text?"),
        ("REGEXP_INSTR", regexps.instr, "text text ordinal? integer? integer? text?"),
        ("REGEXP_REPLACE", regexps.replaced, "text text text? integer? integer? text?"),
        ("TO_CHAR TO_NCHAR", casts.to_char, "any any? any?"),
        ("TO_NUMBER", casts.to_number, "any any? any?"),
        ("TO_DATE TO_TIMESTAMP", casts.to_moment, "any any? any?"),
        ("ADD_MONTHS", dates.add_months, "date whole"),
        ("MONTHS_BETWEEN", dates.months_between, "date date"),
        ("LAST_DAY", dates.last_day, "date"),
        ("NEXT_DAY", dates.next_day, "date any"),
        ("NUMTODSINTERVAL NUMTOYMINTERVAL", dates.counted_interval, "number any"),
        ("TO_DSINTERVAL TO_YMINTERVAL", dates.written_interval, "any"),
        ("FROM_TZ", _from_zone, "moment any"),
        ("SYS_EXTRACT_UTC", dates.in_utc, "moment"),
        ("HEXTORAW", conversions.as_raw, "any"),
        ("RAWTOHEX", _hexadecimal, "any"),
        ("SYS_GUID", _guid, ""),
        ("EMPTY_CLOB EMPTY_BLOB", _empty_lob, ""),
    )
    for name in names.split()
}


def called(site: Site) -> Value | None:
    """Translate a call, if it is of one of these functions."""
    if site.name not in _FUNCTIONS or isinstance(site.node.this, exp.Identifier):
        return None
    (rule, signature), nodes = _FUNCTIONS[site.name], site.node.expressions
    kinds = signature.split()
    least = sum(each.isalpha() for each in kinds)
    if len(nodes) < least or (len(nodes) > len(kinds) and not signature.endswith("*")):
        raise site.invalid(f"{site.name} does not take {len(nodes)} arguments")
    if nodes and isinstance(nodes[0], exp.Coalesce):
        return casts.number_or_default(site, nodes[0])
    pairs = zip(chain(kinds, repeat("any")), nodes, strict=False)
    return rule(site, *(_ARGUMENTS[it.strip("?*")](site, site.scope.value(n)) for it, n in pairs))
