"""Computed columns, from "Indexes on computed columns" and "Deterministic functions"."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._simulator.common import expressions, operands
from sqlparity._simulator.common.catalog import row_function, storage_name
from sqlparity._simulator.common.nodes import Node, call_name, quoted, unwrapped
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.procedural.routines.calls import (
    function_called,
    keys_called_in,
)
from sqlparity._simulator.tsql.statements import sequences
from sqlparity._simulator.tsql.statements.definitions.constraints import TableChange
from sqlparity._simulator.tsql.statements.definitions.entries import Formula, TableColumn, details
from sqlparity._simulator.tsql.statements.relations import ROW
from sqlparity._simulator.tsql.statements.trees import stored_type
from sqlparity._simulator.tsql.types import Family, Scope
from sqlparity._syntax.tokens import words

_NONDETERMINISTIC = words("""
    GETDATE GETUTCDATE SYSDATETIME SYSUTCDATETIME SYSDATETIMEOFFSET NEWID FORMAT DATENAME
""")
_RANDOM = words("NEWID NEWSEQUENTIALID RAND CRYPT_GEN_RANDOM")
_BY_DATEFIRST = words("WEEK WK WW WEEKDAY DW W")
_LAST_LOCAL_STYLE = 100


def computed(
    change: TableChange, column: TableColumn, node: Node, *, is_persisted: bool
) -> tuple[TableColumn, str]:
    """Give a column its type and its formula. Return it, and what PostgreSQL is to store in it."""
    scope, reads = change.row_scope(), change.columns_in(node)
    sequences.forbid_drawing(node)
    read = [details(each) for each in change.table.columns if each.sql in reads]
    value = expressions.value(node, scope)
    column = replace(column, type=stored_type(value.type, scope))
    calls = keys_called_in(node, scope)
    is_deterministic = all(_is_deterministic(part, scope) for part in node.walk())
    if is_persisted and not is_deterministic:
        raise reject(4936, f"'{column.name}' is not deterministic, so cannot be persisted", node)
    is_precise = all(each.type.family is not Family.FLOAT for each in (column, *read))
    formula = Formula(
        reads,
        is_persisted,
        is_deterministic,
        is_precise,
        is_stored=is_persisted or not calls,
        calls=calls,
    )
    stored = value.sql
    if not is_persisted:
        # A server works it out when it is read, so that is when it fails, and not in a write.
        cells = ", ".join(f"{ROW}.{sql}" for sql in reads)
        formula = replace(
            formula, live=f"SELECT {value.sql} FROM (SELECT {cells}) {change.table.sql}"
        )
        stored = "NULL" if calls else _forgiving(change, value.sql, read, column)
    elif calls or node.find(exp.National) or operands.has_binding(stored):
        # PostgreSQL computes a generated column's constants before it gives them a collation,
        # and takes no call of Python or subquery there.
        result = column.type.storage
        creation, stored = row_function(change.table, stored, result, lambda each: each.storage)
        change.statements.append(creation)
    return replace(column, formula=formula, nullable=not _is_never_null(node, read)), stored


def _forgiving(change: TableChange, sql: str, read: list[TableColumn], column: TableColumn) -> str:
    """Return a call that gives NULL where a formula fails, for the copy that keys are built on."""
    kinds = ", ".join(each.type.storage for each in read)
    cells = ", ".join(f"${number} AS {each.sql}" for number, each in enumerate(read, 1))
    value = f"(SELECT {sql} FROM (SELECT {cells}) {change.table.sql})"
    body = f"BEGIN RETURN {value}; EXCEPTION WHEN data_exception OR raise_exception"
    body += " THEN RETURN NULL; END"
    name = storage_name(f"formula {kinds} {column.type.storage} {body}")
    change.statements.append(
        f"CREATE OR REPLACE FUNCTION {name}({kinds}) RETURNS {column.type.storage}"
        f" IMMUTABLE LANGUAGE plpgsql AS {quoted(body)}"
    )
    return f"{name}({', '.join(each.sql for each in read)})"


def _is_never_null(node: Node, read: list[TableColumn]) -> bool:
    node = unwrapped(node)
    if call_name(node) == "ISNULL":
        return any(_is_never_null(each, read) for each in node.expressions)
    if isinstance(node, exp.Column):
        return any(c.name.lower() == node.name.lower() and not c.nullable for c in read)
    return isinstance(node, exp.Literal | exp.National)


def is_random(node: Node) -> bool:
    return call_name(node) in _RANDOM


def varies(node: Node) -> bool:
    """Tell whether a built-in function is never deterministic."""
    is_clock = isinstance(node, exp.CurrentTimestamp | exp.AtTimeZone)
    return is_clock or call_name(node) in _NONDETERMINISTIC


def _is_deterministic(node: Node, scope: Scope) -> bool:
    name = call_name(node)
    if isinstance(node, exp.UserDefinedFunction):
        function = function_called(node, scope)
        return bool(function and function.is_pure)
    if varies(node):
        return False
    if name in ("RAND", "DATEPART"):
        return bool(node.expressions) and node.expressions[0].name.upper() not in _BY_DATEFIRST
    if not isinstance(node, exp.Cast | exp.Convert):
        return True
    operand = node.this if isinstance(node, exp.Cast) else node.expression
    given, result = (expressions.value(each, scope).type for each in (operand, node))
    is_read = given.is_text and result.family is Family.TEMPORAL
    if not is_read and not (given.counts_days and result.is_text):
        return True
    style = node.args.get("style")
    number = int(style.name) if style is not None and style.is_int else 0
    return number in (20, 21) or (number > _LAST_LOCAL_STYLE and number not in (106, 107, 109, 113))
