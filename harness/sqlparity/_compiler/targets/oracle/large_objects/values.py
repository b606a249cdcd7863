"""What can be done with a large object (adlob/SQL-semantics-and-LOBs.html). The rest is refused.

The usual rules lower the functions that take one. The rules here see to it that a value is a large
object just if it is long.
"""

from string import ascii_lowercase, ascii_uppercase

from sqlglot import exp

from sqlparity._compiler import breaches
from sqlparity._compiler.analysis.constructs import compared, construct_of, whole_call
from sqlparity._compiler.analysis.keys import compared_columns
from sqlparity._compiler.facts import facts, has_facts, type_of, update_facts, with_facts_of
from sqlparity._compiler.frontend.names.annotate import annotate, is_volatile
from sqlparity._compiler.frontend.types.calls import arguments, call_name, is_distinct, sort_keys
from sqlparity._compiler.frontend.types.constants import text_of
from sqlparity._compiler.frontend.types.predicates import compared_query
from sqlparity._compiler.frontend.types.sizes import is_long
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.rules import Context, needing_node, rule
from sqlparity._compiler.rewrite.templates import render, render_strict
from sqlparity._compiler.targets.oracle.large_objects import conversions, uses
from sqlparity._compiler.targets.oracle.large_objects.conversions import (
    as_long,
    as_short,
    widen,
)
from sqlparity._compiler.trees import rewritten
from sqlparity._core.compiled import Assumption
from sqlparity._core.types import LONGEST_SHORT, SHORT_CHARACTERS, Kind

_JOINING = (exp.DPipe, "concat")
_PASSING = (exp.Alias, exp.Subquery, exp.Is, exp.Window, exp.Escape)
_CONVERSIONS = (conversions.AS_LONG, conversions.AS_SHORT, conversions.BEGINNING)
_CASES = {(ascii_uppercase, ascii_lowercase): "LOWER", (ascii_lowercase, ascii_uppercase): "UPPER"}
_ASCII_LETTERS = "A long text whose case is changed or ignored has no letter beyond ASCII."


@rule(
    "long-comparison",
    "a CLOB or a BLOB can only be tested for NULL, or compared with one other",
    *(exp.In, exp.NullSafeEQ, exp.NullSafeNEQ, exp.EQ, exp.NEQ, exp.Case, "nullif", "count"),
)
def compare_in_pairs(node: exp.Expr, _: Context) -> exp.Expr | None:
    """Say each test of a long text or bytea with `=`, LIKE and IS NULL."""
    given = compared(node) if isinstance(node, exp.Case) else _operands(node)
    if not has_facts(node) or not any(map(is_long, given)):
        return None
    if call_name(node) == "count" and not is_distinct(node):
        present = exp.Not(this=build.is_null(given[0].copy()))
        given[0].replace(annotate(build.case((present, build.number(1)))))
        return node
    if type_of(given[0]).is_carried or is_volatile(node) or compared_query(node):
        return None
    plainer = _in_pairs(node, *given)
    return plainer and with_facts_of(annotate(plainer), node)


def _in_pairs(node: exp.Expr, first: exp.Expr, *others: exp.Expr) -> exp.Expr | None:
    if isinstance(node, exp.In):
        return build.any_of(_equal(first, each) for each in others)
    if isinstance(node, exp.Case):
        tests = [(_equal(first, when.this), when.args["true"]) for when in node.args["ifs"]]
        return build.case(*tests, otherwise=node.args.get("default"))
    if call_name(node) == "nullif":
        return build.case((_equal(first, others[0]), exp.Null()), otherwise=first.copy())
    if isinstance(node, exp.NullSafeEQ | exp.NullSafeNEQ):
        absent = build.all_of(build.is_null(each.copy()) for each in (first, *others))
        same = exp.Is(this=_equal(first, others[0]), expression=exp.true())
        test = build.any_of([same, absent])
    elif others and _is_plain_pattern(others[0]):
        test = _equal(first, others[0])
    else:
        return None
    return exp.Not(this=test) if isinstance(node, exp.NEQ | exp.NullSafeNEQ) else test


def _equal(left: exp.Expr, right: exp.Expr) -> exp.Expr:
    """LIKE needs no temporary LOB, and may stand in a check."""
    test = exp.Like if _is_plain_pattern(right) else exp.EQ
    return test(this=left.copy(), expression=right.copy())


def _is_plain_pattern(value: exp.Expr) -> bool:
    text = text_of(value)
    return text is not None and not is_long(value) and set(text).isdisjoint("%_\\")


@needing_node(is_long)
@rule("", "")
def fit_operands(tree: exp.Expr, context: Context) -> exp.Expr | None:
    """Convert each value that is not held as its place needs it."""
    return rewritten(tree, lambda node: _fitted(node, context) if has_facts(node) else node)


def _fitted(node: exp.Expr, context: Context) -> exp.Expr:
    if isinstance(node, exp.Placeholder) and type_of(node).kind is Kind.BYTEA:
        return node
    if isinstance(node, exp.Placeholder | exp.Null):
        # A caller may bind a short text as a plain string.
        return as_long(update_facts(node, size=0)) if is_long(node) else node
    if isinstance(node, exp.Window) and is_long(node) and not is_long(node.this):
        return as_long(update_facts(node, size=0))
    if isinstance(node, _PASSING) or call_name(node) in _CONVERSIONS:
        return node
    if not any(map(is_long, [node, *_operands(node), *compared_columns(node)])):
        return node
    for value in uses.cut_operands(node):
        conversions.cut(value if is_long(value) else build.wrap(value, as_long))
    too_long = list(filter(uses.is_long_scalar, _must_be_short(node)))
    _narrow(too_long, node, context)
    if too_long and uses.is_long_scalar(node) and not _takes_long(node):
        update_facts(node, size=0)
        return as_long(node) if whole_call(node) is node else node
    operands = _operands(node)
    if isinstance(node, exp.Case | exp.EQ | exp.NEQ) or call_name(node) == "coalesce":
        for each in operands:
            widen(each)
    elif not (_takes_long(node) and type_of(node).is_text):
        return node
    elif not any(map(is_long, operands)):
        widen(operands[0])
    if is_long(node) or not type_of(node).is_text:
        return node
    short = as_short(node)
    update_facts(node, size=LONGEST_SHORT + 1, longest=None)
    return short


def _operands(node: exp.Expr) -> list[exp.Expr]:
    """List those of a call or an operator, or the results of a CASE."""
    found = arguments(node) if call_name(node) else list(node.iter_expressions())
    if isinstance(node, exp.Case):
        found = [when.args["true"] for when in node.args["ifs"]]
        found += filter(None, [node.args.get("default")])
    return list(filter(has_facts, found))


def _takes_long(node: exp.Expr) -> bool:
    if isinstance(node, exp.Cast):
        return type_of(node).kind is type_of(node.this).kind
    if construct_of(node) in (*uses.TAKE_LONG, *_JOINING):
        return not any(type_of(each).kind is Kind.BYTEA for each in _operands(node))
    return uses.is_joined_whole(node) or uses.is_picked_whole(node) or bool(_case_function(node))


def _must_be_short(node: exp.Expr) -> list[exp.Expr]:
    operands = _operands(node)
    construct, is_bytes = construct_of(node), any(type_of(o).kind is Kind.BYTEA for o in operands)
    if isinstance(node, exp.Case):
        return compared(node)
    if compared_query(node):
        return [*operands, *compared_columns(node)]
    if construct in (exp.EQ, exp.NEQ, "coalesce") or type_of(node).is_carried:
        return []
    if is_bytes:
        return [] if construct in ("length", "octet_length", exp.Cast) else operands
    return [] if construct in _JOINING else operands[_takes_long(node) :]


def _narrow(values: list[exp.Expr], user: exp.Expr, context: Context) -> None:
    use = "this comparison" if isinstance(user, exp.Predicate) else "this operator"
    narrowed = set(map(id, uses.narrowed_operands(user)))
    for value in values:
        if isinstance(user, exp.Cast) and not type_of(user).is_text:
            # No number, date or UUID is so long.
            build.wrap(value, as_short)
        else:
            convert = conversions.narrow if id(value) in narrowed else conversions.refuse
            convert(value, f"{user.name}()" if call_name(user) else use, context)


def _case_function(node: exp.Expr) -> str | None:
    """Tell the `translate` that stands for `lower` or `upper` under locale C."""
    if call_name(node) != "translate":
        return None
    return _CASES.get((text_of(node.expressions[1]) or "", text_of(node.expressions[2]) or ""))


@rule("long-case", "TRANSLATE reads only the start of a CLOB", "translate")
def change_case(node: exp.Expr, context: Context) -> exp.Expr | None:
    text, function = node.expressions[0], _case_function(node)
    if not (function and is_long(text)):
        return None
    known, name = facts(text), breaches.ASCII_TEXT
    place = context.locate(node)
    constant = any(breaches.breaks(name, each.name) for each in text.find_all(exp.Literal))
    context.assume(
        Assumption(name, _ASCII_LETTERS, place, known.columns, known.parameters, constant)
    )
    return render(f"{function}(:s)", s=text)


@rule("long-list", "a list of many rows needs a CLOB", "string_agg")
def collect_rows(node: exp.Expr, _: Context) -> exp.Expr | None:
    """Lower what `collect_text` has left as an array."""
    if not type_of(node).is_carried:
        return None
    item, keys = arguments(node)[0], {f"key{n}": key for n, key in enumerate(sort_keys(node))}
    order = " `ORDER BY` :" + ", :".join(keys) if keys else ""
    clauses = f"{' `FORMAT JSON`' * type_of(item).is_carried}{order} `RETURNING CLOB`"
    return render(f"JSON_ARRAYAGG(:x{clauses.replace('` `', ' ')})", x=item, **keys)


@rule("long-string-agg", "LISTAGG gives no CLOB", "string_agg")
def join_rows(node: exp.Expr, _: Context) -> exp.Expr | None:
    """Collect the texts as a JSON array, and make one string of its strings.

    Each ends in a full stop, so a quote after one is never a part of the text.
    """
    text, separator = arguments(node)
    if not is_long(text):
        return None
    item = render_strict(":separator || :x || '.'", separator=separator, x=text)
    keys = sort_keys(node)
    item = exp.Order(this=item, expressions=keys) if keys else item
    array = """REPLACE(REPLACE(JSON_ARRAYAGG(:x `RETURNING CLOB`), '.","'), '."]', '"]')"""
    template = f"SUBSTR(JSON_VALUE({array}, '$[0]' `RETURNING CLOB`), :start)"
    return render(template, x=item, start=len(separator.name.encode("utf-16-le")) // 2 + 1)


@rule("long-extreme", "MIN and MAX take no CLOB", "min", "max")
def pick_row(node: exp.Expr, _: Context) -> exp.Expr | None:
    """Collect the texts in order as a JSON array, which leaves out NULL, and take its first."""
    [text] = arguments(node)
    if not uses.is_long_scalar(text):
        return None
    beginning = build.call("DBMS_LOB.SUBSTR", text.copy(), build.number(SHORT_CHARACTERS))
    is_last = node.name == "max"
    key = exp.Ordered(this=beginning, desc=is_last or None, nulls_first=is_last)
    template = "JSON_VALUE(JSON_ARRAYAGG(:x `RETURNING CLOB`), '$[0]' `RETURNING CLOB`)"
    return render(template, x=exp.Order(this=text, expressions=[key]))


@rule("long-equality", "= takes no CLOB or BLOB", exp.EQ, exp.NEQ)
def equality(node: exp.Expr, _: Context) -> exp.Expr | None:
    if not is_long(node.this):
        return None
    order = build.call("DBMS_LOB.COMPARE", node.this, node.expression)
    return type(node)(this=order, expression=build.number(0))


@rule("join-bytes", "|| would join their hexadecimal digits", exp.DPipe)
def join_bytes(node: exp.Expr, _: Context) -> exp.Expr | None:
    if type_of(node).kind is not Kind.BYTEA:
        return None
    return render_strict('"UTL_RAW.CONCAT"(:a, :b)', a=node.this, b=node.expression)
