"""The operators and functions of arrays, in terms of `unnest`, `array_agg` and `array_cat`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sqlglot import exp

from sqlparity._compiler.analysis.collections import passes_order_on
from sqlparity._compiler.analysis.constructs import construct_of
from sqlparity._compiler.breaches import MARKER_CODE
from sqlparity._compiler.facts import (
    facts,
    has_facts,
    is_nullable,
    type_of,
    with_facts,
    with_facts_of,
)
from sqlparity._compiler.frontend.names.annotate import annotate, is_volatile
from sqlparity._compiler.frontend.names.selects import output_key
from sqlparity._compiler.frontend.types.array_operations import is_array, quantified_array
from sqlparity._compiler.frontend.types.arrays import converts_unchanged, written_value
from sqlparity._compiler.frontend.types.calls import call, call_name
from sqlparity._compiler.frontend.types.constants import integer_of
from sqlparity._compiler.frontend.types.datatypes import TEXT
from sqlparity._compiler.frontend.types.derived import computed
from sqlparity._compiler.frontend.types.sizes import is_long, let_aggregates_grow
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.places import location, placed_at
from sqlparity._compiler.rewrite import build, conditions
from sqlparity._compiler.rewrite.arrays.arrival import order_of_rows
from sqlparity._compiler.rewrite.operands import is_long_operand, rewrite_once
from sqlparity._compiler.rewrite.queries import layers, scopes
from sqlparity._compiler.rewrite.rules import Construct, Context, rule
from sqlparity._compiler.rewrite.source_templates import bound
from sqlparity._compiler.rewrite.templates import lettered
from sqlparity._compiler.trees import (
    column_of,
    derived,
    group_keys,
    has_any,
    keeping_comments,
    named,
    names_output,
    outputs,
)
from sqlparity._core.types import Kind, SqlType
from sqlparity._syntax.queries.walks import all_nodes, children, own_nodes

_NAME = "array-elements"
_WHY = "an array is JSON text, whose elements are read as rows"
# In one expression. Each is a subquery or two, which the vendors nest only so deep.
_MOST_STEPS = 64

_A, _B = (f"unnest({each}) WITH ORDINALITY AS {each}_item (element, ordinal)" for each in "ab")
_COUNT = f"(SELECT count(*)::int FROM {_A})"
_IS_B = "element IS NOT DISTINCT FROM b"
# Not PostgreSQL's: our own function, which gives a text that sorts as an array does.
_SORT_TEXT = "sort_text"
_SORTED_INTEGER = f"lpad((element + {2**63})::text, 20, '0')"
# It ends in what sorts before any character.
_SORTED_TEXT = "replace(element, chr(1), chr(1) || '2') || chr(1) || '1'"
_SYMBOLS: dict[type[exp.Expr], str] = {
    exp.EQ: "=",
    exp.NEQ: "<>",
    exp.LT: "<",
    exp.LTE: "<=",
    exp.GT: ">",
    exp.GTE: ">=",
    exp.Like: "LIKE",
    exp.ILike: "ILIKE",
    exp.RegexpLike: "~",
    exp.RegexpILike: "~*",
}


def _collected(value: str, where: str = "") -> str:
    rows = f"{_A} WHERE {where}" if where else _A
    return f"(SELECT coalesce(array_agg({value} ORDER BY ordinal), '{{}}') FROM {rows})"


def _contains(whole: str, part: str) -> str:
    return (
        f"NOT EXISTS (SELECT 1 FROM unnest({part}) AS wanted (element) WHERE NOT EXISTS"
        f" (SELECT 1 FROM unnest({whole}) AS held (element) WHERE held.element = wanted.element))"
    )


_EQUAL = (
    f"{_COUNT} = (SELECT count(*)::int FROM {_B}) AND NOT EXISTS (SELECT 1 FROM {_A} JOIN {_B}"
    " ON b_item.ordinal = a_item.ordinal WHERE a_item.element IS DISTINCT FROM b_item.element)"
)
_NOT_DISTINCT = f"(a IS NULL) = (b IS NULL) AND {_EQUAL}"
# A template of the lettered operands, and those of them for which a NULL must be passed on.
_TEMPLATES: dict[Construct, tuple[str, str]] = {
    "array_append": ("array_cat(a, ARRAY[b])", ""),
    "array_prepend": ("array_cat(ARRAY[a], b)", ""),
    "array_remove": (_collected("element", "element IS DISTINCT FROM b"), "a"),
    "array_replace": (_collected(f"CASE WHEN {_IS_B} THEN c ELSE element END"), "a"),
    "array_position": (f"(SELECT min(ordinal)::int FROM {_A} WHERE {_IS_B})", ""),
    "array_positions": (_collected("ordinal::int", _IS_B), "a"),
    "array_ndims": (f"(SELECT min(ordinal)::int FROM {_A})", ""),
    "cardinality": (_COUNT, "a"),
    "nullif": ("CASE WHEN a = b THEN NULL ELSE a END", ""),
    exp.ArrayContainsAll: (_contains("a", "b"), "ab"),
    exp.ArrayContainedBy: (_contains("b", "a"), "ab"),
    exp.NullSafeEQ: (_NOT_DISTINCT, ""),
    exp.NullSafeNEQ: (f"NOT ({_NOT_DISTINCT})", ""),
}


def _filled(node: exp.Expr, template: str, strict: str, context: Context, **given: Any) -> exp.Expr:
    """Bind a template, so that it gives NULL if any of the operands `strict` is NULL."""
    given = given or lettered(node.iter_expressions())
    nullable = [name for name in strict if name in given and is_nullable(given[name])]
    known = " AND ".join(f"{name} IS NOT NULL" for name in nullable)
    if known and not conditions.is_condition(node):
        template = f"CASE WHEN {known} THEN {template} END"
    elif known and _null_counts_as_true(node):
        template = " OR ".join([*(f"{name} IS NULL" for name in nullable), f"({template})"])
    elif known:
        template = f"{known} AND ({template})"
    filled = bound(template, context, **given)
    if is_long(node):
        let_aggregates_grow(filled)
    return filled


def _null_counts_as_true(condition: exp.Expr) -> bool:
    return len(conditions.negations(condition)) % 2 == 1


def _from_table(node: exp.Expr, context: Context) -> exp.Expr:
    return _filled(node, *_TEMPLATES[construct_of(node)], context)


def _quantified(node: exp.Expr, context: Context) -> exp.Expr:
    is_any, symbol = isinstance(node.expression, exp.Any), _SYMBOLS[type(node)]
    quantifier, rows = "ANY" if is_any else "ALL", "unnest(a) AS item (element)"
    test = f"x {'NOT ' * bool(node.args.get('negate'))}{symbol} element"
    if symbol == ("=" if is_any else "<>"):
        template = f"x {'' if is_any else 'NOT '}IN (SELECT element FROM {rows})"
    elif symbol[0] in "<=>":
        template = f"x {symbol} {quantifier} (SELECT element FROM {rows})"
    elif is_any and conditions.only_filters(node):
        template = f"EXISTS (SELECT 1 FROM {rows} WHERE {test})"
    else:
        template = f"1 = {quantifier} (SELECT ({test})::int FROM {rows})"
    # With no rows ANY is false and ALL true, which may have the effect of NULL.
    is_right = conditions.is_condition(node) and is_any != _null_counts_as_true(node)
    strict = "" if is_right else "a"
    return _filled(node, template, strict, context, x=node.this, a=node.expression.this)


def _overlap(node: exp.Expr, context: Context) -> exp.Expr:
    template = f"EXISTS (SELECT 1 FROM {_A} WHERE element = ANY (b))"
    return _filled(node, template, "" if conditions.only_filters(node) else "ab", context)


def _equality(node: exp.Expr, context: Context) -> exp.Expr:
    first, second = sorted(node.iter_expressions(), key=_is_empty)
    template = f"NOT EXISTS (SELECT 1 FROM {_A})" if _is_empty(second) else _EQUAL
    if isinstance(node, exp.NEQ):
        template = template.removeprefix("NOT ") if _is_empty(second) else f"NOT ({template})"
    return _filled(node, template, "ab", context, a=first, b=second)


def _is_empty(array: exp.Expr) -> bool:
    return written_value(array.this if isinstance(array, exp.Cast) else array) in ("{}", [])


def _bound_of_dimension(node: exp.Expr, context: Context) -> exp.Expr:
    extreme = "min" if node.name == "array_lower" else "max"
    where = "" if integer_of(node.expressions[1]) == 1 else " WHERE b = 1"
    return _filled(node, f"(SELECT {extreme}(ordinal)::int FROM {_A}{where})", "", context)


def _concatenation(node: exp.Expr, _: Context) -> exp.Expr:
    operands = list(node.iter_expressions())
    arrays = (each if is_array(each) else exp.Array(expressions=[each]) for each in operands)
    return annotate(call("array_cat", *arrays))


def _subscript(node: exp.Expr, context: Context) -> exp.Expr:
    [index] = node.expressions
    is_listed = isinstance(node.this, exp.Array) and not node.this.find(exp.Query)
    if is_listed and not isinstance(index, exp.Slice):
        numbered = enumerate(node.this.expressions, 1)
        choice = build.case(*((build.number(n), each.copy()) for n, each in numbered))
        choice.set("this", index)
        return annotate(choice)
    if not isinstance(index, exp.Slice):
        template = f"(SELECT element FROM {_A} WHERE ordinal = b)"
        return _filled(node, template, "", context, a=node.this, b=index)
    ends = {name: end for name, end in (("b", index.this), ("c", index.expression)) if end}
    tests = {"b": "ordinal >= b", "c": "ordinal <= c"}
    template = _collected("element", " AND ".join(map(tests.__getitem__, ends)))
    return _filled(node, template, "abc", context, a=node.this, **ends)


def _to_string(node: exp.Expr, context: Context) -> exp.Expr:
    is_boolean = type_of(node.expressions[0]).element == SqlType(Kind.BOOLEAN)
    text = "left(element::text, 1)" if is_boolean else "element::text"
    text = f"coalesce({text}, c)" if node.expressions[2:] else text
    joined = f"(SELECT string_agg({text}, b ORDER BY ordinal) FROM {_A})"
    return _filled(node, f"coalesce({joined}, '')", "ab", context)


def _cast(node: exp.Cast, context: Context) -> exp.Expr:
    wanted = type_of(node).element or type_of(node)
    if wanted.labels:
        spelt = exp.to_identifier(node.to.expressions[0].text("kind"), quoted=True).sql("postgres")
    else:
        spelt = str(wanted.bare if wanted.is_text else wanted)
    converted = _filled(node, _collected(f"element::{spelt}"), "a", context, a=node.this)
    # A length is left to the assumption on it: only a cast that is written would cut the text.
    return build.cast_to(converted, type_of(node)) if wanted.length else converted


def _split_at_matches(node: exp.Expr, context: Context) -> exp.Expr:
    marker = f"chr({MARKER_CODE})"
    parts = f"string_to_array(regexp_replace(a, b, {marker}, 'g'), {marker})"
    return _filled(node, f"CASE WHEN length(a) = 0 THEN ARRAY[''] ELSE {parts} END", "", context)


def _split_with_nulls(node: exp.Expr, context: Context) -> exp.Expr:
    return _filled(node, "array_replace(string_to_array(a, b), c, NULL)", "", context)


def _of_query(node: exp.Expr, context: Context) -> exp.Expr:
    """Make an `array_agg` of `ARRAY(SELECT ...)`."""
    query, alias = node.expressions[0], context.fresh("listed")
    if passes_order_on(query) and (as_read := order_of_rows(query)):
        query.set("order", exp.Order(expressions=as_read))
    keys = [key.copy() for key in scopes.sort_keys(query)]
    taken = Names(each.alias for each in outputs(query))
    for key, written in zip(keys, scopes.sort_keys(query), strict=True):
        if not names_output(key.this):
            query.append("expressions", named(key.this.copy(), taken.fresh("sort_key")))
            written.set("this", output_key(query.expressions[-1], key))
        key.set("this", column_of(alias, key.this, written.this.name))
    if not has_any(query, "limit", "offset", "distinct"):
        query.set("order", None)
    value = layers.columns_of(query, alias)[0]
    collected = call("array_agg", exp.Order(this=value, expressions=keys) if keys else value)
    whole = annotate(call("coalesce", collected, exp.Literal.string("{}")))
    if is_long(node):
        let_aggregates_grow(whole)
    select = build.select_from(derived(query, alias), [named(whole, "elements")])
    build.move_clauses(query, select, ["with_"])
    return exp.Subquery(this=select)


def _sort_text(node: exp.Expr, context: Context) -> exp.Expr:
    element = type_of(node.expressions[0]).element or TEXT
    part = _SORTED_TEXT if element.is_text else _SORTED_INTEGER
    tagged = f"CASE WHEN element IS NULL THEN '2' ELSE '1' || {part} END"
    joined = f"string_agg({tagged}, '' ORDER BY ordinal)"
    return _filled(node, f"(SELECT concat('.', {joined}) FROM {_A})", "a", context)


def _sort_by_texts(select: exp.Select) -> None:
    """Sort arrays of integers or text, such as the paths of a recursion, by their texts."""
    for key in [] if select.args.get("distinct") else scopes.sort_keys(select):
        value = scopes.key_value(select, key.this)
        element = type_of(value).element if is_array(value) else None
        if element and (element.is_integer or element.bare == TEXT):
            known = replace(computed(TEXT, [facts(value)]), volatile=is_volatile(value))
            key.set("this", with_facts(call(_SORT_TEXT, value.copy()), known))


Respell = Callable[[Any, Context], exp.Expr]
_RESPELLINGS: dict[Construct, Respell] = {
    **dict.fromkeys(_TEMPLATES, _from_table),
    **dict.fromkeys(("array_length", "array_lower", "array_upper"), _bound_of_dimension),
    **dict.fromkeys((exp.EQ, exp.NEQ), _equality),
    exp.ArrayOverlaps: _overlap,
    exp.DPipe: _concatenation,
    exp.Bracket: _subscript,
    "array_to_string": _to_string,
    _SORT_TEXT: _sort_text,
}


def _respelling(node: exp.Expr) -> Respell | None:
    """Choose how to say a value, if it looks into an array and was understood."""
    if not has_facts(node) or type_of(node).kind is Kind.UNKNOWN:
        return None
    if type(node) in _SYMBOLS and quantified_array(node):
        return _quantified
    if isinstance(node, exp.Array):
        is_query = isinstance(next(iter(node.expressions), None), exp.Select | exp.SetOperation)
        return _of_query if is_query else None
    if isinstance(node, exp.Cast):
        is_of_arrays = is_array(node) and is_array(node.this)
        is_needed = is_of_arrays and not converts_unchanged(type_of(node.this), type_of(node))
        return _cast if is_needed else None
    if call_name(node) == "string_to_array" and node.expressions[2:]:
        return _split_with_nulls
    if call_name(node) == "regexp_split_to_array":
        return _split_at_matches
    respell = _RESPELLINGS.get(construct_of(node))
    is_understood = all if respell is _equality else any
    return respell if respell and is_understood(map(is_array, node.iter_expressions())) else None


@rule(_NAME, _WHY)
def respell(tree: exp.Expr, context: Context) -> exp.Expr | None:
    """Outermost first, so that each sees where it stands, and its operands as they were written."""
    pending, has_changed = [(tree, [0])], False
    while pending:
        node, steps = pending.pop()
        if isinstance(node, exp.Select):
            _sort_by_texts(node)
            _compute_operands_first(node, context)
        if spell := _respelling(node):
            steps = steps if steps[0] else [0]
            steps[0] += 1
            _check_can_be_copied(node, steps[0], context)
            place = location(node)
            spelt = rewrite_once(spell, _grows_long, node, context) or node
            result = keeping_comments(node, with_facts_of(spelt, node))
            pending.append((node.replace(placed_at(result, place)), steps))
            has_changed = True
        else:
            pending += [(each, steps) for each in children(node)]
    return tree if has_changed else None


def _grows_long(operand: exp.Expr) -> bool:
    respelt = [node for node in all_nodes(operand) if _respelling(node)]
    return is_long_operand(operand) or len(respelt) > 1


def _check_can_be_copied(node: exp.Expr, steps: int, context: Context) -> None:
    if steps > _MOST_STEPS:
        reason = f"these operations on arrays nest too deeply for {context.product}"
        context.refuse(node, reason, "compute the inner ones in a LATERAL join")
    if is_volatile(node) and not isinstance(node, exp.Array):
        context.refuse_random(node, "would draw a random operand of this array anew", "it")


def _compute_operands_first(select: exp.Select, context: Context) -> None:
    """Group keys, aggregates and windows would mean something else in a subquery."""
    if keys := [key for key in group_keys(select) if any(map(_respelling, own_nodes(key)))]:
        layers.below_groups(select, context, keys=keys)
    clauses = scopes.result_nodes(select)
    respelt = [node for clause in clauses for node in own_nodes(clause) if _respelling(node)]
    inside = {id(each) for node in respelt for each in all_nodes(node)}
    if inside and any(id(window) in inside for window in scopes.windows_of(select)):
        layers.above_windows(select, context)
    elif inside and any(id(each) in inside for each in scopes.aggregates_of(select)):
        layers.above_groups(select, context)
