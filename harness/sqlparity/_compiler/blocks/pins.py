"""Steps that choose and lock rows once, so that all later steps mean the same ones."""

from sqlglot import exp

from sqlparity._compiler.blocks.scopes import restrict
from sqlparity._compiler.blocks.steps import Kept, Step
from sqlparity._compiler.blocks.writer import BlockWriter
from sqlparity._compiler.catalog import TABLE
from sqlparity._compiler.frontend.names.annotate import annotate
from sqlparity._compiler.frontend.types.datatypes import BIGINT
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.locks import LOCK, Lock
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import scopes
from sqlparity._compiler.rewrite.rules import Context
from sqlparity._compiler.rewrite.writes.changes import matching
from sqlparity._compiler.trees import copy_tree, from_items, named
from sqlparity._compiler.writes import other_items, written_table
from sqlparity._syntax.queries.walks import bottom_up


def identifying(item: exp.Expr, block: BlockWriter, context: Context) -> list[exp.Alias]:
    """Make the projections that single out a row of a table in FROM."""
    table, names = TABLE.of(item), Names()
    if not (values := block.identity(table, item.alias)):
        reason = f"{context.product} cannot remember which rows of '{table.name}' this means"
        context.refuse(item, reason, "give the table a primary key")
    return [named(each, names.fresh(each.name.replace("ROWID", "row_id"))) for each in values]


def pin_target(write: exp.Expr, block: BlockWriter, context: Context) -> tuple[Kept, list[Step]]:
    """Choose the rows of an UPDATE or DELETE beforehand, and make it change just those."""
    target, others = copy_tree(write.this), other_items(write)
    LOCK.set(target, Lock())
    rows = build.select_from(target, identifying(write.this, block, context))
    where = write.args.get("where")
    if others:
        build.add_condition(rows, matching(list(map(copy_tree, others)), where and where.copy()))
    elif where:
        rows.set("where", where.copy())
    rows.set("with_", write.args["with_"].copy() if write.args.get("with_") else None)
    kept = Kept(block.variable("chosen"), written_table(write))
    if not others:
        write.set("where", None)
    build.add_condition(write, block.among(kept, target.alias, context))
    return kept, block.pinning(kept, rows, context)


def pin_locked_rows(
    statement: exp.Expr, is_alone: bool, block: BlockWriter, context: Context
) -> list[list[Step]]:
    """Take each lock that cannot stay in its query by steps of its own, innermost first."""
    found = []
    for select in (node for node in bottom_up(statement) if isinstance(node, exp.Select)):
        locked = [item for item in from_items(select) if LOCK.is_on(item)]
        if not locked or block.locks_in_place(select, is_alone):
            continue
        if scopes.outer_columns(select):
            reason = f"{context.product} cannot lock rows in a subquery that reads an outer one"
            context.refuse(select, reason, "lock them in a query of WITH")
        locks = [LOCK.take(item) for item in locked]
        for item, lock in zip(locked, locks, strict=True):
            kept = Kept(block.variable("locked"), TABLE.of(item))
            found.append(
                block.pinning(kept, _rows_read(select, item, lock, block, context), context)
            )
            restrict(item, block.among(kept, item.alias, context), context)
    return found


def _rows_read(
    select: exp.Select, item: exp.Expr, lock: Lock, block: BlockWriter, context: Context
) -> exp.Select:
    """Select the rows of one table that a query locks. Those that OFFSET skips are among them."""
    rows = copy_tree(select)
    rows.set("with_", None)
    LOCK.set(next(each for each in from_items(rows) if each.alias == item.alias), lock)
    limit, offset = rows.args.get("limit"), rows.args.pop("offset", None)
    if isinstance(limit, exp.Fetch):
        context.refuse(select, f"{context.product} cannot lock rows WITH TIES", "use LIMIT")
    if limit is None:
        rows.set("order", None)
    elif offset:
        skipped = build.cast_to(
            annotate(build.call("coalesce", offset.expression, build.number(0))), BIGINT
        )
        limit.set("expression", annotate(exp.Add(this=limit.expression, expression=skipped)))
    for key in scopes.sort_keys(rows):
        key.set("this", scopes.key_value(rows, key.this).copy())
    rows.set("expressions", identifying(item, block, context))
    return rows
