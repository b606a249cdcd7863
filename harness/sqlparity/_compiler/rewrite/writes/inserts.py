"""INSERT of no columns, of many rows, and into columns that a target lacks."""

from collections.abc import Mapping

from sqlglot import exp

from sqlparity._compiler.analysis.assumptions.uses import STATEMENTS
from sqlparity._compiler.breaches import GENERATED_NUMBERS, MISSING_COLUMNS
from sqlparity._compiler.catalog import TableDef
from sqlparity._compiler.ddl.storage import TEMPORARY_COUNTER, is_held, placeholder_of, require_held
from sqlparity._compiler.frontend.names.items import (
    column_name,
    select_from,
    select_outputs,
    values_table,
)
from sqlparity._compiler.frontend.types.coercion import unify
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.trees import has_any, identifier, named, outputs
from sqlparity._compiler.writes import defaulted_columns, target_of, written_table
from sqlparity._core.compiled import Assumption


def as_query(insert: exp.Expr, context: Context) -> exp.Expr:
    """Take the rows out of an INSERT, as a query that names its columns as the table does."""
    source: exp.Expr = insert.expression.pop()
    if not isinstance(source, exp.Values):
        return source
    table = written_table(insert)
    rows = source.expressions
    columns = [
        (table.stored_columns[name.name], unify([row.expressions[index] for row in rows]))
        for index, name in enumerate(insert.this.expressions)
    ]
    return select_from(values_table(rows, context.fresh("given"), columns))


def listed_rows(insert: exp.Expr) -> list[exp.Expr]:
    """List the rows of an INSERT's VALUES. One of a query has none."""
    return insert.expression.expressions if isinstance(insert.expression, exp.Values) else []


def assume_same_numbers(insert: exp.Expr, context: Context, *, has_gaps: bool) -> None:
    """Note that numbers drawn for the new rows may differ from PostgreSQL's."""
    if _draws_numbers(insert):
        name, place = GENERATED_NUMBERS, context.locate(insert)
        context.assume(Assumption(name, STATEMENTS[name], place, broken_by_source=has_gaps))


@rule("insert-held-columns", "a column that the target cannot hold is left out", exp.Insert)
def drop_unheld_columns(insert: exp.Insert, context: Context) -> exp.Expr | None:
    table, names = written_table(insert), insert.this.expressions
    columns = [table.by_name[name.name] for name in names]
    is_closed = table.temporary and not context.dialect.storage.sets_temporary_counters
    if is_closed and any(column.counter for column in columns):
        reason = f"{context.product} takes no value for {TEMPORARY_COUNTER}"
        context.refuse(insert, reason, "leave it out, or make it a plain integer")
    kept = [index for index, column in enumerate(columns) if is_held(column, context.dialect)]
    if len(kept) == len(columns):
        return None
    if not isinstance(insert.expression, exp.Values) or insert.args.get("conflict"):
        for column in columns:
            require_held(column, context.locate(insert), context)
    name, place = MISSING_COLUMNS, context.locate(insert)
    context.assume(Assumption(name, STATEMENTS[name], place, broken_by_source=True))
    for holder in (insert.this, *insert.expression.expressions):
        holder.set("expressions", [holder.expressions[index] for index in kept])
    return insert


@rule("insert-defaults", "a row of nothing but defaults is spelt differently", exp.Insert)
def insert_defaults(insert: exp.Insert, context: Context) -> exp.Expr | None:
    if insert.this.expressions:
        return None
    if insert.args.get("conflict"):
        context.refuse(insert, "an upsert of defaults alone is not supported", "give the key")
    table, count = written_table(insert), len(insert.expression.expressions)
    if context.dialect.storage.has_default_values:
        one = exp.Insert(this=insert.this.this, expression=exp.Var(this="DEFAULT VALUES"))
    else:
        held = (c for c in table.columns if is_held(c, context.dialect) and not c.generated)
        names = [column_name(table, column.name) for column in held]
        names += map(identifier, placeholder_of(table, context.dialect))
        insert.this.set("expressions", names[:1])
        row = exp.Tuple(expressions=[exp.Var(this="DEFAULT")])
        one = exp.Insert(this=insert.this, expression=exp.Values(expressions=[row]))
    return exp.Block(expressions=[one.copy() for _ in range(count)])


def given_columns(insert: exp.Expr) -> list[str]:
    """Name the columns that an INSERT gives values, whether or not the rule above has seen it."""
    cells = (cell for row in listed_rows(insert) for cell in row.expressions)
    is_blank = any(isinstance(cell, exp.Var) for cell in cells)
    return [] if is_blank else [name.name for name in insert.this.expressions]


def give_values(
    insert: exp.Expr, table: TableDef, values: Mapping[str, exp.Expr], context: Context
) -> None:
    """Have an INSERT, or that of a MERGE, store these values too in each of its rows."""
    if not given_columns(insert):
        insert.set("this", exp.Schema(this=target_of(insert)))
        insert.set("expression", exp.Values(expressions=[exp.Tuple()]))
    elif isinstance(insert.expression, exp.SetOperation):
        insert.set("expression", select_outputs(insert.expression, context.fresh("inserted")))
    source = insert.expression
    for name, value in values.items():
        listed = column_name(table, name)
        is_merged = isinstance(source, exp.Tuple)
        insert.this.append("expressions", exp.Column(this=listed) if is_merged else listed)
        if isinstance(source, exp.Select):
            label = Names(each.alias for each in outputs(source)).fresh(listed.name)
            source.append("expressions", named(value.copy(), label))
        else:
            for row in listed_rows(insert) or [source]:
                row.append("expressions", value.copy())


@rule(
    "insert-numbered-query",
    "no row is numbered straight from a UNION (ORA-01400) or a row limit (Msg 11740)",
    exp.Insert,
)
def enclose_numbered_query(insert: exp.Insert, context: Context) -> exp.Expr | None:
    query = insert.expression
    is_bare = isinstance(query, exp.SetOperation) or (query and has_any(query, "limit", "offset"))
    if not is_bare or not _draws_numbers(insert):
        return None
    insert.set("expression", select_outputs(insert.expression, context.fresh("inserted")))
    return insert


def _draws_numbers(write: exp.Expr) -> bool:
    return any(column.counter for column in defaulted_columns(write))


def in_batches(insert: exp.Expr, size: int) -> exp.Block:
    """Make several statements of an INSERT of VALUES, each with at most `size` rows."""
    rows = insert.expression.pop().expressions
    statements = []
    for start in range(0, len(rows), size):
        statements.append(insert.copy())
        statements[-1].set("expression", exp.Values(expressions=rows[start : start + size]))
    return exp.Block(expressions=statements)


@rule("insert-many-rows", "VALUES takes one row on Oracle, and 1000 on SQL Server", exp.Insert)
def select_many_rows(insert: exp.Insert, context: Context) -> exp.Expr | None:
    source = insert.expression
    if not isinstance(source, exp.Values):
        if source:
            assume_same_numbers(insert, context, has_gaps=False)
        return None
    most = context.dialect.storage.most_inserted_rows
    if (most is None or len(source.expressions) <= most) and not insert.args.get("with_"):
        return None
    insert.set("expression", as_query(insert, context))
    return insert


def hand_over_ctes(statement: exp.Expr, query: exp.Expr) -> None:
    """Put a statement's CTEs before those of a query."""
    outer, inner = statement.args.pop("with_", None), query.args.get("with_")
    if outer and inner:
        outer.set("expressions", [*outer.expressions, *inner.expressions])
        outer.set("recursive", outer.args.get("recursive") or inner.args.get("recursive"))
    query.set("with_", outer or inner)
