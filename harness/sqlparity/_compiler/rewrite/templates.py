"""SQL fragments with holes, so that a rule reads like the SQL that it emits.

A vendor's own words go in backticks, after an argument of a call or after IS:

    JSON_OBJECT(:k `VALUE` :v `FORMAT JSON`, 'n' `VALUE` 1)        :x IS `JSON (STRICT)`

A subquery names its source without AS, and its columns by that name: `SELECT j.value FROM F(:x) j`.
Its own aggregates must read such a column, since any other belongs to the query around it.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from sqlglot import exp, parse_one

from sqlparity._compiler.analysis.constructs import construct_of
from sqlparity._compiler.annotations import CLAUSE_WORDS
from sqlparity._compiler.facts import has_facts, is_nullable
from sqlparity._compiler.rewrite.build import number
from sqlparity._compiler.rewrite.rules import Construct, Context, Rule
from sqlparity._compiler.rewrite.sharing import borrowing, share
from sqlparity._compiler.trees import copy_tree, native_type
from sqlparity._syntax.queries.walks import bottom_up, nodes_of

# sqlglot translates the functions and types that it knows, so it is not shown their names.
_DISGUISE = "__"
_FUNCTION = re.compile(r"(?<!AS )\b(?!(?:TRY_)?CAST\(|EXTRACT\()([A-Z][A-Z0-9_]*)\(")
_TYPE = re.compile(r" AS (\w+(?:\([^)]*\))?)\)")
_WORDS = re.compile(r"( IS)? `([^`]*)`(,|(?=\)))?")


def render(template: str, **operands: exp.Expr | int) -> exp.Expr:
    """Fill each `:name` of a template. An operand that is needed twice is computed once."""
    holder = exp.Tuple(expressions=[copy_tree(_parse(template))])
    holes = nodes_of(holder, exp.Placeholder)
    uses = Counter(hole.name for hole in holes)
    values = {name: number(it) if isinstance(it, int) else it for name, it in operands.items()}
    shared = {name: share(values[name]) for name, count in uses.items() if count > 1}
    for hole in holes:
        hole.replace(copy_tree(shared[hole.name]) if hole.name in shared else values[hole.name])
    filled: exp.Expr = holder.expressions[0]
    return filled.pop()


def render_strict(template: str, **operands: exp.Expr | int) -> exp.Expr:
    """Fill a template that would not give NULL for a NULL operand, and make it do so."""
    tests = [
        f":{name} IS NOT NULL"
        for name, operand in operands.items()
        if isinstance(operand, exp.Expr) and has_facts(operand) and is_nullable(operand)
    ]
    guarded = f"CASE WHEN {' AND '.join(tests)} THEN {template} END" if tests else template
    return render(guarded, **operands)


def nest(template: str, **parts: object) -> str:
    """Make a template of another, with further templates in some of its holes."""
    return re.sub(r":(\w+)", lambda it: f"({parts[it[1]]})" if it[1] in parts else it[0], template)


def lettered(operands: Iterable[exp.Expr]) -> dict[str, exp.Expr]:
    """Name operands `:a`, `:b`, `:c` and so on."""
    return dict(zip("abcdef", operands, strict=False))


def templates(name: str, why: str, table: Mapping[Construct, str]) -> Rule:
    """Make a rule of a template for each construct, whose operands are lettered."""

    def fill(node: exp.Expr, _: Context) -> exp.Expr:
        return render(table[construct_of(node)], **lettered(node.iter_expressions()))

    return Rule(name, why, tuple(table), fill)


def kept(node: exp.Expr) -> exp.Expr:
    """Accept a node as the target's own."""
    if isinstance(node, exp.Anonymous):
        node.set("this", node.name.upper())
    return node


def same(*constructs: Construct, when: Callable[[exp.Expr], bool] = lambda _: True) -> Rule:
    """Make a rule that accepts what the target spells and computes as PostgreSQL does."""
    return Rule("same", "", constructs, lambda node, _: kept(node) if when(node) else None)


def cast(value: exp.Expr, spelling: str) -> exp.Expr:
    """Cast a lowered value to a type in the target's spelling."""
    return exp.Cast(this=value, to=native_type(spelling))


@cache
def _parse(template: str) -> exp.Expr:
    phrases: list[str] = []

    def as_argument(found: re.Match[str]) -> str:
        after_is, phrase, comma = found.groups()
        phrases.append(phrase if after_is else phrase + (comma or ""))
        name = f"{_DISGUISE}{len(phrases) - 1}"
        return f" IS {name}{comma or ''}" if after_is else f", {name}{',' * (comma != '')}"

    plain = _WORDS.sub(as_argument, template)
    disguised = _TYPE.sub(r' AS "#\1")', _FUNCTION.sub(rf"\1{_DISGUISE}(", plain))
    holder = exp.Tuple(expressions=[parse_one(disguised)])
    for node in bottom_up(holder):
        if isinstance(node, exp.Anonymous) and node.name == f"TRIM{_DISGUISE}":
            # `TRIM(characters, text)` is how a template writes `TRIM(characters FROM text)`.
            node.replace(exp.Trim(expression=node.expressions[0], this=node.expressions[1]))
        elif isinstance(node, exp.Anonymous):
            node.set("this", node.name.removesuffix(_DISGUISE))
        elif isinstance(node, exp.Cast):
            node.set("to", native_type(node.to.sql().strip('"#')))
        elif isinstance(node, exp.Div):
            node.set("typed", True)
        elif isinstance(node, exp.Column) and node.name.startswith(_DISGUISE):
            phrase = node.replace(exp.Var(this=phrases[int(node.name.removeprefix(_DISGUISE))]))
            CLAUSE_WORDS.set(phrase, True)
        elif isinstance(node, exp.Column) and not node.table:
            node.replace(exp.Var(this=node.name))
        elif isinstance(node, exp.Select):
            borrowing(node)
        elif isinstance(node, exp.Paren):
            node.replace(node.this)
    parsed: exp.Expr = holder.expressions[0]
    return parsed.pop()
