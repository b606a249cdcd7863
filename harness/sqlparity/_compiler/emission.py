"""Ports each statement of an analysed script to one target."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import assert_never

from sqlglot import exp

from sqlparity._compiler.analysis.assumptions.uses import STATEMENTS
from sqlparity._compiler.analysis.policies import assumed_of_policies
from sqlparity._compiler.analysis.scripts import Analysed, Analysis, blaming
from sqlparity._compiler.blocks import steps as blocks
from sqlparity._compiler.blocks.steps import stands_alone
from sqlparity._compiler.blocks.transactions import TransactionLines, ends_transaction
from sqlparity._compiler.blocks.writer import BlockWriter
from sqlparity._compiler.breaches import CHECKED_TABLES, CONSTRAINTS
from sqlparity._compiler.catalog import Bound, Catalog
from sqlparity._compiler.ddl.definitions import ScriptTables
from sqlparity._compiler.ddl.omissions import remark, remark_on_all
from sqlparity._compiler.ddl.storage import is_held
from sqlparity._compiler.ddl.tables import TableWriter
from sqlparity._compiler.dialect.spelling import StatementKind
from sqlparity._compiler.frontend.names.items import stored_table
from sqlparity._compiler.frontend.schema import actions
from sqlparity._compiler.pipeline import Translator
from sqlparity._compiler.places import used_at
from sqlparity._compiler.ported import Ported, Sql
from sqlparity._compiler.printing.printer import print_tree
from sqlparity._compiler.printing.scripts import heading_for, script_text
from sqlparity._compiler.rewrite.writes.proposals import KEPT_CHECKS
from sqlparity._compiler.target import TargetDef
from sqlparity._compiler.trees import copy_tree, outputs
from sqlparity._compiler.writes import defaulted_columns, writes_in, written_table
from sqlparity._core.compiled import ALWAYS, Assumption, Compiled
from sqlparity._core.errors import RefusalError
from sqlparity._core.scripts import Repeat, Statement, Step, map_statements
from sqlparity._syntax.queries.walks import nodes_of


def compile_script(analysis: Analysis, target: TargetDef) -> Compiled:
    """Compile a script to plain data, or raise `RefusalError`."""
    return _plain(_Emitter(analysis, target, keeps_trees=False).compiled())


def compile_schema(analysis: Analysis, target: TargetDef) -> Compiled:
    """Do the same, and say what each step makes."""
    compiled = _Emitter(analysis, target, keeps_trees=False).compiled()
    found = [step.subject if isinstance(step, Ported) else None for step in compiled.steps]
    subjects = tuple(each for each in found if each is not None)
    return replace(_plain(compiled), subjects=() if None in found else subjects)


def port_script(analysis: Analysis, target: TargetDef) -> Compiled:
    """Compile a script so that each of its statements is a `Ported`, which can be printed again."""
    return _Emitter(analysis, target, keeps_trees=True).compiled()


def _plain(compiled: Compiled) -> Compiled:
    steps = map_statements(compiled.steps, lambda each: Statement(each.text, each.location))
    return replace(compiled, steps=steps)


def _subject(action: actions.Action) -> str | None:
    match action:
        case actions.CreateTable(table) if table.temporary:
            return None
        case actions.CreateTable(table, None) | actions.AlterTable(table):
            return table.name
        case actions.CreateIndex(table):
            return table.name
        case actions.CreateView(view):
            return view.name
        case actions.Drop():
            return None
    return ALWAYS


def _runnable(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """Drop the statements that are only remarks."""
    return tuple(
        replace(step, body=_runnable(step.body)) if isinstance(step, Repeat) else step
        for step in steps
        if not (isinstance(step, Ported) and step.kind is StatementKind.REMARK)
    )


class _Emitter:
    def __init__(self, analysis: Analysis, target: TargetDef, keeps_trees: bool) -> None:
        self._analysis = analysis
        self._target = target
        self._keeps_trees = keeps_trees
        self._dialect = target.dialect
        self._spelling = target.dialect.spelling
        self._translator = Translator(target.dialect, target.rules, is_for_routine=keeps_trees)
        self._bind_names = self._spelling.bind_names(p.name for p in analysis.script.parameters)
        self._waiting = iter(analysis.statements)

    def compiled(self) -> Compiled:
        script, binds = self._analysis.script, self._bind_names
        shown = self._steps(script.steps)
        assumptions = tuple(self._translator.assumptions.values())
        text = script_text(shown, self._dialect, assumptions, script.parameters, binds)
        rules = tuple(self._translator.rules.values())
        left_out = () if self._target.runs_source else self._tables.left_out
        notes = tuple(dict.fromkeys(each.note(self._dialect.product) for each in left_out))
        steps = _runnable(shown)
        return Compiled(self._dialect.target, steps, text, binds, assumptions, rules, notes)

    @cached_property
    def _tables(self) -> ScriptTables:
        return ScriptTables(self._analysis, self._table_writer, self._translator)

    @property
    def _table_writer(self) -> type[TableWriter]:
        assert self._target.table_writer, "a target that does not run the source must write DDL"
        return self._target.table_writer

    def _steps(self, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        emitted: list[Step] = []
        remaining = iter(steps)
        for step in remaining:
            if isinstance(step, Repeat):
                condition = self._condition(next(self._waiting)) if step.condition else None
                emitted.append(replace(step, condition=condition, body=self._steps(step.body)))
                continue
            each = next(self._waiting)
            if isinstance(each.action, actions.Control) and not self._target.runs_source:
                emitted.append(self._transaction(each, remaining))
            else:
                emitted += self._statements(each)
        return tuple(emitted)

    def _condition(self, each: Analysed) -> Ported:
        ported = next(self._statements(each))
        if ported.kind is StatementKind.BLOCK:
            reason = "a loop's condition must stay one query; lock or write in the loop's body"
            raise RefusalError(reason, each.source.location)
        return ported

    def _statements(self, each: Analysed) -> Iterator[Ported]:
        """Port a statement of the source, which may take several or none."""
        source = each.source
        remarks = list(map(remark_on_all, each.catalog.notes))
        if isinstance(each.action, actions.PassOver) and each.action.left_out:
            remarks += [] if self._target.runs_source else [remark(each.action.left_out)]
        for sql in remarks:
            yield Ported(sql.text, source.location, "", sql, sql.kind)
        if isinstance(each.action, actions.PassOver):
            return
        self._assume_of_schema(each)
        contents: Sequence[exp.Expr | Sql]
        if self._target.runs_source:
            contents = printed = [Sql(source.postgres_text())]
            heading = source.heading and f"{source.heading}\n"
        else:
            with blaming(source.location):
                contents = self._contents(each)
                printed = list(map(self._printed, contents))
            heading = heading_for(source, "".join(sql.text for sql in printed))
        subject = _subject(each.action)
        for content, sql in zip(contents, printed, strict=True):
            yield Ported(heading + sql.text, source.location, heading, content, sql.kind, subject)
            heading = ""

    def _transaction(self, first: Analysed, remaining: Iterator[Step]) -> Ported:
        """Port all from BEGIN to its end as one block, since Oracle's driver commits each."""
        members = [first]
        for step in remaining:
            if isinstance(step, Repeat):
                reason = "a transaction cannot hold a repeat; put the transaction inside it"
                raise RefusalError(reason, step.location)
            members.append(next(self._waiting))
            if ends_transaction(members[-1].action):
                break
        block, place = self._block(members, is_transaction=True), first.source.location
        transaction = TransactionLines(block, self._translator.context(first.catalog, place))
        for each in members:
            self._assume_of_schema(each)
            with blaming(each.source.location):
                transaction.add(each, partial(self._planned, block=block))
        sql = block.block(transaction.lines, gives_count=False)
        heading = heading_for(first.source, sql.text)
        return Ported(heading + sql.text, place, heading, sql, sql.kind)

    def _block(self, members: Sequence[Analysed], is_transaction: bool = False) -> BlockWriter:
        assert self._target.block_writer, "a target that does not run the source must write blocks"
        binds = {
            p.name: self._bind_names.get(p.name, p.name) for p in self._analysis.script.parameters
        }
        trees = [each.bound.tree for each in members if each.bound]
        return self._target.block_writer(
            self._dialect, members[-1].catalog, binds, trees, is_transaction
        )

    def _printed(self, content: exp.Expr | Sql) -> Sql:
        if isinstance(content, Sql):
            return content
        tree = copy_tree(content) if self._keeps_trees else content
        text = print_tree(tree, self._dialect, self._bind_names)
        if isinstance(content, exp.Merge) and self._spelling.merge_needs_semicolon:
            return Sql(f"{text};", StatementKind.CLOSED)
        return Sql(text)

    def _contents(self, each: Analysed) -> Sequence[exp.Expr | Sql]:
        action, catalog = each.action, each.catalog
        match action:
            case Bound():
                return self._run(action, each)
            case actions.CreateTable(table, fill):
                filling = self._run(fill, each) if fill else []
                return [*self._tables.create(table, catalog), *filling]
            case actions.AlterTable():
                return list(self._tables.alter(action, each))
            case actions.CreateIndex(table, index):
                return self._tables.create_index(table, index, catalog)
            case actions.CreateView():
                return [self._create_view(action, catalog)]
            case actions.CreateSequence(counter):
                return [self._table_writer.sequence(counter, self._dialect)]
            case actions.Drop():
                return list(self._drop(action, catalog))
            case actions.Truncate(tables):
                # TRUNCATE fails on a table that a foreign key refers to, and resets an identity.
                return [exp.Delete(this=stored_table(table)) for table in tables]
            case actions.PostgresOnly(reason) if reason:
                raise RefusalError(reason.message, reason.location)
            case actions.PostgresOnly() | actions.PassOver() | actions.Control():
                return []
        assert_never(action)

    def _run(self, bound: Bound, each: Analysed) -> Sequence[exp.Expr | Sql]:
        """Port a query or a write: as one statement if it can be, and otherwise as a block."""
        block = self._block([each])
        steps = self._planned(bound, each.catalog, block)
        is_plain = all(map(stands_alone, steps))
        # A routine is atomic as a whole, and has a body of its own to put the statements in.
        if is_plain and (len(steps) == 1 or self._keeps_trees):
            return [step.tree for step in steps]
        if self._keeps_trees:
            reason = "a routine cannot hold a statement whose port needs variables"
            raise RefusalError(f"{reason}; run it as a script")
        is_last = each is self._analysis.statements[-1] and bound is each.action
        return [block.block(steps, gives_count=is_last)]

    def _planned(self, bound: Bound, catalog: Catalog, block: BlockWriter) -> list[blocks.Step]:
        for view in bound.views:
            self._require_room(view.bound.tree, f"view '{view.name}'")
        for write in writes_in(bound.tree):
            self._check_defaults(write, catalog)
            self._assume_guarded(write, bound, catalog)
        steps = self._translator.steps(self._with_kept_checks(bound, catalog), catalog, block)
        for step in steps:
            self._require_room_inside(step.tree)
        return steps

    def _require_room_inside(self, tree: exp.Expr) -> None:
        if self._table_writer.limits_subqueries:
            for holder in (*nodes_of(tree, exp.Subquery), *nodes_of(tree, exp.CTE)):
                if holder.alias and isinstance(holder.this, exp.Query):
                    self._require_room(holder.this, "a subquery")

    def _require_room(self, query: exp.Expr, what: str) -> None:
        count, most = len(outputs(query)), self._table_writer.most_columns
        if count > most:
            reason = f"{what} has {count} columns, and {self._dialect.product} allows {most}"
            raise RefusalError(f"{reason}; select fewer")

    def _assume_guarded(self, write: exp.Expr, bound: Bound, catalog: Catalog) -> None:
        """Where the target lacks a constraint, a write that PostgreSQL rejects goes through."""
        if lacking := self._tables.unguarded(write, catalog):
            listed = "; ".join(dict.fromkeys(each.what for each in lacking))
            text = f"{STATEMENTS[CONSTRAINTS][:-1]}, such as {listed}."
            assumption = Assumption(CONSTRAINTS, text, bound.location, source_error="2[23]")
            self._translator.context(catalog, bound.location).assume(assumption)

    def _with_kept_checks(self, bound: Bound, catalog: Catalog) -> Bound:
        """Tell an upsert which checks it can hold its rows to."""
        if not any(write.args.get("conflict") for write in writes_in(bound.tree)):
            return bound
        tree = copy_tree(bound.tree)
        for write in (each for each in writes_in(tree) if each.args.get("conflict")):
            checks = self._tables.kept_checks(written_table(write), catalog)
            KEPT_CHECKS.set(write.args["conflict"], checks)
        return replace(bound, tree=tree)

    def _assume_of_schema(self, each: Analysed) -> None:
        """A statement proves less than it seems to where no target has a constraint or a policy."""
        context = self._translator.context(each.catalog, each.source.location)
        if isinstance(bound := each.action, Bound) and bound.unchecked:
            text = f"{STATEMENTS[CHECKED_TABLES]} This one may: {'; '.join(bound.unchecked)}."
            context.assume(Assumption(CHECKED_TABLES, text, bound.location, broken_by_source=True))
        for assumption in assumed_of_policies(each.bound) if each.bound else ():
            context.assume(assumption)

    def _check_defaults(self, write: exp.Expr, catalog: Catalog) -> None:
        """An INSERT is refused, or assumes something, where a default that it takes does."""
        for column in defaulted_columns(write):
            default = column.default and column.default.bound
            if is_held(column, self._dialect) and isinstance(default, Bound):
                with used_at(None, f"the default of '{column.name}'"):
                    self._translator.formula(default, catalog)

    def _create_view(self, action: actions.CreateView, catalog: Catalog) -> Sql:
        view = action.view
        if view.template:
            return remark(f"view {view.name}, which is written out where it is read")
        try:
            for each in (view, *view.bound.views):
                self._require_room(each.bound.tree, f"view '{each.name}'")
            tree = self._translator.whole(view.bound, catalog, is_view=True)
            self._require_room_inside(tree)
            query = self._printed(tree).text
        except RefusalError as error:
            return remark(f"view {view.name}: {error.message}")
        create = self._spelling.create_or_replace if action.replaces else "CREATE"
        name = self._spelling.name(view.stored)
        return Sql(f"{create} VIEW {name} AS\n{query}", StatementKind.VIEW)

    def _drop(self, action: actions.Drop, catalog: Catalog) -> Iterator[Sql]:
        for view in action.views:
            if self._create_view(actions.CreateView(view), catalog).kind is StatementKind.VIEW:
                yield Sql(f"DROP VIEW {self._spelling.name(view.stored)}")
        for table, index in action.indexes:
            yield from self._tables.drop_index(table, index, catalog)
        for table in action.tables:
            yield from self._tables.writer(table, catalog).drop()
        for table in action.unsure:
            # The loop may create it further down.
            later = (t for t in self._analysis.tables.values() if t.name == table.name)
            known = table if table.columns else next(later, table)
            yield from self._tables.writer(known, catalog).drop_if_present()
