"""Making arrays. One is held as `to_jsonb` would give it, so JSON's own functions make it."""

import re
from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.annotations import Annotation
from sqlparity._compiler.breaches import MARKER_CODE
from sqlparity._compiler.facts import Facts, facts, is_nullable, type_of, with_facts, with_facts_of
from sqlparity._compiler.frontend.types.array_operations import makes_array
from sqlparity._compiler.frontend.types.arrays import written_value
from sqlparity._compiler.frontend.types.calls import arguments, call
from sqlparity._compiler.frontend.types.constants import text_of
from sqlparity._compiler.frontend.types.datatypes import TEXT
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.operands import computing_once
from sqlparity._compiler.rewrite.rules import Context, Rule, rule
from sqlparity._compiler.rewrite.source_templates import bound
from sqlparity._compiler.rewrite.templates import nest, render
from sqlparity._core.types import Kind, SqlType

# Not PostgreSQL's: our own function, which gives the same text another type.
_HELD_AS = "held_as"
# Nor is this, which spells a float with enough digits to be read back.
FLOAT_AS_JSON = "float_as_json"
# Nor this, which makes text of JSON: an array holds each element of that type as a string.
JSON_AS_TEXT = "json_as_text"
# On `array_cat`: whether the port itself spells each operand, and so without spaces.
_ARE_MADE = Annotation[tuple[bool, ...]]("are_made")
# No escape of JSON has one of these, and none of them is escaped.
_PLAIN_DELIMITER = re.compile(r"[ !#-.:-@\[\]-`{-~]+")
_NOT_FLAT = re.compile(r"\s*(\{\s*\{|\[(?!(1:)?\d+\]=))")
_CHARACTERS = (
    "(SELECT array_agg(substr(a, n, 1) ORDER BY n) FROM generate_series(1, length(a)) AS place (n))"
)


def _held_as(value: exp.Expr, known: Facts) -> exp.Expr:
    return with_facts(call(_HELD_AS, value), known)


def _as_text(value: exp.Expr) -> exp.Expr:
    return _held_as(value, replace(facts(value), type=TEXT))


def _as_string(json: exp.Expr) -> exp.Expr:
    return with_facts_of(call(JSON_AS_TEXT, json), json, type=TEXT)


def _as_number(value: exp.Expr) -> exp.Expr:
    return with_facts_of(call(FLOAT_AS_JSON, value), value, type=SqlType(Kind.JSONB))


@rule("", "", _HELD_AS)
def keep_text(node: exp.Expr, _: Context) -> exp.Expr:
    value: exp.Expr = node.expressions[0]
    return value


def _uncast(array: exp.Expr) -> exp.Expr:
    return _uncast(array.this) if isinstance(array, exp.Cast) else array


@rule("", "", "unnest", "array_cat")
def check_constants(node: exp.Expr, context: Context) -> None:
    arrays = list(map(_uncast, node.expressions))
    _ARE_MADE.set(node, tuple(makes_array(each) or each.is_string for each in arrays))
    for array in arrays:
        if _NOT_FLAT.match(text_of(array) or ""):
            reason = f"{context.product} only looks into arrays of one dimension that start at 1"
            context.refuse(array, reason, "use a flat array, or JSON")


@computing_once
@rule("split-text", "the delimiters of a JSON string are made those of an array", "string_to_array")
def split_text(node: exp.Expr, context: Context) -> exp.Expr:
    text, delimiter = node.expressions
    plain = _PLAIN_DELIMITER.fullmatch(text_of(delimiter) or "")
    marker = "b" if plain else f"chr({MARKER_CODE})"
    known = with_facts_of(text.copy(), text, nullable=False, may_be_empty=False)
    marked = known if plain else bound(f"replace(a, b, {marker})", context, a=known, b=delimiter)
    quoted = _as_text(build.called("to_jsonb", with_facts_of(marked, known)))
    with_facts_of(quoted, quoted, nullable=False)
    parts = bound(f"replace(a, {marker}, '\",\"')", context, a=quoted, b=delimiter)
    array = _held_as(bound("'[' || a || ']'", context, a=parts), facts(node))
    split = f"CASE WHEN b IS NULL THEN {_CHARACTERS} ELSE c END" if is_nullable(delimiter) else "c"
    template = f"CASE WHEN length(a) > 0 THEN {split} WHEN a IS NOT NULL THEN '{{}}' END"
    return bound(template, context, a=text, b=delimiter, c=array)


@rule("array-as-json", "an array is made as a JSON array", exp.Array, "array_agg")
def make_as_json(node: exp.Expr, _: Context) -> exp.Expr | None:
    is_list = isinstance(node, exp.Array)
    if is_list and written_value(node) is not None:
        return None
    values = list(node.expressions) if is_list else arguments(node)
    for each in values:
        if type_of(each).is_json:
            build.wrap(each, _as_string)
        elif type_of(each).is_float and not facts(each).inexact:
            build.wrap(each, _as_number)
    name = "jsonb_build_array" if is_list else "jsonb_agg"
    return with_facts_of(call(name, *node.expressions), node)


def concatenation(inside: str, inside_spaces: str, joined: str) -> Rule:
    """Make the rule for `array_cat`, of three templates.

    `inside` trims the brackets off `:x`, and `inside_spaces` any spaces too. `joined` makes an
    array of two such lists, `:a` and `:b`, either of which may be NULL or empty.
    """

    @rule("array-concatenation", "two JSON arrays are joined as text", "array_cat")
    def concatenate(node: exp.Expr, _: Context) -> exp.Expr:
        first, second = node.expressions
        a, b = (inside if is_made else inside_spaces for is_made in _ARE_MADE.of(node))
        template = nest(joined, a=nest(a, x=":a"), b=nest(b, x=":b"))
        if is_nullable(first) and is_nullable(second):
            template = f"CASE WHEN :a IS NOT NULL OR :b IS NOT NULL THEN {template} END"
        return render(template, a=first, b=second)

    return concatenate
