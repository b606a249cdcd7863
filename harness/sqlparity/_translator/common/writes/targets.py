"""The table that a write changes, and what may be stored in its columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from sqlparity._core.errors import did_you_mean
from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common.assumptions import KEY_ORDER, ONE_SESSION
from sqlparity._translator.common.catalog import Column, Relation
from sqlparity._translator.common.comments import remark
from sqlparity._translator.common.forms import read
from sqlparity._translator.common.names import spelt
from sqlparity._translator.common.scopes import Scope, Source
from sqlparity._translator.common.standard import sources
from sqlparity._translator.common.text import Sql, sql
from sqlparity._translator.common.values import SourceType, Value

ROW_ADDRESS = Column(
    "", "ctid", Value("ctid", type=SourceType("rowid"), held=SqlType(Kind.TEXT), nullable=False)
)
_LOCK_HINTS = {
    *("HOLDLOCK", "NOWAIT", "READPAST", "REPEATABLEREAD", "SERIALIZABLE"),
    *("TABLOCKX", "UPDLOCK", "XLOCK"),
}
_IDLE_HINTS = {
    *("FORCESCAN", "FORCESEEK", "INDEX", "NOEXPAND", "NOLOCK", "PAGLOCK", "READCOMMITTED"),
    *("READCOMMITTEDLOCK", "READUNCOMMITTED", "ROWLOCK", "TABLOCK"),
}


@dataclass(frozen=True)
class Write:
    """A write's clauses, and the scope of the rows that it may return."""

    clauses: Sequence[str]
    returned: Scope


def unhinted(node: exp.Expr, scope: Scope) -> exp.Expr:
    """Take away a table's hints, if none of them bears on the rows."""
    for clause in node.args.get("hints") or ():
        for hint in clause.expressions:
            if hint.name in _LOCK_HINTS:
                scope.context.assume(ONE_SESSION, hint)
            elif hint.name not in _IDLE_HINTS:
                raise scope.context.refuse(hint, f"the hint {hint.name} is not translated")
    node.set("hints", None)
    return node


def target_source(node: exp.Expr, scope: Scope, *verbs: str) -> Source:
    """Make the source for a table that is written by these verbs."""
    return sources.table_source(writable(named(node, scope), node, scope, *verbs), node, scope)


def named(node: exp.Expr, scope: Scope) -> Relation:
    """Find the table, view or common table that a write names."""
    if not isinstance(node, exp.Table) or not isinstance(node.this, exp.Identifier):
        raise scope.context.refuse(node, "this write to what has no name is not translated")
    unhinted(node, scope)
    return sources.relation(node, scope)


def writable(table: Relation, node: exp.Expr, scope: Scope, *verbs: str) -> Relation:
    context = scope.context
    for verb in verbs:
        if trigger := table.triggers.get(verb):
            reason = f"this {verb} would fire the trigger '{trigger}', which is not translated"
            raise context.refuse(node, reason)
    if table.kind != "table":
        reason = f"this write through the {table.kind} '{table.name}' is not translated"
        raise context.refuse(node, reason, "write to the table itself")
    if table.write_refusal:
        raise context.refuse_after(table.write_refusal, node, f"a write to '{table.name}'")
    context.inherit(table.write_assumptions if {*verbs} - {"DELETE"} else ())
    return table


def column_named(columns: Sequence[Column], node: exp.Expr, scope: Scope) -> Column:
    """Find the column that an identifier or a column's node names."""
    context, dialect = scope.context, scope.context.dialect
    wanted = dialect.key(dialect.name(node.this if isinstance(node, exp.Column) else node))
    for column in columns:
        if dialect.key(column.name) == wanted:
            return column
    hint = did_you_mean(node.name, (each.name for each in columns))
    raise context.invalid(node, f"there is no column '{node.name}'{hint}")


def name_node(name: str) -> exp.Identifier:
    """Make the node for a name as the source stores it."""
    return exp.Identifier(this=name, quoted=True)


def is_default(node: exp.Expr) -> bool:
    return isinstance(node, exp.Var) and node.name == "DEFAULT" and not node.meta_get("value")


def cell(node: exp.Expr, column: Column, scope: Scope) -> Sql:
    """Translate what VALUES or SET stores in a column."""
    if not is_default(node):
        return stored(scope.value(node), column, node, scope)
    require_default(column, node, scope)
    return Sql("DEFAULT")


def stored(value: Value, column: Column, node: exp.Expr, scope: Scope) -> Value:
    context = scope.context
    if column.refusal:
        raise context.refuse_after(column.refusal, node, f"the column '{column.name}'")
    _require_writable(column, node, scope)
    if column.generated in ("identity", "formula"):
        raise context.invalid(node, f"'{column.name}' is generated, so it cannot be given a value")
    return scope.rules.values.assigned(value, column, node, scope)


def require_default(column: Column, node: exp.Expr, scope: Scope) -> None:
    _require_writable(column, node, scope)
    if refusal := column.default_refusal:
        raise scope.context.refuse_after(refusal, node, f"the default of '{column.name}'")


def _require_writable(column: Column, node: exp.Expr, scope: Scope) -> None:
    if refusal := column.write_refusal:
        raise scope.context.refuse_after(refusal, node, f"a write to the column '{column.name}'")


def setting(table: Relation, column: Column, value: Sql, node: exp.Expr, scope: Scope) -> str:
    """Write an item of SET."""
    is_key = any(column.name in key for key in table.keys)
    if is_key and isinstance(value, Value) and value.columns:
        scope.context.assume(KEY_ORDER, node)
    return f"{remark(node)}{spelt(column.port)} = {value}"


def row_key(table: Relation) -> list[Column]:
    """Return the columns that tell a table's rows apart within one statement."""
    columns = {each.name: each for each in table.columns if not each.refusal}
    for key in table.keys:
        if all(name in columns and not columns[name].value.nullable for name in key):
            return [columns[name] for name in key]
    return [ROW_ADDRESS]


def twin(table: Relation, scope: Scope) -> Source:
    """Add a table again, as the target of a write whose FROM has it. No name leads to it."""
    port = scope.alias("target")
    text = f"{spelt(table.port_schema, table.port)} AS {spelt(port)}"
    scope.sources.append(Source("", port, tuple(table.columns), text, table).unnamed())
    return scope.sources[-1]


def same_row(target: Source, table: Relation, key: Sequence[Sql]) -> list[Sql]:
    pairs = zip(row_key(table), key, strict=True)
    return [sql("{} = {}", read(own, target.port), other) for own, other in pairs]


def image(name: str, columns: Sequence[Column], qualifier: str) -> Source:
    """Make the source by which OUTPUT reads a row as it was or as it is."""
    return Source(name, "", tuple(replace(it, value=read(it, qualifier)) for it in columns))
