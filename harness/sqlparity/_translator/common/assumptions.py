"""What a translation of either dialect may assume."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlparity._core.types import Value


@dataclass(frozen=True)
class AssumptionKind:
    """What all assumptions of one name share. A value that passes its `test` is a breach.

    So is an error of the source that matches `source_error`. Where only computed values break it,
    `source_text` finds the sign of that in the source's results, and `port_error` in an error.
    One that `moves_last_digit` shows in numbers that differ by one in their last place.
    """

    name: str
    text: str
    remedy: str = ""
    test: Callable[[Value], bool] | None = None
    source_error: str | None = None
    source_text: str | None = None
    port_error: str | None = None
    moves_last_digit: bool = False

    def is_broken_by(self, value: Value) -> bool:
        return value is not None and self.test is not None and self.test(value)


RECURSION = AssumptionKind(
    "finite recursion",
    "No recursion meets a cycle or the source's limit of levels, where PostgreSQL would go on.",
    "stop the recursion with a condition on its depth",
    source_error="Msg 530:|ORA-32044:|ORA-01436:",
)
ONE_SESSION = AssumptionKind(
    "one session",
    "No other session uses these tables meanwhile: lock hints and isolation levels are left out.",
    "add the locks that the port needs",
)
KEY_ORDER = AssumptionKind(
    "key order",
    "No UPDATE gives a row a key that another is yet to give up: PostgreSQL checks each row.",
    "make the key DEFERRABLE",
    port_error="23505",
)
FITS_COPY = AssumptionKind(
    "fitting rows",
    "A table that a query made gets no NULL or long value that the source would reject: "
    "PostgreSQL copies no NOT NULL or computed size, and its unique indexes take any NULLs.",
    "make the table with CREATE TABLE",
    source_error="Msg (515|1505|2601|2628|8115|8152):|ORA-(01400|01407|01438|01452|12899):",
)
COMPUTABLE = AssumptionKind(
    "computable rows",
    "A computed column can be computed in every row: PostgreSQL does so as it stores one.",
    "guard its formula, as with NULLIF",
)
GUESSED_TYPES = AssumptionKind(
    "parameter types",
    "A parameter of no declared type is of the kind that its place suggests.",
    "declare it with a `-- param` line",
)
ONE_MATCH = AssumptionKind(
    "one match",
    "No row that a MERGE deletes matches two rows of its source: only PostgreSQL raises for that.",
    "make the source's rows distinct",
    port_error="21000: MERGE",
)
