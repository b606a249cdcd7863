"""Time zones. Every use becomes `timezone(zone, moment)`, and a fixed offset an addition."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from zoneinfo import ZoneInfo

from sqlglot import exp

from sqlparity._compiler.analysis.assumptions.time import zone_of
from sqlparity._compiler.analysis.intervals import constant_duration, is_interval
from sqlparity._compiler.annotations import Annotation
from sqlparity._compiler.facts import facts, has_facts, type_of
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.constants import text_of
from sqlparity._compiler.frontend.types.fields import TIME_FIELDS, field_name
from sqlparity._compiler.rewrite.build import called, cast_to, constant, typed
from sqlparity._compiler.rewrite.operands import computing_once
from sqlparity._compiler.rewrite.rules import Context, Rule, rule
from sqlparity._compiler.rewrite.templates import render, render_strict
from sqlparity._core.types import Kind, SqlType
from sqlparity._syntax.intervals import SECOND, microseconds_in
from sqlparity._syntax.zones import changes_near_midnight, read_zone, read_zone_of_moment

_OF_MIDNIGHT = Annotation[bool]("zone_of_midnight")


@dataclass(frozen=True)
class ZoneSpelling:
    """Templates for a moment `:x` and a `:zone`, whose rules a target knows from a `first_year`.

    `midnight_to_utc` is for one that the clocks show just once. `zone` spells the lowered zone,
    given IANA's name for it if it is constant.
    """

    to_local: str
    to_utc: str
    midnight_to_utc: str
    first_year: int
    zone: Callable[[exp.Expr, str | None, Context], exp.Expr]


@computing_once
@rule("", "", exp.AtTimeZone, "timezone", "date_trunc", "make_timestamptz")
def respell(node: exp.Expr, context: Context) -> exp.Expr | None:
    if not has_facts(node):
        return None
    if type_of(node).kind is Kind.UNKNOWN:
        if any(has_facts(it) and type_of(it).kind is Kind.TIME for it in node.iter_expressions()):
            reason = f"{context.product} has no time of day with a zone"
            context.refuse(node, reason, "add the time to a date first")
        return None
    zone = zone_of(node)
    if call_name(node) == "make_timestamptz":
        local = called("make_timestamp", *node.expressions[:6])
        return _converted(local, zone or constant("UTC"), context, is_in_moment=True)
    if zone is None:
        return None
    if call_name(node) != "date_trunc":
        return _converted(node.expressions[1] if node.expressions else node.this, zone, context)
    unit, moment = node.expressions[:2]
    if facts(node).volatile:
        context.refuse_random(node, "needs this random value twice", "it")
    local = _converted(moment.copy(), zone.copy(), context)
    truncated = called("date_trunc", unit, local.copy())
    if field_name(text_of(unit) or "") not in TIME_FIELDS:
        return _converted(truncated, zone, context)
    # Within a day the offset stays as it is, even in an hour that the clocks show twice.
    cut_off = typed(exp.Sub(this=local, expression=truncated))
    return typed(exp.Sub(this=moment, expression=cut_off))


def _converted(
    moment: exp.Expr, zone: exp.Expr, context: Context, is_in_moment: bool = False
) -> exp.Expr:
    """Make an instant of a local time, or a local time of an instant."""
    offset = _fixed_offset(zone, context, is_in_moment)
    if offset is None:
        converted = called("timezone", zone, moment)
        if _is_midnight(moment):
            _OF_MIDNIGHT.set(converted, True)
        return converted
    is_local = type_of(moment).kind is Kind.TIMESTAMP
    if offset:
        step = typed(exp.Interval(this=constant(f"{offset // SECOND} seconds")))
        moment = typed((exp.Sub if is_local else exp.Add)(this=moment, expression=step))
    return cast_to(moment, SqlType(Kind.TIMESTAMPTZ if is_local else Kind.TIMESTAMP))


def _is_midnight(moment: exp.Expr) -> bool:
    if isinstance(moment, exp.Add | exp.Sub) and is_interval(moment.expression):
        step = constant_duration(moment.expression)
        return step is not None and not step.microseconds and _is_midnight(moment.this)
    if call_name(moment) == "date_trunc":
        unit = text_of(moment.expressions[0])
        return unit is not None and field_name(unit) not in TIME_FIELDS
    if isinstance(moment, exp.Cast) and type_of(moment).kind is Kind.TIMESTAMP:
        moment = moment.this
    return type_of(moment).kind is Kind.DATE


def _fixed_offset(zone: exp.Expr, context: Context, is_in_moment: bool) -> int | None:
    """Return the microseconds by which a zone is ahead of UTC, if they never change."""
    if is_interval(zone):
        length = constant_duration(zone)
        if not length or length.months or length.days or length.microseconds % SECOND:
            reason = "an interval is ported as a time zone if it is a constant of hours and minutes"
            context.refuse(zone, reason, "add it to the time AT TIME ZONE 'UTC'")
        return length.microseconds
    if (name := text_of(zone)) is None:
        return None
    known = (read_zone_of_moment if is_in_moment else read_zone)(name)
    if known is None:
        reason = f"'{name}' is not a time zone that sqlparity knows"
        context.refuse(zone, reason, "name a region, such as Europe/Berlin")
    offset = None if isinstance(known, ZoneInfo) else known.utcoffset(None)
    return microseconds_in(offset) if isinstance(offset, timedelta) else None


def named_zone(spelling: ZoneSpelling) -> Rule:
    """Make a target's rule for a zone whose offset changes."""

    @rule("time-zone", "zones, and the hours in which clocks change, differ", "timezone")
    def rewrite(node: exp.Expr, context: Context) -> exp.Expr:
        written, moment = node.expressions
        known = read_zone(text_of(written) or "")
        key = known.key if isinstance(known, ZoneInfo) else None
        zone = spelling.zone(written, key, context)
        if type_of(moment).kind is not Kind.TIMESTAMP:
            template = spelling.to_local
        elif key and _OF_MIDNIGHT.is_on(node):
            is_plain = not changes_near_midnight(key, spelling.first_year)
            template = spelling.midnight_to_utc if is_plain else spelling.to_utc
        else:
            template = spelling.to_utc
        if not known and facts(written).nullable:
            return render_strict(template, x=moment, zone=zone)
        return render(template, x=moment, zone=zone)

    return rewrite
