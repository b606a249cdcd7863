"""UPDATE and DELETE.

PostgreSQL takes a target that FROM repeats for a second table. So the target is taken out of a FROM
of inner joins. Any other FROM is kept whole, and joined to the target by its key.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._syntax.oracle.writes import RESTRICTION
from sqlparity._translator.common.catalog import Column, Relation
from sqlparity._translator.common.forms import Query, filter_clause, read
from sqlparity._translator.common.scopes import Scope, Source, embedded
from sqlparity._translator.common.standard import sources
from sqlparity._translator.common.standard.expressions import conditions, subquery
from sqlparity._translator.common.text import Sql, clause, listed, sql
from sqlparity._translator.common.values import Value
from sqlparity._translator.common.writes import targets
from sqlparity._translator.common.writes.indirect import Behind, exposed
from sqlparity._translator.common.writes.inserts import column_list
from sqlparity._translator.common.writes.targets import Write

_CLAUSES = ("this", "expressions", "from_", "using", "where", "returning", "with_", "limit")


class Change:
    """Making one may change its statement's WITH, so that is translated afterwards."""

    def __init__(self, node: exp.Expr, trial: Scope) -> None:
        trial.context.only(node, *_CLAUSES)
        for each in node.expressions:
            if not isinstance(each.this, exp.Column | exp.Tuple):
                raise trial.context.refuse(each, "an UPDATE that sets a variable is not translated")
        self._node, self._verb = node, node.key.upper()
        self._names = [name for each in node.expressions for name in _set_names(each)]
        joined = node.args.get("using") or (node.args.get("from_") or exp.From()).this
        self._first, self._joins = joined or node.this, list[exp.Expr]()
        if joined:
            self._joins = joined.args.pop("joins", None) or []
        self._item = self._repeated(trial) or node.this
        if joined and self._item is node.this:
            self._joins.append(exp.Join(this=node.this))
        self._behind = self._look_behind(trial)

    def write(self, outer: Scope) -> Write:
        scope = outer.inner()
        if self._is_direct(scope):
            return self._direct(scope)
        from_ = sources.from_clause(self._first, self._joins, scope)
        own = self._own_source(scope)
        table = self._table(own, scope)
        added = self._behind.key if self._behind else []
        key = [it for it in own.columns if it.name in added] or targets.row_key(table)
        values = [read(each, own.port) for each in key]
        target = targets.twin(table, scope)
        where: list[Sql] = [*conditions(self._node.args.get("where"), scope)]
        if self._node.args.get("limit"):
            where.append(self._limited(from_, where, values, scope))
        where = [*targets.same_row(target, table, values), *where]
        old = [each for each in own.columns if each.name not in added]
        images = [targets.image("deleted", old, own.port)]
        if self._names and self._node.args.get("returning"):
            images.append(self._inserted(old, target, table, scope))
        return Write(self._clauses(target, own, from_, where, scope), scope.inner(*images))

    def _inserted(self, old: list[Column], target: Source, table: Relation, scope: Scope) -> Source:
        """Make the changed row, which has the columns of the query that is written through."""
        columns = []
        for column, stored in zip(
            old, self._behind.shown if self._behind else table.columns, strict=True
        ):
            if not stored:
                reason = "OUTPUT is translated only if the query shows just its table's columns"
                raise scope.context.refuse(self._node, reason, "update the table itself")
            columns.append(replace(column, value=read(stored, target.port)))
        return Source("inserted", "", tuple(columns))

    def _direct(self, scope: Scope) -> Write:
        items = [self._first, *(join.this for join in self._joins)]
        texts, ends = [], []
        for item in items:
            texts.append(sources.from_clause(item, [], scope))
            ends.append(len(scope.sources))
        own = self._own_source(scope)
        table = self._table(own, scope)
        where: list[Sql] = []
        for join, end in zip(self._joins, ends[1:], strict=True):
            # An ON cannot see the tables after it, but the WHERE that it moves to can.
            seen = [*scope.sources[:end], *map(Source.unnamed, scope.sources[end:])]
            where += conditions(join.args.get("on"), replace(scope, sources=seen))
        where += conditions(self._node.args.get("where"), scope)
        others = [text for item, text in zip(items, texts, strict=True) if item is not self._item]
        if self._node.args.get("limit"):
            key = [read(each) for each in targets.row_key(table)]
            where = [self._limited(own.text, where, key, scope)]
        names = ("deleted", "inserted") if self._names else ("deleted",)
        images = (targets.image(name, table.columns, own.port if others else "") for name in names)
        clauses = self._clauses(own, own, ", ".join(others), where, scope)
        return Write(clauses, scope.inner(*images))

    def _is_direct(self, scope: Scope) -> bool:
        items = [self._first, *(join.this for join in self._joins)]
        is_inner = not any(it.args.get("side") or it.find(exp.Lateral) for it in self._joins)
        is_own_item = any(each is self._item and not each.args.get("joins") for each in items)
        is_limited = self._node.args.get("limit") and self._joins
        if self._behind or is_limited or not (is_inner and is_own_item):
            return False
        return not (self._names and self._returns_old_values(scope))

    def _returns_old_values(self, scope: Scope) -> bool:
        """RETURNING has only the new row, which serves for the columns that do not change."""
        columns = targets.named(self._item, scope).columns
        changed = {"*", *(each.name.lower() for each in self._names)}
        changed |= {each.name.lower() for each in columns if each.generated == "formula"}
        return any(
            column.table.lower() == "deleted" and column.name.lower() in changed
            for output in self._node.args.get("returning") or ()
            for column in output.find_all(exp.Column)
        )

    def _clauses(
        self, target: Source, own: Source, from_: str, where: Sequence[Sql], scope: Scope
    ) -> list[str]:
        if self._names:
            table = self._table(own, scope)
            known = self._behind.columns if self._behind else None
            items = settings(self._node, table, own, scope, known)
            clauses = [f"UPDATE {target.text}", clause("SET", items), from_ and f"FROM {from_}"]
        else:
            clauses = [f"DELETE FROM {target.text}", from_ and f"USING {from_}"]
        return [*filter(None, clauses), *([filter_clause("WHERE", where)] if where else [])]

    def _limited(self, from_: str, where: Sequence[Sql], key: Sequence[Value], scope: Scope) -> Sql:
        query = Query(tuple(Column("", "", each) for each in key), from_, tuple(where))
        query = scope.rules.clauses.limited(query, self._node, scope)
        return sql("{} IN {}", listed(key) if key[1:] else key[0], query.subquery)

    def _table(self, own: Source, scope: Scope) -> Relation:
        table = self._behind.table if self._behind else own.relation
        if table is None:
            raise scope.context.invalid(self._item, "this is no table that can be changed")
        return targets.writable(table, self._node.this, scope, self._verb)

    def _own_source(self, scope: Scope) -> Source:
        return scope.sources[[id(each) for each in self._items()].index(id(self._item))]

    def _items(self) -> list[exp.Expr]:
        firsts = (self._first, *(join.this for join in self._joins))
        return [item for first in firsts for item in _joined_items(first)]

    def _repeated(self, scope: Scope) -> exp.Expr | None:
        """Find the item of FROM that the target stands for."""
        target, key = self._node.this, scope.context.dialect.key
        if self._first is target:
            return None
        items = self._items()
        aliased = [each for each in items if not target.db and key(each.alias) == key(target.name)]
        if aliased:
            return aliased[0]
        table = targets.named(target, scope)
        tables = (each for each in items if _is_named(each))
        same = [each for each in tables if targets.named(each, scope) is table]
        if len(same) > 1 and len(same := [each for each in same if not each.alias]) != 1:
            raise scope.context.invalid(target, f"the table {target.name} is ambiguous")
        return next(iter(same), None)

    def _look_behind(self, scope: Scope) -> Behind | None:
        item = self._item
        if isinstance(item, exp.Subquery):
            if restriction := item.meta_get(RESTRICTION):
                raise scope.context.refuse(item, f"{restriction} is not translated")
            return exposed(item, self._names, scope)
        table, key = targets.named(item, scope), scope.context.dialect.key
        if table.definition and not table.triggers.get(self._verb):
            alias = item.args.get("alias") or exp.TableAlias(this=item.this)
            view = exp.Subquery(this=table.definition.copy(), alias=alias)
            view.set("joins", item.args.get("joins"))
            self._first = view if self._first is item else self._first
            self._item = item.replace(view)
            return exposed(view, self._names, scope)
        if table.kind != "common table":
            return None
        tables = self._node.args["with_"].expressions
        holder = next(each for each in tables if key(each.alias) == key(item.name))
        if any(key(it.name) == key(item.name) for it in self._other_tables()):
            reason = "a write through a common table that is also read is not translated"
            raise scope.context.refuse(item, reason, "read a copy of it under another name")
        return exposed(holder, self._names, scope)

    def _other_tables(self) -> Iterator[exp.Expr]:
        roots = (self._node, *self._joins)
        found = (table for root in roots for table in root.find_all(exp.Table))
        return (it for it in found if it is not self._item and it is not self._node.this)


def settings(
    update: exp.Expr,
    table: Relation,
    own: Source,
    scope: Scope,
    known: Sequence[Column] | None = None,
) -> list[str]:
    """Write the items of SET. `known` are the columns that they set, if not the table's own."""
    names = (name for each in update.expressions for name in _set_names(each))
    columns = iter(known or [targets.column_named(table.columns, name, scope) for name in names])
    items = []
    for item in update.expressions:
        name, given = item.this, item.expression
        if isinstance(name, exp.Tuple):
            items.append(_set_together([next(columns) for _ in name.expressions], given, scope))
            continue
        if _is_compound(name, given):
            # That of `a += 1` is the target's, whichever other table has one.
            current = targets.column_named(own.columns, name, scope)
            given.set("this", embedded(scope.read(own, current)))
        column = next(columns)
        items.append(
            targets.setting(table, column, targets.cell(given, column, scope), item, scope)
        )
    return items


def _is_compound(name: exp.Expr, given: exp.Expr) -> bool:
    """The parser reads `a += 1` as `a = a + 1`, with both names at one place."""
    return (
        isinstance(given, exp.Binary)
        and given.this == name
        and given.this.this.meta == name.this.meta
    )


def _set_together(columns: Sequence[Column], given: exp.Expr, scope: Scope) -> str:
    query = subquery(given, scope, len(columns))
    query = query.converted(
        lambda n, it: targets.stored(_typed(it, columns[n]), columns[n], given, scope)
    )
    return f"{column_list(columns)} = {query.subquery}"


def _typed(value: Value, column: Column) -> Value:
    """A subquery makes text of a bare NULL."""
    typed = column.value.written(sql("CAST(NULL AS {})", str(column.value.held)))
    return replace(typed, nullable=True) if value.is_null else value


def _set_names(item: exp.Expr) -> list[exp.Expr]:
    return item.this.expressions if isinstance(item.this, exp.Tuple) else [item.this]


def _is_named(item: exp.Expr) -> bool:
    return isinstance(item, exp.Table) and isinstance(item.this, exp.Identifier)


def _joined_items(item: exp.Expr) -> Iterator[exp.Expr]:
    """Yield an item of FROM and those that are joined inside it, as their sources come."""
    is_enclosed = isinstance(item, exp.Subquery) and not item.alias and item.this.args.get("joins")
    if is_enclosed and not isinstance(item.this, exp.Select):
        yield from _joined_items(item.this)
    else:
        yield item
    for join in item.args.get("joins") or ():
        yield from _joined_items(join.this)
