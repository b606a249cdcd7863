"""The functions that look for one text in another, which they do under its collation."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._core.types import Kind
from sqlparity._translator.common.text import Sql, call, case, sql, string
from sqlparity._translator.common.values import Value, derived
from sqlparity._translator.tsql import assumptions
from sqlparity._translator.tsql.values import collations, constants, types
from sqlparity._translator.tsql.values.collations import altered, deciding, deterministic, searching
from sqlparity._translator.tsql.values.conversions import as_integer, as_text
from sqlparity._translator.tsql.values.functions.strings import counted_at, grown, text_at
from sqlparity._translator.tsql.values.patterns import escaped, pattern_position
from sqlparity._translator.tsql.values.sites import Function, Site
from sqlparity._translator.tsql.values.types import INT, Family, family


def trim(at: Site) -> Value:
    """Translate TRIM, LTRIM or RTRIM."""
    is_both = isinstance(at.node, exp.Trim)
    nodes = filter(None, (at.node.this, at.node.expression) if is_both else at.node.expressions)
    given, *characters = map(at.scope.value, nodes)
    name = "trim" if is_both else at.name.lower()
    if not characters:
        loses_padding = name != "ltrim" and family(given.type) is Family.TEXT
        text = given if loses_padding else as_text(given, at)
        is_done = name == "rtrim" and text.held.kind is Kind.TEXT and collations.is_trimmed(text)
        return at.make(types.varying(text.type), "{}" if is_done else name + "({})", text)
    text = as_text(given, at)
    listed = string("".join(_spellings(as_text(characters[0], at), text, at)))
    return at.make(altered(text.type), "b" * is_both + name + "({}, {})", text, listed)


def _translate(at: Site) -> Value:
    text, new = text_at(at), text_at(at, 2).constant
    old = _spellings(text_at(at, 1), text, at)
    if not isinstance(new, str) or len(new) != len(old):
        raise at.refuse("TRANSLATE needs two constants of one length", "write them out")
    put = "".join(each * len(cases) for each, cases in zip(new, old, strict=True))
    return at.make(grown(text, at), "translate({})", [text, string("".join(old)), string(put)])


def _spellings(characters: Value, text: Value, at: Site) -> list[str]:
    """Return each character of a constant in all the cases that match it."""
    if not isinstance(characters.constant, str):
        raise at.refuse("these characters are not a constant", "write them out")
    folds = deciding([text, characters], at).ignores_case
    others = ((each, each.swapcase()) for each in characters.constant)
    return [it + other * (folds and it != other and len(other) == 1) for it, other in others]


def _position(at: Site) -> Value:
    needle, text, start = text_at(at), counted_at(at, 1), _start(at)
    folds, collation = searching(needle, deciding([needle, text], at))
    if start:
        text = at.make(text.type, "substr({}, {})", text, start)
    text, sought = deterministic([text, needle], collation)
    if folds:
        text, sought = text.wrapped("lower({})"), collations.under(collation, needle)
        known = needle.constant
        sought = (
            constants.text(known.lower()) if isinstance(known, str) else sought.wrapped("lower({})")
        )
    found = at.make(INT, "strpos({}, {})", text, sought)
    if start:
        found = at.make(INT, "CASE {0} WHEN 0 THEN 0 ELSE {0} + {1} - 1 END", found, start)
    # Empty text is found nowhere.
    return found if needle.constant else at.make(INT, "{} * least(length({}), 1)", found, needle)


def _start(at: Site) -> Value | None:
    """Return where CHARINDEX starts, unless that is the first character."""
    if not at.arguments[2:]:
        return None
    start = as_integer(at.arguments[2], at)
    if isinstance(start.constant, int):
        return start if start.constant > 1 else None
    match at.node.expressions[2]:
        # Just past an earlier match, which is never before the first character.
        case exp.Add(this=exp.Anonymous() as found, expression=exp.Literal() as step) if (
            found.name.upper() == "CHARINDEX" and step.name == "1"
        ):
            return start
    return at.make(INT, "CASE WHEN {0} < 1 THEN 1 ELSE {0} END", start)


def _replace(at: Site) -> Value:
    sought = at.node.expressions[1]
    if sought.name.upper() == "CHAR" and [it.name for it in sought.expressions] == ["0"]:
        # No text in PostgreSQL has that character.
        text, new = (as_text(at.scope.value(it), at) for it in at.node.expressions[::2])
        if not new.nullable:
            return replace(text, type=grown(text, at, new))
    values = text, old, new = [text_at(at, each) for each in range(3)]
    folds, collation = searching(old, deciding(values, at))
    collation = collations.UNICODE if folds and new.constant is None else collation
    type_ = grown(text, at, old, new)
    growth = (new.type.length or types.longest(type_)) / max(len(str(old.constant or "")), 1)
    if (text.type.length or 0) * growth > types.longest(type_):
        at.assume(assumptions.TEXT_LENGTH, text, new)
    operands = deterministic(values, collation)
    result = _replaced_in_any_case(operands, old, new, at) if folds else call("replace", operands)
    made = derived(result, operands, type_, types.held_as(types.VARCHAR))
    return collations.restored(replace(made, ignores_case=False), at)


def _replaced_in_any_case(operands: list[Value], old: Value, new: Value, at: Site) -> Sql:
    text, sought, given = operands
    regex = string(escaped(str(old.constant))) if old.constant else sql("'***=' || {}", sought)
    put = sql(r"replace({}, '\', '\\')", collations.under(collations.UNICODE, new))
    if isinstance(new.constant, str):
        put = string(new.constant.replace("\\", "\\\\"))
    result = call("regexp_replace", [text, regex, put, string("gi")])
    if old.constant:
        return result
    at.repeatable(result)
    unchanged = sql("{} || left({}, 0)", text, given) if new.nullable else text
    return case([(sql("{} = ''", sought), unchanged)], result)


FUNCTIONS: dict[str, Function] = {
    "CHARINDEX": (2, 3, _position),
    "PATINDEX": (2, 2, pattern_position),
    "REPLACE": (3, 3, _replace),
    "TRANSLATE": (3, 3, _translate),
    **dict.fromkeys(("LTRIM", "RTRIM"), (1, 2, trim)),
}
