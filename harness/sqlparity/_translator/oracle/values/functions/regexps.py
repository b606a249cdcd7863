"""The REGEXP_ functions, in those that PostgreSQL 14 has."""

import re
from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.regexps import nodes
from sqlparity._translator.common.text import Sql, call, case, sql, string
from sqlparity._translator.common.values import NULL, Value, predicate
from sqlparity._translator.oracle import assumptions
from sqlparity._translator.oracle.values import constants, types
from sqlparity._translator.oracle.values.functions.choices import strict
from sqlparity._translator.oracle.values.patterns import Pattern, read_pattern
from sqlparity._translator.oracle.values.sites import Site

_ZERO, _ONE = constants.number(0), constants.number(1)


def _pattern(site: Site, value: Value, written: Value, flags: Value) -> Pattern:
    given = "" if flags.is_null else site.written(flags, "list of flags")
    pattern = read_pattern(site.written(written, "pattern"), given)
    if pattern.needs_plain_text:
        site.assume(assumptions.SEARCHED_TEXT, value)
    return pattern


def _from(site: Site, value: Value, start: Value, pattern: Pattern) -> Value:
    if start.constant == 1:
        return value
    if {"^", r"\A"} & set(pattern.pieces) or not nodes.shortest(pattern.tree):
        raise site.refuse("a later start for a pattern that is anchored, or may match nothing")
    return value.wrapped("substr({}, {})", start)


def _every_match(site: Site, value: Value, pattern: Sql) -> Sql:
    """Return a call that gives rows. In a subquery, a window would see only those."""
    if site.node.find(exp.Window, exp.Star):
        raise site.refuse(f"{site.name} of a window or of COUNT(*)", "compute that in a subquery")
    return call("regexp_matches", [value, pattern, string("g")])


def like(site: Site, value: Value, written: Value, flags: Value = NULL) -> Value:
    pattern = _pattern(site, value, written, flags)
    sign = "~*" if pattern.ignores_case else "~"
    return predicate(f"{{}} {sign} {{}}", value, string("".join(pattern.pieces)))


def substr(
    site: Site,
    value: Value,
    written: Value,
    start: Value = _ONE,
    nth: Value = _ONE,
    flags: Value = NULL,
    group: Value = _ZERO,
) -> Value:
    pattern = _pattern(site, value, written, flags)
    if not isinstance(group.constant, int) or group.constant > pattern.pieces.count("("):
        raise site.refuse("a group that is computed, or that the pattern lacks", "write its number")
    pattern.require_one_match(compares_groups=group.constant > 0)
    rest, spelt = _from(site, value, start, pattern), string(pattern.capturing(group.constant))
    if nth.constant == 1:
        found = sql("substring({} FROM {})", rest, spelt)
    elif item := re.fullmatch(r"\[\^([^\w\\])\]\+", "".join(pattern.pieces)):
        found = sql("(array_remove(string_to_array({}, {}), ''))[{}]", rest, string(item[1]), nth)
    else:
        found = sql("(ARRAY(SELECT ({})[1]))[{}]", _every_match(site, rest, spelt), nth)
    result = replace(types.text("{}", value, within=value).written(found), nullable=True)
    is_filled = nodes.shortest(nodes.groups(pattern.tree)[group.constant])
    return result if is_filled else types.never_empty(result)


def count(
    site: Site, value: Value, written: Value, start: Value = _ONE, flags: Value = NULL
) -> Value:
    pattern = _pattern(site, value, written, flags)
    pattern.require_one_match(compares_groups=False)
    matches = _every_match(site, _from(site, value, start, pattern), string(pattern.capturing(0)))
    counted = types.place("{}", value).written(sql("cardinality(ARRAY(SELECT {}))", matches))
    return strict(counted, value, start)


def instr(site: Site, value: Value, written: Value, *options: Value) -> Value:
    defaults = (_ONE, _ONE, _ZERO, NULL)
    start, nth, end, flags = *options, *defaults[len(options) :]
    pattern = _pattern(site, value, written, flags)
    if nth.constant != 1 or end.constant != 0 or not nodes.shortest(pattern.tree):
        raise site.refuse("REGEXP_INSTR, but for the start of a first match that is not empty,")
    rest, spelt = _from(site, value, start, pattern), string(pattern.capturing(0))
    found = sql("length((regexp_split_to_array({}, {}))[1]) + {}", rest, spelt, start)
    branches = [(sql("{} ~ {}", rest, spelt), found), (sql("{} IS NOT NULL", rest), _ZERO)]
    return types.place("{}", [value, start]).written(case(branches))


def replaced(
    site: Site,
    value: Value,
    written: Value,
    new: Value = NULL,
    start: Value = _ONE,
    nth: Value = _ZERO,
    flags: Value = NULL,
) -> Value:
    """Oracle replaces every match unless told otherwise."""
    pattern = _pattern(site, value, written, flags)
    inserted = "" if new.is_null else site.written(new, "replacement")
    kept = re.sub(r"\\[1-9\\]", "", inserted)
    if start.constant != 1 or nth.constant not in (0, 1) or "\\" in kept:
        raise site.refuse("REGEXP_REPLACE with a later start or occurrence, or a lone backslash,")
    pattern.require_one_match(compares_groups=kept != inserted)
    options = "g" * (nth.constant == 0) + "i" * pattern.ignores_case
    texts = ["".join(pattern.pieces), inserted, *filter(None, [options])]
    result = types.text("{}", value).written(call("regexp_replace", [value, *map(string, texts)]))
    return result if kept else types.never_empty(result)
