"""Resolves the columns, parameters, types and subqueries of an expression."""

from dataclasses import replace
from difflib import get_close_matches

from sqlglot import exp

from sqlparity._compiler.annotations import ENUM_LABELS, NAME
from sqlparity._compiler.catalog import Catalog, TypeDef
from sqlparity._compiler.collations import RULES
from sqlparity._compiler.facts import UNKNOWN, Facts, with_facts
from sqlparity._compiler.frontend.inlining.values import inlined
from sqlparity._compiler.frontend.json import whole_rows
from sqlparity._compiler.frontend.names.annotate import annotate, is_grouped_aggregate
from sqlparity._compiler.frontend.names.scopes import Field, Scope
from sqlparity._compiler.frontend.parsing.source import stored_name
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.coercion import assign
from sqlparity._compiler.frontend.types.datatypes import BOOLEAN
from sqlparity._compiler.places import invalid, location, placed_at, refusal
from sqlparity._compiler.trees import has_any, keeping_comments, outputs, put, tables_in
from sqlparity._core.errors import did_you_mean
from sqlparity._core.types import Kind
from sqlparity._syntax.postgres.types import TYPE_NAMES
from sqlparity._syntax.queries.walks import children, own_nodes

QUERIES = (exp.Select, exp.SetOperation, exp.Subquery, exp.Values)

# Closer than this is a slip of the pen; an extension's type, as citext is to text, is further off.
_NEARLY_THE_SAME = 0.85
_OF_AN_EXTENSION = "vector"  # The exception, being so near to tsvector.


def bind_value(node: exp.Expr, scope: Scope) -> exp.Expr:
    """Return the expression with its names resolved and its values typed."""
    return annotate(resolve(node, scope))


def bind_row_value(node: exp.Expr, scope: Scope, clause: str) -> exp.Expr:
    """Bind a value of a clause that sees one row at a time."""
    value = bind_value(node, scope)
    forbid_aggregates(value, clause, scope)
    return value


def bind_condition(node: exp.Expr, scope: Scope, clause: str) -> exp.Expr:
    """Bind the predicate of a clause that sees one row at a time."""
    return assign(bind_row_value(node, scope, clause), BOOLEAN)


def bind_where(statement: exp.Expr, scope: Scope) -> None:
    """Bind a statement's WHERE, if it has one."""
    if where := statement.args.get("where"):
        where.set("this", bind_condition(where.this, scope, "WHERE"))


def forbid_aggregates(value: exp.Expr, clause: str, scope: Scope) -> None:
    """Insist that a bound value has no aggregate or window function of its own."""
    if isinstance(value, exp.Subquery | exp.Literal | exp.Column):
        return
    for node in own_nodes(value):
        if isinstance(node, exp.Window):
            raise invalid(node, f"a window function is not allowed in {clause}")
        if is_grouped_aggregate(node) and not is_outer_aggregate(node, scope):
            raise invalid(node, f"an aggregate is not allowed in {clause}")


def is_outer_aggregate(call: exp.Expr, scope: Scope) -> bool:
    """Tell whether an aggregate reads only columns of the queries around its own."""
    tables = tables_in(call)
    return bool(tables) and not call.find(exp.Select) and tables.isdisjoint(scope.aliases)


def resolve(node: exp.Expr, scope: Scope) -> exp.Expr:
    """Return the expression with its names resolved, not yet typed."""
    if isinstance(node, exp.Column):
        return keeping_comments(node, _column(node, scope))
    if isinstance(node, exp.Placeholder):
        return _parameter(node, scope)
    if isinstance(node, exp.DataType):
        return resolve_type(node, scope.binder.catalog)[0]
    if isinstance(node, QUERIES):
        return keeping_comments(node, _subquery(node, scope))
    if call_name(node) in scope.binder.catalog.functions:
        return _own_call(node, scope)
    if isinstance(node, exp.Collate):
        _resolve_collation(node, scope)
    return _with_resolved_parts(node, scope)


def _resolve_collation(node: exp.Collate, scope: Scope) -> None:
    written = node.expression
    name = stored_name(written.name, quoted=not isinstance(written, exp.Var))
    if rules := scope.binder.catalog.collations.get(name):
        RULES.set(node, rules)


def _own_call(call: exp.Expr, scope: Scope) -> exp.Expr:
    """A function's body may have subqueries, so equal calls too must stay equal once bound."""
    if scope.subqueries is None:
        return inlined(_with_resolved_parts(call, scope), scope, bind_value)
    if call not in scope.subqueries:
        written = call.copy()
        bound = inlined(_with_resolved_parts(call, scope), scope, bind_value)
        if bound is call:
            return call
        scope.subqueries[written], call = bound, written
    return scope.subqueries[call].copy()


def _with_resolved_parts(node: exp.Expr, scope: Scope) -> exp.Expr:
    for child in children(node):
        key, index = child.arg_key, child.index
        if key and (bound := resolve(child, scope)) is not child:
            put(bound, node, key, index)
    return node


def resolve_type(node: exp.Expr, catalog: Catalog) -> tuple[exp.Expr, TypeDef | None]:
    """Return the built-in type under a type's name, and the domain or enum if it is one."""
    for named in node.find_all(exp.DataType):
        if named.this is not exp.DType.USERDEFINED:
            continue
        name = named.text("kind")
        if name not in catalog.types and name not in (*TYPE_NAMES, *catalog.postgres_types):
            meant = get_close_matches(name, [*catalog.types, *TYPE_NAMES], 1, _NEARLY_THE_SAME)
            if meant and name != _OF_AN_EXTENSION:
                raise invalid(named, f"unknown type '{name}'; did you mean '{meant[0]}'?")
            raise refusal(named, f"type '{name}' is not known", "use a built-in type")
        if named is node and (definition := catalog.types.get(name)):
            base = placed_at(definition.base.copy(), location(node))
            ENUM_LABELS.set(base, definition.labels)
            NAME.set(base, name)
            return base, definition
        # An enum has one check, that of its labels. Arrays of domains are not carried.
        if (element := catalog.types.get(name)) and len(element.checks) == 1:
            ENUM_LABELS.set(named, element.labels)
    return node, None


def _column(node: exp.Column, scope: Scope) -> exp.Expr:
    if node.is_star:
        scope.fields_of(node)
    elif found := scope.find(node):
        return scope.read(found, node)
    elif node.table or not scope.item(node.name):
        raise scope.unknown(node)
    if call_name(node.parent) == "count" and (present := _never_null(node, scope)):
        return scope.read(present, node)
    if (value := _whole_row(node, scope)) is not None:
        return value
    scope.binder.postgres_only(node, "a whole row as a value", "name its columns")
    whole_row = exp.Anonymous(this=node.table or node.name)
    return with_facts(placed_at(whole_row, location(node)), Facts(UNKNOWN))


def _whole_row(row: exp.Column, scope: Scope) -> exp.Expr | None:
    """Read the one column of a function by its alias, or a row that becomes JSON."""
    if (item := scope.item(row.table or row.name)) is None:
        return None
    if item.is_scalar and not row.is_star:
        return scope.read(replace(item.fields[0], name=row.name), row)
    if (taker := whole_rows.taker_of(row)) is None:
        return None
    witness = next((f for f in item.fields if f.is_required), None)
    is_certain = not any(each.is_outer for each in item.fields)
    if not (is_certain or witness):
        return None
    columns = [(each.name, scope.read(each, row)) for each in item.fields]
    tested = scope.read(witness, row) if witness and not is_certain else None
    return placed_at(whole_rows.as_object(taker, columns, tested), location(row))


def _never_null(row: exp.Column, scope: Scope) -> Field | None:
    """Find a column that is NULL only where an outer join has left out its whole row."""
    item = scope.item(row.table or row.name)
    fields = item.fields if item else []
    return next((f for f in fields if f.definition and not f.definition.nullable), None)


def _parameter(node: exp.Placeholder, scope: Scope) -> exp.Expr:
    declared = scope.binder.parameters
    name = node.text("this")
    if name not in declared:
        hint = did_you_mean(name, declared) or f"; add the line '-- param {name} TYPE' at the top"
        raise invalid(node, f"parameter ':{name}' is not declared{hint}")
    node.set("this", name)
    known = Facts(declared[name], parameters=frozenset({name}), labels=declared[name].labels)
    if scope.binder.catalog.settings.allows_empty_text and known.type.kind is Kind.TEXT:
        known = replace(known, may_be_empty="" in (known.labels or [""]))
    return with_facts(node, known, type=replace(known.type, labels=()))


def _subquery(node: exp.Expr, scope: Scope) -> exp.Expr:
    parent, key = node.parent, node.arg_key
    if isinstance(parent, exp.Exists):
        _select_nothing(node)
        return _query(node, scope)
    query = _query(node, scope)
    expected = _expected_width(parent, key)
    if (width := len(outputs(query))) != expected:
        raise invalid(query, f"this subquery must return {expected} column(s), not {width}")
    return query if isinstance(parent, exp.Array) else exp.Subquery(this=query)


def _query(node: exp.Expr, scope: Scope) -> exp.Expr:
    if scope.subqueries is None:
        return scope.binder.bind_query(node, scope, ())
    if node not in scope.subqueries:
        scope.subqueries[node] = scope.binder.bind_query(node.copy(), scope, ())
    return scope.subqueries[node].copy()


def _select_nothing(query: exp.Expr) -> None:
    """`EXISTS (SELECT * ...)` reads no column."""
    if not isinstance(query, exp.Select) or has_any(query, "distinct", "group", "order"):
        return
    if all(isinstance(projection, exp.Star) for projection in query.expressions):
        query.set("expressions", [exp.Literal.number(1)])


def _expected_width(parent: exp.Expr | None, key: str | None) -> int:
    if isinstance(parent, exp.Any | exp.All):
        parent, key = parent.parent, "expression"
    is_compared = isinstance(parent, exp.Predicate) and key in ("query", "expression")
    if parent and is_compared and isinstance(parent.this, exp.Tuple):
        return len(parent.this.expressions)
    return 1
