"""What a script shows of the columns that must be long. The runner gathers that for a topic."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from math import inf

from sqlglot import exp

from sqlparity._compiler.analysis.scripts import Analysis
from sqlparity._compiler.catalog import Bound, ColumnDef, TableDef, columns_under
from sqlparity._compiler.facts import facts, type_of
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.sizes import is_long
from sqlparity._compiler.rewrite.writes.lengths import stored_values
from sqlparity._compiler.trees import facts_in
from sqlparity._compiler.writes import writes_in, written_table
from sqlparity._core.shapes import TableColumn
from sqlparity._core.tables import LongColumns
from sqlparity._core.types import SHORT_CHARACTERS
from sqlparity._syntax.queries.walks import all_nodes

_GROWING = ("repeat", "lpad", "rpad", "replace", "_agg")


def long_columns(analysis: Analysis) -> LongColumns:
    """Study a script that has been read with the columns that are known to be long so far."""
    patterns = analysis.catalog_after.settings.oracle_long_columns
    every = [((t.name, c.name), c, bar) for t in analysis.tables.values() for c, bar in _bars(t)]
    columns = {name: column for name, column, bar in every if not bar}
    reasons = {name: _reason(name, column, patterns) for name, column in columns.items()}
    trees = [each.bound.tree for each in analysis.statements if each.bound]
    writing = [tree for tree in trees if writes_in(tree)]
    stored = [
        (value, column, written_table(write).name)
        for tree in writing
        for write in writes_in(tree)
        for value, column in stored_values(write)
    ]
    filled = {(table, column.name) for value, column, table in stored if _fills(value, column)}
    given = (name for value, column, _ in stored if column.type.is_long for name in _whole(value))
    return LongColumns(
        {name: column.type for name, column in columns.items()},
        {name: reason for name, reason in reasons.items() if reason},
        frozenset(filled & columns.keys()),
        bool(columns) and any(map(_may_grow, writing)),
        frozenset(given),
        {name: bar for name, _, bar in every if bar},
    )


def _fills(value: exp.Expr, column: ColumnDef) -> bool:
    """Tell a long value, but not a constant that is there to see the column reject it."""
    given = facts(value.this if isinstance(value, exp.Cast) else value)
    is_constant = not (given.columns or given.parameters)
    is_rejected = is_constant and (given.longest or 0) > (column.type.length or inf)
    return is_long(value) and not is_rejected


def _whole(value: exp.Expr) -> Iterator[str]:
    """Name the parameters that a value may simply be."""
    if isinstance(value, exp.Placeholder) and type_of(value).may_be_long:
        yield value.name
    elif isinstance(value, exp.Cast | exp.Case | exp.If) or call_name(value) == "coalesce":
        parts = [value.args["true"]] if isinstance(value, exp.If) else value.iter_expressions()
        yield from (name for part in parts for name in _whole(part))


def _bars(table: TableDef) -> Iterator[tuple[ColumnDef, str]]:
    """Yield each column, with what keeps it from being a large object, if anything does."""
    keyed = {name for index in table.unique_indexes for name in columns_under(index)}
    keyed.update(name for each in table.references for name in each.key.columns)
    for column in table.columns:
        if column.labels or not column.type.may_be_long:
            yield column, "is an enum" if column.labels else f"is of type {column.type}"
        # No target has a key on JSON text.
        elif column.name in keyed and not column.type.is_carried:
            yield column, "is in a key, a unique index or a foreign key"
        else:
            yield column, "is generated" * bool(column.generated)


def _reason(name: TableColumn, column: ColumnDef, patterns: tuple[str, ...]) -> str:
    if any(fnmatchcase(".".join(name), pattern) for pattern in patterns):
        return "the setting oracle_long_columns lists it"
    default = column.default and column.default.bound
    return "its default is long" * (isinstance(default, Bound) and is_long(default.tree.this))


def _may_grow(statement: exp.Expr) -> bool:
    has_large_part = any(known.size > SHORT_CHARACTERS for known in facts_in(statement))
    return has_large_part or any(call_name(n).endswith(_GROWING) for n in all_nodes(statement))
