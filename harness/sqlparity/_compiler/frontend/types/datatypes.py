"""Between sqlglot's names of types and ours."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.annotations import ENUM_LABELS, Annotation
from sqlparity._compiler.facts import UNKNOWN
from sqlparity._compiler.places import invalid
from sqlparity._compiler.trees import native_type
from sqlparity._core.types import Kind, SqlType, array_of
from sqlparity._syntax.postgres.sqlglot_text import POSTGRES
from sqlparity._syntax.postgres.types import TYPE_NAMES

BOOLEAN = SqlType(Kind.BOOLEAN)
INT = SqlType(Kind.INT)
BIGINT = SqlType(Kind.BIGINT)
NUMERIC = SqlType(Kind.DECIMAL)
DOUBLE = SqlType(Kind.DOUBLE)
TEXT = SqlType(Kind.TEXT)

_REAL_BITS = 24
# By the name of the token, which is that of the type in sqlglot's tree.
_KINDS = {
    POSTGRES.tokenizer_class.KEYWORDS[name.upper()].name: kind
    for name, kind in TYPE_NAMES.items()
    if kind is not Kind.UNKNOWN
}
_SQL_TYPE = Annotation[SqlType]("sql_type")


def sql_type(written: exp.DataType) -> SqlType:
    """Return the type that a name stands for; `UNKNOWN` if we do not model it."""
    if known := _SQL_TYPE.get(written):
        return known
    if written.this is exp.DType.ARRAY:
        element = written.expressions[0]
        labels = ENUM_LABELS.get(element)
        return array_of(replace(TEXT, labels=labels) if labels else sql_type(element))
    if written.this is exp.DType.USERDEFINED and written.text("kind") == "bit":
        return SqlType(Kind.BIT)
    name = written.this.name if isinstance(written.this, exp.DType) else ""
    kind = _KINDS.get(name)
    if kind is None:
        return UNKNOWN
    if not all(size.name.isdigit() for size in written.expressions):
        raise invalid(written, f"the size of type {kind} must be a whole number")
    sizes = [int(size.name) for size in written.expressions]
    if not sizes:
        return SqlType(kind, length=1 if name in ("CHAR", "NCHAR", "BIT") else None)
    if kind in (Kind.TIME, Kind.TIMESTAMP, Kind.TIMESTAMPTZ):
        return SqlType(kind, precision=min(sizes[0], 6))
    if kind is Kind.INTERVAL:
        return SqlType(kind) if sizes[0] >= 6 else UNKNOWN
    if sizes[0] == 0:
        raise invalid(written, f"the size of type {kind} must be at least 1")
    if kind in (Kind.CHAR, Kind.TEXT, Kind.BIT):
        return SqlType(kind, length=sizes[0])
    if kind is Kind.DECIMAL:
        return SqlType(kind, precision=sizes[0], scale=sizes[1] if sizes[1:] else 0)
    if kind is Kind.DOUBLE:
        return SqlType(Kind.REAL if sizes[0] <= _REAL_BITS else kind)
    raise invalid(written, f"type {kind} takes no size")


def data_type(wanted: SqlType) -> exp.DataType:
    """Make the name of a type, as PostgreSQL spells it."""
    written = native_type("bpchar" if wanted == SqlType(Kind.CHAR) else str(wanted))
    _SQL_TYPE.set(written, wanted)
    return written
