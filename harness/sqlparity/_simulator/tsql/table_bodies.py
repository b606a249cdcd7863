"""The columns and constraints of `CREATE TABLE` and `ALTER TABLE ... ADD`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from sqlglot import exp
from sqlglot.tokenizer_core import Token

from sqlparity._core.errors import EngineError, NotModelledError
from sqlparity._simulator.common import expressions
from sqlparity._simulator.common.catalog import Column, storage_name
from sqlparity._simulator.common.tokens import Cursor, place_of
from sqlparity._simulator.tsql.collations import Label, collation_named
from sqlparity._simulator.tsql.constraints import (
    STARTERS,
    Table,
    TableChange,
    read_row_expression,
    row_scope,
    skip_clustering,
    take_columns,
)
from sqlparity._simulator.tsql.conversions import assign
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.grammar import take_name
from sqlparity._simulator.tsql.reading import take_type
from sqlparity._simulator.tsql.types import INTEGER_RANGES, Family, Scope, Type, type_named
from sqlparity._simulator.tsql.vocabulary import LEXICON

_AFTER_EXPRESSION = (*STARTERS, "NOT", "COLLATE", "PERSISTED", "IDENTITY", "WITH")
_UNMODELLED = ("SPARSE", "ROWGUIDCOL", "MASKED", "GENERATED ALWAYS AS ROW", "INDEX", "WITH", "ON")


@dataclass
class _Draft:
    """A column as it is being read. `allows_null` is `None` until something says."""

    name: Token
    type: Type | None = None
    allows_null: bool | None = None
    default: Sequence[Token] = ()
    formula: Sequence[Token] = ()
    identity: str = ""


@dataclass
class _Body:
    drafts: list[_Draft] = field(default_factory=list)
    primary_key: list[Token] = field(default_factory=list)
    keys: list[Callable[[TableChange], None]] = field(default_factory=list)
    rules: list[Callable[[TableChange], None]] = field(default_factory=list)


def add_to_table(table: Table, items: Sequence[Cursor], scope: Scope) -> TableChange:
    """Add the column or constraint that each cursor is at."""
    body = _Body()
    for item in items:
        if item.peek() in STARTERS:
            _read_constraint(item, None, body)
        else:
            body.drafts.append(_read_column(item, body))
        if item.peek() in _UNMODELLED:
            raise NotModelledError(f"{item.peek()} in a table's definition", place_of(item.token))
        item.expect_end()
    change = TableChange(table, scope)
    existing = len(table.columns)
    key_names = {name.text.lower() for name in body.primary_key}
    for draft in sorted(body.drafts, key=lambda draft: bool(draft.formula)):
        _add_column(draft, change, scope, in_primary_key=draft.name.text.lower() in key_names)
    written = change.columns([draft.name for draft in body.drafts])
    change.table = replace(change.table, columns=(*change.table.columns[:existing], *written))
    for add in (*body.keys, *body.rules):
        add(change)
    return change


def read_type(cursor: Cursor) -> Type:
    """Take the type of a column or a variable."""
    spelling = take_type(cursor)
    try:
        return type_named(spelling.text, None, in_cast=False)
    except (EngineError, NotModelledError) as error:
        error.location = place_of(spelling)
        raise


def _read_column(cursor: Cursor, body: _Body) -> _Draft:
    draft = _Draft(take_name(cursor))
    if cursor.accept("AS"):
        draft.formula = cursor.until(*(word for word in _AFTER_EXPRESSION if word != "COLLATE"))
        cursor.accept("PERSISTED")
    else:
        draft.type = read_type(cursor)
    while _read_option(cursor, draft, body):
        pass
    return draft


def _read_option(cursor: Cursor, draft: _Draft, body: _Body) -> bool:
    if cursor.peek() == "CONSTRAINT" and cursor.peek(2) == "DEFAULT":
        cursor.take()
        take_name(cursor)
    if cursor.accept("NOT", "NULL"):
        draft.allows_null = False
    elif cursor.accept("NULL"):
        draft.allows_null = True
    elif cursor.accept("DEFAULT"):
        is_null = cursor.peek() == "NULL"
        draft.default = [cursor.take()] if is_null else cursor.until(*_AFTER_EXPRESSION, "NULL")
        if not draft.default:
            raise cursor.unexpected()
    elif draft.type and cursor.accept("COLLATE"):
        if not draft.type.is_text:
            raise reject(447, f"COLLATE does not apply to {draft.type.name}", draft.name)
        collation = collation_named(cursor.take().text, Label.IMPLICIT)
        draft.type = replace(draft.type, collation=collation)
    elif draft.type and cursor.accept("IDENTITY"):
        draft.identity = _read_identity(cursor, draft.type)
    elif cursor.peek() in STARTERS:
        _read_constraint(cursor, draft.name, body)
    else:
        return False
    return True


def take_integer(cursor: Cursor) -> int:
    """Take a whole number with an optional minus sign."""
    sign = -1 if cursor.accept("-") else 1
    if not cursor.peek().isdecimal():
        raise cursor.unexpected()
    return sign * int(cursor.take().text)


def _read_identity(cursor: Cursor, column_type: Type) -> str:
    place = cursor.token
    start = step = 1
    if cursor.accept("("):
        start = take_integer(cursor)
        cursor.expect(",")
        step = take_integer(cursor)
        cursor.expect(")")
    if column_type.family is Family.DECIMAL and not column_type.scale:
        raise NotModelledError("a decimal identity column", place_of(place))
    if column_type.family is not Family.INTEGER:
        raise reject(2749, "an identity column must be of an integer type", place)
    low, high = INTEGER_RANGES[column_type.name]
    options = f"START {start} INCREMENT {step} MINVALUE {low} MAXVALUE {high}"
    return f" GENERATED BY DEFAULT AS IDENTITY ({options})"


def _read_constraint(cursor: Cursor, column: Token | None, body: _Body) -> None:
    def names() -> list[Token]:
        return [column] if column and cursor.peek() != "(" else take_columns(cursor)

    if cursor.accept("CONSTRAINT"):
        take_name(cursor)
    is_primary = cursor.accept("PRIMARY", "KEY")
    if is_primary or cursor.accept("UNIQUE"):
        skip_clustering(cursor)
        key = names()
        body.primary_key += key if is_primary else []
        body.keys.append(lambda change: change.add_key(key, is_primary=is_primary))
    elif cursor.accept("CHECK"):
        test = cursor.parenthesised()
        body.rules.append(lambda change: change.add_check(test, column))
    elif cursor.accept("FOREIGN", "KEY") or cursor.peek() == "REFERENCES":
        own = names()
        cursor.expect("REFERENCES")
        rest = [cursor.take(), *cursor.until(*STARTERS, "NOT")]
        body.rules.append(lambda change: _add_reference(change, own, Cursor(rest, LEXICON)))
    else:
        raise NotModelledError("this kind of constraint", place_of(cursor.token))


def _add_reference(change: TableChange, names: Sequence[Token], cursor: Cursor) -> None:
    change.add_reference(names, cursor)
    if cursor.peek() in ("NULL", "DEFAULT"):
        raise NotModelledError(f"{cursor.peek()} after REFERENCES", place_of(cursor.token))
    cursor.expect_end()


def stored_type(value_type: Type) -> Type:
    """Return a type as a column of a table has it."""
    if not value_type.is_text:
        return value_type
    return replace(value_type, collation=value_type.collation.labelled(Label.IMPLICIT))


def _add_column(draft: _Draft, change: TableChange, scope: Scope, *, in_primary_key: bool) -> None:
    table, name = change.table, draft.name.text
    if any(column.name.lower() == name.lower() for column in table.columns):
        raise reject(2705, f"the table has two columns called '{name}'", draft.name)
    if draft.identity and any(column.identity for column in table.columns):
        raise reject(2744, "a table can have only one identity column", draft.name)
    if draft.identity and draft.allows_null:
        raise reject(8147, "an identity column cannot allow NULL", draft.name)
    column_type, options = draft.type, draft.identity
    if column_type is None:
        formula = expressions.value(read_row_expression(draft.formula), row_scope(table, scope))
        column_type = scope.rules.column_type(formula.type)
        options = f" GENERATED ALWAYS AS ({formula.sql}) STORED"
    nullable = (
        not (in_primary_key or draft.identity) if draft.allows_null is None else draft.allows_null
    )
    column = Column(
        name,
        stored_type(column_type),
        storage_name(name.lower()),
        nullable,
        generated=bool(options),
        identity=bool(draft.identity),
    )
    alter = f"ALTER TABLE {table.sql}"
    default = f" DEFAULT {_default(draft, column, scope)}" if draft.default else ""
    # Existing rows take the default only where they cannot be NULL.
    options += "" if nullable else f"{default} NOT NULL"
    change.statements.append(f"{alter} ADD {column.sql} {column.type.storage}{options}")
    if default and nullable:
        change.statements.append(f"{alter} ALTER {column.sql} SET{default}")
    change.table = replace(table, columns=(*table.columns, column))


def _default(draft: _Draft, column: Column[Type], scope: Scope) -> str:
    node = read_row_expression(draft.default)
    if name := node.find(exp.Column):
        raise reject(128, f"a default cannot use the name '{name.name}'", name)
    return f"({assign(expressions.value(node, scope), column, node)})"
