"""T-SQL's batches: options, transactions, variables and temporary tables."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._core.errors import RefusalError
from sqlparity._core.types import Kind, SqlType
from sqlparity._syntax import statements as tree
from sqlparity._syntax.tsql import statements as own
from sqlparity._syntax.tsql.schema_statements import DefineDatabase, IdentityInsert
from sqlparity._translator.common.catalog import Column, Relation
from sqlparity._translator.common.clauses.batches import Batch, table_node
from sqlparity._translator.common.expressions import settled
from sqlparity._translator.common.forms import read
from sqlparity._translator.common.names import port_name, spelt
from sqlparity._translator.common.scopes import Scope, embedded
from sqlparity._translator.common.text import commented, sql, string
from sqlparity._translator.common.values import SourceType, Value
from sqlparity._translator.common.writes.inserts import destination
from sqlparity._translator.common.writes.statements import unused_name
from sqlparity._translator.common.writes.targets import ONE_SESSION
from sqlparity._translator.tsql.clauses.variables import Variables

# Each option with the value under which it changes no outcome, or with none if any will do.
_HARMLESS = {
    **dict.fromkeys(
        ("NOCOUNT", "XACT_ABORT", "ARITHABORT", "DEADLOCK_PRIORITY", "LOCK_TIMEOUT"), ""
    ),
    **dict.fromkeys(("STATISTICS IO", "STATISTICS TIME"), ""),
    **dict.fromkeys(("ANSI_NULLS", "ANSI_NULL_DFLT_ON", "ANSI_PADDING", "ANSI_WARNINGS"), "ON"),
    **dict.fromkeys(("CONCAT_NULL_YIELDS_NULL", "QUOTED_IDENTIFIER"), "ON"),
    **dict.fromkeys(("FMTONLY", "IMPLICIT_TRANSACTIONS", "NOEXEC", "NUMERIC_ROUNDABORT"), "OFF"),
    "DATEFIRST": "7",
    "DATEFORMAT": "MDY",
    "LANGUAGE": "US_ENGLISH",
    "ROWCOUNT": "0",
}
_PLAN_HINTS = {
    *("CONCAT", "DISABLE", "EXPAND", "FAST", "FORCE", "HASH", "KEEP", "KEEPFIXED", "LABEL", "LOOP"),
    *("MAXDOP", "MAX_GRANT_PERCENT", "MERGE", "MIN_GRANT_PERCENT", "NO_PERFORMANCE_SPOOL"),
    *("OPTIMIZE", "ORDER", "PARAMETERIZATION", "QUERYTRACEON", "RECOMPILE", "ROBUST", "USE"),
}
_LAST_IDENTITY = Value(
    "", type=SourceType("decimal", precision=38, scale=0), held=SqlType(Kind.BIGINT)
)


class TsqlBatch(Batch):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self._variables = Variables(self)
        self._depth = 0
        self._savepoints: set[str] = set()
        self._given_identities: tuple[exp.Table, Relation] | None = None
        self._last_identity: Value | None = None
        self._printed = ""

    def emit(self, text: str) -> None:
        super().emit(self._printed + text)
        self._printed = ""

    def finish_call(self) -> None:
        self._variables.end()
        self._variables, self._last_identity = Variables(self), None
        if self._printed and self.made:
            self.made[-1] = replace(self.made[-1], text=self._printed + self.made[-1].text)
            self._printed = ""

    def add_own(self, statement: tree.Statement) -> None:
        match statement:
            case tree.Declare():
                for each in statement.variables:
                    if not isinstance(each, tree.Variable):
                        raise self.refusal(statement)
                    self._variables.declare(each)
            case tree.Assign():
                value = self._prepared(statement.value.read().copy())
                self._variables.assign(statement.name.text, value)
            case own.DeclareTable():
                self.add(tree.CreateTable(statement.span, statement.name, statement.elements, True))
                self._variables.tables.append(self.context.relation(table_node(statement.name)))
            case own.SetOptions():
                self._set(statement)
            case IdentityInsert():
                self._allow_identities(statement)
            case DefineDatabase(verb="USE", name=tree.Name(text=name)) if (
                name.lower() in self.context.catalog.own_databases
            ):
                pass
            case own.Transaction(variable=None):
                self._transaction(statement)
            case own.Print():
                text = self.call.text[statement.span.start : statement.span.end]
                self._printed += commented(f"Left out: {text}") + "\n"
            case tree.If(body=(tree.Drop(kind="TABLE", names=(name,)),), otherwise=()) if _asks_for(
                statement.condition.read(), name
            ):
                self.drop(name, if_present=True)
            case own.Execute(procedure=tree.Name(text=name)):
                raise self.refusal(statement, f"a call of the procedure '{name}'")
            case _:
                raise self.refusal(statement)

    def truncate(self, statement: tree.Truncate, ending: str = "") -> None:
        columns = self.context.relation(table_node(statement.names[0])).columns
        has_identity = any(each.generated == "identity" for each in columns)
        super().truncate(statement, " RESTART IDENTITY" * has_identity)

    def add_query_or_write(self, node: exp.Expr) -> None:
        node, first = self._prepared(node), node
        while isinstance(first, exp.SetOperation):
            first = first.this
        self._take_options(node)
        if isinstance(node, exp.Select) and all(map(_is_assignment, node.expressions)):
            self._variables.select(node)
        elif into := first.args.pop("into", None):
            self._select_into(into.this, node)
        else:
            super().add_query_or_write(node)
        if isinstance(node, exp.Insert | exp.Merge):
            self._note_identity(node)

    def _prepared(self, node: exp.Expr) -> exp.Expr:
        """Name table variables as tables, and put in the last identity."""
        holder = exp.Paren(this=node)
        for each in list(node.find_all(exp.Parameter, exp.Anonymous)):
            if isinstance(each, exp.Parameter) and isinstance(each.parent, exp.Table):
                each.replace(exp.Identifier(this=f"@{each.name}")).meta.update(each.meta)
            elif each.name.upper() in ("SCOPE_IDENTITY", "@IDENTITY") and self._last_identity:
                each.replace(embedded(self._last_identity))
        prepared: exp.Expr = holder.this.pop()
        return prepared

    def _note_identity(self, node: exp.Expr) -> None:
        """It is known only after an INSERT that surely made a row."""
        self._last_identity = None
        if node.key == "insert" and not isinstance(node.expression, exp.Query):
            table, _ = destination(node.this, self.scope)
            for column in (each for each in table.columns if each.generated == "identity"):
                self._last_identity = _LAST_IDENTITY.written(
                    sql("currval({})", _sequence(table, column))
                )

    def _take_options(self, node: exp.Expr) -> None:
        self.context.stops_recursion = True
        for option in node.args.pop("options", None) or ():
            if option.name == "MAXRECURSION":
                self.context.stops_recursion = option.expression.name != "0"
            elif option.name not in _PLAN_HINTS:
                raise self.context.refuse(option, f"the option {option.name} is not translated")

    def _select_into(self, into: exp.Table, node: exp.Expr) -> None:
        context, name = self.context, into.name
        query = settled(self.scope.query(node), node, self.scope).renamed()
        key, is_temporary = context.key(into.db, name), name.startswith("#")
        if key in context.catalog.relations:
            raise context.invalid(into, f"there is a table '{name}' already")
        schema = "" if is_temporary else key[0] and port_name(into.db)
        columns = [self._copied(each, into) for each in query.columns]
        table = Relation(name, unused_name(name.lstrip("#"), self.scope), columns, key[0], schema)
        context.catalog.relations[key] = table
        opening = f"CREATE {'TEMPORARY ' * is_temporary}TABLE {spelt(schema, table.port)} AS"
        self.emit(f"{opening}\n{query.text}")

    def _copied(self, column: Column, into: exp.Table) -> Column:
        """SQL Server would give the copy of an identity column numbers of its own."""
        identities = {
            (table.name, each.name)
            for table in self.context.catalog.relations.values()
            for each in table.columns
            if each.generated == "identity"
        }
        refusal: RefusalError | None = None
        if column.value.label and identities & column.value.columns:
            reason = "SELECT INTO may copy the identity of a column"
            refusal = self.context.refuse(into, reason, "make the table with CREATE TABLE")
        value = replace(read(column), nullable=True, is_indexed=False, remark="")
        return Column(column.name, column.port, value, default_refusal=refusal)

    def _set(self, statement: own.SetOptions) -> None:
        for name in statement.names:
            if name == "ISOLATION":
                if not str(statement.value).startswith("READ"):
                    self.context.assume(ONE_SESSION, statement)
            elif _HARMLESS.get(name) not in ("", statement.value):
                value = statement.value if isinstance(statement.value, str) else ""
                raise self.refusal(statement, f"SET {name} {value}".strip())

    def _allow_identities(self, statement: IdentityInsert) -> None:
        """SQL Server goes on from the largest number that it is given, so the sequence moves."""
        node = table_node(statement.table)
        table, relations = self.context.relation(node), self.context.catalog.relations
        old, new = ("identity", "given identity")[:: 1 if statement.is_on else -1]
        columns = [
            replace(it, generated=new) if it.generated == old else it for it in table.columns
        ]
        for key in [key for key, each in relations.items() if each is table]:
            relations[key] = replace(table, columns=columns)
        for column in (each for each in table.columns if each.generated == "given identity"):
            sequence, name = _sequence(table, column), spelt(table.port_schema, table.port)
            number = f"GREATEST(max({spelt(column.port)}) + 1, nextval({sequence}))"
            body = f"BEGIN\n  PERFORM setval({sequence},\n    {number}, false)\n  FROM {name};\nEND"
            self.emit(f"DO {string(body)}" if "$" in body else f"DO $$ {body} $$")

    def _transaction(self, statement: own.Transaction) -> None:
        """Only the outermost BEGIN and COMMIT count."""
        verb, name = statement.verb, statement.name
        if verb != "BEGIN" and not self._depth:
            raise self.context.invalid(statement, f"this {verb} is in no transaction")
        if verb == "ROLLBACK" and self._variables.tables:
            reason = "a ROLLBACK would also undo the tables that hold this batch's variables"
            raise self.context.refuse(statement, reason)
        if verb == "SAVE":
            self._savepoints.add(name)
            self.emit(f"SAVEPOINT {spelt(port_name(name))}")
        elif verb == "ROLLBACK" and name in self._savepoints:
            self.emit(f"ROLLBACK TO SAVEPOINT {spelt(port_name(name))}")
        else:
            before = self._depth
            self._depth = {"BEGIN": before + 1, "COMMIT": before - 1, "ROLLBACK": 0}[verb]
            if not (before and self._depth):
                self._savepoints.clear()
                self.emit(verb)


def _is_assignment(item: exp.Expr) -> bool:
    return isinstance(item, exp.EQ) and isinstance(item.this, exp.Parameter)


def _sequence(table: Relation, column: Column) -> str:
    name = string(spelt(table.port_schema, table.port))
    return f"pg_get_serial_sequence({name}, {string(column.port)})"


def _asks_for(test: exp.Expr, name: tree.Name) -> bool:
    """Tell `OBJECT_ID('tempdb..#t') IS NOT NULL` for the table that is dropped."""
    test = test.unnest()
    call = test.this.this if isinstance(test, exp.Not) and isinstance(test.this, exp.Is) else None
    if not isinstance(call, exp.Anonymous) or call.name.upper() != "OBJECT_ID":
        return False
    *owners, asked = (part.strip("[]").lower() for part in call.expressions[0].name.split("."))
    is_in_place = (owners[:1] == ["tempdb"]) == name.text.startswith("#")
    return is_in_place and asked == name.text.lower()
