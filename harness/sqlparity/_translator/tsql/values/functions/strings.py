"""The functions of text."""

import re
from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.text import call, chain, string
from sqlparity._translator.common.values import NULL, SourceType, Value, derived
from sqlparity._translator.tsql import assumptions
from sqlparity._translator.tsql.values import collations, constants, types
from sqlparity._translator.tsql.values.collations import (
    UNICODE,
    altered,
    deterministic,
)
from sqlparity._translator.tsql.values.conversions import as_integer, as_text, converted
from sqlparity._translator.tsql.values.operators import joined_type
from sqlparity._translator.tsql.values.sites import ANY_NUMBER, Function, Site
from sqlparity._translator.tsql.values.types import INT, NVARCHAR, VARCHAR, Family, family

_BYTES = {
    name: size
    for size, names in (
        *((1, "bit tinyint"), (2, "smallint"), (3, "date"), (16, "uniqueidentifier")),
        *((4, "int real smallmoney smalldatetime"), (8, "bigint float money datetime")),
    )
    for name in names.split()
}
_HASHES = {"MD5": "decode(md5({}), 'hex')", "SHA2_256": "sha256({})", "SHA2_512": "sha512({})"}
_QUOTES = ("[]", "()", "<>", "{}", "''", '""', "``")
_LONGEST_NAME = 128
_JSON_STEP = r"\.([A-Za-z_][A-Za-z0-9_]*)|\[([0-9]+)\]"


def text_at(at: Site, position: int = 0) -> Value:
    return as_text(at.arguments[position], at)


def counted_at(at: Site, position: int = 0) -> Value:
    """Return an argument whose characters are counted."""
    text = text_at(at, position)
    if types.is_unicode(text.type):
        at.assume(assumptions.SURROGATE_PAIRS, text)
    return text


def grown(text: Value, at: Site, *others: Value) -> SourceType:
    """Return the type of a result that may be longer than the text."""
    type_ = types.varying(types.highest([each.type for each in (text, *others)]))
    type_ = altered(collations.labelled(type_, [text, *others], at))
    return replace(type_, length=text.type.length and types.longest(type_))


def _or_empty(text: Value) -> Value:
    return replace(text.wrapped("COALESCE({}, '')"), nullable=False) if text.nullable else text


def _length(at: Site) -> Value:
    text, given = counted_at(at), at.arguments[0]
    is_text = family(given.type) is Family.TEXT
    type_ = INT if text.type.length else types.BIGINT
    result = at.make(INT, "length({})", collations.trimmed(given if is_text else text))
    return replace(result, type=type_)


def _bytes(at: Site) -> Value:
    value = at.arguments[0]
    if family(value.type) is Family.TEXT:
        return at.make(INT, "length({})" + " * 2" * types.is_unicode(value.type), counted_at(at))
    if family(value.type) is Family.BINARY:
        return at.make(INT, "length({})", value)
    if value.type.name not in _BYTES:
        raise at.refuse(f"DATALENGTH of {value.type.name} is not translated")
    return at.make(INT, "CASE WHEN {} IS NOT NULL THEN {} END", value, _BYTES[value.type.name])


def _part(at: Site) -> Value:
    """`substr` raises for a negative length, as the source does; `left` and `right` do not."""
    if family(at.arguments[0].type) is Family.BINARY:
        raise at.refuse(f"{at.name} of bytes is not translated")
    text, numbers = counted_at(at), [as_integer(each, at) for each in at.arguments[1:]]
    count, type_ = numbers[-1].constant, altered(text.type)
    if at.name == "SUBSTRING" and len(numbers) == 1:
        if at.scope.context.settings.tsql_version < 2025:
            raise at.invalid("SUBSTRING with no length needs tsql_version = 2025")
        return at.make(type_, "substr({}, {})", text, *numbers)
    template = {"LEFT": "substr({0}, 1, {1})", "RIGHT": "substr({0}, length({0}) - {1} + 1, {1})"}
    if isinstance(count, int) and count >= 0:
        template = {"LEFT": "left({}, {})", "RIGHT": "right({}, {})"}
        type_ = replace(type_, length=type_.length and min(type_.length, max(count, 1)))
    return at.make(type_, template.get(at.name, "substr({}, {}, {})"), text, *numbers)


def _stuff(at: Site) -> Value:
    text, new = counted_at(at), _or_empty(text_at(at, 3))
    start, count = (as_integer(each, at) for each in at.arguments[1:3])
    type_ = altered(joined_type([text, new], at))
    if start.constant == 1 and isinstance(count.constant, int) and count.constant >= 0:
        rest = at.make(type_, "substr(NULLIF({}, ''), {})", text, count.constant + 1, nullable=True)
        return rest if new.constant == "" else at.make(type_, "{} || {}", new, rest)
    test = "{1} BETWEEN 1 AND length({0})" + " AND {2} >= 0" * (not count.text.isdigit())
    template = f"CASE\n  WHEN {test}\n  THEN overlay({{0}} PLACING {{3}} FROM {{1}} FOR {{2}})\nEND"
    return at.make(type_, template, text, start, count, new, nullable=True)


def _repeat(at: Site) -> Value:
    text = text_at(at) if at.name == "REPLICATE" else constants.text(" ")
    count, type_ = as_integer(at.arguments[-1], at), grown(text, at)
    times = count.constant if isinstance(count.constant, int) else -1
    length = (text.type.length or 0) * max(times, 1)
    if times < 0 or length > (type_.length or 0):
        at.assume(assumptions.TEXT_LENGTH, text, count)
        template = "CASE WHEN {1} >= 0 THEN repeat({0}, {1}) END"
        return at.make(type_, template, text, count, nullable=True)
    result = at.make(replace(type_, length=length or None), "repeat({}, {})", text, count)
    if length and isinstance(text.constant, str):
        return constants.known(result, text.constant * times)
    return result


def _in_one_case(at: Site) -> Value:
    """Under the locale C, only text with an ICU collation has letters beyond ASCII."""
    text, context = text_at(at), at.scope.context
    at.assume(assumptions.CASE_TABLES, text)
    if not (isinstance(text.constant, str) and text.constant.isascii()):
        is_caseless = collations.named(text.type.collation, context).ignores_case
        text = context.collated(text) if is_caseless else collations.under(UNICODE, text)
    return at.make(text.type, at.name.lower() + "({})", text)


def _reverse(at: Site) -> Value:
    text = counted_at(at)
    return at.make(altered(text.type), "reverse({})", text)


def _concat(at: Site) -> Value:
    """PostgreSQL's own writes integers alike, and keeps padding."""
    texts = [text_at(at, each) for each in range(len(at.arguments))]
    type_ = joined_type(texts if at.name == "CONCAT" else [*texts, *texts[:1] * len(texts[3:])], at)
    if at.name == "CONCAT" and not at.node.find_ancestor(exp.Select, exp.DML):
        # It is not immutable, as the formula of a column must be.
        parts = [_or_empty(each) for each in texts]
        return derived(chain("||", parts), parts, type_, types.held_as(VARCHAR), False)
    parts = [
        given if family(given.type) in (Family.TEXT, Family.INTEGER) else text
        for given, text in zip(at.arguments, texts, strict=True)
    ]
    if at.name == "CONCAT_WS":
        parts[0] = _or_empty(texts[0])
    return derived(call(at.name.lower(), parts), parts, type_, types.held_as(VARCHAR), False)


def _code(at: Site) -> Value:
    text = counted_at(at)
    if at.name == "ASCII":
        at.assume(assumptions.ASCII_TEXT, text)
    return at.make(INT, "ascii(NULLIF({}, ''))", deterministic([text])[0], nullable=True)


def _character(at: Site) -> Value:
    code, is_wide = as_integer(at.arguments[0], at), at.name == "NCHAR"
    type_, most = replace(NVARCHAR if is_wide else VARCHAR, length=1), 65535 if is_wide else 255
    if not isinstance(code.constant, int):
        at.assume(assumptions.ASCII_TEXT)
        return at.make(
            type_, "CASE WHEN {0} BETWEEN 0 AND {1} THEN chr({0}) END", code, most, nullable=True
        )
    if not 0 <= code.constant <= most:
        return converted(NULL, type_, at)
    character = chr(code.constant) if is_wide else bytes([code.constant]).decode("cp1252", "ignore")
    if character in ("", "\0") or "\ud800" <= character <= "\udfff":
        raise at.refuse(f"PostgreSQL's text cannot hold {at.name}({code})", "leave it out")
    return constants.text(character, type_)


def _quoted(at: Site) -> Value:
    mark = at.arguments[1].constant if at.arguments[1:] else "["
    pair = next((each for each in _QUOTES if mark in tuple(each)), None)
    if not pair:
        raise at.refuse("this is not one of QUOTENAME's constant marks")
    text, template = deterministic([text_at(at)])[0], "{1} || replace({0}, {2}, {3}) || {2}"
    if not 0 < (text.type.length or 0) <= _LONGEST_NAME:
        template = f"CASE WHEN length({{0}}) <= {_LONGEST_NAME} THEN {template} END"
    type_ = replace(altered(text.type), name="nvarchar", length=2 * _LONGEST_NAME + 2)
    marks = map(string, (*pair, pair[1] * 2))
    return collations.restored(at.make(type_, template, text, *marks, nullable=True), at)


def _part_of_name(at: Site) -> Value:
    """PARSENAME counts from the right, and finds no part in a name that has over four."""
    given, number = text_at(at), as_integer(at.arguments[1], at)
    at.assume(assumptions.DOTTED_NAME, given)
    test = "{0} NOT LIKE '%.%.%.%.%'"
    test += " AND {1} > 0" * (not isinstance(number.constant, int) or number.constant < 1)
    template = f"CASE WHEN {test} THEN NULLIF(split_part({{0}}, '.', -{{1}}), '') END"
    type_ = replace(altered(given.type), name="nvarchar", length=_LONGEST_NAME)
    result = at.make(type_, template, deterministic([given])[0], number, nullable=True)
    return collations.restored(result, at)


def _hash(at: Site) -> Value:
    template, value = _HASHES.get(str(at.arguments[0].constant).upper()), at.arguments[1]
    if not template or types.is_unicode(value.type):
        raise at.refuse("only MD5 and SHA2 of varchar or of bytes are translated")
    if family(value.type) is not Family.BINARY:
        value = converted(text_at(at, 1), SourceType("varbinary"), at)
    return at.make(SourceType("varbinary", 8000), template, value)


def _json_value(at: Site) -> Value:
    """Unlike `jsonb`, `json` keeps the spelling of a number."""
    text, path = text_at(at), str(at.arguments[1].constant)
    if not re.fullmatch(rf"(lax )?\$({_JSON_STEP})+", path):
        raise at.refuse("this is not a constant path of plain names and indexes")
    steps = (string(key).text if key else index for key, index in re.findall(_JSON_STEP, path))
    *way, last = steps
    parent = text.wrapped("{}::json").wrapped("{}" + " -> {}" * len(way), *way)
    template = "CASE WHEN json_typeof({0} -> {1}) NOT IN ('object', 'array') THEN {0} ->> {1} END"
    at.assume(assumptions.JSON_TEXT, text)
    type_ = replace(altered(text.type), name="nvarchar", length=types.longest(NVARCHAR))
    return replace(at.make(type_, template, parent, last, nullable=True), ignores_case=False)


FUNCTIONS: dict[str, Function] = {
    "LEN": (1, 1, _length),
    "DATALENGTH": (1, 1, _bytes),
    "SUBSTRING": (2, 3, _part),
    "STUFF": (4, 4, _stuff),
    "REPLICATE": (2, 2, _repeat),
    "SPACE": (1, 1, _repeat),
    "REVERSE": (1, 1, _reverse),
    "CONCAT": (2, ANY_NUMBER, _concat),
    "CONCAT_WS": (3, ANY_NUMBER, _concat),
    "HASHBYTES": (2, 2, _hash),
    "JSON_VALUE": (2, 2, _json_value),
    "PARSENAME": (2, 2, _part_of_name),
    "QUOTENAME": (1, 2, _quoted),
    **dict.fromkeys(("LEFT", "RIGHT"), (2, 2, _part)),
    **dict.fromkeys(("UPPER", "LOWER"), (1, 1, _in_one_case)),
    **dict.fromkeys(("ASCII", "UNICODE"), (1, 1, _code)),
    **dict.fromkeys(("CHAR", "NCHAR"), (1, 1, _character)),
}
