"""What fuzzing asks of each source's dictionary, and how it puts a session back."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from sqlparity._core.targets import Target
from sqlparity._core.types import Kind, SqlType
from sqlparity._syntax.native_types import ORACLE_KINDS, TSQL_KINDS

Range = tuple[int | Decimal, int | Decimal]

# More digits than these are not read from a fixture's whole number.
_MOST_WHOLE_DIGITS = 18


@dataclass(frozen=True)
class SourceDialect:
    """The queries are of one `{schema}` and `{table}`, among all the `{tables}`."""

    # Each column's name, whether it takes NULL, and the type's name and the sizes for `type`.
    columns: str
    type: Callable[[str, int, int | None, int | None], SqlType]
    # The position and the column.
    keys: str
    # The position and the column, and the parent's schema, name and column.
    references: str
    kinds: Mapping[str, Kind]
    sigil: str
    # The errors of a hierarchy that has a loop.
    loops: frozenset[str]
    ranges: Mapping[str, Range] = field(default_factory=dict)
    # Makes `{number}` the next of the table whose `{name}` is a string, where a load does not.
    reseeding: str = ""
    # Empties the variables of packages.
    forgetting: str = ""
    from_nothing: str = ""
    has_empty_text: bool = True


def _tsql_type(name: str, size: int, precision: int | None, scale: int | None) -> SqlType:
    kind = TSQL_KINDS.get(name, Kind.UNKNOWN) if name != "xml" else Kind.UNKNOWN
    if name.endswith(("char", "binary")) and size > 0:
        return SqlType(kind, size // 2 if name.startswith("n") else size)
    if kind is Kind.DECIMAL:
        return SqlType(kind, precision=precision, scale=scale)
    is_clock = kind in (Kind.TIME, Kind.TIMESTAMP, Kind.TIMESTAMPTZ)
    return SqlType(kind, precision=scale if is_clock else None)


def _oracle_type(name: str, size: int, precision: int | None, scale: int | None) -> SqlType:
    kind = ORACLE_KINDS.get(re.sub(r"\(\d+\)", "", name), Kind.UNKNOWN)
    if name == "number" and scale == 0:
        digits = min(precision or 0, _MOST_WHOLE_DIGITS)
        return SqlType(kind, precision=digits, scale=0) if digits else SqlType(Kind.INT)
    if name == "number":
        return SqlType(kind, precision=precision, scale=scale)
    if kind in (Kind.TIMESTAMP, Kind.TIMESTAMPTZ):
        return SqlType(kind, precision=int(re.sub(r"\D", "", name) or 0))
    return SqlType(kind, size or None)


_TSQL_TABLE = "OBJECT_ID(QUOTENAME(N{schema}) + '.' + QUOTENAME(N{table}))"
_ORACLE_SIZED = (
    "data_type IN ('NUMBER', 'CHAR', 'NCHAR', 'VARCHAR2', 'NVARCHAR2') AND NVL(data_scale, 0) >= 0"
)
# Not of sql_variant, xml or a type such as geography.
_TSQL_SIZE = "CASE WHEN system_type_id NOT IN (98, 240, 241) THEN {} END"
DIALECTS = {
    Target.TSQL: SourceDialect(
        columns=f"""
SELECT name, is_nullable, TYPE_NAME(system_type_id),
  {", ".join(map(_TSQL_SIZE.format, ("max_length", "precision", "scale")))}
FROM sys.columns WHERE object_id = {_TSQL_TABLE} AND is_computed = 0""",
        type=_tsql_type,
        keys=f"""
SELECT k.key_ordinal, COL_NAME(k.object_id, k.column_id)
FROM sys.indexes i JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
WHERE i.object_id = {_TSQL_TABLE} AND i.is_unique = 1 AND i.has_filter = 0 AND k.key_ordinal > 0
ORDER BY i.is_primary_key DESC, k.index_id, k.key_ordinal""",
        references=f"""
SELECT constraint_column_id, COL_NAME(parent_object_id, parent_column_id),
  OBJECT_SCHEMA_NAME(referenced_object_id), OBJECT_NAME(referenced_object_id),
  COL_NAME(referenced_object_id, referenced_column_id)
FROM sys.foreign_key_columns WHERE parent_object_id = {_TSQL_TABLE}
ORDER BY constraint_object_id, constraint_column_id""",
        reseeding=(
            "DECLARE @last bigint = {number} - IDENT_INCR(N{name});"
            " DBCC CHECKIDENT (N{name}, RESEED, @last)"
        ),
        kinds=TSQL_KINDS,
        sigil="@",
        loops=frozenset({"Msg 530"}),
        ranges={
            "tinyint": (0, 255),
            "smallmoney": (Decimal("-214748.3648"), Decimal("214748.3647")),
            "money": (Decimal("-922337203685477.5808"), Decimal("922337203685477.5807")),
        },
    ),
    Target.ORACLE: SourceDialect(
        columns=f"""
SELECT column_name, DECODE(nullable, 'Y', 1, 0), data_type, char_length, data_precision, data_scale
FROM user_tab_cols WHERE table_name = {{table}} AND {_ORACLE_SIZED}
UNION ALL SELECT column_name, DECODE(nullable, 'Y', 1, 0), data_type, NULL, NULL, NULL
FROM user_tab_cols WHERE table_name = {{table}} AND NOT ({_ORACLE_SIZED})""",
        type=_oracle_type,
        keys="""
SELECT c.position, c.column_name
FROM user_constraints k JOIN user_cons_columns c ON c.constraint_name = k.constraint_name
WHERE k.table_name = {table} AND c.table_name = {table} AND k.constraint_type IN ('P', 'U')
ORDER BY k.constraint_type, k.constraint_name, c.position""",
        references="""
SELECT c.position, c.column_name, NULL, p.table_name, p.column_name
FROM user_constraints k JOIN user_cons_columns c ON c.constraint_name = k.constraint_name
JOIN user_cons_columns p ON p.constraint_name = k.r_constraint_name AND p.position = c.position
WHERE k.table_name = {table} AND c.table_name = {table} AND p.table_name IN ({tables})
ORDER BY k.constraint_name, c.position""",
        forgetting="BEGIN DBMS_SESSION.RESET_PACKAGE; END;",
        kinds=ORACLE_KINDS,
        sigil=":",
        loops=frozenset({"ORA-01436", "ORA-32044"}),
        from_nothing=" FROM dual",
        has_empty_text=False,
    ),
}
