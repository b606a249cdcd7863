"""Running Oracle's own scripts."""

import re
from collections.abc import Iterator

from sqlparity._core.types import Kind, Row, SqlType
from sqlparity._engines.native import Load, NativeFacts, StoredColumn, as_string
from sqlparity._engines.oracle import units
from sqlparity._engines.oracle.redirection import OracleRedirection
from sqlparity._syntax.native_types import ORACLE_KINDS

# The simulator does not always know the scale of a virtual column, which is never loaded.
_COLUMNS = """
SELECT column_name, data_type, data_scale, identity_column, virtual_column, column_id,
  NULL, table_name
FROM user_tab_cols WHERE table_name = {table} AND hidden_column = 'NO' AND virtual_column = 'NO'
UNION ALL SELECT column_name, data_type, NULL, identity_column, virtual_column, column_id,
  NULL, table_name
FROM user_tab_cols WHERE table_name = {table} AND hidden_column = 'NO' AND virtual_column = 'YES'
ORDER BY 6
"""
_REFERENCES = """
SELECT c.table_name, p.table_name, c.constraint_name
FROM user_constraints c JOIN user_constraints p ON p.constraint_name = c.r_constraint_name
WHERE c.table_name IN ({tables}) AND p.table_name IN ({tables}) AND c.status = 'ENABLED'
"""
_TRIGGERS = "SELECT trigger_name FROM user_triggers WHERE table_name = {} AND status = 'ENABLED'"
# Those of identity columns cannot be set back.
_SEQUENCES = "SELECT NULL, sequence_name FROM user_sequences WHERE sequence_name NOT LIKE 'ISEQ$$%'"
_WHEN = "SELECT generation_type FROM user_tab_identity_cols WHERE table_name = {}"
_ON_NULL = (
    "SELECT default_on_null FROM user_tab_cols WHERE table_name = {} AND identity_column = 'YES'"
)
# A table or view, an index, a public synonym, a synonym, a user, a sequence, a trigger, any other.
_MISSING = ("00942", "01418", "01432", "01434", "01918", "02289", "04080", "04043")
# Triggers that recur, a mutating table, an exception of the program's own, an object or an element
# that is not there, a CASE with no match, and the saved errors of a FORALL.
_OF_PROGRAMS = ("00036", "04091", "06510", "06530", "06531", "06532", "06533", "06592", "24381")
# SQL that cannot be parsed or has an unknown name, a missing sequence, and code that is invalid.
_MISTAKES = (*range(900, 943), 2289, 4063, 4067, 4098, 6508, 6550, 6553, 6575, 6576)


def _column(row: Row) -> StoredColumn:
    name, type_name = map(str, row[:2])
    kind = ORACLE_KINDS.get(re.sub(r"\(\d+\)", "", type_name.lower()), Kind.TEXT)
    is_whole = kind is Kind.DECIMAL and row[2] == 0
    sql_type = SqlType(Kind.BIGINT if is_whole else kind)
    # The driver would drop the offset.
    reading = "SYS_EXTRACT_UTC({})" if kind is Kind.TIMESTAMPTZ else "{}"
    return StoredColumn(name, sql_type, row[3] == "YES", row[4] == "YES", reading=reading)


def _around_load(load: Load) -> Iterator[tuple[str, str]]:
    yield "", "COMMIT"
    table = as_string(load.name)
    for (name,) in load.ask(_TRIGGERS.format(table)) if load.has_triggers else ():
        yield f'ALTER TRIGGER "{name!s}" DISABLE', f'ALTER TRIGGER "{name!s}" ENABLE'
    for column in (each for each in load.columns if each.is_identity):
        [(when,)], [(on_null,)] = (load.ask(each.format(table)) for each in (_WHEN, _ON_NULL))
        modify = f'ALTER TABLE {load.table} MODIFY ("{column.name}" GENERATED'
        as_it_was = f"{when!s}{' ON NULL' * (on_null == 'YES')}"
        yield (
            f"{modify} BY DEFAULT AS IDENTITY)" if when == "ALWAYS" else "",
            f"{modify} {as_it_was} AS IDENTITY (START WITH LIMIT VALUE))",
        )


NATIVE = NativeFacts(
    tables=[f"SELECT NULL, table_name, {each} FROM user_tables" for each in ("temporary", "'N'")],
    columns=[_COLUMNS],
    all_columns=_COLUMNS.replace("= {table}", "IN (SELECT table_name FROM user_tables)"),
    column=_column,
    references=_REFERENCES,
    unchecking=(
        "ALTER TABLE {table} DISABLE CONSTRAINT {key}",
        "ALTER TABLE {table} ENABLE CONSTRAINT {key}",
    ),
    quoted=lambda name: f'"{name}"',
    redirection=OracleRedirection,
    around_load=_around_load,
    nothing_to_drop=frozenset(f"ORA-{number}" for number in _MISSING),
    of_programs=frozenset(f"ORA-{number}" for number in _OF_PROGRAMS),
    mistakes=frozenset(f"ORA-{number:05}" for number in _MISTAKES),
    sequences=_SEQUENCES,
    drawing="SELECT {sequence}.NEXTVAL FROM dual",
    restarting="ALTER SEQUENCE {sequence} RESTART START WITH {number}",
    lacks_empty_text=True,
    folds_to_upper=True,
    units_made=units.made,
    units_compiled=units.compiled,
)
