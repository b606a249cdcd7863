"""A target's statements as emission gives them, to make a script or a routine of."""

from dataclasses import dataclass

from sqlglot import exp

from sqlparity._compiler.dialect.spelling import StatementKind
from sqlparity._core.scripts import Statement


@dataclass(frozen=True)
class Sql:
    """A statement that has no tree: DDL, procedural code, or source that runs as written.

    `names` are the columns and indexes that it declares or drops.
    """

    text: str
    kind: StatementKind = StatementKind.PLAIN
    names: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class NewTable(Sql):
    """CREATE TABLE. `elements` declare its columns and constraints, with `formulas` in them."""

    table: str
    elements: tuple[str, ...]
    formulas: tuple[exp.Expr, ...]


@dataclass(frozen=True, kw_only=True)
class NewIndex(Sql):
    """CREATE INDEX. `keys` is all that follows the name of the table."""

    table: str
    unique: bool
    keys: str


@dataclass(frozen=True)
class Ported(Statement):
    """A statement whose `text` is `heading`, the comments above it, and then `content` printed.

    In a schema, `subject` is the table or view that it helps to make, or else `ALWAYS`.
    It is `None` for a step, such as a DROP, with which the schema can only be made whole.
    """

    heading: str
    content: exp.Expr | Sql
    kind: StatementKind
    subject: str | None = None

    @property
    def trees(self) -> tuple[exp.Expr, ...]:
        """The rewritten trees that it is printed from."""
        if isinstance(self.content, NewTable):
            return self.content.formulas
        return () if isinstance(self.content, Sql) else (self.content,)
