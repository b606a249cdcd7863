"""MERGE, as PostgreSQL 15 has it."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.assumptions import ONE_MATCH
from sqlparity._translator.common.catalog import Relation
from sqlparity._translator.common.comments import remark
from sqlparity._translator.common.forms import filter_clause, read
from sqlparity._translator.common.layout import indented
from sqlparity._translator.common.nodes import bare, operands
from sqlparity._translator.common.scopes import Scope, Source
from sqlparity._translator.common.standard import sources
from sqlparity._translator.common.standard.expressions import conditions
from sqlparity._translator.common.text import Sql, chain, clause, enclosed, sql
from sqlparity._translator.common.values import Value
from sqlparity._translator.common.writes import inserts, targets
from sqlparity._translator.common.writes.changes import settings
from sqlparity._translator.common.writes.targets import Write


def merge(node: exp.Expr, outer: Scope) -> Write:
    scope, arms = outer.inner(), node.args["whens"].expressions
    scope.context.only(node, "this", "using", "on", "whens", "with_")
    verbs = {_verb(each.args["then"]) for each in arms}
    verbs |= {"DELETE" for each in arms if each.args["then"].args.get("where")}
    own = target = targets.target_source(node.this, scope, *sorted(verbs))
    table = targets.named(node.this, scope)
    if any(_verb(each.args["then"]) == "DELETE" and each.args.get("matched") for each in arms):
        scope.context.assume(ONE_MATCH, node)
    # The source's items cannot see the target.
    using = sources.from_clause(node.args["using"], [], scope)
    given = list(scope.sources)
    scope.sources.insert(0, own)
    on: list[Sql] = [*conditions(node.args["on"], scope)]
    marker = None
    if any(each.args.get("source") for each in arms):
        marker = _match_marker(node, own, scope)
        using = enclosed(f"{using}\nFULL JOIN {own.text} {filter_clause('ON', on)}")
        target = targets.twin(table, scope)
        on = targets.same_row(target, table, [read(it, own.port) for it in targets.row_key(table)])
    clauses = [f"MERGE INTO {target.text}", f"USING {using}", filter_clause("ON", on)]
    for arm in arms:
        tests: list[Sql] = []
        if marker and arm.args.get("source"):
            tests = [sql("{} IS NULL", marker)]
        elif marker and arm.args.get("matched"):
            tests = [sql("{} IS NOT NULL", marker)]
        seen = _seen_by(arm, own, given, scope)
        tests += conditions(arm.args.get("condition"), seen)
        clauses.append(remark(arm) + "\n".join(_arm(arm, tests, table, own, seen)))
    return Write(clauses, scope)


def _verb(action: exp.Expr) -> str:
    return action.name if isinstance(action, exp.Var) else action.key.upper()


def _seen_by(arm: exp.Expr, own: Source, given: list[Source], scope: Scope) -> Scope:
    """The side that has no row has no names, but PostgreSQL may still see its columns."""
    hidden = given if arm.args.get("source") else [] if arm.args.get("matched") else [own]
    seen = [it.unnamed() if any(it is each for each in hidden) else it for it in scope.sources]
    return replace(scope, sources=seen)


def _match_marker(node: exp.Expr, own: Source, scope: Scope) -> Value:
    """Find a column of the source that is NULL just where no row of the source matches.

    PostgreSQL 15 has no NOT MATCHED BY SOURCE, so the source is given the target's other rows.
    """
    for test in operands(node.args["on"], exp.And):
        sides = [bare(it) for it in (test.this, test.expression)] if type(test) is exp.EQ else []
        found = [scope.resolve(each) for each in sides if isinstance(each, exp.Column)]
        others = [each for each in found if each[0] is not own]
        if len(found) == 2 and len(others) == 1:
            return scope.read(*others[0], qualified=True)
    reason = "NOT MATCHED BY SOURCE is translated only if ON equates a column of each side"
    raise scope.context.refuse(node.args["on"], reason, "write that arm as its own statement")


def _arm(arm: exp.Expr, tests: list[Sql], table: Relation, own: Source, scope: Scope) -> list[str]:
    action = arm.args["then"]
    if isinstance(action, exp.Insert):
        return [_when("NOT MATCHED", tests, _insert(action, table, scope))]
    if not isinstance(action, exp.Update):
        return [_when("MATCHED", tests, "DELETE")]
    arms = [_when("MATCHED", tests, clause("UPDATE SET", settings(action, table, own, scope)))]
    if deleting := action.args.get("where"):
        after = conditions(deleting, _as_updated(action, own, scope))
        arms.insert(0, _when("MATCHED", [*tests, *after], "DELETE"))
    return arms


def _when(kind: str, tests: list[Sql], action: str) -> str:
    return f"WHEN {chain('AND', [Sql(kind), *tests])} THEN\n{indented(action)}"


def _insert(action: exp.Expr, table: Relation, scope: Scope) -> str:
    if not (row := action.expression):
        inserts.columns_for(table, [], 0, action, scope)
        return "INSERT DEFAULT VALUES"
    names = action.this.expressions
    columns = inserts.columns_for(table, names, len(row.expressions), action, scope)
    return f"INSERT {inserts.column_list(columns)}\nVALUES {inserts.rows(row, columns, scope)[0]}"


def _as_updated(update: exp.Expr, own: Source, scope: Scope) -> Scope:
    """Return a scope with the values that the target is about to have, for DELETE WHERE."""
    values = {each.name: read(each, own.port) for each in own.columns}
    for item in update.expressions:
        if not isinstance(item.this, exp.Column) or targets.is_default(item.expression):
            raise scope.context.refuse(item, "this kind of SET before DELETE is not translated")
        column = targets.column_named(own.columns, item.this, scope)
        value = targets.stored(scope.value(item.expression), column, item, scope)
        if value.held != (held := column.value.held):
            value = value.wrapped("CAST({} AS {})", str(held.bare if held.is_text else held))
        values[column.name] = replace(column.value.written(value), nullable=True)
    columns = tuple(
        replace(it, value=values[it.name]) for it in own.columns if it.generated != "formula"
    )
    updated = Source(own.name, "", columns)
    return replace(scope, sources=[updated if it is own else it for it in scope.sources]).inner()
