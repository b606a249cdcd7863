"""The facts about T-SQL or Oracle as a source."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlglot import exp

from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import Target
from sqlparity._syntax import statements as tree
from sqlparity._syntax.queries.statements import StatementParser


@dataclass(frozen=True)
class Dialect:
    """Names are stored in upper case unless quoted if it `folds_names`, and else ignore case.

    A table that it calls `one_row_table` is as good as no FROM. Where it `sorts_by_aliases`, an
    expression in ORDER BY may use the names of outputs.
    """

    target: Target
    parser: Callable[[SourceText, int], StatementParser]
    folds_names: bool = False
    usual_schema: str = ""
    one_row_table: str = ""
    sorts_by_aliases: bool = False

    def name(self, node: exp.Expr | tree.Name | None) -> str:
        """Return a name as the source stores it."""
        if node is None:
            return ""
        if isinstance(node, tree.Name):
            text, is_quoted = node.text, node.quoted
        else:
            text, is_quoted = node.name, bool(node.args.get("quoted"))
        return text.upper() if self.folds_names and not is_quoted else text

    def key(self, name: str) -> str:
        """Return what two stored names share if they mean the same."""
        return name if self.folds_names else name.lower().rstrip(" ")
