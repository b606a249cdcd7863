"""Gives each construct one spelling, and mends what sqlglot groups otherwise than PostgreSQL."""

import re
from collections import deque

from sqlglot import exp

from sqlparity._compiler.annotations import NAME, copy_annotations
from sqlparity._compiler.frontend.json.syntax import records_as_query, regroup_deletion, respelt
from sqlparity._compiler.frontend.json.whole_rows import inside_subquery
from sqlparity._compiler.frontend.parsing.allowed import SEQUENCE_FUNCTIONS
from sqlparity._compiler.frontend.parsing.quantifiers import spelt_out
from sqlparity._compiler.frontend.parsing.source import stored_name
from sqlparity._compiler.frontend.types.calls import call, call_name
from sqlparity._compiler.places import invalid, location, placed_at
from sqlparity._compiler.trees import is_assignment, keeping_comments, native_type, rewritten
from sqlparity._syntax.bits import read_bits
from sqlparity._syntax.queries.walks import nodes_of

_COMPARISONS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE)
_MISGROUPED = (exp.BitwiseNot, exp.JSONBDeleteAtPath, *_COMPARISONS)
_QUANTIFIED = (*_COMPARISONS, exp.Like, exp.ILike)
_STRINGS = (exp.ByteString, exp.RawString, exp.National, exp.UnicodeString, exp.Concat)
_ARITHMETIC: dict[type, int] = {
    exp.Add: 1,
    exp.Sub: 1,
    exp.Mul: 2,
    exp.Div: 2,
    exp.Mod: 2,
    exp.Pow: 3,
}
_SIGN = 4
_QUANTIFIERS = {"any": exp.Any, "some": exp.Any, "all": exp.All}
# Functions with syntax of their own: the name to call, and where sqlglot holds the arguments.
_OWN_SYNTAX: dict[type, tuple[str, ...]] = {
    exp.Substring: ("substring", "this", "start", "length"),
    exp.Overlay: ("overlay", "this", "expression", "from_", "for_"),
    exp.Explode: ("unnest", "this"),
    exp.Abs: ("abs", "this"),
    exp.Sqrt: ("sqrt", "this"),
    exp.StartsWith: ("starts_with", "this", "expression"),
    exp.Trim: ("btrim", "this", "expression"),
    exp.StrPosition: ("strpos", "this", "substr"),
}
_TRIMS = {"LEADING": "ltrim", "TRAILING": "rtrim"}
_LONG_CHAIN = 64


def normalise(tree: exp.Expr) -> exp.Expr:
    """Return the tree with names folded, no parentheses around values, and one form of each."""
    enclosed = exp.Paren(this=tree)  # Mending may replace the root.
    for node in nodes_of(tree, *_MISGROUPED):
        _mend_grouping(node)
    return rewritten(enclosed, lambda n: keeping_comments(n, _respell(n)), enter_columns=True)


def as_plain_call(node: exp.Expr) -> exp.Expr:
    """Fold the name of a call, or make a call of a function that has syntax of its own."""
    if isinstance(node, exp.Anonymous):
        is_quoted = isinstance(node.this, exp.Identifier) and node.this.quoted
        node.set("this", stored_name(node.name, is_quoted))
    if type(node) not in _OWN_SYNTAX:
        return node
    name, *keys = _OWN_SYNTAX[type(node)]
    if isinstance(node, exp.Trim):
        name = _TRIMS.get(node.args.get("position") or "", name)
    plain = call(name, *filter(None, map(node.args.get, keys)))
    if isinstance(node, exp.StrPosition):
        NAME.set(plain, "position")
    copy_annotations(node, plain)
    return keeping_comments(node, plain)


def _mend_grouping(node: exp.Expr) -> None:
    if isinstance(node, exp.BitwiseNot):
        if _is_arithmetic(node.parent):
            _regroup_arithmetic(node)
    elif isinstance(node, exp.JSONBDeleteAtPath):
        regroup_deletion(node)
    elif isinstance(node.parent, _COMPARISONS) and not is_assignment(node.parent):
        is_quantified = isinstance(node.expression, exp.Any | exp.All)
        if not is_quantified:
            raise invalid(node, "syntax error: comparisons do not chain; add parentheses")


def _is_arithmetic(node: exp.Expr | None) -> bool:
    return type(node) in _ARITHMETIC or isinstance(node, exp.Neg | exp.Pos | exp.BitwiseNot)


def _regroup_arithmetic(node: exp.Expr) -> None:
    """PostgreSQL reads `~a + b` as `~(a + b)`."""
    while node.parent and _is_arithmetic(node.parent):
        node = node.parent
    slot = node.replace(exp.Paren())
    slot.set("this", _climb(deque(_in_text_order(node)), 0))


def _in_text_order(node: exp.Expr) -> list[exp.Expr]:
    if type(node) in _ARITHMETIC:
        return [*_in_text_order(node.this), node, *_in_text_order(node.expression)]
    return [node, *_in_text_order(node.this)] if _is_arithmetic(node) else [node]


def _climb(parts: deque[exp.Expr], weakest: int) -> exp.Expr:
    left = parts.popleft()
    if _is_arithmetic(left):
        left.set("this", _climb(parts, 0 if isinstance(left, exp.BitwiseNot) else _SIGN))
    while parts and _ARITHMETIC[type(parts[0])] > weakest:
        operator = parts.popleft()
        operator.set("this", left)
        operator.set("expression", _climb(parts, _ARITHMETIC[type(operator)]))
        left = operator
    return left


def _respell(node: exp.Expr) -> exp.Expr:
    if isinstance(node, exp.Identifier):
        node.set("this", stored_name(node.name, node.quoted))
    elif isinstance(node, exp.Paren):
        inner: exp.Expr = node.this
        return inner
    elif isinstance(node, _STRINGS):
        return _string(node)
    elif isinstance(node, exp.Bracket) and call_name(node.this) == "regexp_match":
        return _matched_group(node)
    elif isinstance(node, exp.BitString | exp.HexString):
        return _bits(node)
    elif isinstance(node, exp.JSONPath | exp.ParseJSON):
        return respelt(node)
    elif isinstance(node, exp.Table | exp.Lateral) and not node.args.get("joins"):
        return records_as_query(node)
    elif isinstance(node, _QUANTIFIED) and isinstance(node.expression, exp.Any | exp.All):
        return _balanced(spelt_out(node))
    elif isinstance(node, exp.Like | exp.ILike | exp.Escape | exp.Is):
        return _with_outer_not(node)
    elif isinstance(node, exp.Anonymous):
        return _keyword_call(node)
    elif isinstance(node, exp.PropertyEQ) and isinstance(node.parent, exp.Anonymous):
        return exp.Kwarg(this=exp.Var(this=node.this.name), expression=node.expression)
    elif isinstance(node, exp.In) and list(map(type, node.expressions)) == [exp.Values]:
        return exp.In(this=node.this, query=exp.Subquery(this=node.expressions[0]))
    elif isinstance(node, exp.And | exp.Or) and type(node.parent) is not type(node):
        return _balanced(node)
    return node


def _string(node: exp.Expr) -> exp.Expr:
    literal = placed_at(exp.Literal.string(_text_of(node)), location(node))
    if not isinstance(node, exp.National):
        return literal
    # N'..' is of type char, whose padding does not count.
    return exp.Cast(this=literal, to=exp.DataType(this=exp.DType.BPCHAR))


def _bits(node: exp.Expr) -> exp.Expr:
    bits = read_bits("x" * isinstance(node, exp.HexString) + node.name)
    if bits is None:
        raise invalid(node, f"'{node.name}' is not a valid bit string")
    literal = placed_at(exp.Literal.string(bits), location(node))
    cast = exp.Cast(this=literal, to=native_type("bit"))
    if bits:
        cast.set("to", exp.DataType.build(f"bit({len(bits)})"))
    NAME.set(cast, "?column?")
    return cast


def _matched_group(node: exp.Bracket) -> exp.Expr:
    """Say `(regexp_match(text, pattern))[1]` without the array."""
    given, (index, *others) = node.this.expressions, node.expressions
    if others or not (index.is_int and index.to_py() > 0) or len(given) not in (2, 3):
        return node
    flags, first = [*given[2:], exp.Literal.string("")][0], exp.Literal.number(1)
    group = call("regexp_substr", *given[:2], first, first.copy(), flags, index)
    NAME.set(group, "regexp_match")
    return placed_at(group, location(node.this))


def _text_of(node: exp.Expr) -> str:
    if isinstance(node, exp.Concat):
        return "".join(part.name for part in node.expressions)
    if not isinstance(node, exp.UnicodeString):
        return node.name
    sign = node.text("escape") or "\\"
    escapes = re.compile(rf"{re.escape(sign)}(?:\+(\w{{6}})|(\w{{4}})|.)")
    try:
        text = escapes.sub(
            lambda m: chr(int(m[1] or m[2], 16)) if m.lastindex else _sign(m, sign), node.name
        )
        return text.encode("utf-16", "surrogatepass").decode("utf-16")
    except ValueError:
        raise invalid(node, "this string has an invalid Unicode escape") from None


def _sign(escape: re.Match[str], sign: str) -> str:
    if escape[0] != sign * 2:
        raise ValueError(escape[0])
    return sign


def _with_outer_not(node: exp.Expr) -> exp.Expr:
    if isinstance(node.parent, exp.Escape) or isinstance(node.this, exp.Tuple):
        return node
    negated = node.this if isinstance(node, exp.Escape) else node
    if not negated.args.get("negate") or isinstance(negated.expression, exp.Any | exp.All):
        return node
    negated.set("negate", None)
    return exp.Not(this=node)


def _keyword_call(node: exp.Anonymous) -> exp.Expr:
    name = node.name.lower()
    if name == "row_to_json":
        return inside_subquery(node)
    if name == "row":
        return placed_at(exp.Tuple(expressions=node.expressions), location(node))
    if name in SEQUENCE_FUNCTIONS and node.expressions and _is_regclass(node.expressions[0]):
        node.expressions[0].replace(node.expressions[0].this)
    if name in _QUANTIFIERS and len(node.expressions) == 1:
        return _QUANTIFIERS[name](this=node.expressions[0])
    return node


def _is_regclass(node: exp.Expr) -> bool:
    return isinstance(node, exp.Cast) and node.to.name.lower() == "regclass"


def _balanced(node: exp.Expr) -> exp.Expr:
    """Keep a chain of thousands of ANDs or ORs shallow."""
    terms = list(node.flatten(unnest=False)) if isinstance(node, exp.Connector) else []
    if len(terms) <= _LONG_CHAIN:
        return node
    while len(terms) > 1:
        pairs = zip(terms[::2], terms[1::2], strict=False)
        odd = terms[-1:] if len(terms) % 2 else []
        terms = [*(type(node)(this=left, expression=right) for left, right in pairs), *odd]
    return terms[0]
