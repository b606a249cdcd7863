"""The common type of several values, and how they compare."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._core.types import Kind
from sqlparity._translator.common.values import SourceType, Value, predicate
from sqlparity._translator.oracle.values import constants, types
from sqlparity._translator.oracle.values.conversions import as_moment, as_text, converted
from sqlparity._translator.oracle.values.sites import Site
from sqlparity._translator.oracle.values.types import Family, Known, family, known

# Where types meet, the first of these wins.
_PRECEDENCE = (
    *("binary_double", "binary_float", "number"),
    *(types.ZONED, types.LOCAL, "timestamp", "date"),
    *(types.DAYS, types.MONTHS, "blob", "raw", "boolean", "clob", "varchar2", "char"),
)


def _leading(values: Sequence[Value]) -> Value:
    ranks = {name: rank for rank, name in enumerate(_PRECEDENCE)}
    return min(values, key=lambda each: ranks.get(each.type.name, len(ranks)))


def comparable(site: Site, values: Sequence[Value]) -> list[Value]:
    """Text gives way to any other type. Two CHARs compare as if padded to one length."""
    leading = _leading(values)
    if leading.held.is_integer:
        # A cast to `numeric` would keep an index on the integer from serving.
        values = [replace(v, type=SourceType("number")) if v.is_undeclared else v for v in values]
    values = [converted(site, each, leading) for each in values]
    site.needs_digits(*values)
    if family(leading) is not Family.TEXT:
        return [_in_precision_of(leading, each) for each in values]
    subject, *others = typed = [each for each in values if not each.is_null]
    if values[0].is_null or _have_one_length(typed):
        return values
    padded = {each.type.name == subject.type.name == "char" for each in others}
    if padded == {True}:
        return [_trimmed(each) for each in values]
    if True in padded:
        raise site.refuse("a CHAR compared with both CHAR and VARCHAR2", "compare with each alone")
    return [each if each.is_null else as_text(site, each) for each in values]


def _in_precision_of(leading: Value, value: Value) -> Value:
    """PostgreSQL would take a real and a numeric to double precision."""
    if leading.held.kind is not Kind.REAL or value.held.kind is Kind.REAL or value.is_null:
        return value
    return replace(value.wrapped("{}::real"), held=leading.held)


def _have_one_length(values: Sequence[Value]) -> bool:
    """Then padding makes no difference, unless PostgreSQL takes a constant's spaces for text."""
    is_fixed = all(
        each.held.kind is Kind.CHAR or (each.constant is not None and known(each).is_trimmed)
        for each in values
    )
    return is_fixed and len({each.type.length for each in values}) == 1


def _trimmed(value: Value) -> Value:
    if value.is_null or value.held.kind is Kind.CHAR or known(value).is_trimmed:
        return value
    return value.wrapped("rtrim({})")


def unified(site: Site, values: Sequence[Value]) -> list[Value]:
    """Give the branches of a CASE or a UNION one type, with the facts that all of them share."""
    if site.name in ("LAG", "LEAD"):
        values = [converted(site, each, values[0]) for each in values]
    leading = _leading(values)
    if others := {family(each) for each in values} - {family(leading), Family.UNTYPED}:
        raise site.invalid(f"{family(leading)} and {min(others)} do not go together here")
    values = [converted(site, each, leading) for each in values]
    typed = [each for each in values if not each.is_null]
    if family(leading) is Family.TEXT and not _have_one_length(typed):
        values = [each if each.is_null else as_text(site, each) for each in values]
    elif family(leading) is Family.MOMENT:
        values = [each if each.is_null else as_moment(site, each) for each in values]
    type_ = _shared(leading.type.name, typed) if typed else leading.type
    # Beside a char, PostgreSQL takes a constant for one.
    held = next((it.held for it in values if it.held.kind is Kind.CHAR), None)
    return [replace(it, type=type_, held=held or it.held) for it in values]


def _shared(name: str, values: Sequence[Value]) -> SourceType:
    facts = [known(each) for each in values]
    match family(values[0]):
        case Family.NUMBER if name == "number":
            most = _greatest([types.bound(each) for each in values])
            least = _greatest([it.least and -it.least for it in facts])
            type_ = types.number_type(most, _greatest([it.scale for it in facts]), least and -least)
            return replace(type_, is_inexact=any(each.is_inexact for each in facts))
        case Family.TEXT:
            lengths = [each.length for each in facts]
            return Known(
                "varchar2" if name == "char" and len(set(lengths)) > 1 else name,
                _greatest(lengths),
                counts_bytes=all(each.counts_bytes for each in facts),
                is_trimmed=all(each.is_trimmed for each in facts),
            )
    starts, zones = {each.starts for each in facts}, {each.zone for each in facts}
    return Known(
        name,
        precision=max((it.precision for it in facts if it.precision is not None), default=None),
        starts=min(starts),
        zone=zones.pop() if len(zones) == 1 else "",
    )


def _greatest(sizes: Sequence[int | None]) -> int | None:
    return None if None in sizes else max(each or 0 for each in sizes)


def like(site: Site) -> Value:
    """Oracle has no escape character unless one is named."""
    has_escape = isinstance(site.node, exp.Escape)
    test = Site(site.node.this, site.scope) if has_escape else site
    subject, pattern = test.value("this"), as_text(site, test.value("expression"))
    # PostgreSQL's LIKE keeps the padding of a char.
    subject = subject if family(subject) is Family.TEXT else as_text(site, subject)
    template = "{} NOT LIKE {}" if test.node.args.get("negate") else "{} LIKE {}"
    if not has_escape:
        is_plain = pattern.is_null or "\\" not in str(pattern.constant or "\\")
        return predicate(template + " ESCAPE ''" * (not is_plain), subject, pattern)
    escape = site.written(site.value("expression"), "character of ESCAPE")
    sign = re.escape(escape)
    if len(escape) != 1 or escape in re.sub(f"{sign}[%_{sign}]", "", str(pattern.constant or "")):
        raise site.invalid("an escape is one character, and comes only before %, _ or itself")
    return predicate(template + " ESCAPE {}", subject, pattern, constants.text(escape))
