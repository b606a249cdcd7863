"""What the parsers of whole statements share."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from typing import TypeVar

from sqlglot import exp

from sqlparity._core.errors import SqlParityError
from sqlparity._syntax.queries.expressions import Node
from sqlparity._syntax.queries.selects import SelectParser
from sqlparity._syntax.statements import Statement, Unparsed

T = TypeVar("T")

QUERIES_AND_WRITES = ("SELECT", "WITH", "(", "INSERT", "UPDATE", "DELETE", "MERGE")
DEFINITIONS = ("CREATE", "ALTER", "DROP", "TRUNCATE")


class StatementParser(SelectParser):
    """A vendor's folder adds to this in turn: expressions, queries, writes, definitions, parser."""

    @abstractmethod
    def statements(self) -> Iterator[Statement]:
        """Yield each statement of the text before the next is read."""

    def cell(self) -> Node:
        """Read what a write stores in a column."""
        return self.keyword() if self.peek() == "DEFAULT" else self.expression()

    def row(self) -> exp.Tuple:
        return exp.Tuple(expressions=list(self.listed(self.cell)))

    def assignments(self, target: Callable[[], Node]) -> list[Node]:
        """Read `SET a = x, b = y`."""

        def assignment() -> Node:
            left = target()
            self.expect("=")
            return exp.EQ(this=left, expression=self.cell())

        self.expect("SET")
        return self.several(assignment)

    @property
    def at_column_list(self) -> bool:
        """Whether the parenthesis after the table of an `INSERT` holds names, not a query."""
        return self.peek() == "(" and self.peek(1) not in ("SELECT", "WITH", "(")

    def or_unparsed(self, read: Callable[[], T], skip: Callable[[int], Unparsed]) -> T | Unparsed:
        """Read procedural code, of which too little is known to call anything a mistake."""
        start = self.position
        try:
            return read()
        except SqlParityError:
            self.position = start
            return skip(start)
