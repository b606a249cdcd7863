"""The ORDER BY of a query, whose keys may name its outputs."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.comments import remark
from sqlparity._translator.common.expressions import bare, fingerprint, is_constant, is_star
from sqlparity._translator.common.forms import Query, SortKey
from sqlparity._translator.common.scopes import Scope, embedded
from sqlparity._translator.common.values import Value
from sqlparity._translator.common.windows import direction


def ordered(query: Query, node: exp.Expr, scope: Scope) -> Query:
    """Add the ORDER BY that a node may have. For a SELECT, `scope` has its sources."""
    if not (order := node.args.get("order")):
        return query
    scope.context.only(order, "expressions")
    if query.order or query.ending:
        query = query.nested()
    keys = [key for each in order.expressions if (key := _key(each, query, node, scope))]
    if (query.distinct or query.branches) and any(key.position is None for key in keys):
        # PostgreSQL sorts these only by their very outputs.
        positions = [_position(each, query, node, scope)[0] for each in order.expressions]
        outer = query.nested()
        pairs = zip(order.expressions, positions, strict=True)
        keys = [_of_output(each, outer, at, scope) for each, at in pairs if at is not None]
        query = outer
    return replace(query, order=tuple(keys), remarks={**query.remarks, "order": remark(order)})


def _key(key: exp.Expr, query: Query, node: exp.Expr, scope: Scope) -> SortKey | None:
    position, value = _position(key, query, node, scope)
    if position is not None:
        return _of_output(key, query, position, scope)
    if is_constant(value, key.this):
        return None
    value = scope.context.dialect.values.sort_key(value, key, scope)
    column = bare(key.this)
    found = scope.find(column) if value.label and isinstance(column, exp.Column) else None
    qualified = scope.read(*found, qualified=True) if found else value
    return SortKey(value, direction(key, value), qualified=qualified.text)


def _of_output(key: exp.Expr, query: Query, position: int, scope: Scope) -> SortKey:
    output = query.values[position]
    value = scope.context.dialect.values.sort_key(output, key, scope)
    if value.text != output.text:
        return SortKey(value, direction(key, value))
    written = bare(key.this)
    says_name = isinstance(written, exp.Column) and not written.table
    is_repeated = not (written.is_int or says_name or query.branches) and bool(value.columns)
    return SortKey(value, direction(key, value), position, value.text * is_repeated)


def _position(
    key: exp.Expr, query: Query, node: exp.Expr, scope: Scope
) -> tuple[int | None, Value]:
    """Return a key's value, and the output that it is, if it is one."""
    context, written = scope.context, bare(key.this)
    if key.this.is_int and isinstance(written, exp.Literal):
        if not 1 <= int(written.name) <= len(query.columns):
            raise context.invalid(key, f"the query has no column number {written.name}")
        positions = [int(written.name) - 1]
    elif not isinstance(node, exp.Select):
        positions = _named(written, query, scope) or _written(written, node)
    else:
        is_name = isinstance(written, exp.Column) and not written.table
        positions = _named(written, query, scope) if is_name else []
    if len({query.values[each].text for each in positions}) > 1:
        raise context.invalid(key, f"the sort key '{written.name}' is ambiguous")
    if positions:
        return positions[0], query.values[positions[0]]
    if isinstance(node, exp.Select):
        value = scope.value(_with_outputs(written, query, scope))
        texts = [each.text for each in query.values]
        if value.text in texts:
            return texts.index(value.text), value
        if not query.distinct or is_constant(value, key.this):
            return None, value
    return _computed(key, query, node, scope)


def _computed(
    key: exp.Expr, query: Query, node: exp.Expr, scope: Scope
) -> tuple[int | None, Value]:
    """Under DISTINCT, an output may be spelt otherwise than the key, or have a wrapper."""
    if isinstance(node, exp.Select) and not any(is_star(each) for each in node.expressions):
        wanted = fingerprint(key.this, scope)
        for position, item in enumerate(node.expressions):
            if fingerprint(item.unalias(), scope) == wanted:
                return position, query.values[position]
    elif isinstance(node, exp.Select) and (found := _named(bare(key.this), query, scope)):
        return found[0], query.values[found[0]]
    reason = "under DISTINCT or a set operator, this sort key is not one of the outputs"
    raise scope.context.refuse(key, reason, "select it too")


def _named(written: exp.Expr, query: Query, scope: Scope) -> list[int]:
    if not isinstance(written, exp.Column):
        return []
    dialect = scope.context.dialect
    wanted = dialect.key(dialect.name(written.this))
    return [n for n, each in enumerate(query.columns) if dialect.key(each.name) == wanted]


def _written(written: exp.Expr, node: exp.Expr) -> list[int]:
    """Find a key in the first select list of a set operation."""
    while not isinstance(node, exp.Select):
        node = node.this
    items = [] if any(is_star(each) for each in node.expressions) else node.expressions
    return [n for n, each in enumerate(items) if bare(each.unalias()) == written][:1]


def _with_outputs(written: exp.Expr, query: Query, scope: Scope) -> exp.Expr:
    """Put outputs in the place of their names, where sort keys may compute with them."""

    def output(node: exp.Expr) -> exp.Expr:
        is_name = isinstance(node, exp.Column) and not (node.table or node.find_ancestor(exp.Query))
        if not (positions := _named(node, query, scope) if is_name else []):
            return node
        value = query.values[positions[0]]
        if not (isinstance(node, exp.Column) and (found := scope.find(node))):
            return embedded(value)
        if value.label != found[1].port:
            reason = f"'{node.name}' in this sort key is both an alias and a column"
            raise scope.context.refuse(node, reason, "qualify the column, or change the alias")
        return node

    return written.transform(output) if scope.context.dialect.sorts_by_aliases else written
