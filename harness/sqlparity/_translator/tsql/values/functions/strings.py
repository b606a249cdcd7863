"""The functions of text."""

from dataclasses import replace

from sqlparity._translator.common.text import Sql, call, case, chain, sql, string
from sqlparity._translator.common.values import NULL, SourceType, Value, derived
from sqlparity._translator.tsql.values import (
    collations,
    constants,
    date_formats,
    moments,
    number_formats,
    premises,
    types,
)
from sqlparity._translator.tsql.values.collations import altered, deciding, deterministic, searching
from sqlparity._translator.tsql.values.conversions import as_integer, as_text, converted
from sqlparity._translator.tsql.values.operators import joined_type
from sqlparity._translator.tsql.values.patterns import escaped, pattern_position
from sqlparity._translator.tsql.values.sites import ANY_NUMBER, Function, Site
from sqlparity._translator.tsql.values.types import INT, NVARCHAR, VARCHAR, Family, family

_BYTES = {
    "bit": 1,
    "tinyint": 1,
    "smallint": 2,
    "int": 4,
    "bigint": 8,
    "real": 4,
    "float": 8,
    "smallmoney": 4,
    "money": 8,
    "date": 3,
    "smalldatetime": 4,
    "datetime": 8,
    "uniqueidentifier": 16,
}
_QUOTES = ("[]", "()", "<>", "{}", "''", '""', "``")
_LONGEST_NAME = 128
_MOST_DECIMALS_OF_STR = 16


def trim(at: Site) -> Value:
    nodes = filter(None, (at.node.this, at.node.expression))
    return _trimmed("trim", [at.scope.value(each) for each in nodes], at)


def _text(at: Site, position: int = 0) -> Value:
    return as_text(at.arguments[position], at)


def _counted(at: Site, position: int = 0) -> Value:
    """Return text whose characters are counted."""
    text = _text(at, position)
    if types.is_unicode(text.type):
        at.assume(premises.SURROGATE_PAIRS, text)
    return text


def _whole(at: Site, position: int, default: int) -> int:
    """Return an argument that decides the form of the translation."""
    known = at.arguments[position].constant if at.arguments[position:] else default
    if not isinstance(known, int) or known < 0:
        raise at.refuse(f"argument {position + 1} of {at.name} is not a constant count")
    return known


def _grown(text: Value, at: Site, *others: Value) -> SourceType:
    """Return the type of a result that may be longer than the text."""
    type_ = types.varying(types.highest([each.type for each in (text, *others)]))
    type_ = altered(collations.labelled(type_, [text, *others], at))
    return replace(type_, length=text.type.length and types.longest(type_))


def _length(at: Site) -> Value:
    text, given = _counted(at), at.arguments[0]
    is_text = family(given.type) is Family.TEXT
    type_ = INT if text.type.length else types.BIGINT
    result = at.make(INT, "length({})", collations.trimmed(given if is_text else text))
    return replace(result, type=type_)


def _bytes(at: Site) -> Value:
    value = at.arguments[0]
    if family(value.type) is Family.TEXT:
        return at.make(INT, "length({})" + " * 2" * types.is_unicode(value.type), _counted(at))
    if family(value.type) is Family.BINARY:
        return at.make(INT, "length({})", value)
    if value.type.name not in _BYTES:
        raise at.refuse(f"DATALENGTH of {value.type.name} is not translated")
    return at.make(INT, "CASE WHEN {} IS NOT NULL THEN {} END", value, _BYTES[value.type.name])


def _part(at: Site) -> Value:
    """`substr` raises for a negative length, as the source does; `left` and `right` do not."""
    if family(at.arguments[0].type) is Family.BINARY:
        raise at.refuse(f"{at.name} of bytes is not translated")
    text, numbers = _counted(at), [as_integer(each, at) for each in at.arguments[1:]]
    count, type_ = numbers[-1].constant, altered(text.type)
    template = {"LEFT": "substr({0}, 1, {1})", "RIGHT": "substr({0}, length({0}) - {1} + 1, {1})"}
    if isinstance(count, int) and count >= 0:
        template = {"LEFT": "left({}, {})", "RIGHT": "right({}, {})"}
        type_ = replace(type_, length=type_.length and min(type_.length, max(count, 1)))
    return at.make(type_, template.get(at.name, "substr({}, {}, {})"), text, *numbers)


def _position(at: Site) -> Value:
    needle, text = _text(at), _counted(at, 1)
    folds, collation = searching(needle, deciding([needle, text], at))
    start = as_integer(at.arguments[2], at) if at.arguments[2:] else constants.number(1)
    if isinstance(start.constant, int):
        start = constants.number(max(start.constant, 1))
    else:
        start = at.make(
            INT,
            "CASE WHEN {0} < 1 THEN 1 ELSE {0} END" if start.nullable else "greatest({0}, 1)",
            start,
        )
    if start.constant != 1:
        text = at.make(text.type, "substr({}, {})", text, start)
    text, sought = deterministic([text, needle], collation)
    if folds:
        text = text.wrapped("lower({})")
        is_known = isinstance(needle.constant, str)
        sought = (
            constants.text(str(needle.constant).lower())
            if is_known
            else collations.under(collation, needle).wrapped("lower({})")
        )
    found = at.make(INT, "strpos({}, {})", text, sought)
    if start.constant != 1:
        found = at.make(INT, "CASE {0} WHEN 0 THEN 0 ELSE {0} + {1} - 1 END", found, start)
    if not needle.constant:
        # Empty text is found nowhere.
        found = at.make(INT, "{} * least(length({}), 1)", found, needle)
    return found


def _replace(at: Site) -> Value:
    text, old, new = (_text(at, each) for each in range(3))
    folds, collation = searching(old, deciding([text, old, new], at))
    type_ = _grown(text, at, old, new)
    is_no_longer = isinstance(old.constant, str) and (new.type.length or 8000) <= len(old.constant)
    if (
        type_.length
        and not is_no_longer
        and (text.type.length or 0) * (new.type.length or 8000) > type_.length
    ):
        at.assume(premises.TEXT_LENGTH, text, new)
    subject, sought, given = deterministic([text, old, new], collation)
    if not folds:
        result = call("replace", [subject, sought, given])
    else:
        regex = string(escaped(str(old.constant))) if old.constant else sql("'***=' || {}", sought)
        put = sql(r"replace({}, '\', '\\')", collations.under(collation, new))
        put = string(new.constant.replace("\\", "\\\\")) if isinstance(new.constant, str) else put
        result = call("regexp_replace", [subject, regex, put, string("gi")])
        if not old.constant:
            at.repeatable(result)
            result = case(
                [(sql("{} = ''", sought), sql("{} || left({}, 0)", subject, given))], result
            )
    made = derived(result, [subject, sought, given], type_, types.held_as(VARCHAR))
    return collations.restored(replace(made, ignores_case=False), at)


def _stuff(at: Site) -> Value:
    text, new = _counted(at), _text(at, 3)
    start, count = (as_integer(each, at) for each in at.arguments[1:3])
    if new.nullable:
        new = replace(new.wrapped("COALESCE({}, '')"), nullable=False)
    type_ = altered(joined_type([text, new], at))
    if start.constant == 1 and isinstance(count.constant, int) and count.constant >= 0:
        rest = at.make(type_, "substr(NULLIF({}, ''), {})", text, count.constant + 1, nullable=True)
        return rest if new.constant == "" else at.make(type_, "{} || {}", new, rest)
    test = "{1} BETWEEN 1 AND length({0})" + " AND {2} >= 0" * (not count.text.isdigit())
    template = f"CASE\n  WHEN {test}\n  THEN overlay({{0}} PLACING {{3}} FROM {{1}} FOR {{2}})\nEND"
    return at.make(type_, template, text, start, count, new, nullable=True)


def _repeat(at: Site) -> Value:
    text = _text(at) if at.name == "REPLICATE" else constants.text(" ")
    count, type_ = as_integer(at.arguments[-1], at), _grown(text, at)
    if isinstance(count.constant, int) and count.constant >= 0:
        length = (text.type.length or 0) * max(count.constant, 1)
        if length <= (type_.length or 0):
            return at.make(replace(type_, length=length or None), "repeat({}, {})", text, count)
    at.assume(premises.TEXT_LENGTH)
    return at.make(
        type_, "CASE WHEN {1} >= 0 THEN repeat({0}, {1}) END", text, count, nullable=True
    )


def _trimmed(name: str, values: list[Value], at: Site) -> Value:
    is_stripped = name != "ltrim" and len(values) == 1 and family(values[0].type) is Family.TEXT
    text = values[0] if is_stripped else as_text(values[0], at)
    if len(values) == 1:
        return at.make(types.varying(text.type), name + "({})", text)
    characters = "".join(_spellings(as_text(values[1], at), text, at))
    return at.make(
        altered(text.type),
        name.replace("trim", "btrim" if name == "trim" else "trim") + "({}, {})",
        text,
        string(characters),
    )


def _spellings(characters: Value, text: Value, at: Site) -> list[str]:
    """Return each character of a constant in all the cases that match it."""
    if not isinstance(characters.constant, str):
        raise at.refuse("these characters are not a constant", "write them out")
    folds = deciding([text, characters], at).ignores_case
    return [
        it + it.swapcase() * (folds and it != it.swapcase() and len(it.swapcase()) == 1)
        for it in characters.constant
    ]


def _translate(at: Site) -> Value:
    text, new = _text(at), _text(at, 2)
    old = _spellings(_text(at, 1), text, at)
    if not isinstance(new.constant, str) or len(new.constant) != len(old):
        raise at.refuse("TRANSLATE needs two constants of one length", "write them out")
    put = "".join(each * len(cases) for each, cases in zip(new.constant, old, strict=True))
    return at.make(
        _grown(text, at), "translate({}, {}, {})", text, string("".join(old)), string(put)
    )


def _in_one_case(at: Site) -> Value:
    """Under the locale C, only text with an ICU collation has letters beyond ASCII."""
    text = _text(at)
    at.assume(premises.CASE_TABLES, text)
    if not text.ignores_case and not str(text.constant or "é").isascii():
        is_caseless = collations.named(text.type.collation, at.scope.context).ignores_case
        text = (
            at.scope.context.collated(text)
            if is_caseless
            else collations.under(collations.UNICODE, text)
        )
    return at.make(text.type, at.name.lower() + "({})", text)


def _reverse(at: Site) -> Value:
    text = _counted(at)
    return at.make(altered(text.type), "reverse({})", text)


def _concat(at: Site) -> Value:
    """PostgreSQL's own writes integers alike, and keeps padding."""
    texts = [_text(at, each) for each in range(len(at.arguments))]
    type_ = joined_type(texts if at.name == "CONCAT" else [*texts, *texts[:1] * len(texts[3:])], at)
    parts = [
        given if family(given.type) in (Family.TEXT, Family.INTEGER) else text
        for given, text in zip(at.arguments, texts, strict=True)
    ]
    if at.name == "CONCAT_WS":
        parts[0] = texts[0].wrapped("COALESCE({}, '')") if texts[0].nullable else texts[0]
    return derived(call(at.name.lower(), parts), parts, type_, types.held_as(VARCHAR), False)


def _code(at: Site) -> Value:
    text = _counted(at)
    if at.name == "ASCII":
        at.assume(premises.ASCII_TEXT, text)
    return at.make(INT, "ascii(NULLIF({}, ''))", deterministic([text])[0], nullable=True)


def _character(at: Site) -> Value:
    code, is_wide = as_integer(at.arguments[0], at), at.name == "NCHAR"
    type_, most = replace(NVARCHAR if is_wide else VARCHAR, length=1), 65535 if is_wide else 255
    if not isinstance(code.constant, int):
        at.assume(premises.ASCII_TEXT)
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
    text, opening, closing = _text(at), string(pair[0]), string(pair[1])
    inside = sql("replace({}, {}, {})", deterministic([text])[0], closing, string(pair[1] * 2))
    result: Sql = chain("||", [opening, inside, closing])
    if (text.type.length or _LONGEST_NAME + 1) > _LONGEST_NAME:
        result = case([(sql("length({}) <= {}", text, _LONGEST_NAME), result)])
    type_ = replace(altered(text.type), name="nvarchar", length=2 * _LONGEST_NAME + 2)
    return collations.restored(
        replace(
            text.written(result),
            type=type_,
            held=types.held_as(VARCHAR),
            ignores_case=False,
            nullable=True,
        ),
        at,
    )


def _str(at: Site) -> Value:
    value = at.arguments[0]
    length, decimals = _whole(at, 1, 10), min(_whole(at, 2, 0), _MOST_DECIMALS_OF_STR)
    if family(value.type) is not Family.INTEGER and not (
        family(value.type) in types.EXACT
        and types.digits(value.type)[1] <= decimals
        and sum(types.digits(value.type)) <= 15
    ):
        value = number_formats.exactly(converted(value, types.FLOAT, at))
    return number_formats.right_aligned(value, length, decimals, at)


def _format(at: Site) -> Value:
    value, pattern, *culture = at.arguments
    if not isinstance(pattern.constant, str) or not pattern.constant:
        raise at.refuse("this format is not a constant", "choose among constant ones with CASE")
    if culture and str(culture[0].constant).lower() != "en-us":
        raise at.refuse("only the culture en-US is translated", "spell out the format")
    if family(value.type) is Family.MOMENT:
        return date_formats.formatted(moments.local(value, at), pattern.constant, at)
    if family(value.type) not in types.NUMBERS:
        raise at.invalid(f"FORMAT does not take {value.type.name}")
    return number_formats.formatted(value, pattern.constant, at)


FUNCTIONS: dict[str, Function] = {
    "LEN": (1, 1, _length),
    "DATALENGTH": (1, 1, _bytes),
    "SUBSTRING": (3, 3, _part),
    "CHARINDEX": (2, 3, _position),
    "PATINDEX": (2, 2, pattern_position),
    "REPLACE": (3, 3, _replace),
    "TRANSLATE": (3, 3, _translate),
    "STUFF": (4, 4, _stuff),
    "REPLICATE": (2, 2, _repeat),
    "SPACE": (1, 1, _repeat),
    "REVERSE": (1, 1, _reverse),
    "CONCAT": (2, ANY_NUMBER, _concat),
    "CONCAT_WS": (3, ANY_NUMBER, _concat),
    "QUOTENAME": (1, 2, _quoted),
    "STR": (1, 3, _str),
    "FORMAT": (2, 3, _format),
    **dict.fromkeys(("LEFT", "RIGHT"), (2, 2, _part)),
    **dict.fromkeys(
        ("LTRIM", "RTRIM"), (1, 2, lambda at: _trimmed(at.name.lower(), at.arguments, at))
    ),
    **dict.fromkeys(("UPPER", "LOWER"), (1, 1, _in_one_case)),
    **dict.fromkeys(("ASCII", "UNICODE"), (1, 1, _code)),
    **dict.fromkeys(("CHAR", "NCHAR"), (1, 1, _character)),
}
