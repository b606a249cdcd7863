"""The functions that choose among their arguments."""

from collections.abc import Sequence
from dataclasses import replace

from sqlparity._translator.common.standard.calls import chosen, coalesced
from sqlparity._translator.common.text import Sql, call, case, chain, sql
from sqlparity._translator.common.values import Value, merged
from sqlparity._translator.oracle.values.comparisons import comparable, unified
from sqlparity._translator.oracle.values.conversions import as_text, converted, varying
from sqlparity._translator.oracle.values.sites import Site
from sqlparity._translator.oracle.values.types import Family, family


def strict(result: Value, *operands: Value) -> Value:
    """Make NULL of a result where an operand is, which it would not be by itself."""
    tests = {sql("{} IS NOT NULL", each): None for each in operands if each.nullable}
    if not tests:
        return replace(result, nullable=False)
    return replace(result.written(case([(chain("AND", list(tests)), result)])), nullable=True)


def _as_the_first(site: Site, values: Sequence[Value]) -> list[Value]:
    first = next((each for each in values if family(each) is not Family.UNTYPED), values[0])
    return [varying(converted(site, each, first)) for each in values]


def nvl(site: Site, value: Value, default: Value) -> Value:
    return coalesced(_as_the_first(site, [value, default]), site.node, site.scope)


def nvl2(site: Site, value: Value, present: Value, missing: Value) -> Value:
    results = _as_the_first(site, [present, missing])
    return chosen([sql("{} IS NOT NULL", value)], results, site.node, site.scope)


def decode(site: Site, subject: Value, *rest: Value) -> Value:
    """NULL equals NULL. The first search, and the first result, give the others their types."""
    searches, results = rest[:-1:2], [*rest[1::2], *rest[len(rest) // 2 * 2 :]]
    if results[0].is_null:
        results = [each if each.is_null else as_text(site, each) for each in results]
    results = _as_the_first(site, results)
    if searches[0].is_null and len(searches) > 1 and family(subject) is Family.MOMENT:
        # A first search of NULL makes the comparison one of text, which drops the time of day.
        subject, searches = as_text(site, subject), tuple(as_text(site, it) for it in searches)
    *others, first = _as_the_first(site, [*searches, subject])
    first, *others = comparable(site, [first, *others])
    if not first.is_null and not (first.nullable and any(each.nullable for each in others)):
        return chosen(others, results, site.node, site.scope, first)
    return chosen([_matches(first, each) for each in others], results, site.node, site.scope)


def _matches(subject: Value, search: Value) -> Sql:
    if search.is_null:
        return sql("{} IS NULL", subject)
    return sql("{} IS NOT DISTINCT FROM {}" if search.nullable else "{} = {}", subject, search)


def extreme(site: Site, *values: Value) -> Value:
    """PostgreSQL's GREATEST and LEAST pass over NULL."""
    alike = unified(site, _as_the_first(site, values))
    return strict(merged(alike).written(call(site.name, alike)), *alike)
