"""Comparisons under a column's own collation, which its index can serve and a COLLATE cannot.

Each is true wherever the binary one is, so the two together give that one's answer.
"""

import re
from functools import partial

from sqlglot import exp

from sqlparity._compiler.analysis.constructs import is_text
from sqlparity._compiler.catalog import TABLE
from sqlparity._compiler.facts import COLUMN_FACTS, facts, with_facts_of
from sqlparity._compiler.frontend.types.constants import text_of
from sqlparity._compiler.rewrite.build import constant, wrap
from sqlparity._compiler.rewrite.queries.layers import only_source
from sqlparity._compiler.rewrite.values.patterns import escape_of
from sqlparity._compiler.trees import copy_tree
from sqlparity._syntax.queries.walks import nodes_of

# An accent that follows a letter makes another letter of it, so the last one before a wildcard is
# no part of what a match must start with.
_CERTAIN_PREFIX = re.compile(r"[A-Za-z0-9]+(?=[A-Za-z0-9 .,:/@-])")
# Other languages take pairs such as `ch` and `aa` for one letter.
_WITHOUT_PAIRS = re.compile(r"(SQL_)?Latin1_General_", re.IGNORECASE)
_BEFORE_GROUPING = ("with_", "from_", "joins", "where")


def add_plain_comparisons(tree: exp.Expr, collation: str) -> None:
    """Beside each test that chooses rows by a collated column, put what it implies without that."""
    columns = _Columns(tree, collation)
    for test in filter(_chooses_rows, nodes_of(tree, exp.EQ, exp.In, exp.Like)):
        if plain := columns.implied_by(test):
            wrap(test, partial(_beside, with_facts_of(plain, test)))


def follows_grouping(node: exp.Expr) -> bool:
    """Tell a place where a column may be a key of GROUP BY, and must then be spelt as it is."""
    while node.parent:
        if node.parent.args.get("group") and node.arg_key not in _BEFORE_GROUPING:
            return True
        node = node.parent
    return False


class _Columns:
    """The columns of a statement's tables, under their own collation."""

    def __init__(self, tree: exp.Expr, collation: str) -> None:
        self._tables = {t.alias_or_name for t in nodes_of(tree, exp.Table) if TABLE.is_on(t)}
        self._collation = collation

    def implied_by(self, test: exp.Expr) -> exp.Expr | None:
        operands = list(test.iter_expressions())
        if not any(map(self._is_stored, operands if isinstance(test, exp.EQ) else [test.this])):
            return None
        if isinstance(test, exp.Like):
            return _by_prefix(test) if _WITHOUT_PAIRS.match(self._collation) else None
        if query := test.args.get("query"):
            return self._among_elements(test) if _lists_elements(query.this) else None
        plain = [each for value in operands if (each := self._plain(value))]
        if len(plain) < len(operands):
            return None
        first, *others = plain
        if isinstance(test, exp.In):
            return exp.In(this=first, expressions=others)
        return exp.EQ(this=first, expression=others[0])

    def _is_stored(self, value: exp.Expr) -> bool:
        column = value.this if isinstance(value, exp.Collate) else None
        return isinstance(column, exp.Column) and column.table in self._tables

    def _plain(self, value: exp.Expr) -> exp.Expr | None:
        if self._is_stored(value):
            column: exp.Expr = value.this
            return copy_tree(column)
        if not is_text(value):
            return None
        if isinstance(value, exp.Column):
            return self._collated(copy_tree(value))
        return copy_tree(value) if _is_given(value) else None

    def _among_elements(self, test: exp.Expr) -> exp.Expr:
        query = copy_tree(test.args["query"])
        output = query.this.expressions[0].unalias()
        output.replace(self._collated(copy_tree(output.find(exp.Column))))
        return exp.In(this=copy_tree(test.this.this), query=query)

    def _collated(self, column: exp.Expr) -> exp.Expr:
        named = exp.Collate(this=column, expression=exp.Var(this=self._collation))
        return with_facts_of(named, column)


def _is_given(value: exp.Expr) -> bool:
    return not value.find(exp.Column, exp.Query) and not facts(value).volatile


def _lists_elements(query: exp.Expr) -> bool:
    """Tell the query that `= ANY` has become, if its array is a parameter or a constant."""
    source = only_source(query)
    if not isinstance(source, exp.Table) or not COLUMN_FACTS.is_on(source):
        return False
    output = query.expressions[0].unalias()
    column = output.this if isinstance(output, exp.Collate) else output
    is_element = isinstance(column, exp.Column) and column.table == source.alias
    return is_element and all(map(_is_given, source.expressions))


def _beside(plain: exp.Expr, test: exp.Expr) -> exp.Expr:
    return with_facts_of(exp.And(this=plain, expression=test), test)


def _by_prefix(test: exp.Like) -> exp.Expr | None:
    pattern, escape = text_of(test.expression) or "", escape_of(test)
    prefix = _CERTAIN_PREFIX.match(pattern.partition(escape)[0] if escape else pattern)
    if not prefix or test.args.get("negate"):
        return None
    return exp.Like(this=copy_tree(test.this.this), expression=constant(f"{prefix[0]}%"))


def _chooses_rows(test: exp.Expr) -> bool:
    if follows_grouping(test):
        return False
    while isinstance(test.parent, exp.And | exp.Or):
        test = test.parent
    if isinstance(test.parent, exp.Where):
        return not isinstance(test.parent.parent, exp.Filter)
    return test.arg_key == "on" and isinstance(test.parent, exp.Join | exp.Merge)
