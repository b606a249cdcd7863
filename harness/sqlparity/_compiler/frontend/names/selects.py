"""Binds the clauses of one SELECT."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from sqlparity._compiler.annotations import NAME
from sqlparity._compiler.facts import facts, with_facts_of
from sqlparity._compiler.frontend.names import expressions
from sqlparity._compiler.frontend.names.annotate import annotate
from sqlparity._compiler.frontend.names.grouping import check_grouping
from sqlparity._compiler.frontend.names.joins import bind_from
from sqlparity._compiler.frontend.names.labels import UNNAMED, default_label
from sqlparity._compiler.frontend.names.locks import bind_locks
from sqlparity._compiler.frontend.names.scopes import Scope
from sqlparity._compiler.frontend.types.coercion import assign, settle
from sqlparity._compiler.frontend.types.datatypes import BIGINT, BOOLEAN
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.places import invalid, location, placed_at, refusal
from sqlparity._compiler.trees import (
    GROUPING_SETS,
    copy_tree,
    has_any,
    identifier,
    items_in,
    named,
    names_output,
)
from sqlparity._syntax.queries.walks import all_nodes, nodes_of, own_nodes

# Nested queries that each repeat the next one double at each level.
_MOST_REPEATED_NODES = 5000


def bind_select(select: exp.Select, outer: Scope, labels: Sequence[str]) -> exp.Select:
    """Bind a SELECT, but for its WITH. `labels` rename its first columns."""
    scope = _bind_from(select, outer)
    if has_any(select, "group", "distinct"):
        scope.subqueries = {}
    scope.is_grouped = has_any(select, "group", "having")
    inner = (it for each in select.args.get("windows") or () for it in nodes_of(each, exp.Select))
    nests_windows = any(has_any(each, "windows") for each in inner)
    _write_out_windows(select)
    bind_projections(select, scope, labels)
    expressions.bind_where(select, scope)
    if group := select.args.get("group"):
        _check_twin_keys(group, select, scope)
        _bind_group(group, select, scope)
    if having := select.args.get("having"):
        having.set("this", assign(expressions.bind_value(having.this, scope), BOOLEAN))
        if window := next((n for n in own_nodes(having) if isinstance(n, exp.Window)), None):
            raise invalid(window, "a window function is not allowed in HAVING")
    _bind_order(select, scope)
    if nests_windows:
        _limit_repeats(select, "query with its WINDOW clause")
    check_grouping(select, scope)
    _refresh_output_keys(select)
    bind_limits(select, outer)
    bind_locks(select, scope)
    return select


def output_key(projection: exp.Expr, written: exp.Expr) -> exp.Column:
    """Make the sort key that stands for an output column."""
    key = with_facts_of(exp.Column(this=identifier(projection.alias)), projection)
    return placed_at(key, location(written))


def find_output(key: exp.Expr, projections: Sequence[exp.Expr], clause: str) -> exp.Expr | None:
    """Return the output column that an unbound key gives by position or by name."""
    if isinstance(key, exp.Literal | exp.Null | exp.Boolean) or key.is_number:
        position = key.name if isinstance(key, exp.Literal) and not key.is_string else ""
        if not position.isdecimal() or not 1 <= int(position) <= len(projections):
            raise invalid(key, f"{clause} {key.sql()} is not the position of an output column")
        return projections[int(position) - 1]
    if not isinstance(key, exp.Column) or key.table:
        return None
    matches = [projection for projection in projections if NAME.of(projection) == key.name]
    if any(match.this != matches[0].this for match in matches[1:]):
        raise invalid(key, f"{clause} '{key.name}' is ambiguous; use the column's position")
    return matches[0] if matches else None


def bind_limits(query: exp.Expr, outer: Scope) -> None:
    """Bind LIMIT, FETCH and OFFSET, which cannot see the query's own columns."""
    for clause in ("limit", "offset"):
        node = query.args.get(clause)
        if node is None:
            continue
        key = "count" if isinstance(node, exp.Fetch) else "expression"
        written = node.args.get(key) or exp.Literal.number(1)
        if isinstance(written, exp.Var | exp.Null):
            query.set(clause, None)
            continue
        if isinstance(written, exp.Identifier):
            written = exp.Column(this=written)
        count = expressions.bind_row_value(written, outer.inner(), clause.upper())
        if not facts(count).type.is_integer:
            count = assign(count, BIGINT)
        options = node.args.get("limit_options")
        if isinstance(node, exp.Fetch) and not (options and options.args.get("with_ties")):
            query.set(clause, exp.Limit(expression=count))
        elif isinstance(node, exp.Fetch) and not query.args.get("order"):
            raise invalid(node, "WITH TIES needs an ORDER BY")
        else:
            node.set(key, count)


def _bind_from(select: exp.Select, outer: Scope) -> Scope:
    clause = select.args.get("from_")
    if not clause:
        if select.args.get("joins"):
            raise invalid(select.args["joins"][0], "syntax error: JOIN needs a FROM before it")
        return outer.inner()
    joined = bind_from(clause.this, select.args.get("joins") or [], outer)
    clause.set("this", joined.first)
    select.set("joins", joined.joins or None)
    return outer.inner(joined.items, joined.fields)


def _write_out_windows(select: exp.Select) -> None:
    definitions: dict[str, exp.Expr] = {}
    for window in select.args.pop("windows", None) or ():
        if window.name in definitions:
            raise invalid(window, f"window '{window.name}' is defined twice")
        _inherit(window, definitions)
        definitions[window.name] = window
    for node in own_nodes(select):
        if isinstance(node, exp.Window):
            _inherit(node, definitions)


def _inherit(window: exp.Expr, definitions: dict[str, exp.Expr]) -> None:
    base_name = window.args.get("alias")
    if base_name is None:
        return
    if base_name.name not in definitions:
        raise invalid(base_name, f"unknown window '{base_name.name}'")
    base = definitions[base_name.name].copy()
    for part in ("partition_by", "order", "spec"):
        if window.args.get(part) and (base.args.get(part) or part == "partition_by"):
            raise invalid(base_name, f"a clause of window '{base_name.name}' cannot be overridden")
        window.set(part, window.args.get(part) or base.args.get(part))
    window.set("alias", None)


def bind_projections(select: exp.Expr, scope: Scope, labels: Sequence[str]) -> None:
    """Bind a select list, or that of RETURNING."""
    if not select.expressions:
        raise refusal(select, "a SELECT of no columns is not supported", "select a constant")
    names = Names()
    projections = []
    for index, (value, name, comments) in enumerate(_expanded(select, scope)):
        stem = labels[index] if index < len(labels) else name
        projection = named(value, names.fresh(f"column{index + 1}" if stem == UNNAMED else stem))
        NAME.set(projection, name)
        projection.add_comments(comments)
        projections.append(projection)
    select.set("expressions", projections)


def _expanded(select: exp.Expr, scope: Scope) -> Iterator[tuple[exp.Expr, str, list[str]]]:
    for written in select.expressions:
        comments = written.pop_comments()
        if isinstance(written, exp.Star | exp.Column) and written.is_star:
            fields = scope.fields_of(written) if isinstance(written, exp.Column) else scope.fields
            if not fields:
                raise invalid(written, "* needs a FROM")
            for field in fields:
                yield scope.read(field, written), field.name, comments
                comments = []
            continue
        value = expressions.resolve(written.unalias(), scope)
        if isinstance(value, exp.Star):
            raise invalid(written, "syntax error: * cannot have an alias")
        name = written.alias if isinstance(written, exp.Alias) else default_label(value)
        yield annotate(value), name, comments


def _check_twin_keys(group: exp.Expr, select: exp.Select, scope: Scope) -> None:
    """In grouping sets, two equal output columns are two keys if the later one is named."""
    for key in _written_keys(group) if group.find(exp.Rollup, exp.Cube, exp.GroupingSets) else ():
        output = _named_output(key, select, scope)
        if output and output is not next(e for e in select.expressions if e.this == output.this):
            feature = "a grouping set of one of two equal output columns"
            scope.binder.postgres_only(key, feature, "select them in a subquery, and group outside")


def _written_keys(group: exp.Expr) -> Iterator[exp.Expr]:
    for key in group.expressions:
        yield from _written_keys(key) if isinstance(key, GROUPING_SETS) else [key]


def _named_output(key: exp.Expr, select: exp.Select, scope: Scope) -> exp.Expr | None:
    is_input = isinstance(key, exp.Column) and any(f.name == key.name for f in scope.fields)
    return None if is_input else find_output(key, select.expressions, "GROUP BY")


def _bind_group(group: exp.Expr, select: exp.Select, scope: Scope) -> None:
    keys: list[exp.Expr] = []
    for key in group.expressions:
        if isinstance(key, GROUPING_SETS):
            _bind_group(key, select, scope)
            is_plain_list = isinstance(key, exp.Tuple) and isinstance(group, exp.Group)
            keys += key.expressions if is_plain_list and key.expressions else [key]
            continue
        output = _named_output(key, select, scope)
        keys.append(_copy_as_key(output) if output else expressions.bind_value(key, scope))
        settle(keys[-1])
        expressions.forbid_aggregates(keys[-1], "GROUP BY", scope)
    group.set("expressions", keys)


def _copy_as_key(output: exp.Expr) -> exp.Expr:
    value: exp.Expr = output.this
    if value.find(exp.Group):
        _limit_repeats(output, "key of GROUP BY")
    return copy_tree(value)


def _limit_repeats(node: exp.Expr, what: str) -> None:
    if len(all_nodes(node)) > _MOST_REPEATED_NODES:
        reason = f"written out, this {what} has over {_MOST_REPEATED_NODES:,} parts"
        raise refusal(node, reason, "compute the inner query in a subquery of FROM")


def _bind_order(select: exp.Select, scope: Scope) -> None:
    distinct = select.args.get("distinct")
    on = distinct and distinct.args.get("on")
    sorted_by = []
    for ordered in items_in(select, "order"):
        key = _sort_key(ordered.this, select, scope, "ORDER BY")
        if distinct and not on and not names_output(key):
            raise invalid(key, "with DISTINCT, each key of ORDER BY must be an output column")
        ordered.set("this", key)
        sorted_by.append(key)
    if not distinct or not on:
        return
    written = on.expressions if isinstance(on, exp.Tuple) else [on]
    keys = [_sort_key(key, select, scope, "DISTINCT ON") for key in written]
    distinct.set("on", exp.Tuple(expressions=keys))
    if not set(keys).issuperset(list(dict.fromkeys(sorted_by))[: len(set(keys))]):
        raise invalid(keys[0], "ORDER BY must start with the keys of DISTINCT ON")


def _sort_key(written: exp.Expr, select: exp.Select, scope: Scope, clause: str) -> exp.Expr:
    output = find_output(written, select.expressions, clause)
    if output and facts(output).volatile:
        return output_key(output, written)
    value = output.this if output else settle(expressions.bind_value(written, scope))
    output = next((each for each in select.expressions if each.this == value), None)
    return output_key(output, written) if output else value


def _refresh_output_keys(select: exp.Select) -> None:
    """Grouping sets may have made the output columns nullable."""
    if not select.args.get("group"):
        return
    by_name = {projection.alias: projection for projection in select.expressions}
    for clause in filter(None, map(select.args.get, ("order", "distinct"))):
        for node in filter(names_output, own_nodes(clause)):
            with_facts_of(node, by_name[node.name])
