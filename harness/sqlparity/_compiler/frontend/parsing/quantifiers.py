"""`x > ALL (array)` and its kin, as a test of each item where the array is written out."""

import re

from sqlglot import exp

from sqlparity._compiler.places import location, placed_at
from sqlparity._compiler.trees import chain
from sqlparity._syntax.queries.walks import all_nodes

# In nodes. Nested tests would otherwise grow exponentially.
_LARGEST_COPIED = 500
_SPACE = r"[ \t-\r]*"
_ITEM = r"""(?:"(?P<quoted>(?:[^"\\]|\\.)*)"|(?P<bare>[^\s"\\{},](?:[^"\\{},]*[^\s"\\{},])?))"""
_FLAT_ARRAY = re.compile(
    rf"{_SPACE}\{{(?:{_SPACE}{_ITEM}{_SPACE}(?:,(?!{_SPACE}\}})|(?=\}})))*{_SPACE}\}}{_SPACE}",
    re.DOTALL | re.ASCII,
)


def spelt_out(node: exp.Expr) -> exp.Expr:
    """Return the same test without the array, or the node itself if that cannot be done."""
    items, is_any = _items(node.expression.this), isinstance(node.expression, exp.Any)
    if items is None:
        return node
    if items and isinstance(node, exp.EQ if is_any else exp.NEQ):
        # This is how pg_dump writes IN.
        test = exp.In(this=node.this, expressions=items)
        return test if is_any else exp.Not(this=test)
    is_random = any("random" in each.name for each in node.find_all(exp.Anonymous))
    if is_random or node.this.find(exp.Query) or len(all_nodes(node.this)) > _LARGEST_COPIED:
        return node
    if not items:
        # Not a bare constant: the operand must still be bound, and may be an aggregate.
        answer = exp.Boolean(this=not is_any)
        unknown = exp.Is(this=node.this, expression=exp.Null())
        return exp.Case(ifs=[exp.If(this=unknown, true=answer)], default=answer.copy())
    tests: list[exp.Expr] = [type(node)(this=node.this.copy(), expression=each) for each in items]
    if node.args.get("negate"):
        tests = [exp.Not(this=test) for test in tests]
    return chain(exp.Or if is_any else exp.And, tests)


def _items(array: exp.Expr) -> list[exp.Expr] | None:
    item_type = None
    if isinstance(array, exp.Cast) and array.to.this is exp.DType.ARRAY:
        array, item_type = array.this, array.to.expressions[0]
    items: list[exp.Expr]
    if isinstance(array, exp.Array) and (array.expressions or item_type):
        items = array.expressions
    elif array.is_string and _FLAT_ARRAY.fullmatch(array.name):
        inside = array.name.strip()[1:-1]
        found = re.finditer(_ITEM, inside, re.DOTALL | re.ASCII)
        items = [placed_at(_constant(each), location(array)) for each in found]
    else:
        return None
    if any(isinstance(item, exp.Array | exp.Select | exp.SetOperation) for item in items):
        return None
    return [
        exp.Cast(this=each.copy(), to=item_type.copy()) if item_type else each for each in items
    ]


def _constant(item: re.Match[str]) -> exp.Expr:
    if item["bare"] is None:
        return exp.Literal.string(re.sub(r"(?s)\\(.)", r"\1", item["quoted"]))
    return exp.Null() if item["bare"].upper() == "NULL" else exp.Literal.string(item["bare"])
