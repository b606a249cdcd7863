"""What shared code asks of T-SQL or of Oracle."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from sqlparity._core.scripts import Parameter, Statement, placeholder
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import Target
from sqlparity._syntax import statements as tree
from sqlparity._syntax.clients.steps import Call
from sqlparity._syntax.queries.statements import StatementParser
from sqlparity._translator.common import calls, comparisons, expressions, queries, selects, sources
from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.comments import remark
from sqlparity._translator.common.context import Context
from sqlparity._translator.common.forms import Query
from sqlparity._translator.common.scopes import Scope, Source
from sqlparity._translator.common.text import Sql
from sqlparity._translator.common.values import UNTYPED, SourceType, Value


class ValueRules(ABC):
    """A dialect's types, operators and functions. `node` is always the place to blame."""

    # Those of COUNT, of RANK and of CUME_DIST.
    count_type = SourceType("int")
    rank_type = SourceType("bigint")
    fraction_type = SourceType("float")

    def value(self, node: exp.Expr, scope: Scope) -> Value:
        """Translate a value. This takes names, subqueries, windows and what `calls.py` has."""
        return calls.value(node, scope)

    def condition(self, node: exp.Expr, scope: Scope) -> Value:
        """Translate a condition. This takes all the standard ones but LIKE."""
        return comparisons.condition(node, scope)

    def declared(self, written: exp.Expr, collation: str, context: Context) -> Value:
        """Return the facts of a column that has this type, and this COLLATE if there is one."""
        raise context.refuse(written, "this type is not translated")

    def limits(self, column: Value) -> Sql | None:
        """Return the check that keeps a column within the narrower range of its source's type."""
        return None

    def parameter(self, parameter: Parameter, context: Context) -> Value:
        """Give a parameter the type with which it reaches the source."""
        return Value(placeholder(parameter.name), type=UNTYPED, held=parameter.type)

    @abstractmethod
    def unified(self, values: Sequence[Value], node: exp.Expr, scope: Scope) -> list[Value]:
        """Convert the values of a CASE, or a column of a set operation, to their common type."""

    @abstractmethod
    def comparable(self, values: Sequence[Value], node: exp.Expr, scope: Scope) -> list[Value]:
        """Make values such that PostgreSQL compares the first with each other as the source."""

    def widened(self, value: Value, node: exp.Expr, scope: Scope) -> Value:
        """Give a column of a recursion a type that holds the values of every round."""
        return value

    def settled(self, value: Value, node: exp.Expr, scope: Scope) -> Value:
        """Fix the type of a subquery's output. PostgreSQL makes text of a bare NULL or string."""
        return value

    @abstractmethod
    def assigned(self, value: Value, column: Column, node: exp.Expr, scope: Scope) -> Value:
        """Convert a value as storing it in a column does."""

    def sort_key(self, value: Value, node: exp.Expr, scope: Scope) -> Value:
        """Return what sorts in PostgreSQL as the value does in the source."""
        return value

    def group_key(self, value: Value, node: exp.Expr, scope: Scope) -> Value:
        """The same for GROUP BY, PARTITION BY, DISTINCT and UNION. It must look as it did."""
        return value


class ClauseRules(ABC):
    """A dialect's own clauses and statements. A method with a body takes the standard forms."""

    def query(self, node: exp.Expr, scope: Scope) -> Query:
        """Translate a query with its WITH; `scope` is the one around it."""
        return queries.query(node, scope)

    def select(self, node: exp.Select, scope: Scope) -> Query:
        """Translate one SELECT with its ORDER BY; `scope` has its common tables."""
        return selects.select(node, scope)

    def source(self, node: exp.Expr, scope: Scope) -> Source:
        """Translate an item of FROM; `scope` has the items before it."""
        return sources.source(node, scope)

    def value(self, node: exp.Expr, scope: Scope) -> Value | None:
        """Translate a value that belongs to a clause, such as ROWNUM. It is asked first."""
        return None

    @abstractmethod
    def limited(self, query: Query, node: exp.Expr, scope: Scope) -> Query:
        """Add the TOP, OFFSET or FETCH of a node to its sorted query."""

    @abstractmethod
    def script(
        self, calls: Sequence[tuple[Call, Sequence[tree.Statement]]], scope: Scope
    ) -> list[Statement]:
        """Translate a query's script."""


@dataclass(frozen=True)
class Dialect:
    """Names are stored in upper case unless quoted if it `folds_names`, and else ignore case.

    A table that it calls `one_row_table` is as good as no FROM. Where it `sorts_by_aliases`, an
    expression in ORDER BY may use the names of outputs. `define` translates DDL within a query.
    """

    target: Target
    parser: Callable[[SourceText, int], StatementParser]
    values: ValueRules
    clauses: ClauseRules
    folds_names: bool = False
    usual_schema: str = ""
    one_row_table: str = ""
    sorts_by_aliases: bool = False
    define: Callable[[tree.Statement, Call, Context], list[Statement]] | None = None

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

    def value(self, node: exp.Expr, scope: Scope) -> Value:
        node = expressions.bare(node)
        with scope.context.within(node):
            known = expressions.known(node, scope) or self.clauses.value(node, scope)
            return expressions.bounded(known or self.values.value(node, scope), node, scope)

    def condition(self, node: exp.Expr, scope: Scope) -> Value:
        node = expressions.bare(node)
        with scope.context.within(node):
            result: Value = node.meta_get("value") or self.values.condition(node, scope)
        result = expressions.bounded(result, node, scope)
        return replace(result, remark=remark(node) or result.remark)
