"""The rules for writes that only Oracle needs."""

from sqlglot import exp

from sqlparity._compiler.analysis.dependencies import Dependencies
from sqlparity._compiler.annotations import VERBATIM
from sqlparity._compiler.catalog import TableDef
from sqlparity._compiler.ddl.storage import is_held
from sqlparity._compiler.facts import Facts, with_facts, with_facts_of
from sqlparity._compiler.frontend.names.annotate import annotate
from sqlparity._compiler.frontend.names.items import stored_table, table_item
from sqlparity._compiler.frontend.names.sequences import DRAWS_ON
from sqlparity._compiler.frontend.types.datatypes import BIGINT
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.rewrite.writes.changes import select_over
from sqlparity._compiler.rewrite.writes.inserts import hand_over_ctes, in_batches, listed_rows
from sqlparity._compiler.rewrite.writes.merges import MATCHES_ONCE
from sqlparity._compiler.trees import column_of, derived, identifier, named
from sqlparity._compiler.writes import written_table
from sqlparity._syntax.queries.walks import nodes_of

_BATCH_ROWS = 100


@rule("insert-in-batches", "Oracle is slow to parse a long UNION ALL", exp.Insert)
def split_many_rows(insert: exp.Insert, context: Context) -> exp.Expr | None:
    source, table = insert.expression, written_table(insert)
    if len(listed_rows(insert)) <= _BATCH_ROWS:
        return None
    if source.find(exp.Query) or any(each.key.parent == table.name for each in table.references):
        # These rows could tell whether the others are in already.
        return None
    return in_batches(insert, _BATCH_ROWS)


@rule("insert-each-draw", "Oracle cannot draw on a sequence in a UNION ALL", exp.Insert)
def split_drawing_rows(insert: exp.Insert, context: Context) -> exp.Expr | None:
    if len(listed_rows(insert)) < 2 or insert.expression.find(exp.Query):
        return None
    draws = any(map(DRAWS_ON.is_on, nodes_of(insert.expression, exp.Anonymous)))
    return in_batches(insert, 1) if draws else None


@rule("insert-with", "Oracle takes WITH only at the start of a query", exp.Insert)
def move_ctes_into_query(insert: exp.Insert, context: Context) -> exp.Expr | None:
    if not insert.args.get("with_"):
        return None
    hand_over_ctes(insert, insert.expression)
    return insert


@rule("update-from", "Oracle's UPDATE has neither FROM nor WITH", exp.Update)
def update_as_merge(update: exp.Update, context: Context) -> exp.Expr | None:
    clause = update.args.get("from_")
    if not clause and not update.args.get("with_"):
        return None
    table, settings = written_table(update), update.expressions
    values = [each.expression for each in settings]
    is_decided = Dependencies(update).decide(update, [], values)
    changed = {each.this.name for each in settings}
    keys = _row_keys(table, update.this.alias, changed, context)
    names = Names()
    key_columns = [named(k, names.fresh(k.name.lower().replace("rowid", "row_id"))) for k in keys]
    new_values = [named(e.expression, names.fresh(f"new_{e.this.name}")) for e in settings]
    sources = [update.this, clause.this] if clause else [update.this]
    changes = select_over([*key_columns, *new_values], sources)
    changes.set("where", update.args.get("where"))
    changes.set("with_", update.args.get("with_"))
    if clause:
        # MERGE fails on a row that matches twice, where PostgreSQL takes one match.
        by_key = [with_facts_of(exp.Column(this=identifier(k.alias)), k) for k in key_columns]
        on = None if is_decided else exp.Tuple(expressions=by_key)
        changes.set("distinct", exp.Distinct(on=on))

    source, alias = context.fresh("changes"), context.fresh("changed")
    pairs = zip(_row_keys(table, alias, changed, context), key_columns, strict=True)
    tests = [exp.EQ(this=key, expression=column_of(source, column)) for key, column in pairs]
    for assignment, value in zip(settings, new_values, strict=True):
        assignment.set("expression", column_of(source, value))
    when = exp.When(matched=True, then=exp.Update(expressions=settings))
    merge = exp.Merge(
        this=stored_table(table, alias),
        using=derived(changes, source),
        on=annotate(build.all_of(tests)),
        whens=exp.Whens(expressions=[when]),
    )
    MATCHES_ONCE.set(merge, True)
    return merge


@rule("delete-with", "Oracle's DELETE has no WITH", exp.Delete)
def delete_by_row_id(delete: exp.Delete, context: Context) -> exp.Expr | None:
    if not delete.args.get("with_"):
        return None
    alias = context.fresh("deleted")
    doomed = select_over([named(row_id(delete.this.alias), "row_id")], [delete.this])
    doomed.set("where", delete.args.get("where"))
    doomed.set("with_", delete.args["with_"])
    test = among_rows(alias, doomed)
    return exp.Delete(this=stored_table(written_table(delete), alias), where=exp.Where(this=test))


def _row_keys(table: TableDef, alias: str, changed: set[str], context: Context) -> list[exp.Expr]:
    """Return values that single out a row, and that the statement leaves alone."""
    key = table.primary_key
    is_there = all(is_held(table.by_name[name], context.dialect) for name in key)
    if key and is_there and changed.isdisjoint(key):
        return [each.value for each in table_item(table, alias, alias).fields if each.name in key]
    return [row_id(alias)]


def among_rows(alias: str, rows: exp.Expr) -> exp.Expr:
    """Make the test that a row is one of those whose ROWID a query gives."""
    return annotate(exp.In(this=row_id(alias), query=exp.Subquery(this=rows)))


def row_id(alias: str) -> exp.Expr:
    """Make the value that singles out a row. To the rules it is a number."""
    column = exp.Column(this=identifier("ROWID"), table=identifier(alias))
    VERBATIM.set(column.this, True)
    return with_facts(column, Facts(BIGINT, nullable=False))
