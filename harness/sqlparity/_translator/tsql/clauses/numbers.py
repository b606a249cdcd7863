"""Generated numbers: identities and sequences."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common.catalog import Column, Relation
from sqlparity._translator.common.names import spelt
from sqlparity._translator.common.schema.sequences import identity_sequence
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.text import sql, string
from sqlparity._translator.common.values import SourceType, Value, derived

_BIGINT = SqlType(Kind.BIGINT)


def next_value(node: exp.Expr, scope: Scope) -> Value:
    context, name = scope.context, node.this
    if not (sequence := context.catalog.sequences.get(context.key(name.db, name.name))):
        raise context.invalid(node, f"the schema has no sequence '{name.name}'")
    row = node.find_ancestor(exp.Select, exp.Tuple, exp.Update) or node
    if sum(it.this.name.lower() == name.name.lower() for it in row.find_all(exp.NextValueFor)) > 1:
        reason = "SQL Server draws one number for a row that names a sequence twice"
        raise context.refuse(node, reason, "draw it in a subquery")
    return derived(sql("nextval({})", string(sequence)), (), SourceType("bigint"), _BIGINT)


def last_identity(table: Relation) -> Value | None:
    """Return SCOPE_IDENTITY() as it is after a row has gone into a table."""
    kind = SourceType("decimal", precision=38, scale=0)
    for column in (each for each in table.columns if each.generated == "identity"):
        return derived(sql("currval({})", identity_sequence(table, column)), (), kind, _BIGINT)
    return None


def taking_identities(table: Relation, *, is_on: bool) -> Relation:
    """Return a table as it is under IDENTITY_INSERT, or after that."""
    old, new = ("identity", "default identity") if is_on else ("default identity", "identity")
    columns = [replace(it, generated=new) if it.generated == old else it for it in table.columns]
    return replace(table, columns=columns)


def catching_up(table: Relation, column: Column) -> str:
    """Write what makes an identity go on from the largest number that it was given."""
    sequence, name = identity_sequence(table, column), spelt(table.port_schema, table.port)
    number = f"GREATEST(max({spelt(column.port)}) + 1, nextval({sequence}))"
    # A SELECT would add a set of rows to the outcome.
    body = f"BEGIN\n  PERFORM setval({sequence},\n    {number}, false)\n  FROM {name};\nEND"
    return f"DO {string(body)}" if "$" in body else f"DO $$ {body} $$"
