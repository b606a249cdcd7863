"""Oracle's recursive CTEs: one anchor, listed columns, and a check for cycles."""

from __future__ import annotations

from collections.abc import Sequence

from sqlglot import exp

from sqlparity._compiler.facts import Facts
from sqlparity._compiler.frontend.names.annotate import annotate
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import recursion
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.trees import identifier, table_alias
from sqlparity._core.types import Kind


@rule("one-anchor", "a recursive CTE is one SELECT, UNION ALL, and another", exp.CTE)
def merge_anchors(cte: exp.CTE, context: Context) -> exp.Expr | None:
    if not recursion.is_recursive(cte) or isinstance(cte.this.this, exp.Select):
        return None
    recursion.lone_anchor(cte, context)
    return cte


@rule("no-false-cycles", "Oracle would stop at what it takes for a cycle (ORA-32044)", exp.CTE)
def count_steps(cte: exp.CTE, context: Context) -> exp.Expr | None:
    """Name as the CYCLE column one that never repeats, and add one if there is none."""
    if not recursion.is_recursive(cte) or cte.args.get("cycle"):
        return None
    counter = recursion.counter_of(cte)
    if counter is None:
        counter = recursion.new_column(cte, "depth")
        one = build.typed_one()
        so_far = build.column(recursion.self_references(cte)[0].alias, counter, one)
        recursion.carry(cte, counter, [one], annotate(exp.Add(this=so_far, expression=one.copy())))
    cte.set("cycle", [identifier(counter)])
    return cte


@rule("recursive-columns", "Oracle wants a recursive CTE's columns listed", exp.CTE)
def list_columns(cte: exp.CTE, context: Context) -> exp.Expr | None:
    if not recursion.is_recursive(cte):
        return None
    names = [each.alias for each in cte.this.this.expressions]
    cte.set("alias", table_alias(cte.alias, names))
    return cte


def _is_held_as_number(known: Facts, values: Sequence[exp.Expr]) -> bool:
    return (known.type.is_number and not known.type.is_float) or known.type.kind is Kind.BOOLEAN


match_types = recursion.matching_types(_is_held_as_number)
