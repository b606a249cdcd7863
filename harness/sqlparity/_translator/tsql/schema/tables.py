"""T-SQL's names, alias types and ALTER TABLE."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._core.errors import Note, RefusalError
from sqlparity._syntax import statements as tree
from sqlparity._syntax.statements import Name
from sqlparity._syntax.tsql import schema_statements as own
from sqlparity._translator.common.schema.definitions import Definition, Field, Rule
from sqlparity._translator.common.schema.guards import Held
from sqlparity._translator.common.schema.objects import RejectedError
from sqlparity._translator.common.schema.replay import Replay
from sqlparity._translator.common.schema.seeds import is_text

_UNSEEN_CLAUSES = (
    *("SPARSE", "ROWGUIDCOL", "NOT FOR REPLICATION", "WITH VALUES", "MASKED", "FILESTREAM"),
    *("DATA_COMPRESSION", "XML_COMPRESSION", "MEMORY_OPTIMIZED", "DURABILITY", "LOCK_ESCALATION"),
    "SYSTEM_VERSIONING = OFF",
)
_TEMPORAL_CLAUSES = ("PERIOD FOR", "GENERATED ALWAYS AS", "SYSTEM_VERSIONING = ON")
_ROW_VERSIONS = ("rowversion", "timestamp")
_PADDED_TYPES = ("char", "varchar", "binary", "varbinary")


class Tables(Replay):
    def spelt(self, name: Name) -> str:
        return name.text

    def folded(self, name: Name) -> str:
        return name.text.lower().rstrip(" ")

    def schema_of(self, name: Name) -> Name | None:
        return name.owner if name.owner and self.folded(name.owner) not in ("", "dbo") else None

    def own_clause(self, table: Definition, clause: tree.Node, column: Field | None = None) -> None:
        if isinstance(clause, own.InlineIndex):
            self.add_rule(table, clause.index, column)
        elif not isinstance(clause, tree.Unparsed):
            self.refuse_clause(table, clause, column)
        elif clause.starts(*_TEMPORAL_CLAUSES):
            self.refuse_writes(table, "the history of a temporal table is left out", clause.place)
        elif not clause.starts(*_UNSEEN_CLAUSES):
            self.refuse_clause(table, clause, column)

    def add_column(self, table: Definition, column: tree.Column) -> Field:
        made = super().add_column(table, column)
        on, off = (self.settings.get(f"ANSI_NULL_DFLT_{each}") for each in ("ON", "OFF"))
        made.required = bool(column.type) and (on == "OFF" or off == "ON")
        self._resolve_type(table, made)
        return made

    def _resolve_type(self, table: Definition, column: Field) -> None:
        """An alias type stands for its base type, and says whether NULL is allowed."""
        if alias := self._alias(column):
            column.type, column.required = alias.type, alias.required
        kind = column.type.read().text("kind") if column.type else ""
        column.required |= kind == "sysname"
        if kind in _PADDED_TYPES and self.settings.get("ANSI_PADDING", "ON") != "ON":
            why = "the trimming that SET ANSI_PADDING OFF gives a column is left out"
            self.refuse_writes(table, why, column.span.place)

    def _alias(self, column: Field) -> Field | None:
        written = column.type.read() if column.type else exp.Null()
        schema, kind = written.text("schema").lower(), written.text("kind")
        alias = self.objects.get(("type", ("" if schema == "dbo" else schema, kind)))
        return alias.columns[0] if alias and alias.columns and not alias.refusal else None

    def add_part(self, table: Definition, part: tree.Node, column: Field | None) -> None:
        if isinstance(part, tree.AlterColumn):
            (column,) = self.columns_of(table, [part.name])
            part = part.change
        if isinstance(part, tree.Identity):
            part = replace(part, always=True)
        if isinstance(part, own.NamedDefault) and column:
            # The server names one that has no name, and a script can look that up.
            unnamed = f"df__{self.count}_{table.columns.index(column)}"
            column.default_key = self.folded(part.name) if part.name else unnamed
        super().add_part(table, part, column)
        if column and column.type and column.type.read().text("kind") in _ROW_VERSIONS:
            column.required = False

    def add_rule(
        self, table: Definition, node: tree.Constraint | tree.CreateIndex, column: Field | None
    ) -> Rule:
        clauses = node.clauses if isinstance(node, tree.Key | tree.CreateIndex) else ()
        switches = {it.words.removesuffix(" = ON") for it in clauses}
        if "DROP_EXISTING" in switches and node.name:
            table.rules = [it for it in table.rules if it.key != self.folded(node.name)]
        if "IGNORE_DUP_KEY" in switches:
            self.refuse_writes(table, "IGNORE_DUP_KEY is left out", node.place)
        rule = super().add_rule(table, node, column)
        for each in rule.columns if rule.is_primary else ():
            each.required = True
        if "COLUMNSTORE" in switches:
            table.rules.remove(rule)
            table.notes.append(Note("a columnstore index is left out", node.place))
        return rule

    def alter_table(self, statement: own.AlterTable) -> None:
        table = self.existing(statement.name, "table")
        if table.refusal:
            return
        parts = [each for each in statement.changes if isinstance(each, tree.DropPart)]
        for part in parts:
            self._drop_part(table, part)
        for rule in self.add_elements(table, () if parts else statement.changes):
            rule.has_old_rows = table.has_rows and not statement.validates and not rule.is_unique

    def _drop_part(self, table: Definition, part: tree.DropPart) -> None:
        key = self.folded(part.name)
        if part.kind == "COLUMN":
            if not part.if_present or table.column(key):
                self.drop_column(table, self.columns_of(table, [part.name])[0])
        elif column := next((it for it in table.columns if it.default_key == key), None):
            column.default, column.default_key, column.default_at = None, "", self.count
        elif rule := table.rule(key):
            self.drop_rule(table, rule)
        elif "__" in key:
            self.refuse_writes(table, "a constraint that the server named is dropped", part.place)
        elif not part.if_present:
            raise RejectedError(f"{table.name} has no constraint {part.name.text}", part.place)

    def default_sought(self, query: exp.Expr) -> Held:
        """Follow the look-up with which a migration finds the name of a column's default."""
        views = {each.name.lower() for each in query.find_all(exp.Table)}
        texts = [each for each in query.walk() if is_text(each)]
        if views != {"default_constraints", "columns"} or len(texts) != 2 or query.expressions[1:]:
            return None
        # The table's name is in OBJECT_ID, and the column's is compared as it is.
        owner, own = sorted(texts, key=lambda each: isinstance(each.parent, exp.EQ))
        table = self.relation(self.name_in(owner.name))
        column = table and not table.refusal and table.column(own.name.lower())
        given = query.expressions[0].right
        is_quoted = given.name.upper() == "QUOTENAME"
        is_name = (given.expressions[0] if is_quoted else given).name.lower() == "name"
        if not column or not is_name or query.find(exp.Or, exp.Not):
            return None
        if not column.default:
            return 0
        return f"[{column.default_key}]" if is_quoted else column.default_key

    def link(self) -> None:
        super().link()
        for table in self.of_kind("table"):
            for column in table.columns:
                if alias := self._alias(column):
                    column.type = alias.type
                    column.required |= alias.required and not column.says_null

    def redefine_column(self, statement: own.RedefineColumn) -> None:
        """What it does not say goes back to the default."""
        table, new = self.existing(statement.table, "table"), statement.column
        for column in self.columns_of(table, [] if table.refusal else [new.name]):
            column.type, column.required, column.collation = new.type, False, None
            self._resolve_type(table, column)
            for option in new.options:
                self.add_part(table, option, column)
            self.rewrite(table)

    def switch_constraints(self, statement: own.SwitchConstraints) -> None:
        table = self.existing(statement.table, "table")
        named = [self.rule_of(table, name) for name in statement.names if not table.refusal]
        for rule in named or table.rules:
            if isinstance(rule.node, tree.Check | tree.Reference):
                self.switch(table, rule, enables=statement.enables, validates=statement.validates)

    def alter_index(self, statement: own.AlterIndex) -> None:
        table = self.existing(statement.table, "table", "view")
        if statement.verb == "DISABLE":
            why = "a disabled index is not followed; drop it, or rebuild it"
            table.refusal = table.refusal or _DisabledError(why, statement.place)
        elif statement.verb == "REBUILD" and isinstance(table.refusal, _DisabledError):
            table.refusal = None

    def drop_indexes(self, statement: own.DropIndexes) -> None:
        for name, index in statement.indexes:
            table = self.find(name)
            if table and (rule := table.rule(self.folded(index))):
                self.drop_rule(table, rule)

    def create_alias(self, name: Name, base: tree.Expression, *, required: bool) -> None:
        column = Field("", "", name.span, base, required=required)
        self.create("type", name).columns = [column]

    def transfer(self, statement: own.Transfer) -> None:
        if found := self.find(statement.name):
            moved = replace(statement.name, owner=statement.schema)
            schema = self.schema_of(moved)
            self.rename(found, self.key_of(moved), schema.text if schema else "", found.name)


class _DisabledError(RefusalError):
    """A disabled index may make its table unreadable, until it is rebuilt."""
