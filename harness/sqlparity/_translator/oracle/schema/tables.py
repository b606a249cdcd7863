"""Oracle's names, states of constraints and ALTER TABLE."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._core.errors import Note
from sqlparity._syntax import statements as tree
from sqlparity._syntax.oracle.schema import nodes
from sqlparity._syntax.statements import Name, Unparsed
from sqlparity._translator.common.schema.definitions import Definition, Field, Rule
from sqlparity._translator.common.schema.objects import RejectedError
from sqlparity._translator.common.schema.replay import Replay

_UNSEEN_CLAUSES = (
    *("ORGANIZATION INDEX", "ENABLE ROW MOVEMENT", "DISABLE ROW MOVEMENT", "READ WRITE"),
    *("ON COMMIT", "SORT", "NESTED TABLE", "VARRAY", "XMLTYPE"),
)


class Tables(Replay):
    """The script's own user is the first that it becomes, or makes something for."""

    current: Name | None = None

    def spelt(self, name: Name) -> str:
        return name.text if name.quoted else name.text.upper()

    def folded(self, name: Name) -> str:
        return self.spelt(name)

    def schema_of(self, name: Name) -> Name | None:
        owner = name.owner or self.current
        return owner if owner and self.folded(owner) not in self.own_schemas else None

    def create(self, kind: str, name: Name, *, replaces: bool = False) -> Definition:
        if name.owner and not self.own_schemas:
            self.own_schemas.add(self.folded(name.owner))
        return super().create(kind, name, replaces=replaces)

    def inherited(self, column: Field) -> Field:
        return replace(column, identity=None)

    def own_clause(self, table: Definition, clause: tree.Node, column: Field | None = None) -> None:
        if not isinstance(clause, Unparsed):
            self.refuse_clause(table, clause, column)
        elif isinstance(clause, nodes.Partitioning) and clause.takes_all:
            table.notes.append(Note("partitions are left out", clause.place))
        elif isinstance(clause, nodes.Partitioning) or clause.starts("PARTITION BY"):
            self.refuse_writes(table, "the bounds of partitions are left out", clause.place)
        elif clause.starts("READ ONLY"):
            self.refuse_writes(table, "READ ONLY is left out", clause.place)
        elif switch := clause.starts("ENABLE ALL TRIGGERS", "DISABLE ALL TRIGGERS"):
            for trigger in self.triggers_of(table):
                trigger.is_enabled = switch.startswith("ENABLE")
        elif column and clause.starts("DROP IDENTITY"):
            column.identity = None
        elif clause.starts("INVISIBLE"):
            self.refuse_clause(table, clause, None)
        elif not clause.starts(*_UNSEEN_CLAUSES):
            self.refuse_clause(table, clause, column)

    def add_part(self, table: Definition, part: tree.Node, column: Field | None) -> None:
        if isinstance(part, nodes.Nullability) and column:
            states = {each.words for each in part.states}
            column.required = not part.allows_null and "DISABLE" not in states
            column.required_key = self.folded(part.name) if part.name else ""
            if states & {"NOVALIDATE", "DEFERRABLE", "INITIALLY DEFERRED"} and column.required:
                column.required = False
                self.refuse_writes(table, "a NOT NULL that may be broken is left out", part.place)
        elif isinstance(part, tree.Identity) and column and column.identity:
            column.identity = replace(part, options=(*column.identity.options, *part.options))
            if any(each.starts("START WITH LIMIT VALUE") for each in part.options):
                self.restart(table)
        else:
            super().add_part(table, part, column)

    def add_rule(
        self, table: Definition, node: tree.Constraint | tree.CreateIndex, column: Field | None
    ) -> Rule:
        if isinstance(node, tree.CreateIndex):
            return super().add_rule(table, replace(node, keys=(*map(_named, node.keys),)), column)
        rule = super().add_rule(table, node, column)
        self._set_states(table, rule, node.states)
        return rule

    def _set_states(self, table: Definition, rule: Rule, states: tuple[Unparsed, ...]) -> None:
        words = {each.words for each in states}
        if words & {"ENABLE", "DISABLE", "VALIDATE", "NOVALIDATE"}:
            enables = "DISABLE" not in words and (rule.is_enabled or "ENABLE" in words)
            validates = "NOVALIDATE" not in words
            self.switch(table, rule, enables=enables, validates=validates)
            rule.has_old_rows = table.has_rows and not validates
        if {"DISABLE", "VALIDATE"} <= words or (rule.has_old_rows and rule.is_unique):
            rule.is_enabled = False
            self.refuse_writes(table, "a constraint in this state is left out", states[0].place)
        if "INITIALLY DEFERRED" in words:
            rule.deferral = "DEFERRABLE INITIALLY DEFERRED"
        elif "DEFERRABLE" in words or (rule.deferral and "INITIALLY IMMEDIATE" in words):
            rule.deferral = "DEFERRABLE"
        if "DISABLE" in words:
            for _, reference in self.references_to(table, rule):
                reference.is_enabled = False
        for state in states:
            if isinstance(state, nodes.UsingIndex) and state.definition:
                self.create_index(state.definition)

    def alter_table(self, statement: nodes.AlterTable) -> None:
        table = self.existing(statement.name, "table")
        for change in () if table.refusal else statement.changes:
            match change:
                case nodes.Add():
                    self.add_elements(table, change.elements)
                case nodes.Modify():
                    for column in change.columns:
                        self._modify(table, column)
                case nodes.DropColumns():
                    for field in self.columns_of(table, change.names):
                        self.drop_column(table, field)
                case nodes.RenamePart(kind="COLUMN"):
                    field = self.columns_of(table, [change.name])[0]
                    self.rename_column(table, field, change.new_name)
                case nodes.RenamePart():
                    rule = self.rule_of(table, change.name)
                    rule.name = rule.key = self.folded(change.new_name)
                case nodes.AlterConstraint():
                    self._alter_constraint(table, change)
                case nodes.AddPartition() | nodes.Move():
                    self.pass_over()
                case _:
                    self.own_clause(table, change)

    def _modify(self, table: Definition, new: tree.Column) -> None:
        column = self.columns_of(table, [new.name])[0]
        if new.type:
            column.type = new.type
            self.rewrite(table)
        for option in new.options:
            self.add_part(table, option, column)

    def _alter_constraint(self, table: Definition, change: nodes.AlterConstraint) -> None:
        words = {each.words for each in change.states}
        key = self.folded(change.name) if change.name else None
        if column := next((it for it in table.columns if it.required_key == key), None):
            part = nodes.Nullability(change.span, "DROP" in words, change.name, change.states)
            self.add_part(table, part, column)
            return
        columns = self.columns_of(table, change.columns)
        for rule in table.rules:
            is_key = isinstance(rule.node, tree.Key) and not key
            is_meant = is_key and (rule.columns == columns if columns else rule.is_primary)
            if is_meant or (rule.key == key and not isinstance(rule.node, tree.CreateIndex)):
                if "KEEP INDEX" in words:
                    self.refuse_writes(table, "the index of a key is kept without it", change.place)
                if "DROP" in words:
                    self.drop_rule(table, rule)
                else:
                    self._set_states(table, rule, change.states)
                return
        if not (key or "").startswith("SYS_C"):
            raise RejectedError(f"{table.name} has no such constraint", change.place)
        table.refusal = self.unfollowed("a change to a constraint that the server named")


def _named(key: tree.IndexKey) -> tree.IndexKey:
    """Tell a bare column from an expression."""
    node = key.value.read() if isinstance(key.value, tree.Expression) else None
    if not isinstance(node, exp.Column):
        return key
    return replace(key, value=Name(key.span, node.name, node.this.quoted))
