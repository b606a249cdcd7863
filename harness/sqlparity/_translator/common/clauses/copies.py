"""Tables that a query makes of rows: SELECT INTO, and CREATE TABLE AS."""

from dataclasses import fields, replace

from sqlglot import exp

from sqlparity._syntax import statements as tree
from sqlparity._translator.common.assumptions import FITS_COPY
from sqlparity._translator.common.catalog import Column, Relation
from sqlparity._translator.common.forms import read
from sqlparity._translator.common.names import SYSTEM_COLUMNS, port_name, port_names, spelt
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.standard.expressions import settled
from sqlparity._translator.common.values import SourceType
from sqlparity._translator.common.writes.inserts import column_list
from sqlparity._translator.common.writes.targets import column_named, name_node


class Copies:
    """Those that one script has made."""

    def __init__(self, scope: Scope) -> None:
        self._scope, self._context = scope, scope.context
        self._tables: list[Relation] = []

    def __contains__(self, node: exp.Expr) -> bool:
        name = self._context.dialect.name
        key = self._context.key(name(node.args.get("db")), name(node.this))
        return any(self._context.catalog.relations.get(key) is each for each in self._tables)

    def create(self, into: exp.Expr, node: exp.Expr, *, is_temporary: bool) -> str:
        context, scope = self._context, self._scope
        schema, name = (context.dialect.name(into.args.get(part)) for part in ("db", "this"))
        query, key = settled(scope.query(node), node, scope).renamed(), context.key(schema, name)
        if key in context.catalog.relations:
            raise context.invalid(into, f"there is a table '{name}' already")
        query = query.renamed(ports=port_names((it.port for it in query.columns), SYSTEM_COLUMNS))
        columns = [self._column(each, into) for each in query.columns]
        port, port_schema = scope.table_port(name.lstrip("#")), key[0] and port_name(schema)
        context.catalog.relations[key] = Relation(name, port, columns, key[0], port_schema)
        self._tables.append(context.catalog.relations[key])
        kind = "TEMPORARY TABLE" if is_temporary else "TABLE"
        return f"CREATE {kind} {spelt(port_schema, port)} AS\n{query.text}"

    def index(self, index: tree.CreateIndex, table: Relation) -> str:
        names = [each.value for each in index.keys if isinstance(each.value, tree.Name)]
        if index.where or len(names) < len(index.keys):
            raise self._context.refuse(index, "this index is not translated on such a table")
        nodes = (name_node(self._context.dialect.name(each)) for each in names)
        columns = [column_named(table.columns, each, self._scope) for each in nodes]
        if index.unique:
            self._context.assume(FITS_COPY, index)
        kind = "UNIQUE INDEX" if index.unique else "INDEX"
        return f"CREATE {kind} ON {spelt(table.port_schema, table.port)} {column_list(columns)}"

    def note_write(self, node: exp.Expr) -> None:
        """Name what a write to one of them relies on."""
        target = node.this.this if isinstance(node.this, exp.Schema) else node.this
        aliased = (each for each in node.find_all(exp.Table) if each.alias == target.name)
        if any(isinstance(each, exp.Table) and each in self for each in (target, *aliased)):
            self._context.assume(FITS_COPY, node)

    def _column(self, column: Column, into: exp.Expr) -> Column:
        # What a dialect knows of the query's values need not hold for those of a later write.
        type_ = SourceType(*(getattr(column.value.type, it.name) for it in fields(SourceType)))
        value = replace(read(column), type=type_, nullable=True, is_indexed=False)
        is_identity = column.value.label and any(
            each.generated == "identity" and (table.name, each.name) in value.columns
            for table in self._context.catalog.relations.values()
            for each in table.columns
        )
        reason = "a table that a query made may have the identity of its column"
        refusal = self._context.refuse(into, reason, "make the table with CREATE TABLE")
        return Column(
            column.name, column.port, value, default_refusal=refusal if is_identity else None
        )
