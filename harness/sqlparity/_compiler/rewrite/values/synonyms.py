"""Constructs that are other constructs in disguise. They are respelt before anything is lowered."""

import re
from collections.abc import Callable
from string import ascii_lowercase, ascii_uppercase

from sqlglot import exp

from sqlparity._compiler.analysis.constructs import ALIASES
from sqlparity._compiler.breaches import has_irregular_case
from sqlparity._compiler.collations import ALL_LETTERS, RULES
from sqlparity._compiler.facts import (
    facts,
    has_facts,
    type_of,
    update_facts,
    with_facts,
    with_facts_of,
)
from sqlparity._compiler.frontend.types.calls import arguments, call_name
from sqlparity._compiler.frontend.types.coercion import coerce
from sqlparity._compiler.frontend.types.constants import integer_of, text_of
from sqlparity._compiler.frontend.types.datatypes import DOUBLE, TEXT
from sqlparity._compiler.frontend.types.digits import digits_of
from sqlparity._compiler.frontend.types.fields import TIME_FIELDS, field_name
from sqlparity._compiler.rewrite.build import called, cast_to, constant, joined, typed, wrap
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.rewrite.sharing import size_of
from sqlparity._core.types import Kind, SqlType

_LARGEST_COPIED = 12
_FIRST_NOT_ASCII = 128
_DIGITS_OF_A_FLOAT = 15
_CASES = {"lower": (ascii_uppercase, ascii_lowercase), "upper": (ascii_lowercase, ascii_uppercase)}


def _date_part(node: exp.Expr, _: Context) -> exp.Expr | None:
    field, source = node.expressions
    if not field.is_string:
        return None
    if type_of(source).kind is Kind.DATE and field_name(field.name) in TIME_FIELDS:
        source = cast_to(source, SqlType(Kind.TIMESTAMP))
    return cast_to(typed(exp.Extract(this=exp.Var(this=field.name), expression=source)), DOUBLE)


def _output_text(value: exp.Expr) -> exp.Expr:
    """Convert as `concat` does: a boolean is t or f, and char keeps its padding."""
    if type_of(value).is_text:
        return value
    text = cast_to(value, TEXT)
    return called("left", text, constant(1)) if type_of(value).kind is Kind.BOOLEAN else text


def _concat(node: exp.Expr, _: Context) -> exp.Expr:
    for argument in list(node.expressions):
        wrap(argument, _output_text)
    return node


def _concat_ws(node: exp.Expr, context: Context) -> exp.Expr:
    separator, *values = node.expressions
    if size_of(separator) > _LARGEST_COPIED or facts(separator).volatile:
        context.refuse(node, "the separator is too complex", "compute it in a subquery")
    parts = [joined(separator.copy(), _padded_text(value)) for value in values]
    start = constant(len(separator.name) + 1)
    if not separator.is_string:
        start = typed(exp.Add(this=called("length", separator), expression=constant(1)))
    return called("substr", called("concat", *parts), start)


def _padded_text(value: exp.Expr) -> exp.Expr:
    text = _output_text(value)
    return update_facts(text, type=SqlType(Kind.TEXT, type_of(text).length))


def _format(node: exp.Expr, _: Context) -> exp.Expr | None:
    pattern, *values = node.expressions
    pieces = re.split(r"(%.?)", text_of(pattern) or "%")
    if set(pieces[1::2]) - {"%s", "%%"} or pieces.count("%s") > len(values):
        return None
    parts = [
        _output_text(values.pop(0)) if piece == "%s" else constant(piece.replace("%%", "%"))
        for piece in pieces
        if piece
    ]
    return called("concat", *parts)


def _age(node: exp.Expr, _: Context) -> exp.Expr | None:
    first, *others = node.expressions
    return None if others else called("age", typed(exp.CurrentDate()), first)


def _chr(node: exp.Expr, _: Context) -> exp.Expr | None:
    """A separator must be a literal on SQL Server."""
    code = integer_of(node.expressions[0]) or 0
    aggregate = node.find_ancestor(exp.Anonymous)
    is_separator = aggregate and aggregate.name == "string_agg" and arguments(aggregate)[1] is node
    return constant(chr(code)) if is_separator and 0 < code < _FIRST_NOT_ASCII else None


_RESPELT: dict[str, Callable[[exp.Expr, Context], exp.Expr | None]] = {
    "mod": lambda node, _: typed(exp.Mod(this=node.expressions[0], expression=node.expressions[1])),
    "date": lambda node, _: cast_to(node.expressions[0], SqlType(Kind.DATE)),
    "date_part": _date_part,
    "age": _age,
    "chr": _chr,
    "concat": _concat,
    "concat_ws": _concat_ws,
    "format": _format,
}


@rule("synonyms", "", exp.Anonymous, exp.Pow, exp.Collate)
def respell(node: exp.Expr, context: Context) -> exp.Expr | None:
    """Leave one spelling of each function."""
    if not has_facts(node) or type_of(node).kind is Kind.UNKNOWN:
        return None
    if isinstance(node, exp.Collate):
        if not RULES.is_on(node):
            context.refuse(node, "collations differ between databases", "remove the COLLATE")
        text: exp.Expr = node.this
        return text
    if isinstance(node, exp.Pow):
        return called("power", node.this, node.expression)
    if node.name == "substring" and type_of(node.expressions[1]).is_text:
        return None
    if node.name in ALIASES:
        node.set("this", ALIASES[node.name])
        return node
    return _RESPELT[node.name](node, context) if node.name in _RESPELT else None


@rule("text-literal", "", exp.Cast)
def bare_literal(node: exp.Cast, _: Context) -> exp.Expr | None:
    """Let rules see the constant in `'month'::text`, which is how pg_dump writes every text."""
    is_idle = node.this.is_string and has_facts(node) and type_of(node) == TEXT
    return with_facts_of(node.this, node) if is_idle else None


@rule("whole-float", "", exp.Cast, exp.Anonymous, exp.Mul)
def skip_float(node: exp.Expr, _: Context) -> exp.Expr | None:
    """Use a whole number itself where making it a float first would change nothing."""
    if not has_facts(node):
        return None
    floats = [each for each in node.iter_expressions() if _is_whole_made_float(each)]
    if floats and call_name(node) in ("round", "trunc", "ceil", "floor"):
        return floats[0]
    result = type_of(node)
    is_read_whole = result.kind is Kind.INTERVAL or (
        isinstance(node, exp.Cast) and not result.is_float
    )
    if not floats or not is_read_whole or result.kind is Kind.DECIMAL:
        return None
    floats[0].replace(floats[0].this)
    return node


def _is_whole_made_float(node: exp.Expr) -> bool:
    if not isinstance(node, exp.Cast) or not has_facts(node) or type_of(node) != DOUBLE:
        return False
    given = facts(node.this)
    if not given.type.is_number or given.type.is_float or given.floating:
        return False
    return not digits_of(given).scale and digits_of(given).whole <= _DIGITS_OF_A_FLOAT


def _knows_unicode(context: Context, node: exp.Expr) -> bool:
    return context.dialect.values.knows_unicode or ALL_LETTERS.is_on(node)


def _change_case(name: str, text: exp.Expr, knows_unicode: bool) -> exp.Expr:
    """Make `lower(text)` or `upper(text)`, for all letters or for those of ASCII."""
    old, new = _CASES[name]
    if knows_unicode:
        if not text.is_string or has_irregular_case(text.name):
            return called(name, text)
        changed = ((letter, getattr(letter, name)()) for letter in text.name)
        return constant("".join(new if len(new) == 1 else old for old, new in changed))
    if text.is_string:
        return constant(text.name.translate(str.maketrans(old, new)))
    known = facts(text := coerce(text, TEXT))
    return with_facts(called("translate", text, constant(old), constant(new)), known)


@rule("ascii-case", "under locale C only ASCII letters change case", *_CASES)
def ascii_case(node: exp.Expr, context: Context) -> exp.Expr | None:
    """Spell `lower` and `upper` with `translate`."""
    if _knows_unicode(context, node) or not type_of(node).is_text:
        return None
    return _change_case(node.name, node.expressions[0], knows_unicode=False)


@rule("ilike", "there is no ILIKE", exp.ILike)
def ilike(node: exp.ILike, context: Context) -> exp.Expr | None:
    """Match in lower case."""
    if not has_facts(node.expression):
        return None
    if isinstance(node.parent, exp.Escape) and node.parent.expression.name.isalpha():
        context.refuse(node, "a letter cannot be the escape of ILIKE here", "use a symbol")
    sides = (node.this, node.expression)
    knows_unicode = _knows_unicode(context, node)
    text, pattern = (_change_case("lower", _padded_text(side), knows_unicode) for side in sides)
    return typed(exp.Like(this=text, expression=pattern))


@rule("filter", "aggregates have no FILTER clause", exp.Filter)
def aggregate_filter(node: exp.Filter, _: Context) -> exp.Expr:
    """Give the aggregate NULL for the rows that are filtered out."""

    def only_if(value: exp.Expr) -> exp.Expr:
        return typed(exp.Case(ifs=[exp.If(this=node.expression.this, true=value)]))

    aggregate: exp.Expr = node.this
    if isinstance(aggregate, exp.WithinGroup):
        wrap(aggregate.expression.expressions[0].this, only_if)
    elif call_name(aggregate) == "count" and not arguments(aggregate):
        aggregate.set("expressions", [only_if(constant(1))])
    else:
        wrap(arguments(aggregate)[0], only_if)
    return aggregate
