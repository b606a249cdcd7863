"""LIKE, whose default escape in PostgreSQL is the backslash."""

from __future__ import annotations

import re

from sqlglot import exp

from sqlparity._compiler.annotations import has_facts
from sqlparity._compiler.rules import Context, rule
from sqlparity._compiler.scalars.family import BOTH, Family
from sqlparity._compiler.scalars.literals import MARKER, string
from sqlparity._compiler.scalars.templates import render
from sqlparity._compiler.typing.calls import call
from sqlparity._compiler.typing.constants import text_of
from sqlparity._core.targets import Target

family = Family()

_ESCAPE = "escape"
_WILDCARDS = {Target.TSQL: "%_[", Target.ORACLE: "%_"}


@rule("escape", "", exp.Escape)
def note_escape(node: exp.Escape, context: Context) -> exp.Expr:
    """Make the ESCAPE clause part of its LIKE, so that the two are lowered together."""
    escape = text_of(node.expression)
    if escape is None or len(escape) > 1 or escape in ("%", "_", "[", "."):
        reason = "the escape must be one constant character other than % _ [ and ."
        context.refuse(node, reason, "write ESCAPE '!'")
    match: exp.Expr = node.this
    match.meta[_ESCAPE] = escape
    return match


@family.rule(BOTH, "like", "the wildcards and the default escape differ", exp.Like)
def _like(node: exp.Like, context: Context) -> exp.Expr | None:
    if not has_facts(node.expression):
        return None
    escape: str = node.meta_get(_ESCAPE, "\\")
    pattern = text_of(node.expression)
    if pattern is None:
        escape, lowered = _computed_pattern(node.expression, escape, context.target)
    else:
        escape, written = _constant_pattern(pattern, escape, context.target)
        if written == pattern and not escape:
            return node
        lowered = string(written, context.target)
    match = exp.Like(this=node.this, expression=lowered)
    return exp.Escape(this=match, expression=string(escape, context.target)) if escape else match


def _constant_pattern(pattern: str, escape: str, target: Target) -> tuple[str, str]:
    """Return the escape that the target needs, if any, and the pattern for it."""
    pieces = re.findall(f"{re.escape(escape)}.|." if escape else ".", pattern, re.DOTALL)
    literal = [piece[-1] for piece in pieces if piece not in ("%", "_")]
    if not set(literal) & set(_WILDCARDS[target]):
        return "", "".join(piece[-1] for piece in pieces)
    escape = escape or "\\"
    special = _WILDCARDS[target] + escape
    return escape, "".join(
        escape + piece[-1] if piece not in ("%", "_") and piece[-1] in special else piece[-1]
        for piece in pieces
    )


def _computed_pattern(pattern: exp.Expr, escape: str, target: Target) -> tuple[str, exp.Expr]:
    """Escape just what the target takes for a wildcard: Oracle allows nothing more."""
    if not escape and target is Target.ORACLE:
        return escape, pattern
    marker = render(MARKER[target])

    def replaced(text: exp.Expr, old: str, new: str) -> exp.Expr:
        return call("REPLACE", text, string(old, target), string(new, target))

    if not escape:
        return "\\", replaced(replaced(pattern, "\\", "\\\\"), "[", "\\[")
    # The escapes that must stay are hidden while the others are dropped.
    join = exp.Add if target is Target.TSQL else exp.DPipe
    for char in (escape, "%", "_"):
        after = marker.copy() if char == escape else string(char, target)
        hidden = join(this=marker.copy(), expression=after)
        pattern = call("REPLACE", pattern, string(escape + char, target), hidden)
    pattern = call("REPLACE", replaced(pattern, escape, ""), marker, string(escape, target))
    return escape, replaced(pattern, "[", f"{escape}[") if target is Target.TSQL else pattern
