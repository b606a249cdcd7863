"""Binds ON CONFLICT.

Its `conflict_keys` become predicates: one for each unique index that decides, true when the
proposed row and a stored row clash on it. Each is a conjunction of `KEY_TEST`s, which have the
stored row's value on the left, and of the condition of a partial index for either row.
"""

from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.annotations import (
    CASELESS,
    CONFLICT_TARGET,
    EXISTING_ROW,
    KEEPS_VALUE,
    KEY_TEST,
    PROPOSED_ROW,
)
from sqlparity._compiler.catalog import Bound, ColumnDef, Formula, Index, TableDef, columns_under
from sqlparity._compiler.facts import Facts, facts, type_of, update_facts, with_facts
from sqlparity._compiler.frontend.names import items
from sqlparity._compiler.frontend.names.annotate import annotate
from sqlparity._compiler.frontend.names.expressions import bind_value, bind_where
from sqlparity._compiler.frontend.names.scopes import Field, Item, Scope
from sqlparity._compiler.frontend.names.stored import (
    bind_assignments,
    default_value,
)
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.datatypes import TEXT
from sqlparity._compiler.places import invalid
from sqlparity._compiler.trees import chain, conjuncts, copy_tree, outputs, rewritten
from sqlparity._compiler.writes import for_row
from sqlparity._core.errors import RefusalError
from sqlparity._core.types import Kind


def bind_conflict(insert: exp.Expr, table: TableDef, target: Item, scope: Scope) -> None:
    """Bind the clause of an INSERT whose rows are bound."""
    conflict, columns = (
        insert.args["conflict"],
        [table.by_name[n.name] for n in insert.this.expressions],
    )
    proposed = _proposed(table, columns, insert.expression, scope)
    CONFLICT_TARGET.set(conflict, _as_written(conflict))
    indexes = _arbiters(conflict, table, scope)
    clashes = [_clash(index, target, proposed, scope, conflict) for index in indexes]
    conflict.set("conflict_keys", [clash for clash in clashes if clash])
    conflict.set("constraint", None)
    conflict.set("index_predicate", None)
    EXISTING_ROW.set(conflict, target.alias)
    PROPOSED_ROW.set(conflict, proposed.alias)
    if conflict.text("action") == "DO UPDATE":
        if len(conflict.args["conflict_keys"]) > 1:
            feature = "DO UPDATE on a conflict that several indexes decide"
            scope.binder.postgres_only(conflict, feature, "name one index's columns and condition")
        visible = scope.inner([target, proposed], [*target.fields, *proposed.fields])
        bind_assignments(conflict, table, target, visible)
        bind_where(conflict, visible)
        _mark_kept_keys(conflict)


def _as_written(conflict: exp.Expr) -> str:
    def spelt(node: exp.Expr) -> str:
        return node.sql("postgres", identify=True)

    if constraint := conflict.args.get("constraint"):
        return f"ON CONSTRAINT {spelt(constraint)}"
    keys = ", ".join(f"({spelt(key.this)})" for key in conflict.args.get("conflict_keys") or ())
    predicate = conflict.args.get("index_predicate")
    return f"({keys}) {spelt(predicate) if predicate else ''}" if keys else ""


def _mark_kept_keys(conflict: exp.Expr) -> None:
    """`SET key = excluded.key` is the usual way to have a row returned, and changes nothing."""
    tests = (t for clash in conflict.args["conflict_keys"] for t in conjuncts(clash))
    keys = {
        t.this.name: (t.this, t.expression)
        for t in tests
        if KEY_TEST.is_on(t) and isinstance(t.this, exp.Column)
        # An equal key may be spelt otherwise.
        if not facts(t.this).collation.is_caseless
    }
    for assignment in conflict.expressions:
        if assignment.expression in keys.get(assignment.this.name, ()):
            KEEPS_VALUE.set(assignment, True)


def _proposed(table: TableDef, columns: list[ColumnDef], source: exp.Expr, scope: Scope) -> Item:
    """Make the item `excluded`, whose omitted columns are their defaults."""
    alias = scope.binder.aliases.fresh("excluded")
    if isinstance(source, exp.Values):
        names = [table.stored_columns[column.name] for column in columns]
        by_column = zip(*(row.expressions for row in source.expressions), strict=True)
        nullable = [any(facts(value).nullable for value in values) for values in by_column]
    else:
        names = [projection.alias for projection in outputs(source)]
        nullable = [facts(projection).nullable for projection in outputs(source)]
    given = {
        column.name: Field.of(column.name, alias, name, proposed_facts(table, column, may_be_null))
        for column, name, may_be_null in zip(columns, names, nullable, strict=True)
    }
    fields = []
    for column in table.columns:
        if column.name in given:
            fields.append(given[column.name])
        elif column.counter or column.generated:
            problem = RefusalError(f"the proposed '{column.name}' is not known; give it a value")
            value = with_facts(exp.Null(), Facts(column.type))
            fields.append(Field(column.name, value, replace(column, problem=problem)))
        else:
            fields.append(Field(column.name, default_value(column, source, scope)))
        update_facts(fields[-1].value, collation=column.collation)
        if column.is_caseless:
            CASELESS.set(fields[-1].value, column.name)
    return Item("excluded", alias, fields)


def proposed_facts(table: TableDef, column: ColumnDef, may_be_null: bool) -> Facts:
    """Describe a proposed value. A row with NULL in a column that takes none gets no further."""
    if column.type.kind is Kind.TEXT and table.takes_empty_text(column):
        return Facts(column.type, may_be_null and column.nullable, may_be_empty=True)
    return Facts(column.type, may_be_null)


def _arbiters(conflict: exp.Expr, table: TableDef, scope: Scope) -> list[Index]:
    """List the unique indexes on which the statement looks for a conflict."""
    others = [index for index in table.unique_indexes if not index.columns]
    indexes: list[Index]
    if constraint := conflict.args.get("constraint"):
        indexes = [key for key in table.keys if key.name == constraint.name]
    elif conflict.args.get("conflict_keys"):
        indexes = _inferred(conflict, table, others, scope)
        if others and not indexes:
            # PostgreSQL proves more about conditions, and knows more spellings of an expression.
            feature = "a conflict on an index that is spelt otherwise than here"
            scope.binder.postgres_only(conflict, feature, "repeat its expressions and its WHERE")
            return []
    elif conflict.text("action") == "DO UPDATE":
        raise invalid(conflict, "DO UPDATE needs the columns of a key after ON CONFLICT")
    else:
        return [*{frozenset(key.columns): key for key in table.unique_keys}.values(), *others]
    if not indexes:
        raise invalid(conflict, f"no unique key of '{table.name}' matches this ON CONFLICT")
    return indexes


def _inferred(
    conflict: exp.Expr, table: TableDef, others: list[Index], scope: Scope
) -> list[Index]:
    """Find the indexes that have the listed values, and whose condition the clause repeats."""
    item = items.table_item(table, table.name, table.name)
    # What only picks an index is not read, so it must not count as a use of its columns.
    row = Scope(replace(scope.binder, reads={}), None, [item], item.fields)
    values = {_bare(bind_value(key.this, row)) for key in conflict.args["conflict_keys"]}
    predicate = conflict.args.get("index_predicate")
    given = set(conjuncts(_bare(bind_value(predicate.this, row)))) if predicate else set()
    names = {value.name if isinstance(value, exp.Column) else "" for value in values}
    if whole := [key for key in table.unique_keys if set(key.columns) == names]:
        return [whole[0]]
    columns = {field.name: field.value for field in item.fields}
    return [
        index
        for index in others
        if _is_known(index)
        and {_bare(_value(part, columns)) for part in index.parts} == values
        and (not index.where or given.issuperset(conjuncts(_bare(_value(index.where, columns)))))
    ]


def _bare(value: exp.Expr) -> exp.Expr:
    """Drop the casts to text that PostgreSQL's catalog adds to a varchar or a string."""

    def without_cast(node: exp.Expr) -> exp.Expr:
        while isinstance(node, exp.Cast) and _is_idle(node):
            node = node.this
        return node

    return rewritten(copy_tree(value), without_cast)


def _is_idle(cast: exp.Cast) -> bool:
    return type_of(cast) == TEXT and type_of(cast.this).kind is Kind.TEXT


def _is_known(index: Index) -> bool:
    formulas = (part for part in (*index.parts, index.where) if isinstance(part, Formula))
    return all(isinstance(f.bound, Bound) and not f.bound.postgres_only for f in formulas)


def _value(part: str | Formula, row: dict[str, exp.Expr]) -> exp.Expr:
    if isinstance(part, str):
        return row[part].copy()
    assert isinstance(part.bound, Bound)
    return for_row(part.bound, row)


def _clash(
    index: Index, target: Item, proposed: Item, scope: Scope, node: exp.Expr
) -> exp.Expr | None:
    """Make the predicate for a clash on one index; None if the proposed rows cannot have one."""
    if not _is_known(index):
        scope.binder.postgres_only(node, f"a conflict on the index '{index.name}'")
        return None
    for new in (field for field in proposed.fields if field.name in index.parts):
        is_counted = new.definition and new.definition.counter
        is_fresh = is_counted or call_name(new.value) == "gen_random_uuid"
        is_null = isinstance(new.value, exp.Null) and not new.definition
        if is_fresh or (is_null and index.nulls_distinct):
            return None
    read = columns_under(index)
    stored, given = (
        {field.name: scope.read(field, node) for field in item.fields if field.name in read}
        for item in (target, proposed)
    )
    comparison = exp.EQ if index.nulls_distinct else exp.NullSafeEQ
    parts: list[str | Formula] = [name for name in stored if name in index.parts]
    parts += (each for each in index.parts if isinstance(each, Formula))
    tests: list[exp.Expr] = [
        comparison(this=_value(part, stored), expression=_value(part, given)) for part in parts
    ]
    for test in tests:
        KEY_TEST.set(test, True)
    if index.where:
        tests += [_value(index.where, stored), _value(index.where, given)]
    return annotate(chain(exp.And, tests))
