"""The objects of a database that a script is building, and the changes that both dialects make."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from sqlglot import exp

from sqlparity._core.errors import Location, NotModelledError, RefusalError
from sqlparity._syntax import statements as tree
from sqlparity._syntax.statements import Name
from sqlparity._translator.common.schema.definitions import (
    RELATIONS,
    Definition,
    Field,
    ObjectKey,
    Origin,
    Rule,
)

BY_HAND = "write it by hand, in schema.postgres.sql or NAME.postgres.sql, and prove that"


class RejectedError(RefusalError):
    """The source itself would raise, and change nothing."""


class Objects(ABC):
    """A dialect says how names compare, and reads the clauses that only it has."""

    origin: Origin

    def __init__(self) -> None:
        self.objects: dict[tuple[str, ObjectKey], Definition] = {}
        self.schemas: dict[str, str] = {}
        self.own_schemas: set[str] = set()
        self.count = 0
        self._named_at: dict[ObjectKey, int] = {}

    @abstractmethod
    def spelt(self, name: Name) -> str:
        """Return the last part of a name as the source's catalog has it."""

    @abstractmethod
    def folded(self, name: Name) -> str:
        """Return the last part of a name as the source compares it."""

    @abstractmethod
    def schema_of(self, name: Name) -> Name | None:
        """Return the schema that a name is in, unless that is the script's own."""

    @abstractmethod
    def own_clause(self, table: Definition, clause: tree.Node, column: Field | None = None) -> None:
        """Apply a clause of a table or a column that is not standard, or refuse what has it."""

    def key_of(self, name: Name) -> ObjectKey:
        schema = self.schema_of(name)
        return self.folded(schema) if schema else "", self.folded(name)

    def of_kind(self, *kinds: str) -> list[Definition]:
        return [each for each in self.objects.values() if each.kind in kinds]

    def find(self, name: Name, kind: str = "table") -> Definition | None:
        """Find an object among those with which one of that kind shares names."""
        return self.objects.get((_namespace(kind), self.key_of(name)))

    def existing(self, name: Name, *kinds: str) -> Definition:
        found = self.find(name, kinds[0])
        if found is None or found.kind not in kinds:
            raise RejectedError(f"there is no {kinds[0]} {name.text} by now", name.place)
        return found

    def relation(self, name: Name) -> Definition | None:
        """Find a table or a view, by its own name or by a synonym."""
        return self.behind(self.find(name))

    def behind(self, found: Definition | None) -> Definition | None:
        for _ in self.objects:
            if not found or not isinstance(found.subject, tuple):
                break
            found = self.objects.get(("", found.subject))
        return found if found and found.kind in (*RELATIONS, "sequence") else None

    def create(self, kind: str, name: Name, *, replaces: bool = False) -> Definition:
        """What is refused may be gone by now, and is so if the script is to work."""
        old, schema = self.find(name, kind), self.schema_of(name)
        if old and not replaces and not old.refusal:
            raise RejectedError(f"there is a {old.kind} {name.text} already", name.place)
        written = self.origin.source.text[name.span.start : name.span.end]
        key, owner = self.key_of(name), self.spelt(schema) if schema else ""
        made = Definition(kind, key, owner, self.spelt(name), written, self.origin, self.count)
        made.named_at, made.reshaped_at = self._named_at.setdefault(key, self.count), self.count
        self.objects[_namespace(kind), key] = made
        for trigger in self.triggers_of(old) if old else ():
            trigger.subject = made
        return made

    def create_refused(self, kind: str, name: Name, why: str = "") -> Definition:
        made = self.create(kind, name, replaces=True)
        reason = f"the {kind} '{made.title}' is not translated{f', as {why}' * bool(why)}"
        made.refusal = RefusalError(f"{reason}; {BY_HAND}", made.place)
        return made

    def create_trigger(self, name: Name, table: Name | None, events: Iterable[str]) -> Definition:
        made = self.create_refused("trigger", name)
        made.subject = (self.relation(table) or self.key_of(table)) if table else None
        made.events = tuple(events)
        return made

    def link(self) -> None:
        """Find what was named before it was made, as in a project with a file for each object."""
        for trigger in self.of_kind("trigger"):
            trigger.subject = self.behind(trigger) or trigger.subject
        for table in self.of_kind("table"):
            for rule in table.rules:
                if isinstance(rule.node, tree.Reference) and not rule.parent_columns:
                    with suppress(RejectedError):
                        self._refer(rule, rule.node)

    def create_synonym(self, name: Name, base: Name) -> None:
        self.create("synonym", name, replaces=True).subject = self.key_of(base)

    def triggers_of(self, table: Definition) -> list[Definition]:
        return [each for each in self.of_kind("trigger") if each.subject is table]

    def remove(self, gone: Definition) -> None:
        for each in (gone, *self.triggers_of(gone)):
            del self.objects[_namespace(each.kind), each.key]
        for table in self.of_kind("table"):
            table.rules = [rule for rule in table.rules if rule.parent is not gone]

    def rename(self, found: Definition, key: ObjectKey, schema: str, name: str) -> None:
        del self.objects[_namespace(found.kind), found.key]
        found.key, found.schema, found.name = key, schema, name
        found.named_at = self._named_at.setdefault(key, self.count)
        self.rewrite(found)
        found.written = ".".join(f'"{part}"' for part in (schema, name) if part)
        self.objects[_namespace(found.kind), key] = found

    def rewrite(self, table: Definition) -> None:
        """Note a change after which earlier statements no longer fit a table."""
        table.reshaped_at = table.rewritten_at = self.count

    def create_table(self, statement: tree.CreateTable) -> Definition:
        table = self.create("table", statement.name)
        try:
            self.add_elements(table, statement.elements)
        except RejectedError as error:
            table.refusal = error
        for clause in statement.clauses:
            self.own_clause(table, clause)
        return table

    def add_elements(self, table: Definition, elements: Sequence[tree.Node]) -> list[Rule]:
        """Columns come first and references last, since each may name what follows it."""
        columns, rules = [*table.columns], [*table.rules]
        parts: list[tuple[tree.Node, Field | None]] = []
        try:
            for element in elements:
                if isinstance(element, tree.Column):
                    column = self.add_column(table, element)
                    parts += [(option, column) for option in element.options]
                else:
                    parts.append((element, None))
            for part, owner in sorted(parts, key=lambda each: isinstance(each[0], tree.Reference)):
                self.add_part(table, part, owner)
        except RejectedError:
            table.columns, table.rules = columns, rules
            raise
        return table.rules[len(rules) :]

    def add_column(self, table: Definition, column: tree.Column) -> Field:
        name = column.name
        if table.column(self.folded(name)):
            raise RejectedError(f"{table.name} has a column {name.text} already", name.place)
        made = Field(self.spelt(name), self.folded(name), column.span, column.type, self.count)
        table.columns.append(made)
        table.reshaped_at = self.count
        return made

    def add_part(self, table: Definition, part: tree.Node, column: Field | None) -> None:
        match part:
            case tree.Key() | tree.Check() | tree.Reference() | tree.CreateIndex():
                self.add_rule(table, part, column)
            case tree.Nullability() if column:
                column.required, column.says_null = not part.allows_null, part.allows_null
            case tree.Default() if column:
                column.default, column.default_at = part, self.count
                column.required |= part.replaces_null
            case tree.Identity() if column:
                column.identity, column.required = part, True
            case tree.Generated() if column:
                column.formula = part
            case tree.Collation() if column:
                column.collation = part.name
            case _:
                self.own_clause(table, part, column)

    def add_rule(
        self, table: Definition, node: tree.Constraint | tree.CreateIndex, column: Field | None
    ) -> Rule:
        columns = self.columns_of(table, _listed(node)) or ([column] if column else [])
        name, key = (self.spelt(node.name), self.folded(node.name)) if node.name else ("", "")
        rule = Rule(node, name, key, columns, follows_rows=table.has_rows)
        for old in table.rules:
            is_namesake = key and old.key == key and type(old.node) is type(node)
            if is_namesake or (rule.is_primary and old.is_primary):
                raise RejectedError(f"{table.name} has {name or 'such a key'} already", node.place)
        if isinstance(node, tree.Reference):
            self._refer(rule, node)
        table.rules.append(rule)
        return rule

    def _refer(self, rule: Rule, node: tree.Reference) -> None:
        parent = rule.parent = rule.parent or self.relation(node.parent)
        if parent and not parent.refusal:
            primary = next((each.columns for each in parent.rules if each.is_primary), [])
            rule.parent_columns = self.columns_of(parent, node.parent_columns) or primary
        for own, referred in zip(rule.columns, rule.parent_columns, strict=False):
            own.type = own.type or (None if own.formula else referred.type)

    def columns_of(self, table: Definition, names: Iterable[Name]) -> list[Field]:
        found = []
        for name in names:
            if not (column := table.column(self.folded(name))):
                raise RejectedError(f"{table.name} has no column {name.text}", name.place)
            found.append(column)
        return found

    def rule_of(self, table: Definition, name: Name) -> Rule:
        if not (rule := table.rule(self.folded(name))):
            raise RejectedError(f"{table.name} has no constraint or index {name.text}", name.place)
        return rule

    def rule_named(self, name: Name, table: Definition | None = None) -> Rule | None:
        rules = (it.rule(self.folded(name)) for it in ([table] if table else self.of_kind("table")))
        return next(filter(None, rules), None)

    def references_to(self, table: Definition, key: Rule) -> Iterator[tuple[Definition, Rule]]:
        for child in self.of_kind("table"):
            for rule in child.rules:
                if (
                    key.is_unique
                    and rule.parent is table
                    and {*rule.parent_columns} == {*key.columns}
                ):
                    yield child, rule

    def drop_rule(self, table: Definition, rule: Rule) -> None:
        table.rules.remove(rule)
        if not isinstance(rule.node, tree.CreateIndex):
            for child, reference in [*self.references_to(table, rule)]:
                child.rules.remove(reference)

    def switch(self, table: Definition, rule: Rule, *, enables: bool, validates: bool) -> None:
        if enables and (validates or not rule.is_enabled):
            rule.has_old_rows = table.has_rows and not validates
            rule.follows_rows = table.has_rows
        rule.is_enabled = enables

    def columns_in(self, table: Definition, rule: Rule) -> list[Field]:
        """Return the columns that a rule reads, or none if it cannot be read itself."""
        try:
            parts = _expressions(rule)
            return [it for it in table.columns if it in rule.columns or [*self._uses(it, parts)]]
        except NotModelledError:
            return []

    def drop_column(self, table: Definition, column: Field) -> None:
        for rule in [*table.rules]:
            if column in self.columns_in(table, rule) and rule in table.rules:
                self.drop_rule(table, rule)
        for child in self.of_kind("table"):
            child.rules = [rule for rule in child.rules if column not in rule.parent_columns]
        table.columns.remove(column)
        self.rewrite(table)

    def rename_column(self, table: Definition, column: Field, name: Name) -> None:
        formulas = [each.formula.value for each in table.columns if each.formula]
        conditions = [each for rule in table.rules for each in _expressions(rule)]
        for use in [*self._uses(column, (*formulas, *conditions))]:
            use.set("this", exp.Identifier(this=name.text, quoted=name.quoted))
        column.name, column.key = self.spelt(name), self.folded(name)
        self.rewrite(table)

    def _uses(self, column: Field, parts: Iterable[tree.Expression]) -> Iterator[exp.Column]:
        for part in parts:
            for use in part.read().find_all(exp.Column):
                if self.folded(Name(part.span, use.name, use.this.quoted)) == column.key:
                    yield use

    def alter_sequence(self, statement: tree.Alter) -> None:
        """A new START WITH counts only once the sequence is restarted."""
        sequence = self.existing(statement.name, "sequence")
        changes = [each for each in statement.changes if isinstance(each, tree.Unparsed)]
        for change in changes:
            if change.starts("RESTART WITH"):
                sequence.options += (replace(change, words="START WITH"),)
            elif not change.starts("START WITH") or any(c.starts("RESTART") for c in changes):
                sequence.options += (change,)

    @staticmethod
    def refuse_writes(table: Definition, why: str, place: Location) -> None:
        """Go without something that only a write could miss."""
        if not any(each.message.startswith(why) for each in table.left_out):
            table.left_out.append(RefusalError(f"{why}; {BY_HAND}", place))

    def refuse_clause(self, table: Definition, clause: tree.Node, column: Field | None) -> None:
        words = clause.words if isinstance(clause, tree.Unparsed) else "this clause"
        opening = " ".join(words.split()[:3])
        (column or table).refusal = RefusalError(
            f"{opening} is not translated; take it out, or {BY_HAND}", clause.place
        )


def _namespace(kind: str) -> str:
    return kind if kind in ("trigger", "type", "package body", "type body") else ""


def _listed(node: tree.Constraint | tree.CreateIndex) -> list[Name]:
    """Return the columns that a constraint or an index names outright."""
    if isinstance(node, tree.CreateIndex):
        return [key.value for key in node.keys if isinstance(key.value, Name)]
    return [] if isinstance(node, tree.Check) else [*node.columns]


def _expressions(rule: Rule) -> list[tree.Expression]:
    node = rule.node
    if isinstance(node, tree.CreateIndex):
        values = (*(key.value for key in node.keys), node.where)
        return [value for value in values if isinstance(value, tree.Expression)]
    return [node.condition] if isinstance(node, tree.Check) else []
