"""A translated value: PostgreSQL's expression, and the facts on which wrappers depend."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Self

from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common.text import Operand, Sql, case, sql, string

COLLATION = "case_insensitive"
CREATE_COLLATION = (
    f"CREATE COLLATION IF NOT EXISTS {COLLATION}\n"
    "  (provider = icu, locale = 'und-u-ks-level2', deterministic = false)"
)


@dataclass(frozen=True)
class SourceType:
    """A type of the source, by its name in lower case. A size of `None` is unbounded or unsaid."""

    name: str
    length: int | None = None
    precision: int | None = None
    scale: int | None = None
    collation: str = ""
    counts_bytes: bool = False


# That of a bare NULL, and of a parameter whose type nobody has said.
UNTYPED = SourceType("untyped")
CONDITION = SourceType("condition")
UNKNOWN = SqlType(Kind.UNKNOWN)
TEXT = SqlType(Kind.TEXT)
BPCHAR = SqlType(Kind.CHAR)
BOOLEAN = SqlType(Kind.BOOLEAN)
_WIDEST_FIRST = (
    *(Kind.DOUBLE, Kind.REAL, Kind.DECIMAL, Kind.BIGINT, Kind.INT),
    *(Kind.TIMESTAMPTZ, Kind.TIMESTAMP),
)


@dataclass(frozen=True, kw_only=True)
class Value(Sql):
    """`type` is the source's and decides the meaning; `held` is the type that PostgreSQL sees.

    It `ignores_case` if it has `COLLATION` in PostgreSQL. `is_indexed`, `constant` and `label`, the
    name of a bare column, are facts of this very expression. `columns` (table, column) and
    `parameters` are those of the source from which it is computed.
    """

    type: SourceType
    held: SqlType
    nullable: bool = True
    ignores_case: bool = False
    is_indexed: bool = False
    constant: str | int | Decimal | None = None
    label: str = ""
    columns: frozenset[tuple[str, str]] = frozenset()
    parameters: frozenset[str] = frozenset()

    @property
    def is_null(self) -> bool:
        return self.text == "NULL"

    @property
    def is_undeclared(self) -> bool:
        """Whether it is a parameter whose type nobody has said."""
        return self.type == UNTYPED and bool(self.parameters)

    def written(self, expression: Sql) -> Self:
        """Return another expression with the same type, nullability and origins."""
        return replace(
            self,
            text=expression.text,
            binding=expression.binding,
            remark="",
            is_indexed=False,
            constant=None,
            label="",
        )

    def wrapped(self, template: str, *others: Operand) -> Self:
        """The same, for a template in which this value is the first operand."""
        return self.written(sql(template, self, *others))


NULL = Value("NULL", type=UNTYPED, held=UNKNOWN)


def derived(
    expression: Sql,
    operands: Iterable[Value],
    type: SourceType,
    held: SqlType,
    nullable: bool | None = None,
) -> Value:
    """Make a value of others. Unless told, it may be NULL just if one of them may."""
    values = list(operands)
    return Value(
        expression.text,
        expression.binding,
        type=type,
        held=held,
        nullable=any(each.nullable for each in values) if nullable is None else nullable,
        ignores_case=held.is_text and any(each.ignores_case for each in values),
        columns=frozenset().union(*(each.columns for each in values)),
        parameters=frozenset().union(*(each.parameters for each in values)),
    )


def merged(values: Sequence[Value]) -> Value:
    """Return the facts of what may be any of these values, which are of one source type."""
    typed = [each for each in values if each.held.kind is not Kind.UNKNOWN]
    first = (typed or [each for each in values if not each.is_null] or values)[0]
    held = {each.held for each in typed} or {first.held}
    if len(held) > 1:
        numbers = (SqlType(kind) for kind in _WIDEST_FIRST if kind in {it.kind for it in held})
        held = {next(numbers, first.held.bare)}
    return derived(first, values, first.type, held.pop())


def computed(
    template: str,
    *operands: Operand,
    type: SourceType,
    held: SqlType,
    nullable: bool | None = None,
) -> Value:
    """Fill a template, and derive a value from those among its operands."""
    flat = (it for each in operands for it in (each if isinstance(each, list | tuple) else [each]))
    values = [each for each in flat if isinstance(each, Value)]
    return derived(sql(template, *operands), values, type, held, nullable)


def predicate(template: str, *operands: Operand, nullable: bool | None = None) -> Value:
    """The same for a condition."""
    return computed(template, *operands, type=CONDITION, held=BOOLEAN, nullable=nullable)


def raising(value: Value, when: Sql, message: str) -> Value:
    """Return a value that is an error of the data, with this message, where a condition holds.

    The failing cast is of a CASE, since PostgreSQL would try one of a constant while planning.
    """
    test = sql("CAST({} AS integer) = 0", case([(when, string(message))], string("0")))
    return value.written(case([(test, value)]))
