"""Running T-SQL's own scripts."""

from collections.abc import Iterator

from sqlparity._core.types import Kind, Row, SqlType
from sqlparity._engines.native import Load, NativeFacts, StoredColumn, as_string
from sqlparity._engines.tsql.conversions import inserts
from sqlparity._engines.tsql.redirection import TsqlRedirection
from sqlparity._syntax.native_types import TSQL_KINDS

_ALL_COLUMNS = """
SELECT c.name, TYPE_NAME(c.system_type_id), c.is_identity, c.is_computed,
  CASE WHEN RIGHT(TYPE_NAME(c.system_type_id), 4) IN ('char', 'text') THEN c.collation_name END,
  SCHEMA_NAME(t.schema_id), t.name
FROM sys.tables t JOIN sys.columns c ON c.object_id = t.object_id{} ORDER BY c.column_id
"""
_COLUMNS = _ALL_COLUMNS.format(" WHERE t.name = N{table} AND SCHEMA_NAME(t.schema_id) = N{schema}")
_UNLESS_COMPUTED = "CASE WHEN c.is_computed = 0 THEN c.system_type_id END"
_TRIGGERS = "SELECT name FROM sys.triggers WHERE parent_id = OBJECT_ID(N{}) AND is_disabled = 0"
_REFERENCES = """
SELECT OBJECT_NAME(parent_object_id), OBJECT_NAME(referenced_object_id), name
FROM sys.foreign_keys WHERE is_disabled = 0
"""
# IDENT_CURRENT gives the seed until there has been a row.
_NEXT_IDENTITY = """
SELECT IDENT_CURRENT(N{name}) + CASE WHEN IDENT_CURRENT(N{name}) <> IDENT_SEED(N{name})
  OR EXISTS (SELECT 1 FROM {table}) THEN IDENT_INCR(N{name}) ELSE 0 END
"""
# Bad syntax; an unknown variable, function, column, table, routine or parameter.
_MISTAKES = (102, 105, 137, 156, 195, 201, 207, 208, 209, 1087, 2812, 4104, 4121, 8144, 8145)


def _column(row: Row) -> StoredColumn:
    name, type_name = map(str, row[:2])
    kind = TSQL_KINDS.get(type_name.lower(), Kind.TEXT)
    # As an instant it would lose its offset.
    as_text = kind is Kind.TIMESTAMPTZ
    is_computed = bool(row[3]) or type_name in ("timestamp", "rowversion")
    is_blind = "_CI_" in str(row[4]).upper()
    return StoredColumn(
        name, SqlType(kind), bool(row[2]), is_computed, as_text, ignores_case=is_blind
    )


def _quoted(name: str) -> str:
    return f"[{name.replace(']', ']]')}]"


def _around_load(load: Load) -> Iterator[tuple[str, str]]:
    if any(column.is_identity for column in load.columns):
        yield f"SET IDENTITY_INSERT {load.table} ON", f"SET IDENTITY_INSERT {load.table} OFF"
    for (name,) in load.ask(_TRIGGERS.format(as_string(load.table))) if load.has_triggers else ():
        table, trigger = f"ALTER TABLE {load.table}", f"TRIGGER {_quoted(str(name))}"
        yield f"{table} DISABLE {trigger}", f"{table} ENABLE {trigger}"


NATIVE = NativeFacts(
    tables=["SELECT SCHEMA_NAME(schema_id), name, 'N' FROM sys.tables ORDER BY object_id"],
    columns=[_COLUMNS, _COLUMNS.replace("c.system_type_id", _UNLESS_COMPUTED)],
    all_columns=_ALL_COLUMNS.format(""),
    column=_column,
    references=_REFERENCES,
    unchecking=(
        "ALTER TABLE {table} NOCHECK CONSTRAINT {key}",
        "ALTER TABLE {table} WITH CHECK CHECK CONSTRAINT {key}",
    ),
    quoted=_quoted,
    redirection=TsqlRedirection,
    around_load=_around_load,
    nothing_to_drop=frozenset({"Msg 218", "Msg 3701", "Msg 15151"}),
    # Routines or a query recur too deeply; a trigger rolls back; a transaction is doomed.
    of_programs=frozenset(f"Msg {number}" for number in (217, 530, 3609, 3930, 3998)),
    mistakes=frozenset(f"Msg {number}" for number in _MISTAKES),
    # Babelfish leaves sys.sequences empty.
    sequences="SELECT SCHEMA_NAME(schema_id), name FROM sys.objects WHERE type = 'SO'",
    drawing="SELECT NEXT VALUE FOR {sequence}",
    restarting="ALTER SEQUENCE {sequence} RESTART WITH {number}",
    next_identity=_NEXT_IDENTITY,
    ignores_trailing_spaces=True,
    collating="ALTER DATABASE CURRENT COLLATE {collation}",
    coming_back="USE sqlparity",
    sign_of_life="SELECT 1 AS one",
    unlimiting="SET ROWCOUNT 0",
    inserts=inserts,
)
