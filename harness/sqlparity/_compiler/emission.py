"""Ports each statement of an analysed script to one target."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import assert_never

from sqlglot import exp

from sqlparity._compiler.analysis.scripts import Analysed, Analysis, blaming
from sqlparity._compiler.catalog import Bound, Catalog, TableDef
from sqlparity._compiler.ddl.storage import is_held
from sqlparity._compiler.ddl.tables import TableWriter, remark
from sqlparity._compiler.dialect.spelling import StatementKind
from sqlparity._compiler.frontend.names.items import stored_table
from sqlparity._compiler.frontend.names.writes import written_table
from sqlparity._compiler.frontend.schema import actions
from sqlparity._compiler.pipeline import Translator
from sqlparity._compiler.ported import Ported, Sql
from sqlparity._compiler.printing.printer import print_tree
from sqlparity._compiler.printing.scripts import heading_for, script_text
from sqlparity._compiler.target import TargetDef
from sqlparity._compiler.trees import copy_tree
from sqlparity._core.compiled import Compiled
from sqlparity._core.errors import RefusalError
from sqlparity._core.scripts import Repeat, Statement, Step, map_statements


def compile_script(analysis: Analysis, target: TargetDef) -> Compiled:
    """Compile a script to plain data, or raise `RefusalError`."""
    compiled = _Emitter(analysis, target, keeps_trees=False).compiled()
    steps = map_statements(compiled.steps, lambda each: Statement(each.text, each.location))
    return replace(compiled, steps=steps)


def port_script(analysis: Analysis, target: TargetDef) -> Compiled:
    """Compile a script so that each of its statements is a `Ported`, which can be printed again."""
    return _Emitter(analysis, target, keeps_trees=True).compiled()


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
        self._translator = Translator(target.dialect, target.rules)
        self._bind_names = self._spelling.bind_names(p.name for p in analysis.script.parameters)
        self._waiting = iter(analysis.statements)

    def compiled(self) -> Compiled:
        script, binds = self._analysis.script, self._bind_names
        shown = self._steps(script.steps)
        assumptions = tuple(self._translator.assumptions.values())
        text = script_text(shown, self._dialect, assumptions, script.parameters, binds)
        rules = tuple(self._translator.rules.values())
        return Compiled(self._dialect.target, _runnable(shown), text, binds, assumptions, rules)

    def _steps(self, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        emitted: list[Step] = []
        for step in steps:
            if isinstance(step, Repeat):
                condition = next(self._statements()) if step.condition else None
                emitted.append(replace(step, condition=condition, body=self._steps(step.body)))
            else:
                emitted += self._statements()
        return tuple(emitted)

    def _statements(self) -> Iterator[Ported]:
        """Port the next statement of the source, which may take several or none."""
        each = next(self._waiting)
        source = each.source
        if isinstance(each.action, actions.PassOver):
            return
        contents: Sequence[exp.Expr | Sql]
        if self._target.runs_source:
            contents = printed = [Sql(source.postgres_text())]
            heading = source.heading and f"{source.heading}\n"
        else:
            with blaming(source.location):
                contents = self._contents(each)
                printed = list(map(self._printed, contents))
            heading = heading_for(source, "".join(sql.text for sql in printed))
        for content, sql in zip(contents, printed, strict=True):
            yield Ported(heading + sql.text, source.location, heading, content, sql.kind)
            heading = ""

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
                self._check_defaults(action, catalog)
                return self._translator.statements(action, catalog)
            case actions.CreateTable(table, fill):
                filling = self._translator.statements(fill, catalog) if fill else []
                return [*self._final_writer(table, catalog).create(), *filling]
            case actions.AlterTable(table):
                added = (r for r in table.references if r.added == each.source.location)
                return list(map(self._final_writer(table, catalog).add_foreign_key, added))
            case actions.CreateIndex(table, index):
                return [self._final_writer(table, catalog).create_index(index)]
            case actions.CreateView():
                return [self._create_view(action, catalog)]
            case actions.Drop():
                return list(self._drop(action, catalog))
            case actions.Truncate(tables):
                # TRUNCATE fails on a table that a foreign key refers to, and resets an identity.
                return [exp.Delete(this=stored_table(table)) for table in tables]
            case actions.PostgresOnly(reason) if reason:
                raise RefusalError(reason.message, reason.location)
            case actions.PostgresOnly() | actions.PassOver():
                return []
        assert_never(action)

    def _writer(self, table: TableDef, catalog: Catalog) -> TableWriter:
        assert self._target.table_writer, "a target that does not run the source must write DDL"
        return self._target.table_writer(table, catalog, self._translator)

    def _final_writer(self, table: TableDef, catalog: Catalog) -> TableWriter:
        """Keys that are added later decide the types of columns, so look at how tables end up."""
        final = self._analysis.tables
        relations = {t.name: final.get(t.location, t) for t in catalog.definitions}
        catalog = replace(catalog, relations={**catalog.relations, **relations})
        return self._writer(final.get(table.location, table), catalog)

    def _check_defaults(self, bound: Bound, catalog: Catalog) -> None:
        """An INSERT is refused, or assumes something, where a default that it takes does."""
        if not isinstance(bound.tree, exp.Insert):
            return
        given = {name.name for name in bound.tree.this.expressions}
        for column in written_table(bound.tree).columns:
            default = column.default and column.default.bound
            is_taken = column.name not in given and is_held(column, self._dialect)
            if is_taken and isinstance(default, Bound):
                self._translator.formula(default, catalog)

    def _create_view(self, action: actions.CreateView, catalog: Catalog) -> Sql:
        view = action.view
        if view.template:
            return remark(f"view {view.name}, which is written out where it is read")
        try:
            (tree,) = self._translator.statements(view.bound, catalog, is_view=True)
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
            writer = self._writer(table, catalog)
            if writer.has_index(index):
                yield writer.drop_index(index)
        for table in action.tables:
            yield from self._final_writer(table, catalog).drop()
        for table in action.unsure:
            # The loop may create it further down.
            later = (t for t in self._analysis.tables.values() if t.name == table.name)
            known = table if table.columns else next(later, table)
            yield from self._final_writer(known, catalog).drop_if_present()
