"""Writes what a script has left for PostgreSQL, and enters it in the catalog."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._core.errors import Note, RefusalError
from sqlparity._core.scripts import Statement
from sqlparity._core.types import Kind, SqlType
from sqlparity._syntax import statements as tree
from sqlparity._translator.common.catalog import Column, Relation
from sqlparity._translator.common.context import Context
from sqlparity._translator.common.layout import indented
from sqlparity._translator.common.names import port_name, spelt
from sqlparity._translator.common.schema.columns import complete_columns, declare_columns
from sqlparity._translator.common.schema.constraints import Constraints
from sqlparity._translator.common.schema.definitions import RELATIONS, Definition
from sqlparity._translator.common.schema.drafts import Draft, Names, caused, refusing
from sqlparity._translator.common.schema.fitting import counterpart, fit
from sqlparity._translator.common.schema.remarks import Remarks
from sqlparity._translator.common.schema.replay import Replay
from sqlparity._translator.common.schema.sequences import counted, numbering, spelt_options
from sqlparity._translator.common.scopes import Rules, Scope
from sqlparity._translator.common.standard.expressions import settled
from sqlparity._translator.common.standard.sources import named
from sqlparity._translator.common.text import string
from sqlparity._translator.common.values import NULL
from sqlparity._translator.results import PortRelation


class Writer:
    """`drafts` are in an order in which they can be made. `written` is a hand-written schema."""

    def __init__(
        self,
        replay: Replay,
        context: Context,
        rules: Rules,
        remarks: Remarks,
        written: Sequence[PortRelation] | None,
        lacking: Container[Definition] = (),
    ) -> None:
        self.drafts: dict[Definition, Draft] = {}
        self.replay, self.rules, self.names = replay, rules, Names()
        self.constraints = Constraints(self.drafts, replay, lacking)
        self._context, self._remarks, self._written = context, remarks, written
        for each in written or ():
            self.names.take(each.schema, each.name)

    def branch(self, replay: Replay, context: Context) -> "Writer":
        """Return one that goes on from here for a query, and leaves this one as it is."""
        writer = Writer(replay, context, self.rules, self._remarks, None)
        for found, draft in self.drafts.items():
            writer.drafts[found] = replace(draft, relation=replace(draft.relation))
        writer.constraints.keys |= self.constraints.keys
        writer.names |= self.names
        return writer

    def write(self, definitions: Iterable[Definition]) -> list[Draft]:
        """Every table's columns are declared before any is written, for the foreign keys."""
        drafts = [self._named(each) for each in sorted(definitions, key=_rank)]
        tables = [draft for draft in drafts if draft.definition.kind == "table"]
        for draft in drafts:
            if draft.definition.kind == "sequence":
                self._sequence(draft)
        self._enter_synonyms(it.definition for it in drafts if it.definition.kind == "synonym")
        for draft in tables:
            declare_columns(draft)
        self._widen_keys(tables)
        for draft in tables:
            self._table(draft)
        for draft in tables:
            self.constraints.add_references(draft)
            draft.relation.write_assumptions = tuple(draft.context.assumptions.values())
        for draft in tables if self._written is not None else ():
            self._fit(draft)
        waiting = {
            draft.definition.key: draft for draft in drafts if draft.definition.kind != "table"
        }
        order = [draft for draft in drafts if draft.definition.kind not in RELATIONS[1:]]
        for draft in drafts:
            self._view_after_others(draft, waiting, order)
        for draft in drafts:
            draft.statements += self._descriptions(draft) if draft.statements else []
            if draft.definition.kind == "synonym" and draft.last:
                draft.relation.refusal = self._context.catalog.relations[
                    draft.definition.key
                ].refusal
        return order

    def _named(self, found: Definition) -> Draft:
        schema = port_name(found.schema, {"public"}) if found.schema else ""
        is_named = found.kind in (*RELATIONS, "sequence", "synonym")
        name = self.names.take(schema, found.name.lstrip("#@")) if is_named else ""
        relation = Relation(found.name, name, [], found.schema, schema, found.kind)
        relation.refusal, relation.write_refusal = found.refusal, next(iter(found.left_out), None)
        catalog = replace(self._context.catalog, session=dict(found.origin.settings))
        context = Context(self._context.dialect, self._context.settings, catalog, found.place)
        draft = self.drafts[found] = Draft(found, relation, context, self.rules, self.names)
        draft.left_out, draft.notes = [*found.left_out], [*found.notes]
        if found.kind in RELATIONS:
            context.catalog.relations[found.key] = relation
        elif found.kind in ("function", "procedure", "package"):
            context.catalog.routines[found.key] = found.kind
        return draft

    def _enter_synonyms(self, synonyms: Iterable[Definition]) -> None:
        """Each becomes a view, though translated queries name what it stands for."""
        catalog = self._context.catalog
        for synonym in synonyms:
            base, draft = self.replay.behind(synonym), self.drafts[synonym]
            if base and base.key in catalog.sequences:
                catalog.sequences[synonym.key] = catalog.sequences[base.key]
            elif base:
                catalog.relations[synonym.key] = self.drafts[base].relation
                view = f"CREATE VIEW {draft.name} AS SELECT * FROM {self.drafts[base].name}"
                draft.last += [Statement(view, synonym.place)] * (self._written is None)
            else:
                reason = "a synonym for anything but the script's own tables is not translated"
                draft.relation.refusal = draft.context.refuse(synonym.place, reason)
                catalog.relations[synonym.key] = draft.relation

    def _sequence(self, draft: Draft) -> None:
        found, context = draft.definition, draft.context
        made = found.origin.statement
        if draft.relation.refusal or not isinstance(made, tree.CreateSequence):
            return
        try:
            with refusing(found.place):
                counter = replace(NULL, held=SqlType(Kind.BIGINT))
                if made.type:
                    counter = draft.rules.values.declared(made.type.read(), "", context)
                kind = counted(counter.held)
                options = spelt_options(
                    self.replay.bounded(numbering(found.options), counter), kind
                )
        except RefusalError as error:
            draft.relation.refusal = error
            return
        guard = "IF NOT EXISTS" * (self._written is not None)
        parts = (
            "CREATE SEQUENCE",
            guard,
            draft.name,
            f"AS {kind}" * (kind != Kind.BIGINT),
            options,
        )
        draft.statements.append(Statement(" ".join(filter(None, parts)), found.place))
        context.catalog.sequences[found.key] = draft.name

    def _widen_keys(self, tables: list[Draft]) -> None:
        """PostgreSQL lets no numeric refer to an integer, so such a key is held as a numeric."""
        new = {*tables}
        links = [
            (table, own, parent, referred)
            for table in (draft.definition for draft in tables)
            for rule in table.rules
            if (parent := rule.parent) and self.drafts.get(parent) in new
            for own, referred in zip(rule.columns, rule.parent_columns, strict=False)
        ]
        for table, own, parent, referred in links * 2:
            child = self.drafts[table].relation.columns[table.columns.index(own)].value
            columns, position = self.drafts[parent].relation.columns, parent.columns.index(referred)
            key = columns[position].value
            if child.held.kind is Kind.DECIMAL and key.held.is_integer and key.type.precision:
                held = SqlType(Kind.DECIMAL, precision=key.type.precision, scale=0)
                columns[position] = replace(columns[position], value=replace(key, held=held))

    def _table(self, draft: Draft) -> None:
        found, relation = draft.definition, draft.relation
        made = found.origin.statement
        if relation.refusal:
            return
        try:
            self._check_stored_settings(found, {})
            if not (lines := complete_columns(draft)):
                raise caused("no column is translated", draft.left_out[0])
        except RefusalError as error:
            relation.refusal = error
            return
        relation.is_whole = len(lines) == len(found.columns)
        constraints = self.constraints.within(draft)
        elements = [*(Statement(text, it.span.place) for it, text in lines.items()), *constraints]
        body = indented(",\n".join(self._remarks.above(it.text, it.location) for it in elements))
        is_temporary = isinstance(made, tree.CreateTable) and made.temporary
        text = f"CREATE {'TEMPORARY ' * is_temporary}TABLE {draft.name} (\n{body}\n)"
        draft.statements.append(Statement(text, found.place))

    def _check_stored_settings(self, found: Definition, session: dict[str, str]) -> None:
        stored = self.replay.stored_settings
        settings = {name: value for name, value in session.items() if name not in stored}
        settings |= {name: value for name, value in found.origin.settings.items() if name in stored}
        self.replay.check_settings(settings, found.origin.text, found.place)

    def _fit(self, draft: Draft) -> None:
        if draft.definition.kind == "table" and draft.definition.refusal:
            return
        if written := counterpart(draft.definition, self._written or ()):
            if not draft.relation.columns:
                own = _output_names(draft.definition, draft.context)
                names = own or [each.name for each in written.columns]
                draft.relation.columns = [Column(name, "", NULL) for name in names]
            fit(draft, written)
        elif draft.definition.kind == "table":
            fit(draft, PortRelation("", "", ()))
            reason = f"the hand-written schema has no table for '{draft.definition.title}'"
            draft.relation.refusal = draft.context.refuse(draft.definition.place, reason, "add one")

    def _view_after_others(
        self, draft: Draft, waiting: dict[tuple[str, str], Draft], order: list[Draft]
    ) -> None:
        """A view may be made before those that it reads, if it is forced or replaced."""
        found, relation = draft.definition, draft.relation
        if found.kind not in RELATIONS[1:] or not waiting.pop(found.key, None):
            return
        made, refusal = found.origin.statement, relation.refusal
        relation.refusal = refusal or draft.context.refuse(made, "a view reads itself")
        try:
            if not refusal and isinstance(made, tree.CreateView):
                with refusing(found.place):
                    read = self._read_by(made.query.read(), found)
                    for each in read:
                        self._view_after_others(self.drafts[each], waiting, order)
                    self._view(draft, made, read)
                relation.refusal = None
        except RefusalError as error:
            relation.refusal = error
        if self._written is not None:
            self._fit(draft)
        order.append(draft)

    def _read_by(self, query: exp.Expr, view: Definition) -> list[Definition]:
        context, found = self._context, []
        for table in query.find_all(exp.Table):
            schema, name = (context.dialect.name(table.args.get(it)) for it in ("db", "this"))
            keys = (context.key(schema or view.schema, name), context.key(schema, name))
            found += [self.replay.behind(self.replay.objects.get(("", key))) for key in keys]
        return [each for each in found if each and each in self.drafts]

    def _view(self, draft: Draft, made: tree.CreateView, read: list[Definition]) -> None:
        found, context, node = draft.definition, draft.context, made.query.read().copy()
        self._check_stored_settings(found, self.replay.settings)
        if node.is_star and any(it.reshaped_at > found.made_at > it.named_at for it in read):
            reason = "a view with * is older than a change to what it reads"
            raise context.refuse(made, reason, "list its columns")
        context.schema, context.catalog.session = found.schema, dict(self.replay.settings)
        scope, names = Scope(context, draft.rules), [*map(context.dialect.name, made.columns)]
        self._remarks.attach(node, found.place)
        query = named(settled(scope.query(node), node, scope), names, node, scope)
        draft.relation.columns = [Column(it.name, it.port, it.value) for it in query.columns]
        draft.relation.assumptions = tuple(context.assumptions.values())
        draft.relation.definition = None if names else made.query.read()
        for clause in made.clauses:
            if clause.starts("WITH READ ONLY", "WITH CHECK OPTION"):
                why = f"{clause.words} is left out, and writes through {found.title} are refused"
                draft.notes.append(Note(why, clause.place))
                draft.relation.definition = None
        draft.statements.append(
            Statement(f"CREATE VIEW {draft.name} AS\n{query.text}", found.place)
        )

    def _descriptions(self, draft: Draft) -> list[Statement]:
        found, key = draft.definition, draft.context.dialect.key
        subjects = {"": f"{found.kind.upper()} {draft.name}"} | {
            key(each.name): f"COLUMN {draft.name}.{spelt(each.port)}"
            for each in draft.relation.columns
            if not each.refusal
        }
        return [
            Statement(f"COMMENT ON {subject} IS {string(text)}", found.place)
            for name, subject in subjects.items()
            if (text := found.descriptions.get(name))
        ]


def _rank(found: Definition) -> tuple[bool, int]:
    return found.kind != "sequence", found.made_at


def _output_names(view: Definition, context: Context) -> list[str]:
    """Return a view's column names, if they can be told without translating it."""
    made = view.origin.statement
    if not isinstance(made, tree.CreateView):
        return []
    try:
        with refusing(view.place):
            items = made.columns or made.query.read().selects  # type: ignore[attr-defined]
    except RefusalError:
        return []
    named = [it if isinstance(it, tree.Name) else it.args.get("alias") or it.this for it in items]
    is_known = all(isinstance(it, tree.Name | exp.Identifier) for it in named)
    return [context.dialect.name(it) for it in named] if is_known else []
