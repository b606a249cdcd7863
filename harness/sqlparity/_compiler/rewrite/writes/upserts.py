"""INSERT ... ON CONFLICT, for targets that lack it."""

from collections.abc import Iterator

from sqlglot import exp

from sqlparity._compiler.analysis.collated import is_caseless
from sqlparity._compiler.annotations import (
    EXISTING_ROW,
    KEEPS_VALUE,
    KEY_TEST,
    PROPOSED_ROW,
    STORED_NAME,
)
from sqlparity._compiler.catalog import TABLE, TableDef
from sqlparity._compiler.facts import is_nullable, type_of, with_facts_of
from sqlparity._compiler.frontend.names.annotate import annotate, is_volatile
from sqlparity._compiler.frontend.names.items import select_outputs, stored_table
from sqlparity._compiler.frontend.types.constants import integer_of, text_of
from sqlparity._compiler.frontend.types.datatypes import data_type
from sqlparity._compiler.locks import LOCK, Lock
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import scopes
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.rewrite.writes import inserts
from sqlparity._compiler.rewrite.writes.changes import assume_unbroken
from sqlparity._compiler.rewrite.writes.merges import MATCHES_ONCE, ONE_ROW
from sqlparity._compiler.rewrite.writes.proposals import Proposal, is_sound
from sqlparity._compiler.trees import (
    column_of,
    conjuncts,
    derived,
    has_any,
    named,
    names_output,
    outputs,
)
from sqlparity._compiler.writes import changed_columns, links_between, written_table
from sqlparity._core.types import Kind
from sqlparity._syntax.queries.walks import nodes_of


@rule("upsert-row-by-row", "a later row of VALUES can clash with an earlier one", exp.Insert)
def split_rows(insert: exp.Insert, context: Context) -> exp.Expr | None:
    conflict = insert.args.get("conflict")
    if not conflict or len(inserts.listed_rows(insert)) < 2:
        return None
    if conflict.expressions and not _moves_key(insert):
        return None
    if insert.expression.find(exp.Query) or conflict.find(exp.Query):
        insert.set("expression", inserts.as_query(insert, context))
        return insert
    if conflict.expressions:
        Proposal(insert, conflict, context).assume_sound()
    for link in links_between(insert, insert):
        assume_unbroken(link, insert, context)
    return inserts.in_batches(insert, 1)


@rule("upsert", "there is no ON CONFLICT", exp.Insert)
def spell_out_conflict(insert: exp.Insert, context: Context) -> exp.Expr | None:
    is_linked = bool(links_between(insert, insert))
    moves_key, conflict = _moves_key(insert), insert.args.pop("conflict", None)
    if not conflict:
        return None
    _require_sure_arbiters(conflict, written_table(insert), context)
    if not conflict.args["conflict_keys"]:
        return insert
    inserts.assume_same_numbers(insert, context, has_gaps=True)
    table, proposal = written_table(insert), Proposal(insert, conflict, context)
    is_one_row = len(inserts.listed_rows(insert)) == 1
    ONE_ROW.set(insert, is_one_row)
    may_repeat = not is_one_row and not _has_distinct_keys(insert, conflict)
    proposed = _as_stored(inserts.as_query(insert, context), insert, context)
    if not conflict.expressions:
        if not is_one_row:
            proposed = _first_of_each_key(proposed, conflict, proposal, context)
        return _insert_new(insert, proposed, conflict, proposal, context)
    if moves_key and not is_one_row:
        reason = "DO UPDATE changes the key on which a later row of this query may conflict"
        context.refuse(conflict, reason, "change the key in an UPDATE of its own")
    # One must stay, since the row counts as updated.
    conflict.set(
        "expressions",
        [e for e in conflict.expressions if not KEEPS_VALUE.is_on(e)] or conflict.expressions[:1],
    )
    MATCHES_ONCE.set(insert, not may_repeat)
    if may_repeat and conflict.args.get("where"):
        # Whether a row is updated twice depends on the order of the proposed ones.
        proposal.assume_sound()
        may_repeat = False
    # An updated row may refer to one that is inserted after it.
    needs_new_row = is_linked and not is_one_row
    can_be_two = not (moves_key or needs_new_row) and _can_run_twice(insert, proposed, table)
    if context.dialect.storage.always_has_merge or not can_be_two:
        return _merge(insert, proposed, conflict, proposal, context)
    update = _update_old(insert.copy(), proposed.copy(), conflict.copy(), context)
    added = _insert_new(insert, proposed, conflict, proposal, context)
    if may_repeat:
        _insert_repeats(added.expression, conflict, context)
    return exp.Block(expressions=[update, added])


def _moves_key(insert: exp.Expr) -> bool:
    """Tell whether DO UPDATE may change what the conflict is found on."""
    if not (conflict := insert.args.get("conflict")):
        return False
    columns = (c for clash in conflict.args["conflict_keys"] for c in nodes_of(clash, exp.Column))
    tested = {each.name for each in columns if each.table == EXISTING_ROW.of(conflict)}
    return not tested.isdisjoint(changed_columns(insert))


def _has_distinct_keys(insert: exp.Expr, conflict: exp.Expr) -> bool:
    """Tell whether no two proposed rows can have the same key."""
    table, source = written_table(insert), insert.expression
    values = _proposed_key(conflict, PROPOSED_ROW.of(conflict))
    if not all(isinstance(each, exp.Column) and not is_caseless(each) for each in values):
        return False
    keys = {column.name for column in values}
    if isinstance(source, exp.Values):
        names = [table.stored_columns[name.name] for name in insert.this.expressions]
        listed = [
            tuple(_constant(v) for n, v in zip(names, row.expressions, strict=True) if n in keys)
            for row in source.expressions
        ]
        return len(set(listed)) == len(listed) and not any(None in key for key in listed)
    group = source.args.get("group")
    if not group or has_any(group, "rollup", "cube", "grouping_sets"):
        return False
    values = [column.this for column in outputs(source) if column.alias in keys]
    return all(each in values for each in group.expressions)


def _constant(value: exp.Expr) -> int | str | None:
    text = text_of(value) if type_of(value).is_text else None
    return integer_of(value) if text is None else text.rstrip(" ")


def _insert_repeats(new_rows: exp.Expr, conflict: exp.Expr, context: Context) -> None:
    """Also insert the rows that share their key, which raises as updating a row twice should."""
    holder, alias = new_rows.args["from_"].this, context.fresh("proposed")
    counted = select_outputs(holder.this.pop(), alias)
    keys = [*_proposed_key(conflict, alias), *_is_indexed(conflict, alias)]
    count = exp.Window(this=build.call("count", build.number(1)), partition_by=keys, over="OVER")
    counted.append("expressions", times := named(annotate(count), context.fresh("times")))
    holder.set("this", counted)
    is_repeated = exp.GT(this=column_of(holder.alias, times), expression=build.number(1))
    where = new_rows.args["where"]
    where.set("this", annotate(build.any_of([where.this, is_repeated])))


def _fault(proposal: Proposal, proposed: exp.Expr, alias: str) -> exp.Expr | None:
    return proposal.fault([column.alias for column in outputs(proposed)], alias)


def _require_sure_arbiters(conflict: exp.Expr, table: TableDef, context: Context) -> None:
    """Refuse where another key on the same columns has a say, or PostgreSQL would use none."""
    existing = EXISTING_ROW.of(conflict)
    for clash in conflict.args["conflict_keys"]:
        names = {column.name for column in clash.find_all(exp.Column) if column.table == existing}
        plain = (i for i in table.unique_indexes if all(isinstance(p, str) for p in i.parts))
        for key in (each for each in plain if set(each.parts) == names):
            if key.deferrable:
                reason = f"PostgreSQL takes no ON CONFLICT on the DEFERRABLE key '{key.name}'"
                context.refuse(conflict, reason, "use WHERE NOT EXISTS")
            if key.where and not key.nulls_distinct and not clash.find(exp.NullSafeEQ):
                reason = f"the conflict may be on the partial index '{key.name}' too"
                context.refuse(conflict, reason, "use WHERE NOT EXISTS")


def _as_stored(query: exp.Expr, insert: exp.Expr, context: Context) -> exp.Expr:
    """Round the proposed values as storing them would, since they are compared before that."""
    table = written_table(insert)
    types = [table.by_name[name.name].type for name in insert.this.expressions]
    rounded = [
        index
        for index, (column, wanted) in enumerate(zip(outputs(query), types, strict=True))
        if wanted.kind is not Kind.TEXT
        and wanted.precision is not None
        and type_of(column) != wanted
    ]
    if rounded and (not isinstance(query, exp.Select) or query.args.get("distinct")):
        query = select_outputs(query, context.fresh("unrounded"))
    for index in rounded:
        column = outputs(query)[index]
        column.set("this", annotate(exp.Cast(this=column.this, to=data_type(types[index]))))
        with_facts_of(column, column.this)
    return query


def _proposed_terms(conflict: exp.Expr, alias: str) -> Iterator[tuple[exp.Expr, bool]]:
    """Yield the parts of the clash that read only the proposed row, and if each is of its key."""
    proposed = PROPOSED_ROW.of(conflict)
    for term in conjuncts(conflict.args["conflict_keys"][0]):
        part = term.expression if KEY_TEST.is_on(term) else term
        if not scopes.reads(part, [EXISTING_ROW.of(conflict)]):
            yield scopes.repoint(part.copy(), proposed, alias), KEY_TEST.is_on(term)


def _proposed_key(conflict: exp.Expr, alias: str) -> list[exp.Expr]:
    """Return the values of a proposed row's key, but for those that all rows share."""
    return [
        v for v, is_key in _proposed_terms(conflict, alias) if is_key and scopes.reads(v, [alias])
    ]


def _is_indexed(conflict: exp.Expr, alias: str) -> list[exp.Expr]:
    """Return the test that a proposed row is in a partial index, or nothing for any other."""
    tests = [value for value, is_key in _proposed_terms(conflict, alias) if not is_key]
    return [annotate(exp.Is(this=build.all_of(tests), expression=exp.true()))] if tests else []


def _first_of_each_key(
    query: exp.Expr, conflict: exp.Expr, proposal: Proposal, context: Context
) -> exp.Expr:
    """Of proposed rows that clash with each other, only the first is inserted."""
    sort = [key.copy() for key in scopes.sort_keys(query)]
    is_sorted_by_outputs = all(names_output(key.this) for key in sort)
    if len(conflict.args["conflict_keys"]) > 1 or not is_sorted_by_outputs:
        reason = "DO NOTHING on a query's rows needs one key, and an order by inserted columns"
        context.refuse(conflict, reason, "name the key after ON CONFLICT, or filter the rows")
    alias = context.fresh("proposed")
    columns = {column.alias: column_of(alias, column) for column in outputs(query)}
    keys = [*_proposed_key(conflict, alias), *_is_indexed(conflict, alias)]
    for key in sort:
        key.set("this", columns[key.this.name].copy())
    numbered = select_outputs(query, alias)
    number = build.over("row_number", keys, sort)
    numbered.append("expressions", named(number, context.fresh("occurrence")))

    outer = context.fresh("numbered")
    first = select_outputs(numbered, outer)
    tests = [build.equals(first.expressions[-1].pop().this, 1)]
    if not conflict.args["conflict_keys"][0].find(exp.NullSafeEQ):
        tests += map(build.is_null, filter(is_nullable, _proposed_key(conflict, outer)))
    tests += (exp.Not(this=each) for each in _is_indexed(conflict, outer))
    tests += filter(None, [_fault(proposal, first, outer)])
    build.add_condition(first, build.any_of(tests))
    return first


def _insert_new(
    insert: exp.Expr, proposed: exp.Expr, conflict: exp.Expr, proposal: Proposal, context: Context
) -> exp.Expr:
    clashing = build.select_from(_existing(insert, conflict, context), [build.one("clash")])
    build.add_condition(clashing, build.any_of(conflict.args["conflict_keys"]))
    new_rows = select_outputs(proposed, PROPOSED_ROW.of(conflict))
    fault = _fault(proposal, new_rows, PROPOSED_ROW.of(conflict))
    is_new = exp.Not(this=exp.Exists(this=clashing))
    build.add_condition(new_rows, build.any_of(filter(None, [is_new, fault])))
    insert.set("expression", new_rows)
    return insert


def _existing(insert: exp.Expr, conflict: exp.Expr, context: Context) -> exp.Expr:
    """Name the table, such that no other transaction can add the key once it is looked for."""
    table = stored_table(written_table(insert), EXISTING_ROW.of(conflict))
    if context.dialect.storage.locks_gaps and not written_table(insert).temporary:
        LOCK.set(table, Lock(guards_gaps=True))
    return table


def _can_run_twice(insert: exp.Expr, proposed: exp.Expr, table: TableDef) -> bool:
    """Tell whether the proposed rows are sure to be the same after the old rows are updated."""
    for tree in filter(None, (proposed, insert.args.get("with_"))):
        for node in tree.find_all(exp.Table):
            read = TABLE.get(node)
            if STORED_NAME.get(node.this) and (read is None or read.stored == table.stored):
                return False
        if is_volatile(tree) or tree.find(exp.Limit, exp.Offset):
            return False
    return True


def _update_old(
    insert: exp.Expr, proposed: exp.Expr, conflict: exp.Expr, context: Context
) -> exp.Expr:
    condition = conflict.args["conflict_keys"][0]
    if where := conflict.args.get("where"):
        condition = annotate(exp.And(this=condition, expression=where.this))
    return exp.Update(
        this=_existing(insert, conflict, context),
        expressions=conflict.expressions,
        from_=exp.From(this=derived(proposed, PROPOSED_ROW.of(conflict))),
        where=exp.Where(this=condition),
        with_=insert.args.get("with_"),
    )


def _merge(
    insert: exp.Expr, proposed: exp.Expr, conflict: exp.Expr, proposal: Proposal, context: Context
) -> exp.Expr:
    alias = PROPOSED_ROW.of(conflict)
    values = [column_of(alias, column) for column in outputs(proposed)]
    add = exp.Insert(
        this=exp.Tuple(expressions=[exp.Column(this=name) for name in insert.this.expressions]),
        expression=exp.Tuple(expressions=values),
    )
    where = conflict.args.get("where")
    change = exp.When(matched=True, then=exp.Update(expressions=conflict.expressions))
    change.set("condition", where and where.this)
    clash = conflict.args["conflict_keys"][0]
    if fault := _fault(proposal, proposed, alias):
        clash = annotate(exp.And(this=clash, expression=is_sound(fault)))
    merge = exp.Merge(
        this=_existing(insert, conflict, context),
        using=derived(proposed, alias),
        on=clash,
        whens=exp.Whens(expressions=[change, exp.When(matched=False, then=add)]),
        with_=insert.args.get("with_"),
    )
    for fact in (ONE_ROW, MATCHES_ONCE):
        fact.set(merge, fact.of(insert))
    return merge
