"""The options of sequences and identities."""

from collections.abc import Sequence

from sqlparity._core.errors import RefusalError
from sqlparity._core.types import INTEGER_BITS, Kind, SqlType
from sqlparity._syntax.statements import Unparsed
from sqlparity._translator.common.catalog import Column, Relation
from sqlparity._translator.common.names import spelt
from sqlparity._translator.common.schema.objects import BY_HAND
from sqlparity._translator.common.text import Sql, sql, string

_NUMBERED = ("START WITH", "INCREMENT BY", "MINVALUE", "MAXVALUE")
_UNSEEN = ("CACHE", "NOCACHE", "ORDER", "NOORDER", "NOKEEP", "NOSCALE", "GLOBAL", "RESTART")


def numbering(options: Sequence[Unparsed]) -> dict[str, int]:
    """Return the options that bear on the numbers, the last of each name."""
    said: dict[str, int] = {}
    for option in options:
        if (name := option.starts(*_NUMBERED)) and isinstance(option.value, int):
            said[name] = option.value
        elif option.words == "CYCLE":
            said["CYCLE"] = 1
        elif (name := option.words.removeprefix("NO").strip()) in ("CYCLE", *_NUMBERED):
            said.pop(name, None)
        elif not option.starts(*_UNSEEN, "START WITH LIMIT VALUE"):
            message = f"the option {option.words} of a sequence is not translated; {BY_HAND}"
            raise RefusalError(message, option.place)
    return said


def identity_sequence(table: Relation, column: Column) -> Sql:
    """Write what finds the sequence that numbers a column."""
    name = spelt(table.port_schema, table.port)
    return sql("pg_get_serial_sequence({}, {})", string(name), string(column.port))


def counted(held: SqlType) -> Kind:
    """Return the type of the sequence that numbers values of a type."""
    return held.kind if held.is_integer else Kind.BIGINT


def spelt_options(said: dict[str, int], kind: Kind) -> str:
    """Write those that are not PostgreSQL's defaults. Bounds past its range are never reached."""
    most, step = 2 ** (INTEGER_BITS[kind] - 1) - 1, said.get("INCREMENT BY", 1)
    usual = {"MINVALUE": 1, "MAXVALUE": most} if step > 0 else {"MINVALUE": ~most, "MAXVALUE": -1}
    low = max(said.get("MINVALUE", min(usual["MINVALUE"], said.get("START WITH", most))), ~most)
    high = min(said.get("MAXVALUE", max(usual["MAXVALUE"], said.get("START WITH", ~most))), most)
    start = said.get("START WITH", low if step > 0 else high)
    if not low <= start <= high or low == high or not 0 < abs(step) <= most:
        raise RefusalError(f"a sequence outside the range of {kind} is not translated; {BY_HAND}")
    wanted = {"START WITH": start, "INCREMENT BY": step, "MINVALUE": low, "MAXVALUE": high}
    usual |= {"START WITH": 1 if low == 1 and step > 0 else most + 1, "INCREMENT BY": 1}
    parts = [f"{name} {value}" for name, value in wanted.items() if value != usual[name]]
    return " ".join(parts + ["CYCLE"] * ("CYCLE" in said))
