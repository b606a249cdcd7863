"""Writes that Oracle 19c can only do row by row.

Neither its MERGE nor its INSERT ... SELECT returns rows. Its MERGE deletes only a row that it has
updated, and changes no column of ON (ORA-38104). The loop's query works out every value first.
"""

from sqlglot import exp

from sqlparity._compiler.blocks.steps import Change, Hold, Loop, Step
from sqlparity._compiler.blocks.writer import BlockWriter
from sqlparity._compiler.facts import update_facts
from sqlparity._compiler.frontend.names.annotate import annotate, is_volatile
from sqlparity._compiler.frontend.names.items import select_outputs, stored_table
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.locks import LOCK, Lock
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries.scopes import cte_references
from sqlparity._compiler.rewrite.queries.sorting import keys_of_source
from sqlparity._compiler.rewrite.rules import Context
from sqlparity._compiler.rewrite.writes.changes import matching, select_over
from sqlparity._compiler.rewrite.writes.inserts import hand_over_ctes
from sqlparity._compiler.rewrite.writes.merges import MATCHES_ONCE, ONE_ROW
from sqlparity._compiler.targets.oracle.writes import row_id
from sqlparity._compiler.trees import column_of, copy_tree, items_in, named
from sqlparity._compiler.writes import (
    assignments_of,
    deletes,
    inserts_of,
    is_delete,
    links_between,
    only_adds,
    written_table,
)
from sqlparity._syntax.queries.walks import nodes_of

_WHY = "Oracle can do this write, or learn its rows, only one row at a time"


def row_by_row(change: Change, block: BlockWriter, context: Context) -> list[Step]:
    """Return a loop for a write that needs one, and any other as Oracle spells it."""
    write = change.tree
    if isinstance(write, exp.Merge):
        if not change.kept and _is_native(write):
            return [Change(_as_native(write), counts=change.counts)]
    elif not (change.kept and isinstance(write.expression, exp.Query)):
        return [change]
    context.fired("row-by-row", _WHY, write)
    _require_any_order(write, context)
    record = block.variable("each")
    if isinstance(write, exp.Insert):
        return [_inserting(change, record, context)]
    return [*_locking(write), _MergeLoop(change, record, context).loop()]


def _is_native(merge: exp.Expr) -> bool:
    tested = {c.name for c in nodes_of(merge.args["on"], exp.Column) if c.table == merge.this.alias}
    changes_test = any(each.this.name in tested for each in assignments_of(merge))
    reads_cte = cte_references(merge.args["whens"]) or cte_references(merge.args["on"])
    return not (deletes(merge) or changes_test or reads_cte)


def _as_native(merge: exp.Expr) -> exp.Expr:
    """A clause has its condition in a WHERE."""
    for when in items_in(merge, "whens"):
        if condition := when.args.pop("condition", None):
            when.args["then"].set("where", exp.Where(this=condition))
    if isinstance(source := merge.args["using"], exp.Subquery):
        hand_over_ctes(merge, source.this)
    return merge


def _require_any_order(write: exp.Expr, context: Context) -> None:
    """A foreign key is checked after each row, so the rows must not depend on each other."""
    table = written_table(write)
    may_orphan = deletes(write) and any(each.key.parent == table.name for each in table.references)
    if (may_orphan or links_between(write, write)) and not ONE_ROW.get(write):
        reason = f"{_WHY}, and rows of '{table.name}' may refer to each other"
        context.refuse(write, reason, "write one row in a statement, or leave out RETURNING")


def _inserting(change: Change, record: str, context: Context) -> Loop:
    insert = change.tree
    query = insert.expression.pop()
    rows = select_outputs(query, context.fresh("inserted"))
    if isinstance(query, exp.Select) and query.args.get("order"):
        # It decides which row gets which generated key.
        rows.set("order", exp.Order(expressions=keys_of_source(rows, query)))
    # PL/SQL reserves more words than SQL does.
    rows.set("expressions", [named(each.this, f"new_{each.alias}") for each in rows.expressions])
    values = [column_of(record, each) for each in rows.expressions]
    insert.set("expression", exp.Values(expressions=[exp.Tuple(expressions=values)]))
    return Loop(rows, record, [change])


def _locking(merge: exp.Expr) -> list[Step]:
    """Lock the matched rows first, or another transaction's change to one could be lost."""
    if only_adds(merge):
        return []
    target, source = copy_tree(merge.this), copy_tree(merge.args["using"])
    LOCK.set(target, Lock())
    rows = build.select_from(target, [named(row_id(target.alias), "row_id")])
    build.add_condition(rows, matching([source], exp.Where(this=merge.args["on"].copy())))
    rows.set("with_", merge.args["with_"].copy() if merge.args.get("with_") else None)
    return [Hold(rows)]


class _MergeLoop:
    """Selects for each row of the source which clause applies, and the values that it stores."""

    def __init__(self, change: Change, record: str, context: Context) -> None:
        self._change = change
        self._merge = change.tree
        self._record = record
        self._context = context
        self._whens = items_in(self._merge, "whens")
        self._names = Names()
        self._columns: list[exp.Alias] = []
        self._match = update_facts(row_id(self._merge.this.alias), nullable=True)

    def loop(self) -> Loop:
        merge = self._merge
        matched = self._exposed(self._match, "row_id")
        branches = [self._branch(n, when, matched) for n, when in enumerate(self._whens, 1)]
        choice = self._exposed(self._choice(), "chosen_clause").name
        may_repeat = not MATCHES_ONCE.get(merge) and not only_adds(merge)
        times = self._exposed(self._times(), "matches").name if may_repeat else ""
        rows = select_over(self._columns, [merge.args["using"]])
        side = "LEFT" if inserts_of(merge) else None
        rows.append("joins", exp.Join(this=merge.this, on=merge.args["on"], side=side))
        rows.set("with_", merge.args.get("with_"))
        return Loop(rows, self._record, branches, choice, times)

    def _test(self, when: exp.Expr) -> exp.Expr:
        """Make the test that a clause applies, unless one before it does."""
        is_new = build.is_null(self._match.copy())
        tests = [exp.Not(this=is_new) if when.args.get("matched") else is_new]
        if condition := when.args.get("condition"):
            if is_volatile(condition):
                self._context.refuse_random(condition, "tests this anew for each value", "it")
            tests.append(condition.copy())
        return build.all_of(tests)

    def _choice(self) -> exp.Expr:
        numbered = enumerate(self._whens, 1)
        return annotate(build.case(*((self._test(when), build.number(n)) for n, when in numbered)))

    def _applies(self, number: int) -> exp.Expr:
        *earlier, when = self._whens[:number]
        is_first = all(each.args["matched"] != when.args["matched"] for each in earlier)
        return self._test(when) if is_first else build.equals(self._choice(), number)

    def _times(self) -> exp.Expr:
        """Count the rows of the source that change the same row as this one."""
        matched = [when for when in self._whens if when.args["matched"]]
        counted = self._match.copy()
        if all(when.args.get("condition") for when in matched):
            counted = build.case(*((self._test(when), build.number(1)) for when in matched))
        count = build.call("count", counted)
        return annotate(exp.Window(this=count, partition_by=[self._match.copy()], over="OVER"))

    def _branch(self, number: int, when: exp.Expr, matched: exp.Expr) -> Change:
        action, table = when.args["then"], written_table(self._merge)
        write: exp.Expr
        if isinstance(action, exp.Insert):
            names = [column.this.copy() for column in action.this.expressions]
            pairs = zip(action.expression.expressions, names, strict=True)
            row = exp.Tuple(expressions=[self._value(number, v, f"new_{n.name}") for v, n in pairs])
            into = exp.Schema(this=stored_table(table), expressions=names)
            write = exp.Insert(this=into, expression=exp.Values(expressions=[row]))
        else:
            target = stored_table(table, self._context.fresh("changed"))
            is_match = annotate(exp.EQ(this=row_id(target.alias), expression=matched.copy()))
            write = (exp.Delete if is_delete(action) else exp.Update)(this=target)
            write.set("where", exp.Where(this=is_match))
            for each in action.expressions:
                value = self._value(number, each.expression, f"set_{each.this.name}")
                write.append("expressions", exp.EQ(this=each.this.copy(), expression=value))
        return Change(write, self._change.kept, self._change.counts)

    def _value(self, number: int, value: exp.Expr, stem: str) -> exp.Expr:
        """Return what a branch stores. It is worked out only for the rows of that branch."""
        if isinstance(value, exp.Literal | exp.Null | exp.Placeholder | exp.Boolean):
            return value.copy()
        if not isinstance(value, exp.Column):
            value = annotate(build.case((self._applies(number), value.copy())))
        return self._exposed(value, stem)

    def _exposed(self, value: exp.Expr, stem: str) -> exp.Expr:
        self._columns.append(named(value.copy(), self._names.fresh(stem)))
        return column_of(self._record, self._columns[-1])
