"""Choosing among values: CASE, COALESCE, NULLIF, GREATEST and LEAST."""

from collections.abc import Sequence

from sqlglot import exp

from sqlparity._compiler.facts import facts, is_nullable, with_facts
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.rewrite.templates import lettered, render
from sqlparity._compiler.trees import chain

_MOST_IN_ONE_CASE = 4


@rule("lone-argument", "it needs two arguments", "coalesce", "greatest", "least")
def lone_argument(node: exp.Expr, _: Context) -> exp.Expr | None:
    return None if node.expressions[1:] else node.expressions[0]


@rule("greatest-least", "no GREATEST or LEAST skips NULLs", "greatest", "least")
def greatest_least(node: exp.Expr, _: Context) -> exp.Expr:
    return _extreme(node.expressions, ">=" if node.name == "greatest" else "<=")


def _extreme(values: Sequence[exp.Expr], beats: str) -> exp.Expr:
    if len(values) > _MOST_IN_ONE_CASE:
        halves = values[: len(values) // 2], values[len(values) // 2 :]
        return _extreme([_extreme(half, beats) for half in halves], beats)
    operands = lettered(values)
    names = list(operands)
    whens = []
    for position, name in enumerate(names[:-1], 1):
        tests = [
            f"(:{name} {beats} :{other} OR :{other} IS NULL)"
            if is_nullable(operands[other])
            else f":{name} {beats} :{other}"
            for other in names[position:]
        ]
        whens.append(f"WHEN {' AND '.join(tests)} THEN :{name}")
    chosen = render(f"CASE {' '.join(whens)} ELSE :{names[-1]} END", **operands)
    return with_facts(chosen, facts(values[0]), nullable=all(map(is_nullable, values)))


@rule("count-nulls", "there is no such function", "num_nulls", "num_nonnulls")
def count_nulls(node: exp.Expr, _: Context) -> exp.Expr:
    test = ":x IS NULL" if node.name == "num_nulls" else ":x IS NOT NULL"
    counts = [render(f"CASE WHEN {test} THEN 1 ELSE 0 END", x=x) for x in list(node.expressions)]
    return chain(exp.Add, counts)
