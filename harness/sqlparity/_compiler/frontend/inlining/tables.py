"""A call of one of the schema's functions, as an item of FROM."""

from collections.abc import Sequence

from sqlglot import exp

from sqlparity._compiler.annotations import NAME
from sqlparity._compiler.catalog import TableDef, ViewDef
from sqlparity._compiler.facts import Facts, facts, update_facts, with_facts_of
from sqlparity._compiler.frontend.inlining.expansion import Expansion, expanding, leave_to_postgres
from sqlparity._compiler.frontend.inlining.pieces import (
    Declared,
    converted,
    declared,
    moved_to,
    parsed,
)
from sqlparity._compiler.frontend.inlining.resolution import Call, resolved_call
from sqlparity._compiler.frontend.inlining.values import first_row, scalar_value
from sqlparity._compiler.frontend.names import items
from sqlparity._compiler.frontend.names.annotate import annotate, is_volatile
from sqlparity._compiler.frontend.names.expressions import bind_value, forbid_aggregates, resolve
from sqlparity._compiler.frontend.names.features import note_features
from sqlparity._compiler.frontend.names.scopes import Field, Item, Scope
from sqlparity._compiler.frontend.types.datatypes import BIGINT, data_type
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.places import location
from sqlparity._compiler.trees import (
    column_of,
    derived,
    has_any,
    named,
    outputs,
    table_alias,
    tables_in,
)
from sqlparity._core.applied import FunctionDef
from sqlparity._core.errors import RefusalError
from sqlparity._syntax.postgres import bodies

# The name and the type of each column.
_Columns = list[tuple[str, Declared]]


def function_item(node: exp.Expr, scope: Scope) -> tuple[exp.Expr, Item] | None:
    """Bind an item that calls one of the schema's functions. Return None for any other."""
    written, binder = node.this if isinstance(node, exp.Lateral | exp.Table) else node, scope.binder
    if not isinstance(written, exp.Anonymous) or written.name not in binder.catalog.functions:
        return None
    name = node.alias or written.name.rpartition(".")[2]
    arguments = [resolve(each.copy(), scope) for each in written.expressions]
    bound = written.copy()
    bound.set("expressions", arguments)
    call = None
    try:
        if (call := resolved_call(bound, scope, bind_value)) is None:
            return None
        for argument in call.given:
            forbid_aggregates(argument, "FROM", scope)
        if node.args.get("ordinality"):
            raise RefusalError("it stands WITH ORDINALITY")
        query = _written_out(call, written, _columns(call.function, name, scope), scope)
    except RefusalError as error:
        leave_to_postgres(written, error, binder)
        function = call.function if call else binder.catalog.functions[written.name][0]
        return _left(node, annotate(bound), name, _columns(function, name, scope), scope)
    alias = binder.aliases.fresh(name)
    columns = items.columns_of(query, node.alias_column_names)
    item = Item(
        name, alias, [Field.of(outer, alias, inner, known) for outer, inner, known in columns]
    )
    if any(map(tables_in, call.given)):
        return exp.Lateral(this=exp.Subquery(this=query), alias=table_alias(alias)), item
    return derived(query, alias), item


def _columns(function: FunctionDef, name: str, scope: Scope) -> _Columns:
    """A lone value that has no name of its own takes that of the item."""
    table = scope.binder.catalog.relations.get(function.result.removeprefix("public.").strip('"'))
    if isinstance(table, TableDef):
        return [(c.name, Declared(data_type(c.type), c.type, c.labels)) for c in table.columns]
    if isinstance(table, ViewDef):
        columns = items.columns_of(table.bound.tree, table.labels)
        return [
            (n, Declared(data_type(each.type), each.type, each.labels)) for n, _, each in columns
        ]
    listed = [(each.name or f"column{n}", each.type) for n, each in enumerate(function.outputs, 1)]
    return [(n, declared(t, scope, bind_value)) for n, t in listed or [(name, function.result)]]


def _written_out(call: Call, written: exp.Expr, columns: _Columns, scope: Scope) -> exp.Expr:
    with expanding(call, written, scope, bind_value) as expansion:
        if call.function.returns_set or columns[1:]:
            query = _rows(expansion, columns)
        else:
            query = _selecting([scalar_value(expansion, columns[0][1])], columns)
        if is_volatile(query):
            raise RefusalError("it has a volatile value, and stands in FROM")
        return moved_to(query, location(written) or scope.binder.location)


def _rows(expansion: Expansion, columns: _Columns) -> exp.Expr:
    scope = expansion.scope
    match expansion.body:
        case (bodies.Return(text, is_query=True),) | (bodies.Return(text, True), bodies.Return("")):
            tree = parsed(text, scope.binder, is_query=True)
        case _:
            raise RefusalError("it does more than return one query")
    if not expansion.function.returns_set:
        tree = first_row(tree)
    names = {each.name for each in expansion.function.outputs}
    is_procedural = expansion.function.language == "plpgsql"
    if is_procedural and any(not c.table and c.name in names for c in tree.find_all(exp.Column)):
        raise RefusalError("a column of its query has the name of one that it returns")
    note_features(tree, scope.binder)
    query = expansion.piece(tree, lambda each: scope.binder.bind_query(each, scope, ()))
    if len(outputs(query)) != len(columns):
        raise RefusalError("its query does not list the columns that it returns")
    if is_procedural and any(
        facts(each).type.kind is not wanted.type.kind
        for each, (_, wanted) in zip(outputs(query), columns, strict=True)
    ):
        raise RefusalError("RETURN QUERY has other types than it returns")
    if not has_any(query, "limit", "offset", "distinct"):
        query.set("order", None)
    alias, present = scope.binder.aliases.fresh("returned"), expansion.all_present()
    values = [column_of(alias, each) for each in outputs(query)]
    for value in values if not expansion.function.returns_set else ():
        update_facts(value, nullable=True)
    pairs = zip(values, columns, strict=True)
    result = _selecting([converted(value, wanted) for value, (_, wanted) in pairs], columns)
    if expansion.function.returns_set:
        result.set("from_", exp.From(this=derived(query, alias)))
        result.set("where", present and exp.Where(this=present))
    else:
        # With no row to return, it returns one of NULLs.
        one = exp.Select(expressions=[named(annotate(exp.Literal.number(1)), "one")])
        result.set("from_", exp.From(this=derived(one, scope.binder.aliases.fresh("one_row"))))
        on = present or annotate(exp.true())
        result.set("joins", [exp.Join(this=derived(query, alias), on=on, side="LEFT")])
    expansion.check(result)
    return result


def _selecting(values: Sequence[exp.Expr], columns: _Columns) -> exp.Select:
    names, projections = Names(), []
    for value, (name, _) in zip(values, columns, strict=True):
        projections.append(with_facts_of(named(value, names.fresh(name)), value))
        NAME.set(projections[-1], name)
    return exp.Select(expressions=projections)


def _left(
    node: exp.Expr, call: exp.Expr, name: str, columns: _Columns, scope: Scope
) -> tuple[exp.Expr, Item]:
    """Describe an item that only PostgreSQL reads."""
    known = [(label, Facts(each.type, labels=each.labels)) for label, each in columns]
    if node.args.get("ordinality"):
        known.append(("ordinality", Facts(BIGINT, nullable=False)))
    labels = items.relabel([label for label, _ in known], node.alias_column_names, node)
    alias = scope.binder.aliases.fresh(name)
    fields = [Field.of(n, alias, n, each) for n, (_, each) in zip(labels, known, strict=True)]
    return exp.Table(this=call, alias=table_alias(alias, labels)), Item(name, alias, fields)
