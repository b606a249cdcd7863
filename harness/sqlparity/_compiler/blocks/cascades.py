"""The actions of foreign keys that a target cannot declare, as steps beside the write."""

from collections.abc import Callable
from functools import partial

from sqlglot import exp

from sqlparity._compiler.analysis.assumptions.uses import STATEMENTS
from sqlparity._compiler.blocks.pins import identifying, pin_target
from sqlparity._compiler.blocks.returning import as_written, foreseen
from sqlparity._compiler.blocks.steps import Change, Kept, Step
from sqlparity._compiler.blocks.writer import BlockWriter
from sqlparity._compiler.breaches import ACTION_ORDER
from sqlparity._compiler.catalog import Bound, TableDef
from sqlparity._compiler.ddl.references import Reaction, lost_action, reached_by, reactions
from sqlparity._compiler.facts import Facts, with_facts
from sqlparity._compiler.frontend.names.annotate import annotate
from sqlparity._compiler.frontend.names.items import column_name, stored_table, table_item
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.rules import Context
from sqlparity._compiler.rewrite.writes.changes import ACTIONS_FOLLOW, matching
from sqlparity._compiler.trees import column_of, derived, named
from sqlparity._compiler.writes import changed_columns, written_table
from sqlparity._core.compiled import Assumption
from sqlparity._core.ordering import in_order_of_need
from sqlparity._syntax.queries.walks import nodes_of

# Makes the test that the row with a given alias is to be deleted.
_IsDoomed = Callable[[str], exp.Expr]
_CASCADE = "CASCADE"


def needs_cascade(write: exp.Expr, context: Context) -> bool:
    """Tell whether an UPDATE or DELETE would set off an action that the target lacks."""
    changed = changed_columns(write) if isinstance(write, exp.Update) else None
    is_plain = isinstance(write, exp.Update | exp.Delete)
    return is_plain and _loses_any(written_table(write), changed, context)


def _loses_any(table: TableDef, changed: frozenset[str] | None, context: Context) -> bool:
    return bool(lost_action(context.catalog, table, changed, context.dialect))


class Cascade:
    """Spells out all that one write sets off, children before their parents."""

    def __init__(self, write: exp.Expr, block: BlockWriter, context: Context) -> None:
        self._write = write
        self._block = block
        self._context = context
        self._deferred: list[str] = []

    def steps(self, chosen: Kept) -> list[Step]:
        """Return the steps that stand for the write, whose rows are `chosen` already."""
        table, context = written_table(self._write), self._context
        context.fired(
            "cascade", "the target cannot declare this action of a foreign key", self._write
        )
        if isinstance(self._write, exp.Delete):
            is_chosen = partial(self._block.among, chosen, context=context)
            steps = self._delete(table, is_chosen, ())
            self._assume_any_order(table)
        else:
            steps = self._update(self._write, ())
        before, after = self._block.deferring(self._deferred) if self._deferred else ([], [])
        return [*before, *steps, *after]

    def _assume_any_order(self, table: TableDef) -> None:
        context = self._context
        emptied = [
            e.child for e in reached_by(context.catalog, table, None, context.dialect) if e.deletes
        ]
        if any(len(child.references) > 1 for child in emptied):
            text, place = STATEMENTS[ACTION_ORDER], context.locate(self._write)
            context.assume(Assumption(ACTION_ORDER, text, place, source_error="23"))

    def _delete(self, table: TableDef, is_doomed: _IsDoomed, path: tuple[str, ...]) -> list[Step]:
        steps: list[Step] = []
        if _loses_any(table, None, self._context):
            self._require_new(table.name, path)
            found = self._reactions(table, None)
            own = [each for each in found if each.child.name == table.name and each.deletes]
            if own:
                family = Kept(self._block.variable("doomed"), table)
                steps += self._with_descendants(family, own, is_doomed)
                is_doomed = partial(self._block.among, family, context=self._context)
            for reaction in (each for each in found if each not in own):
                is_orphan = partial(self._has_doomed_parent, reaction, table, is_doomed)
                if reaction.deletes:
                    steps += self._delete(reaction.child, is_orphan, (*path, table.name))
                else:
                    child = self._item(reaction.child)
                    update = self._resetting(reaction, child, is_orphan(child.alias))
                    steps += self._pinned_update(update, path)
        target = self._item(table)
        delete = exp.Delete(this=target, where=exp.Where(this=is_doomed(target.alias)))
        ACTIONS_FOLLOW.set(delete, True)
        return [*steps, Change(delete)]

    def _update(self, update: exp.Expr, path: tuple[str, ...]) -> list[Step]:
        table, changed = written_table(update), changed_columns(update)
        steps: list[Step] = []
        for reaction in self._reactions(table, changed):
            self._require_new(reaction.reference.stored, path)
            self._require_unread(update, reaction)
            following = self._following(update, reaction)
            steps += self._pinned_update(following, (*path, reaction.reference.stored))
        ACTIONS_FOLLOW.set(update, True)
        return [*steps, Change(update)]

    def _pinned_update(self, update: exp.Expr, path: tuple[str, ...]) -> list[Step]:
        if not needs_cascade(update, self._context):
            return [Change(update)]
        _, pinning = pin_target(update, self._block, self._context)
        return [*pinning, *self._update(update, path)]

    def _reactions(self, table: TableDef, changed: frozenset[str] | None) -> list[Reaction]:
        """List those to spell out: deletions first, and a table before any that it refers to."""
        context = self._context
        found = list(reactions(context.catalog, table, changed, context.dialect))
        if changed is not None:
            found = [
                e for e in found if not e.is_declared or _loses_any(e.child, e.changes, context)
            ]
        return in_order_of_need(
            sorted(found, key=lambda each: not each.deletes),
            lambda one, other: (
                one.deletes
                and other.deletes
                and other.child is not one.child
                and any(each.key.parent == one.child.name for each in other.child.references)
            ),
        )

    def _has_doomed_parent(
        self, reaction: Reaction, table: TableDef, is_doomed: _IsDoomed, alias: str
    ) -> exp.Expr:
        parent, key = self._item(table), reaction.reference.key
        tests = _equal(
            _row(table, parent.alias, key.parent_columns), _row(reaction.child, alias, key.columns)
        )
        return matching([parent], exp.Where(this=build.all_of([tests, is_doomed(parent.alias)])))

    def _with_descendants(
        self, kept: Kept, own: list[Reaction], is_doomed: _IsDoomed
    ) -> list[Step]:
        """Keep some rows of a table that refers to itself, and all that descend from them."""
        table, context = kept.table, self._context
        if len(own) > 1:
            reason = f"deleting from '{table.name}' cascades into it by several foreign keys"
            context.refuse(self._write, reason, "delete those rows yourself")
        key, name = own[0].reference.key, context.fresh("family")
        first, child, member = (self._item(table) for _ in range(3))
        stems = [f"{stem}_{n}" for stem in ("key", "root") for n in range(1, len(key.columns) + 1)]
        own_key = _row(table, first.alias, key.parent_columns)
        anchor = build.select_from(first, map(named, build.copies(own_key * 2), stems))
        build.add_condition(anchor, is_doomed(first.alias))

        earlier, found = context.fresh("ancestor"), context.fresh("found")
        parent_key, root = _halves([column_of(earlier, each) for each in anchor.expressions])
        child_key = _row(table, child.alias, key.parent_columns)
        step = build.select_from(child, map(named, build.copies([*child_key, *root]), stems))
        is_child = _equal(_row(table, child.alias, key.columns), parent_key)
        step.append("joins", exp.Join(this=build.cte_reference(name, earlier), on=is_child))
        # A row has one parent, so a cycle can only lead back to where it started.
        is_root = exp.Is(this=_equal(child_key, root), expression=exp.true())
        build.add_condition(step, exp.Not(this=is_root))

        rows = build.select_from(member, identifying(member, self._block, context))
        found_key, _ = _halves([column_of(found, each) for each in anchor.expressions])
        is_found = _equal(_row(table, member.alias, key.columns), found_key)
        is_descendant = matching([build.cte_reference(name, found)], exp.Where(this=is_found))
        build.add_condition(rows, build.any_of([is_doomed(member.alias), is_descendant]))
        build.add_cte(rows, name, exp.Union(this=anchor, expression=step, distinct=False))
        rows.args["with_"].set("recursive", True)
        return self._block.pinning(kept, rows, context)

    def _following(self, update: exp.Expr, reaction: Reaction) -> exp.Expr:
        """Make the UPDATE of the children whose parent's key is about to change."""
        context, key = self._context, reaction.reference.key
        old = _row(written_table(update), update.this.alias, key.parent_columns)
        new = [as_written(value, update, context) for value in old]
        stems = [f"{stem}_{n}" for stem in ("old", "new") for n in range(1, len(old) + 1)]
        moves = foreseen(update, list(map(named, [*old, *new], stems)), self._block, context)
        alias, child = context.fresh("moved"), self._item(reaction.child)
        before, after = _halves([column_of(alias, each) for each in moves.expressions])
        pairs = zip(build.copies(before), build.copies(after), strict=True)
        is_moved = build.any_of(exp.NullSafeNEQ(this=a, expression=b) for a, b in pairs)
        test = build.all_of(
            [_equal(_row(reaction.child, child.alias, key.columns), before), is_moved]
        )
        if reaction.action != _CASCADE:
            following = self._resetting(reaction, child, annotate(test))
        else:
            following = _assigning(reaction, child, after, annotate(test))
            self._defer(reaction)
        following.set("from_", exp.From(this=derived(moves, alias)))
        return following

    def _defer(self, reaction: Reaction) -> None:
        """A child is given its new key before any parent has it."""
        if not reaction.is_checked:
            return
        if not self._context.dialect.storage.defers_foreign_keys:
            reason = f"this would set off {reaction}, which {self._context.product} cannot have"
            self._context.refuse(
                self._write, reason, "add the new row, move its children, and delete the old one"
            )
        self._deferred.append(reaction.reference.stored)

    def _resetting(self, reaction: Reaction, child: exp.Expr, test: exp.Expr) -> exp.Expr:
        """Make the UPDATE that SET NULL or SET DEFAULT amounts to."""
        values = []
        for column in map(reaction.child.by_name.__getitem__, reaction.reference.key.columns):
            default = column.default if reaction.action == "SET DEFAULT" else None
            is_ported = not default or (isinstance(default.bound, Bound) and not column.counter)
            if reaction.action not in ("SET NULL", "SET DEFAULT") or not is_ported:
                reason = f"this would set off {reaction}, which {self._context.product} cannot have"
                self._context.refuse(self._write, reason, "change those rows yourself")
            if default and isinstance(default.bound, Bound):
                values.append(default.bound.tree.this.copy())
            else:
                values.append(with_facts(exp.Null(), Facts(column.type)))
        return _assigning(reaction, child, values, test)

    def _require_new(self, name: str, path: tuple[str, ...]) -> None:
        if name in path:
            reason = f"{self._context.product} cannot cascade in a cycle through '{name}'"
            self._context.refuse(self._write, reason, "change those rows yourself")

    def _require_unread(self, update: exp.Expr, reaction: Reaction) -> None:
        """The children change first, so the new keys must not depend on them."""
        child, alias = reaction.child, update.this.alias
        others = (each for each in nodes_of(update, exp.Table) if each is not update.this)
        is_read = any(each.name == child.name for each in others)
        if child.name == written_table(update).name:
            named_here = (c for a in update.expressions for c in nodes_of(a, exp.Column))
            is_read |= any(
                c.table in (alias, "") and c.name in reaction.changes for c in named_here
            )
        if is_read:
            reason = f"this both uses '{child.name}' and sets off {reaction}"
            self._context.refuse(self._write, reason, "work out the new keys in a statement before")

    def _item(self, table: TableDef) -> exp.Table:
        return stored_table(table, self._context.fresh(table.stored))


def _assigning(
    reaction: Reaction, child: exp.Expr, values: list[exp.Expr], test: exp.Expr
) -> exp.Expr:
    names = (column_name(reaction.child, name) for name in reaction.reference.key.columns)
    pairs = zip(names, values, strict=True)
    settings = [exp.EQ(this=exp.Column(this=name), expression=value) for name, value in pairs]
    return exp.Update(this=child, expressions=settings, where=exp.Where(this=test))


def _row(table: TableDef, alias: str, columns: tuple[str, ...]) -> list[exp.Expr]:
    values = {field.name: field.value for field in table_item(table, alias, alias).fields}
    return [values[name] for name in columns]


def _equal(left: list[exp.Expr], right: list[exp.Expr]) -> exp.Expr:
    pairs = zip(build.copies(left), build.copies(right), strict=True)
    return annotate(build.all_of(exp.EQ(this=a, expression=b) for a, b in pairs))


def _halves(values: list[exp.Expr]) -> tuple[list[exp.Expr], list[exp.Expr]]:
    return values[: len(values) // 2], values[len(values) // 2 :]
