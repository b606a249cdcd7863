"""Binds one item of FROM: a table, view, CTE, subquery, VALUES list or function."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.annotations import (
    CASELESS,
    IN_PUBLIC,
    NAME,
    READS_CTE,
    STORED_NAME,
    copy_annotations,
)
from sqlparity._compiler.catalog import TABLE, Catalog, TableDef, ViewDef
from sqlparity._compiler.collations import DEFAULT
from sqlparity._compiler.facts import COLUMN_FACTS, UNKNOWN, Facts, facts, with_facts
from sqlparity._compiler.frontend.inlining.preparing import note_volatile_reads
from sqlparity._compiler.frontend.names.annotate import annotate
from sqlparity._compiler.frontend.names.expressions import bind_row_value
from sqlparity._compiler.frontend.names.scopes import Columns, Cte, Field, Item, Scope
from sqlparity._compiler.frontend.types.coercion import unify
from sqlparity._compiler.frontend.types.row_functions import ORDINALITY, row_columns
from sqlparity._compiler.identifiers import QUALIFIED_NAME, Names, QualifiedName
from sqlparity._compiler.places import invalid, location, placed_at, refusal
from sqlparity._compiler.trees import (
    column_of,
    derived,
    has_any,
    identifier,
    named,
    outputs,
    table_alias,
)
from sqlparity._core.errors import Location, RefusalError
from sqlparity._core.types import Kind
from sqlparity._syntax.queries.walks import all_nodes

# Views that are written out, and each read the next one twice, double at each level.
_MOST_VIEW_NODES = 10_000

_RECORD_COLUMNS = {"each": ["key", "value"], "array_elements": ["value"]}


def bind_item(node: exp.Expr, scope: Scope, beside: Scope) -> tuple[exp.Expr, Item]:
    """Bind an item inside `scope`, or inside `beside` if it may read the items before it."""
    target = node.this if isinstance(node, exp.Lateral | exp.Table) else node
    if isinstance(target, exp.Anonymous | exp.Unnest):
        bound, item = _function(node, target, beside)
    elif isinstance(node, exp.Lateral):
        bound, item = _derived(node, target, beside)
        alias = bound.args.pop("alias")
        bound = exp.Lateral(this=bound, alias=alias)
    elif isinstance(node, exp.Table):
        bound, item = _named(node, scope)
        item.has_own_name = not node.alias and not READS_CTE.get(bound)
    elif isinstance(node, exp.Values) and not has_any(node, "order", "limit", "offset"):
        bound, item = _values(node, scope)
    else:
        bound, item = _derived(node, node, scope)
    if bound is not node:
        parts = filter(None, (node, node.args.get("alias")))
        bound.add_comments([comment for part in parts for comment in part.pop_comments()])
    return bound, item


def columns_of(query: exp.Expr, labels: Sequence[str] = ()) -> Columns:
    """List a bound query's columns. `labels` rename the first ones."""
    names = relabel([NAME.of(column) for column in outputs(query)], labels, query)
    return [
        (name, column.alias, replace(facts(column), volatile=False))
        for name, column in zip(names, outputs(query), strict=True)
    ]


def relabel(names: Sequence[str], labels: Sequence[str], node: exp.Expr) -> list[str]:
    """Apply a column list, which may leave the last columns as they are."""
    if len(labels) > len(names):
        raise invalid(node, f"{len(labels)} names are given for {len(names)} column(s)")
    return [*labels, *names[len(labels) :]]


def values_table(
    rows: list[exp.Expr], alias: str, columns: Sequence[tuple[str, Facts]]
) -> exp.Values:
    """Make an item of FROM out of bound rows."""
    values = exp.Values(expressions=rows, alias=table_alias(alias, [name for name, _ in columns]))
    COLUMN_FACTS.set(values, tuple(known for _, known in columns))
    return values


def select_from(values: exp.Values) -> exp.Select:
    """Make a query of what `values_table` made."""
    columns = zip(values.alias_column_names, COLUMN_FACTS.of(values), strict=True)
    projections = [named(Field.of(n, values.alias, n, known).value, n) for n, known in columns]
    return exp.Select(expressions=projections, from_=exp.From(this=values))


def select_outputs(query: exp.Expr, alias: str) -> exp.Select:
    """Make a SELECT of all the columns of a bound query."""
    passed = [named(column_of(alias, inner), inner.alias) for inner in outputs(query)]
    for inner, outer in zip(outputs(query), passed, strict=True):
        copy_annotations(inner, outer, overwrite=False)
    return exp.Select(expressions=passed, from_=exp.From(this=derived(query, alias)))


def table_item(table: TableDef, name: str, alias: str) -> Item:
    """Bring the columns of a table into scope."""
    fields = []
    for column in table.columns:
        source = frozenset({(table.name, column.name)})
        known = Facts(
            column.type,
            column.nullable,
            column.inexact,
            columns=source,
            labels=column.labels,
            collation=column.collation if column.type.is_text else DEFAULT,
        )
        if column.type.kind is Kind.TEXT and table.takes_empty_text(column):
            known = replace(known, may_be_empty=True)
        value = exp.Column(this=column_name(table, column.name), table=identifier(alias))
        if column.is_caseless:
            CASELESS.set(value, column.name)
        fields.append(Field(column.name, with_facts(value, known), column))
    return Item(name, alias, fields, table, has_own_name=name == table.name)


def stored_table(table: TableDef, alias: str | None = None) -> exp.Table:
    """Make a reference to a table."""
    node = exp.Table(this=identifier(table.name))
    STORED_NAME.set(node.this, table.stored)
    if isinstance(table.name, QualifiedName):
        QUALIFIED_NAME.set(node.this, table.name)
    TABLE.set(node, table)
    if alias:
        node.set("alias", table_alias(alias))
    return node


def column_name(table: TableDef, name: str) -> exp.Identifier:
    """Make the name of a table's column, which may differ on targets that ignore case."""
    node = identifier(name)
    if table.stored_columns[name] != name:
        STORED_NAME.set(node, table.stored_columns[name])
    return node


def _reference(name: str, alias: str, written: exp.Expr) -> exp.Table:
    return placed_at(exp.Table(this=identifier(name), alias=table_alias(alias)), location(written))


def _item(node: exp.Expr, name: str, alias: str, columns: Columns) -> Item:
    names = relabel([outer for outer, _, _ in columns], node.alias_column_names, node)
    fields = [
        Field.of(outer, alias, inner, known)
        for outer, (_, inner, known) in zip(names, columns, strict=True)
    ]
    return Item(name, alias, fields)


def check_is_not_hidden(node: exp.Expr, catalog: Catalog, is_cte: bool = False) -> None:
    """Refuse `public.t` where `t` alone, which is what PostgreSQL is shown, means another."""
    relation = catalog.relations.get(node.name)
    is_temporary = isinstance(relation, TableDef) and relation.temporary
    if IN_PUBLIC.get(node) and (is_cte or is_temporary):
        other = "a query of WITH" if is_cte else "a temporary table"
        raise refusal(node, f"public.{node.name} is hidden by {other}", "rename one of the two")


def catalog_name(node: exp.Expr, catalog: Catalog) -> str:
    """Return the name of the table or view that a node names."""
    return node.name if IN_PUBLIC.get(node) else catalog.on_path(node.name, location(node))


def check_is_whole(node: exp.Expr, table: TableDef) -> None:
    """Refuse ONLY where it leaves out the rows of partitions, which are the table's own here."""
    if node.args.get("only") and table.has_partitions:
        raise only_refusal(table, location(node))


def only_refusal(table: TableDef, place: Location | None) -> RefusalError:
    """Make the error for ONLY on a table that has partitions."""
    reason = f"ONLY cannot tell the rows of '{table.name}' from those of its partitions"
    return RefusalError(f"{reason}; remove ONLY, and choose the rows by WHERE", place)


def _named(node: exp.Table, scope: Scope) -> tuple[exp.Expr, Item]:
    binder = scope.binder
    name = node.alias_or_name
    alias = binder.aliases.fresh(name)
    cte = scope.cte(node.name)
    check_is_not_hidden(node, binder.catalog, cte is not None)
    if cte:
        return _cte(node, cte, alias)
    relation = binder.catalog.relation(catalog_name(node, binder.catalog), location(node))
    if isinstance(relation, ViewDef):
        return _view(node, relation, alias, scope)
    check_is_whole(node, relation)
    bound = placed_at(stored_table(relation, alias), location(node))
    item = table_item(relation, name, alias)
    labels = relabel([each.name for each in item.fields], node.alias_column_names, node)
    for each, new_name in zip(item.fields, labels, strict=True):
        each.name = new_name
    return bound, item


def _cte(node: exp.Table, cte: Cte, alias: str) -> tuple[exp.Expr, Item]:
    if cte.columns is None:
        message = f"'{node.name}' can read itself only after a first SELECT and UNION [ALL]"
        raise invalid(node, message)
    cte.is_read = True
    bound = _reference(cte.name, alias, node)
    READS_CTE.set(bound, True)
    return bound, _item(node, node.alias_or_name, alias, cte.columns)


def _view(node: exp.Table, view: ViewDef, alias: str, scope: Scope) -> tuple[exp.Expr, Item]:
    binder = scope.binder
    if view.template:
        if len(all_nodes(view.bound.tree)) > _MOST_VIEW_NODES:
            reason = f"written out, view '{view.name}' has over {_MOST_VIEW_NODES:,} parts"
            raise refusal(node, reason, "fill a temporary table with it")
        template, its_catalog = view.template
        its_scope = Scope(replace(binder, catalog=its_catalog))
        query = binder.bind_query(template.copy(), its_scope, view.labels)
        binder.limits += view.bound.postgres_only
        bound: exp.Expr = derived(query, alias)
    else:
        query = view.bound.tree
        binder.views[view.name] = view
        note_volatile_reads(view, node, binder)
        bound = _reference(view.name, alias, node)
        STORED_NAME.set(bound.this, view.stored)
        if isinstance(view.name, QualifiedName):
            QUALIFIED_NAME.set(bound.this, view.name)
    return bound, _item(node, node.alias_or_name, alias, columns_of(query, view.labels))


def _derived(node: exp.Expr, written: exp.Expr, scope: Scope) -> tuple[exp.Expr, Item]:
    holder = node if node.args.get("alias") else written
    name, labels = holder.alias, holder.alias_column_names
    alias = scope.binder.aliases.fresh(name or "derived")
    scope.binder.has_unnamed_subquery |= not name
    query = scope.binder.bind_query(written, scope, labels)
    return derived(query, alias), _item(holder, name, alias, columns_of(query))


def _values(node: exp.Values, scope: Scope) -> tuple[exp.Expr, Item]:
    name = "" if node.alias == "_values" else node.alias
    alias = scope.binder.aliases.fresh(name or "given")
    scope.binder.has_unnamed_subquery |= not node.alias
    rows = bind_rows(node, scope)
    width = len(rows[0].expressions)
    known = [unify([row.expressions[index] for row in rows]) for index in range(width)]
    labels = relabel([f"column{n + 1}" for n in range(width)], node.alias_column_names, node)
    names = list(map(Names().fresh, labels))
    columns = [
        (outer, inner, replace(each, volatile=False))
        for outer, inner, each in zip(labels, names, known, strict=True)
    ]
    bound = values_table(rows, alias, [(inner, each) for _, inner, each in columns])
    return bound, _item(node, name, alias, columns)


def bind_rows(values: exp.Expr, scope: Scope) -> list[exp.Expr]:
    """Bind each value of a VALUES list."""
    rows: list[exp.Expr] = values.expressions
    for row in rows:
        if not row.expressions or len(row.expressions) != len(rows[0].expressions):
            raise invalid(row, "the rows of VALUES must all have the same number of values")
        row.set("expressions", [bind_row_value(v, scope, "VALUES") for v in row.expressions])
    return rows


def _function(node: exp.Expr, call: exp.Expr, scope: Scope) -> tuple[exp.Expr, Item]:
    function = call.name if isinstance(call, exp.Anonymous) else "unnest"
    holder = node if node.args.get("alias") else call
    name, labels = holder.alias or function, holder.alias_column_names
    alias = scope.binder.aliases.fresh(name)
    arguments = [bind_row_value(each, scope, "FROM") for each in call.expressions]
    bound_call = placed_at(exp.Anonymous(this=function, expressions=arguments), location(call))
    is_numbered = bool(node.args.get("ordinality") or call.args.get("offset"))
    if function == "generate_series":
        known = replace(facts(annotate(bound_call)), nullable=False, volatile=False)
        columns = [(name, known)]
        if is_numbered:
            scope.binder.postgres_only(call, "WITH ORDINALITY of a series", "use row_number()")
    elif ported := row_columns(bound_call):
        annotate(bound_call)
        unnamed = name if len(ported) == 1 else function
        columns = [(own or unnamed, replace(known, volatile=False)) for own, known in ported]
    else:
        scope.binder.postgres_only(call, f"{function}() in FROM")
        suffix = function.partition("_")[2].removesuffix("_text")
        count = len(arguments) if function == "unnest" else 1
        names = _RECORD_COLUMNS.get(suffix) or [name if count == 1 else function] * count
        columns = [(each, Facts(UNKNOWN)) for each in names]
    if is_numbered:
        columns.append(("ordinality", ORDINALITY))
    if isinstance(numbered := call.args.get("offset"), exp.Identifier) and labels:
        labels = [*labels, numbered.name]
    labels = relabel([each for each, _ in columns], labels, node)
    inner, described = list(map(Names().fresh, labels)), tuple(known for _, known in columns)
    table = exp.Table(this=bound_call, alias=table_alias(alias, inner), ordinality=is_numbered)
    COLUMN_FACTS.set(table, described)
    fields = [Field.of(n, alias, i, k) for n, i, k in zip(labels, inner, described, strict=True)]
    return table, Item(name, alias, fields, is_scalar=len(fields) == 1)
