"""`to_char` of a number, for formats such as `FM9,990.00`."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from sqlglot import exp

from sqlparity._compiler.facts import type_of
from sqlparity._compiler.frontend.types.constants import text_of
from sqlparity._compiler.rewrite.rules import Context, Rule, rule
from sqlparity._compiler.rewrite.templates import render

_FORMAT = re.compile(
    r"(?P<fill>FM)?(?P<before>[$€£¥]?)(?P<whole>[90](,?[90]){0,24})"
    r"(\.(?P<decimals>[90]{1,12}))?(?P<after> ?[%$€£¥])?"
)


@dataclass(frozen=True)
class NumberFormat:
    """The digits and commas of a format, before and after its point. FM is not padded."""

    whole: str
    decimals: str
    is_padded: bool

    @property
    def layout(self) -> str:
        # A whole number has at least one digit.
        return f"{self.whole}.{self.decimals}" if self.decimals else f"{self.whole[:-1]}0"


def number_to_char(
    rounded: Callable[[exp.Expr, int], exp.Expr],
    laid_out: Callable[[NumberFormat], str],
    quoted: str = "'{}'",
    concatenation: str = " || ",
) -> Rule:
    """Make the rule. `laid_out` spells a number `:x` that is `rounded` and fits its format."""

    @rule("number-to-char", "formats differ, or depend on the session", "to_char")
    def rewrite(node: exp.Expr, context: Context) -> exp.Expr | None:
        if not type_of(node.expressions[0]).is_number:
            return None
        found = _read_format(node, context)
        wanted = NumberFormat(found["whole"], found["decimals"] or "", not found["fill"])
        hashes = re.sub(r"\d", "#", wanted.layout)
        limit = 10 ** len(wanted.whole.replace(",", ""))
        is_bare_zero = not wanted.is_padded and "0" not in wanted.layout
        template = (
            f"CASE WHEN :x >= {limit} THEN {quoted.format(' ' * wanted.is_padded + hashes)}"
            f" WHEN :x <= -{limit} THEN {quoted.format('-' + hashes)}"
            + f" WHEN :x = 0 THEN {quoted.format('0.')}" * is_bare_zero
            + f" ELSE {laid_out(wanted)} END"
        )
        before, after = (found[end] and quoted.format(found[end]) for end in ("before", "after"))
        if before or after:
            joined = concatenation.join(filter(None, (before, template, after)))
            template = f"CASE WHEN :x IS NOT NULL THEN {joined} END"
        return render(template, x=rounded(node.expressions[0], len(wanted.decimals)))

    return rewrite


def _read_format(node: exp.Expr, context: Context) -> re.Match[str]:
    value, pattern = node.expressions
    found = _FORMAT.fullmatch((text_of(pattern) or "").upper().replace("G", ",").replace("D", "."))
    if found is None:
        instead = "write a constant format of FM, 9, 0, commas, a point, and $ or % at an end"
        context.refuse(node, "this format cannot be ported", instead)
    if type_of(value).is_float:
        context.refuse(node, "databases round a float's digits differently", "cast it to numeric")
    return found
