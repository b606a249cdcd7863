"""The values by which a query sorts, groups or drops duplicates."""

from collections.abc import Iterable, Iterator, Sequence

from sqlglot import exp

from sqlparity._compiler.annotations import Annotation
from sqlparity._compiler.facts import has_facts
from sqlparity._compiler.frontend.types.predicates import compared_query
from sqlparity._compiler.trees import branches, group_keys, names_output
from sqlparity._syntax.queries.walks import nodes_of, own_nodes

# Marks the occurrences of a GROUP BY key, which must be lowered alike for the target to match them.
GROUP_KEY = Annotation[bool]("group_key")


def sorted_by(select: exp.Expr) -> list[exp.Expr]:
    """List a query's sort keys, those of its windows and aggregates included."""
    keys = [node.this for node in own_nodes(select) if isinstance(node, exp.Ordered)]
    return fields_of(value for key in keys for value in _behind(key, select) if has_facts(value))


def matched_by(select: exp.Expr) -> list[exp.Expr]:
    """List the values that a query tests for equality outside of its predicates."""
    # A plain key comes before those of grouping sets, as the place to show for an assumption.
    keys = sorted(group_keys(select), key=lambda key: key.depth)
    for node in own_nodes(select):
        if isinstance(node, exp.Window):
            keys += node.args.get("partition_by") or []
        elif isinstance(node, exp.Distinct):
            on = node.args.get("on")
            keys += on.expressions if on else node.expressions
            keys += select.expressions if node.parent is select and not on else []
    if isinstance(select, exp.SetOperation) and _drops_duplicates(select) and not _is_link(select):
        keys += [each for branch in branches(select) for each in branch.expressions]
    return [value for key in keys for value in _behind(key.unalias(), select) if has_facts(value)]


def fields_of(values: Iterable[exp.Expr]) -> list[exp.Expr]:
    """List values, with the fields of each row in its place."""
    return [
        it
        for each in values
        for it in (each.expressions if isinstance(each, exp.Tuple) else [each])
    ]


def compared_columns(node: exp.Expr) -> list[exp.Expr]:
    """List the output values of the query in `x IN (query)` or `x = ANY (query)`."""
    selects = branches(query) if (query := compared_query(node)) else []
    return [each.unalias() for select in selects for each in select.expressions]


def _drops_duplicates(operation: exp.SetOperation) -> bool:
    return bool(operation.args.get("distinct")) or not isinstance(operation, exp.Union)


def _is_link(operation: exp.SetOperation) -> bool:
    """Tell the inside of a chain of one operator, whose last link matches all the same values."""
    outer = operation.parent
    return isinstance(outer, type(operation)) and _drops_duplicates(outer)


def _behind(key: exp.Expr, query: exp.Expr) -> list[exp.Expr]:
    """List the values that a key stands for, if it names an output column."""
    if not names_output(key):
        return [key]
    selects = branches(query)
    names = [each.alias for each in selects[0].expressions]
    if key.name not in names:
        return [key]
    return [select.expressions[names.index(key.name)].unalias() for select in selects]


def occurrences(select: exp.Expr, values: Sequence[exp.Expr]) -> Iterator[exp.Expr]:
    """Yield the nodes equal to any of `values` in the clauses from GROUP BY on."""
    wanted, kinds = set(values), set(map(type, values))
    later = [select.args.get(key) for key in ("group", "having", "order")]
    for clause in [*select.expressions, *filter(None, later)] if values else []:
        alike = (node for node in own_nodes(clause) if type(node) in kinds and has_facts(node))
        yield from (node for node in alike if node in wanted)


def mark_group_keys(tree: exp.Expr) -> None:
    """Mark every occurrence of a computed GROUP BY key."""
    for select in nodes_of(tree, exp.Select):
        computed = [key for key in group_keys(select) if not isinstance(key, exp.Column)]
        for node in occurrences(select, computed):
            GROUP_KEY.set(node, True)
