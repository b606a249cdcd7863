"""The definition of a column (sqlrf/CREATE-TABLE.html and its diagram `column_definition`)."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from sqlglot import exp

from sqlparity._core.errors import NotModelledError
from sqlparity._simulator.common import expressions
from sqlparity._simulator.common.catalog import storage_name
from sqlparity._simulator.common.syntax import Node, not_modelled
from sqlparity._simulator.common.tokens import Cursor, place_of, word
from sqlparity._simulator.oracle import conversions
from sqlparity._simulator.oracle.constraints import (
    STARTERS,
    Constraint,
    TableChange,
    read_constraint,
)
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.lexicon import LEXICON
from sqlparity._simulator.oracle.parsing import parse, take_name
from sqlparity._simulator.oracle.storage import StoredColumn
from sqlparity._simulator.oracle.types import WHOLE, Kind, Type, Value, read_type

_UNMODELLED = ("COLLATE", "SORT", "VISIBLE", "INVISIBLE", "ENCRYPT")
_AFTER_A_DEFAULT = (*STARTERS, "NOT", "ENCRYPT")
_AFTER_THE_TYPE = (*STARTERS, *_UNMODELLED, "DEFAULT", "GENERATED", "AS", "NOT", "NULL")


@dataclass
class Definition:
    """A column as written. `identity` holds PostgreSQL's options for its sequence."""

    name: exp.Identifier
    type: Type | None
    default: Node | None = None
    formula: Node | None = None
    identity: str | None = None
    is_always_generated: bool = False
    replaces_null: bool = False
    constraints: list[Constraint] = field(default_factory=list)


def read_definition(cursor: Cursor) -> Definition:
    """Read one column of `CREATE TABLE` or `ALTER TABLE ... ADD`."""
    name = take_name(cursor)
    spelling = " ".join(map(word, cursor.until(*_AFTER_THE_TYPE)))
    definition = Definition(name, read_type(spelling, name) if spelling else None)
    if cursor.peek() in _UNMODELLED:
        raise NotModelledError(f"{cursor.peek()} on a column", place_of(cursor.token))
    if cursor.accept("DEFAULT"):
        definition.replaces_null = cursor.accept("ON", "NULL")
        tokens = cursor.until(*_AFTER_A_DEFAULT)
        says_nullable = len(tokens) > 1 and word(tokens[-1]) == "NULL"
        definition.default = parse(tokens[:-1] if says_nullable else tokens)
    elif cursor.peek() in ("GENERATED", "AS"):
        _read_generation(cursor, definition)
    while not cursor.is_done:
        definition.constraints.append(read_constraint(cursor, name))
    if definition.replaces_null or definition.identity is not None:
        definition.constraints.append(Constraint("NOT NULL", None, [name]))
    return definition


def _read_generation(cursor: Cursor, definition: Definition) -> None:
    cursor.accept("GENERATED")
    definition.is_always_generated = not cursor.accept("BY", "DEFAULT")
    definition.replaces_null = cursor.accept("ON", "NULL")
    cursor.accept("ALWAYS")
    cursor.expect("AS")
    if not cursor.accept("IDENTITY"):
        definition.formula = parse(cursor.parenthesised())
        cursor.accept("VIRTUAL")
        return
    options = cursor.parenthesised() if cursor.peek() == "(" else cursor.until(*_AFTER_A_DEFAULT)
    definition.identity = _sequence_options(Cursor(options, LEXICON))


def _sequence_options(cursor: Cursor) -> str:
    options = []
    while not cursor.is_done:
        option = word(cursor.take())
        if option in ("START WITH", "INCREMENT", "MINVALUE", "MAXVALUE", "CACHE"):
            cursor.accept("BY")
            number = ("-" if cursor.accept("-") else "") + word(cursor.take())
            if not number.lstrip("-").isdigit():
                raise ora(1722, cursor.token, number)
            options += [] if option == "CACHE" else [f"{option} {number}"]
        elif option not in ("NOCACHE", "NOCYCLE", "ORDER", "NOORDER", "NOMINVALUE", "NOMAXVALUE"):
            raise NotModelledError(f"the identity option {option}", place_of(cursor.token))
    return " ".join(options)


def add_column(change: TableChange, definition: Definition) -> None:
    """Add a column to the table, without its constraints."""
    table, name = change.table, change.scope.key_of(definition.name)
    if any(column.name == name for column in table.columns):
        raise ora(957, definition.name, name)
    formula = change.row_value(definition.formula, definition.type) if definition.formula else None
    column_type = definition.type or (formula.type.computed() if formula else None)
    if column_type is None:
        raise ora(902, definition.name, name)
    column = StoredColumn(
        name,
        column_type,
        storage_name(name),
        generated=definition.is_always_generated,
        is_virtual=formula is not None,
    )
    default = _default(change, definition, column)
    clause = f"DEFAULT {default}" if default else ""
    if formula:
        clause = f"GENERATED ALWAYS AS ({formula.sql}) STORED"
    change.statements.append(
        f"ALTER TABLE {table.sql} ADD {column.sql} {column_type.postgres} {clause}"
    )
    column = replace(column, instead_of_null=default if definition.replaces_null else "")
    change.table = replace(table, columns=(*table.columns, column))


def _default(change: TableChange, definition: Definition, column: StoredColumn) -> str:
    if definition.default is not None:
        if definition.default.find(exp.Query):
            raise ora(22818, definition.default)
        value = expressions.value(definition.default, change.scope.inner())
        return conversions.stored(value, column.type, definition.default)
    if definition.identity is None:
        return ""
    if column.type.kind is not Kind.NUMBER:
        raise not_modelled("an identity that is not a NUMBER", definition.name)
    sequence = storage_name(f"{change.table.sql} identity")
    change.statements.append(f"DROP SEQUENCE IF EXISTS {sequence}")
    change.statements.append(f"CREATE SEQUENCE {sequence} {definition.identity}")
    return conversions.stored(
        Value(f"nextval('{sequence}')::numeric", WHOLE), column.type, definition.name
    )
