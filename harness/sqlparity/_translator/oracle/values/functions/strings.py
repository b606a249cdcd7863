"""The functions of text. None may give an empty string, for which Oracle has NULL."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common.nodes import bare
from sqlparity._translator.common.text import Sql, call, case, chain, sql, string
from sqlparity._translator.common.values import NULL, SourceType, Value, computed, derived
from sqlparity._translator.oracle import assumptions
from sqlparity._translator.oracle.values import constants, types
from sqlparity._translator.oracle.values.conversions import as_text, prints_alike, varying
from sqlparity._translator.oracle.values.functions.choices import strict
from sqlparity._translator.oracle.values.sites import Site
from sqlparity._translator.oracle.values.types import is_at_least, never_empty, place, text

_LONGEST = 4000
# One that is a whole character, and not zero.
_UNIT = re.compile(r"\\(?!0000|d[89a-f])([0-9a-f]{4})", re.IGNORECASE)
_TRIMS = {"LEADING": "ltrim", "TRAILING": "rtrim", "BOTH": "btrim"}
_SURROGATES = range(0xD800, 0xE000)


def joined_parts(site: Site) -> Iterator[Value]:
    """Yield the operands of a chain of `||`, keeping whole any that is a key of GROUP BY."""
    waiting = [site.node.expression, site.node.this]
    while waiting:
        node = bare(waiting.pop())
        if isinstance(node, exp.DPipe) and not site.scope.known(node):
            waiting += [node.expression, node.this]
        else:
            yield site.scope.value(node)


def concatenated(site: Site, *values: Value) -> Value:
    """NULL counts as no text, as it does in PostgreSQL's `concat` but not in its `||`."""
    given = [each for each in values if not each.is_null]
    parts = [as_text(site, each) for each in given]
    if len(parts) < 2:
        return parts[0] if parts else as_text(site, NULL)
    names, sizes = {each.type.name for each in parts}, [types.size(each) for each in parts]
    size = None if None in sizes else sum(each or 0 for each in sizes)
    name = "clob" if "clob" in names else "char" if names == {"char"} else "varchar2"
    if name != "clob" and (size is None or size > _LONGEST):
        site.assume(assumptions.LONG_TEXT, *parts)
    if name == "char" and all(each.constant is not None for each in parts):
        constant = constants.text("".join(str(each.constant) for each in parts))
        return replace(constant, text=(made := chain("||", parts)).text, binding=made.binding)
    type_ = types.Known(name, size, counts_bytes=True)
    result = derived(_joined(site, given, parts), parts, type_, types.TEXT, nullable=False)
    return never_empty(result) if all(each.nullable for each in parts) else result


def _joined(site: Site, given: list[Value], parts: list[Value]) -> Sql:
    if not site.node.find_ancestor(exp.Query, exp.DML):
        # PostgreSQL neither stores nor indexes a `concat`.
        return chain("||", [_or_empty(each) for each in parts])
    # PostgreSQL makes text of a whole number by itself, if it is beside text.
    plain = [it if prints_alike(it) else part for it, part in zip(given, parts, strict=True)]
    if any(each.nullable for each in parts):
        return call("concat", plain)
    return chain("||", [parts[0] if prints_alike(given[1]) else plain[0], *plain[1:]])


def _or_empty(value: Value) -> Sql:
    if value.is_null:
        return string("")
    return sql("COALESCE({}, '')", value) if value.nullable else value


def substr(_: Site, value: Value, start: Value, count: Value | None = None) -> Value:
    """0 is the first place. One below 0 counts from the end, and gives NULL before the start."""
    first = constants.number(1) if start.constant == 0 else start
    if isinstance(back := start.constant, int) and back < 0:
        ending = sql("right({}, {})", value, -back)
        tail = ending if back == -1 else case([(sql("length({}) >= {}", value, -back), ending)])
        value = replace(text("{}", value.written(tail), within=value), nullable=True)
        first = constants.number(1)
        if not count:
            return value
    elif not is_at_least(first, 1):
        from_end = sql("length({0}) + {1} + 1", value, start)
        branches = [(sql("{} > 0", start), start), (sql("{} = 0", start), Sql("1"))]
        is_inside = (sql("{} >= -length({})", start, value), from_end)
        chosen = case([*branches, *([] if is_at_least(start, 0) else [is_inside])])
        first = start.written(chosen)
    if count and not is_at_least(count, 0):
        count = count.wrapped("GREATEST({}, 0)")
    arguments = [value, first, *([count] if count else [])]
    type_ = text("{}", value, within=value).type
    if count and isinstance(count.constant, int) and count.constant < (type_.length or _LONGEST):
        type_ = SourceType(type_.name, count.constant)
    result = derived(call("substr", arguments), arguments, type_, types.TEXT)
    is_filled = first.constant == 1 and (not count or is_at_least(count, 1))
    return result if is_filled else never_empty(result)


def part_of_lob(site: Site, value: Value, count: Value, start: Value | None = None) -> Value:
    if start and not is_at_least(start, 1):
        raise site.refuse(f"{site.name} from a place that may be below 1", "use SUBSTR")
    value = replace(value, type=replace(value.type, name="varchar2"))
    return substr(site, value, start or constants.number(1), count)


def instr(
    site: Site, value: Value, sought: Value, start: Value | None = None, nth: Value | None = None
) -> Value:
    """A start below 0 counts from the end, and searches backwards."""
    start, nth = start or constants.number(1), nth or constants.number(1)
    if start.constant == nth.constant == 1:
        return place("strpos({}, {})", value, sought)
    if nth.constant != 1 and not _never_overlaps(sought):
        raise site.refuse("INSTR of a later occurrence of text that may overlap itself")
    if start.constant == 1:
        forwards = _occurrence(value, sought, nth)
    else:
        rest = sql("substr({}, {})", value, start)
        forwards = sql("{} + {} - 1", _occurrence(rest, sought, nth), start)
    head: Sql = value
    if start.constant != -1:
        head = sql("left({0}, GREATEST(length({0}) + {1} + length({2}), 0))", value, start, sought)
    turned = string(sought.constant[::-1]) if isinstance(sought.constant, str) else None
    found = _occurrence(sql("reverse({})", head), turned or sql("reverse({})", sought), nth)
    backwards = sql("length({}) - length({}) + 2 - {}", head, sought, found)
    if is_at_least(start, 1) or (isinstance(start.constant, int) and start.constant < 0):
        either = forwards if is_at_least(start, 1) else backwards
    else:
        either = case([(sql("{} > 0", start), forwards), (sql("{} < 0", start), backwards)])
    result = place("{}", value).written(call("COALESCE", [either, Sql("0")]))
    return strict(result, value, sought, start, nth)


def _never_overlaps(sought: Value) -> bool:
    if not isinstance(it := sought.constant, str):
        return sought.type.length == 1
    return not any(it.startswith(it[at:]) for at in range(1, len(it)))


def _occurrence(value: Sql, sought: Sql, nth: Value) -> Sql:
    """Return its place, or NULL."""
    if nth.constant == 1:
        return sql("NULLIF(strpos({}, {}), 0)", value, sought)
    pieces = sql("string_to_array({}, {})", value, sought)
    before = sql("length(array_to_string(({})[1:{}], {})) + 1", pieces, nth, sought)
    return case([(sql("cardinality({}) > {}", pieces, nth), before)])


def length(site: Site, value: Value) -> Value:
    """A BLOB's bytes are counted, where a RAW is first made hexadecimal text."""
    value = value if value.type.name == "blob" else as_text(site, value)
    return place("octet_length({})" if site.name == "LENGTHB" else "length({})", value)


def trimmed(site: Site, value: Value, characters: Value | None = None, side: str = "") -> Value:
    """LTRIM and RTRIM, or the `side` of a TRIM."""
    name = _TRIMS[side] if side else site.name.lower()
    if characters and characters.constant != " ":
        result = text(f"{name}({{}}, {{}})", as_text(site, value), characters, within=value)
        return never_empty(result)
    is_bare = value.held.kind is Kind.CHAR and name != "ltrim"
    value = value if is_bare else as_text(site, value)
    return never_empty(text(f"{name.removeprefix('b')}({{}})", value, within=value))


def trim(site: Site) -> Value:
    character = as_text(site, site.value("expression"))
    if character.type.length not in (0, 1):
        raise site.refuse("TRIM of what may be several characters", "use LTRIM and RTRIM")
    return trimmed(site, site.value("this"), character, site.node.text("position"))


def padded(site: Site, value: Value, width: Value, filler: Value | None = None) -> Value:
    arguments = [value, width, *([filler] if filler else [])]
    most = width.constant if isinstance(width.constant, int) else None
    if most is None or most > _LONGEST:
        site.assume(assumptions.LONG_TEXT, width)
    if texts := [it for it in (value, filler) if it and not types.is_ascii(it)]:
        site.assume(assumptions.NARROW_TEXT, *texts)
    type_ = SourceType("varchar2", most)
    result = derived(call(site.name.lower(), arguments), arguments, type_, types.TEXT)
    return result if is_at_least(width, 1) else never_empty(result)


def replaced(_: Site, value: Value, old: Value, new: Value = NULL) -> Value:
    """Where the other arguments are NULL, nothing is sought or nothing is put in."""
    grows = not new.is_null and (types.size(new) or _LONGEST) > 1
    type_ = text("{}", value, within=None if grows else value).type
    written = call("replace", [value, _or_empty(old), _or_empty(new)])
    result = derived(written, [value, old, new], type_, types.TEXT, value.nullable)
    return never_empty(result) if new.nullable else result


def translated(_: Site, value: Value, old: Value, new: Value) -> Value:
    result = text("translate({}, {}, {})", value, old, new)
    is_written = isinstance(old.constant, str) and isinstance(new.constant, str)
    keeps_all = is_written and len(str(new.constant)) >= len(str(old.constant))
    return result if keeps_all else never_empty(result)


def cased(site: Site, value: Value, settings: Value | None = None) -> Value:
    """UPPER, LOWER and INITCAP. Under the locale C, only ICU knows letters beyond ASCII.

    Its collation must not reach a sort. It is no use to INITCAP, since it has other words.
    """
    if settings:
        raise site.refuse(f"{site.name} under {settings}")
    is_fixed = value.held.kind is Kind.CHAR
    value = value if is_fixed else as_text(site, value)
    name = site.name.removeprefix("NLS_").lower()
    is_plain = site.scope.context.settings.locale != "C" or types.is_ascii(value)
    if not is_plain:
        site.assume(
            assumptions.ASCII_LETTERS if name == "initcap" else assumptions.SIMPLE_CASE, value
        )
    uses_icu = not is_plain and name != "initcap"
    result = value.wrapped(name + ('({} COLLATE "und-x-icu")' if uses_icu else "({})"))
    held = SqlType(Kind.CHAR, value.type.length) if is_fixed else types.TEXT
    result = result.wrapped(f"{{}}::{held}") if is_fixed else result
    return replace(result.wrapped('{} COLLATE "default"') if uses_icu else result, held=held)


def code(_: Site, value: Value) -> Value:
    return place("ascii({})", value)


def character(site: Site, value: Value) -> Value:
    """CHR gives the bytes of a number, and NCHR the character of a code."""
    if isinstance(value.constant, int):
        end = 0x10000 if site.name == "NCHR" else 128
        if not 0 < value.constant < end or value.constant in _SURROGATES:
            raise site.refuse(f"{site.name}({value})", "write the character in quotes")
        return replace(varying(constants.text(chr(value.constant))), text=f"chr({value})")
    site.assume(assumptions.ASCII_CODES, value)
    return text("chr({})", value, within=1)


def unescaped(site: Site, value: Value) -> Value:
    """UNISTR, whose escapes are units of UTF-16."""
    written = site.written(value, "text of UNISTR")
    if "\\" in _UNIT.sub("", written):
        raise site.refuse("this escape", "write the character in quotes")
    return varying(constants.text(_UNIT.sub(lambda it: chr(int(it[1], 16)), written)))


def reversed_(_: Site, value: Value) -> Value:
    return text("reverse({})", value, within=value)


def as_clob(_: Site, value: Value) -> Value:
    return computed("{}", value, type=SourceType("clob"), held=types.TEXT)
