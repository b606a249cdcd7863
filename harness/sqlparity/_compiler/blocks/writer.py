"""What a block asks of a target: how it remembers rows, and how its steps are spelt."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import ClassVar

from sqlglot import exp

from sqlparity._compiler.annotations import VERBATIM
from sqlparity._compiler.blocks.steps import READS_KEPT, Change, Kept, Pin, Step, flattened
from sqlparity._compiler.catalog import Catalog, TableDef
from sqlparity._compiler.dialect import Dialect
from sqlparity._compiler.dialect.spelling import StatementKind
from sqlparity._compiler.facts import Facts, with_facts
from sqlparity._compiler.frontend.schema.actions import Control
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.ported import Sql
from sqlparity._compiler.printing.lexical import between_comments
from sqlparity._compiler.printing.printer import print_tree
from sqlparity._compiler.rewrite.rules import Context
from sqlparity._compiler.trees import identifier, table_alias
from sqlparity._core.types import SqlType

# A step, a statement that controls a transaction, or lines of comment.
Line = Step | Control | str
ROWS_CHANGED = "rows_changed"


class BlockWriter(ABC):
    """Writes one block: a statement's steps, or those of a whole transaction.

    `bind_names` has every parameter, and `sources` are the bound statements. `types` are those of
    the variables that hold one value, of which `clock` has the time at the start if it is needed.
    """

    # Whether a row can still be read from its variable once it is deleted.
    keeps_deleted_rows: ClassVar[bool]
    # Whether the caller gets a query's rows only when the block has ended.
    answers_late: ClassVar[bool]

    def __init__(
        self,
        dialect: Dialect,
        catalog: Catalog,
        bind_names: Mapping[str, str],
        sources: Sequence[exp.Expr],
        is_transaction: bool = False,
    ) -> None:
        self.dialect = dialect
        self.catalog = catalog
        self.is_transaction = is_transaction
        self.types: dict[str, SqlType] = {}
        self.names = Names(bind_names.values())
        self.sources = sources
        self.clock = ""
        self._bind_names = bind_names

    @abstractmethod
    def variable(self, stem: str) -> str:
        """Take a name for a variable."""

    @abstractmethod
    def identity(self, table: TableDef, alias: str) -> list[exp.Expr]:
        """Return values that single out a row, or none if the target cannot tell rows apart."""

    @abstractmethod
    def among(self, kept: Kept, alias: str, context: Context) -> exp.Expr:
        """Make the test that a row of the table is one of those kept."""

    @abstractmethod
    def reading(self, kept: Kept, alias: str, context: Context) -> exp.Select:
        """Make a SELECT, as yet of no columns, in which `alias` is each row that was kept."""

    @abstractmethod
    def locks_in_place(self, select: exp.Expr, is_alone: bool) -> bool:
        """Tell whether a query can take its own locks. Otherwise a step before it does."""

    def pinning(self, kept: Kept, rows: exp.Select, context: Context) -> list[Step]:
        """Return the steps that lock and keep the rows whose `identity` a query selects."""
        return [Pin(rows, kept)]

    def refined(self, change: Change, context: Context) -> list[Step]:
        """Return steps that the target can run, for a write that its rules have rewritten."""
        return [change]

    def shortened(self, steps: list[Step]) -> list[Step]:
        """Return fewer steps that do the work of a statement's, if the target has such."""
        return steps

    def deferring(self, constraints: Collection[str]) -> tuple[list[Step], list[Step]]:
        """Return the steps between which some foreign keys are not checked."""
        raise NotImplementedError("only a target that `defers_foreign_keys` is asked")

    @abstractmethod
    def spelt(self, lines: Sequence[Line], count: str) -> str:
        """Spell the block. Its last result is the variable `count`, if there is one."""

    def block(self, lines: Sequence[Line], gives_count: bool) -> Sql:
        """Return the block, which ends by giving the number of changed rows if that is wanted."""
        steps = flattened([line for line in lines if isinstance(line, Step)])
        is_counted = any(isinstance(each, Change | Pin) and each.counts for each in steps)
        count = self.variable(ROWS_CHANGED) if gives_count and is_counted else ""
        return Sql(self.spelt(lines, count), StatementKind.BLOCK)

    def value_of(self, variable: str, sql_type: SqlType) -> exp.Expr:
        """Declare a variable that is never NULL, and read it."""
        self.types[variable] = sql_type
        value = exp.Placeholder(this=variable)
        VERBATIM.set(value, True)
        return with_facts(value, Facts(sql_type, nullable=False))

    def printed(self, tree: exp.Expr) -> str:
        """Spell a statement, which is used up, so that a semicolon can follow it."""
        above, code, _ = between_comments(
            print_tree(tree, self.dialect, self._bind_names), self.dialect
        )
        return above + code


def variable_item(spelling: str, kept: Kept, alias: str) -> exp.Table:
    """Make the item of FROM that reads a variable."""
    item = exp.Table(this=identifier(spelling), alias=table_alias(alias))
    VERBATIM.set(item.this, True)
    READS_KEPT.set(item, kept)
    return item


def kept_in(lines: Iterable[Line]) -> list[Kept]:
    """List the variables that some step fills."""
    steps = flattened([line for line in lines if isinstance(line, Step)])
    return list(dict.fromkeys(s.kept for s in steps if isinstance(s, Change | Pin) and s.kept))
