"""Which query a column, an aggregate or a window function belongs to."""

from collections.abc import Collection, Iterable, Iterator

from sqlglot import exp

from sqlparity._compiler.annotations import BORROWS, READS_CTE
from sqlparity._compiler.frontend.names.annotate import is_volatile, whole_aggregate
from sqlparity._compiler.frontend.types.calls import is_aggregate
from sqlparity._compiler.trees import group_keys, identifier, names_output, outputs
from sqlparity._syntax.queries.walks import all_nodes, nodes_of, top_down

ROW_CLAUSES = ("from_", "joins", "where")
GROUP_CLAUSES = (*ROW_CLAUSES, "group", "having")
SORT_CLAUSES = ("order", "limit", "offset")


def clause_nodes(query: exp.Expr, clauses: Iterable[str]) -> list[exp.Expr]:
    """List the nodes that hold the given clauses."""
    held = [query.args.get(clause) for clause in clauses]
    return [node for each in held if each for node in (each if isinstance(each, list) else [each])]


def result_nodes(select: exp.Expr) -> list[exp.Expr]:
    """List the clauses that are evaluated after any grouping."""
    return clause_nodes(select, ("expressions", "having", "distinct", "order"))


def uses_of_keys(select: exp.Expr) -> dict[exp.Expr, list[exp.Expr]]:
    """List where each computed key of GROUP BY is repeated in those clauses."""
    keys = (key for key in group_keys(select) if not isinstance(key, exp.Column))
    uses: dict[exp.Expr, list[exp.Expr]] = {key: [] for key in keys}
    kinds = set(map(type, uses))
    for clause in result_nodes(select) if uses else ():
        for node in all_nodes(clause):
            if type(node) in kinds and node in uses:
                uses[node].append(node)
    return uses


def sources(holder: exp.Expr) -> Iterator[exp.Expr]:
    """Yield the items of a FROM, given its SELECT or the first item of a nested join."""
    if isinstance(holder, exp.Paren):
        yield from sources(holder.this)
    elif not isinstance(holder, exp.Select):
        yield holder
    for clause in clause_nodes(holder, ("from_", "joins")):
        yield from sources(clause.this)


def source_names(holder: exp.Expr) -> set[str]:
    return {source.alias for source in sources(holder)}


def outer_columns(node: exp.Expr) -> list[exp.Column]:
    """List the columns under a node whose tables are outside it."""
    nodes = all_nodes(node)
    aliases = [each for each in nodes if isinstance(each, exp.TableAlias)]
    inside = {alias.name for alias in aliases if not isinstance(alias.parent, exp.CTE)}
    columns = [each for each in nodes if isinstance(each, exp.Column)]
    return [each for each in columns if (table := each.table) and table not in inside]


def reads(node: exp.Expr, tables: Collection[str]) -> bool:
    return any(each.table in tables for each in outer_columns(node))


def repoint(node: exp.Expr, old_table: str, new_table: str) -> exp.Expr:
    """Make the columns of one table read another, and return the node."""
    for each in node.find_all(exp.Column):
        if each.table == old_table:
            each.set("table", identifier(new_table))
    return node


def cte_references(node: exp.Expr) -> list[exp.Table]:
    return [each for each in top_down(node) if isinstance(each, exp.Table) and READS_CTE.get(each)]


def references_to(cte: exp.CTE, within: exp.Expr) -> list[exp.Table]:
    return [table for table in cte_references(within) if table.name == cte.alias]


def has_subquery(node: exp.Expr) -> bool:
    return bool(nodes_of(node, exp.Select))


def bare_call(node: exp.Expr) -> exp.Expr:
    """Return the call under any OVER, FILTER and WITHIN GROUP."""
    while not isinstance(node, exp.Anonymous) and isinstance(node.this, exp.Expr):
        node = node.this
    return node


def is_windowed(call: exp.Expr) -> bool:
    """Tell whether OVER follows a call."""
    return call.arg_key == "this" and isinstance(call.parent, exp.Window)


def aggregates_of(select: exp.Expr) -> list[exp.Expr]:
    """List the aggregates and GROUPING calls over this SELECT's rows, in subqueries too."""
    calls = (
        whole_aggregate(node)
        for clause in result_nodes(select)
        for node in top_down(clause)
        if isinstance(node, exp.Anonymous) and (is_aggregate(node) or node.name == "grouping")
    )
    return [call for call in calls if not is_windowed(call) and _owner(call) is select]


def windows_of(select: exp.Expr) -> list[exp.Window]:
    return [
        window
        for clause in result_nodes(select)
        for window in top_down(clause)
        if isinstance(window, exp.Window) and home_of(window) is select
    ]


def home_of(node: exp.Expr) -> exp.Select | None:
    """Return the SELECT that a node was written in, before any helper subquery enclosed it."""
    return next((select for select in _selects_around(node) if not BORROWS.is_on(select)), None)


def _owner(aggregate: exp.Expr) -> exp.Select | None:
    """Return the innermost SELECT whose columns an aggregate reads."""
    tables = {each.table for each in outer_columns(aggregate)}
    owners = (select for select in _selects_around(aggregate) if tables & source_names(select))
    return next(owners, None) or home_of(aggregate)


def _selects_around(node: exp.Expr) -> Iterator[exp.Select]:
    select = node.parent_select
    while select is not None:
        yield select
        select = select.parent_select


def is_grouped(select: exp.Expr) -> bool:
    return bool(clause_nodes(select, ("group", "having")) or aggregates_of(select))


def varies(value: exp.Expr, select: exp.Expr) -> bool:
    """Tell whether a value can differ between the rows of a SELECT."""
    if reads(value, source_names(select)) or is_volatile(value):
        return True
    nodes = all_nodes(value)
    return any(isinstance(n, exp.Window) or is_aggregate(n) or names_output(n) for n in nodes)


def key_value(query: exp.Expr, key: exp.Expr) -> exp.Expr:
    """Return the expression that a key of ORDER BY or DISTINCT ON stands for."""
    if names_output(key) and isinstance(query, exp.Select):
        return next(each.unalias() for each in outputs(query) if each.alias == key.name)
    return key


def sort_keys(owner: exp.Expr) -> list[exp.Ordered]:
    order = owner.args.get("order")
    return list(order.expressions) if order else []
