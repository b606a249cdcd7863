"""Occurrences of GROUP BY keys, which must all be lowered alike for the target to match them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from sqlglot import exp

from sqlparity._compiler.annotations import Annotation
from sqlparity._compiler.facts import has_facts
from sqlparity._compiler.trees import group_keys, nodes_of, own_nodes

_KEY = Annotation[bool]("group_key")


def occurrences(select: exp.Expr, values: Sequence[exp.Expr]) -> Iterator[exp.Expr]:
    """Yield the nodes equal to any of `values` in the clauses from GROUP BY on."""
    kinds = {type(value) for value in values}
    later = [select.args.get(key) for key in ("group", "having", "order")]
    for clause in [*select.expressions, *filter(None, later)] if values else []:
        yield from (
            n for n in own_nodes(clause) if type(n) in kinds and has_facts(n) and n in values
        )


def mark_group_keys(tree: exp.Expr) -> None:
    """Mark every occurrence of a computed GROUP BY key."""
    for select in nodes_of(tree, exp.Select):
        computed = [key for key in group_keys(select) if not isinstance(key, exp.Column)]
        for node in occurrences(select, computed):
            _KEY.set(node, True)


def is_group_key(node: exp.Expr) -> bool:
    """Tell whether `mark_group_keys` marked a node."""
    return bool(_KEY.get(node))
