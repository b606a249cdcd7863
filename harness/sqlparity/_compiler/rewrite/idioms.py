"""Two ways in which SQL that has left another database keeps its numbers as they were there."""

import re

from sqlglot import exp

from sqlparity._compiler.facts import has_facts, type_of, with_facts_of
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.constants import text_of
from sqlparity._compiler.frontend.types.datatypes import TEXT
from sqlparity._compiler.rewrite.build import cast_to
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.rewrite.source_templates import bound
from sqlparity._core.types import Kind

_ALL_DIGITS = re.compile(r"9\.9{14,}EEEE")
_LEADING_ZERO = [r"^(-?)0\.", r"\1."]


def is_idiom(node: exp.Expr) -> bool:
    """Tell a node that a rule here takes."""
    return _is_rounded_with_all_digits(node) or _drops_leading_zero(node)


def _is_rounded_with_all_digits(node: exp.Expr) -> bool:
    if not (isinstance(node, exp.Cast) and call_name(node.this) == "to_char" and has_facts(node)):
        return False
    (value, pattern), wanted = node.this.expressions, type_of(node)
    is_rounded = wanted.precision is not None or call_name(node.parent) in ("round", "trunc")
    has_all = type_of(value).is_float and _ALL_DIGITS.fullmatch(text_of(pattern) or "")
    return bool(has_all) and is_rounded and wanted.kind is Kind.DECIMAL


def _drops_leading_zero(node: exp.Expr) -> bool:
    if call_name(node) != "regexp_replace":
        return False
    text, *others = node.expressions
    is_number = isinstance(text, exp.Cast) and type_of(text.this).is_number
    return is_number and type_of(text) == TEXT and list(map(text_of, others)) == _LEADING_ZERO


@rule("float-digits", "a float's digits past the 15th decide only how a tie is rounded", exp.Cast)
def round_float(node: exp.Cast, context: Context) -> exp.Expr | None:
    """The result is inexact, and so comes under the assumption `rounding`."""
    if not _is_rounded_with_all_digits(node):
        return None
    return cast_to(bound("x::double precision", context, x=node.this.expressions[0]), type_of(node))


@rule("leading-zero", "a number's leading zero needs no pattern", "regexp_replace")
def drop_leading_zero(node: exp.Expr, context: Context) -> exp.Expr | None:
    if not _drops_leading_zero(node):
        return None
    template = "ltrim(replace(replace(' ' || x, ' 0.', '.'), ' -0.', '-.'))"
    return with_facts_of(bound(template, context, x=node.expressions[0]), node, may_be_empty=False)
