"""T-SQL's batches: options, transactions, variables and temporary tables."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._core.scripts import Statement
from sqlparity._core.types import Kind, SqlType
from sqlparity._syntax import statements as tree
from sqlparity._syntax.tsql import statements as own
from sqlparity._syntax.tsql.schema_statements import DefineDatabase, IdentityInsert
from sqlparity._translator.common.catalog import Column, Relation
from sqlparity._translator.common.clauses.batches import Batch, Calls, table_node
from sqlparity._translator.common.context import Place
from sqlparity._translator.common.forms import Query, common_table
from sqlparity._translator.common.names import port_name, spelt
from sqlparity._translator.common.scopes import Scope, embedded
from sqlparity._translator.common.values import SourceType, Value
from sqlparity._translator.common.writes.inserts import destination
from sqlparity._translator.common.writes.statements import WRITES, write
from sqlparity._translator.tsql.assumptions import NO_ERROR
from sqlparity._translator.tsql.clauses import numbers, options
from sqlparity._translator.tsql.clauses.variables import Variables
from sqlparity._translator.tsql.values.collations import as_stored
from sqlparity._translator.tsql.values.spaces import mark_answer

_ROW_COUNT = "@rowcount"
_COUNTED = Value("count(*)", type=SourceType("int"), held=SqlType(Kind.BIGINT), nullable=False)


class TsqlBatch(Batch):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self._variables = Variables(self)
        self._depth = 0
        self._savepoints: set[str] = set()
        self._last_inserted: Relation | None = None
        self._printed = ""
        self._aborts = self._may_have_raised = self._mentions_count = False

    def run(self, calls: Calls) -> list[Statement]:
        self._mentions_count = any(_ROW_COUNT in call.text.lower() for call, _ in calls)
        return super().run(calls)

    def emit(self, text: str) -> None:
        super().emit(self._printed + text)
        self._printed = ""

    def finish_call(self) -> None:
        self._variables.end()
        self._may_have_raised = False
        self._variables, self._last_inserted = Variables(self), None
        if self._printed and self.made:
            self.made[-1] = replace(self.made[-1], text=self._printed + self.made[-1].text)
            self._printed = ""

    def add_own(self, statement: tree.Statement) -> None:
        match statement:
            case tree.Declare():
                for each in statement.variables:
                    if not isinstance(each, tree.Variable):
                        raise self.refusal(statement)
                    given = each.value.read().copy() if each.value else exp.Null()
                    self._variables.declare(each, self._prepared(given))
            case tree.Assign():
                value = self._prepared(statement.value.read().copy())
                self._variables.assign(statement.name.text, value)
            case own.DeclareTable():
                self.add(tree.CreateTable(statement.span, statement.name, statement.elements, True))
                self._variables.tables.append(self.context.relation(table_node(statement.name)))
            case own.SetOptions():
                options.check_set(statement, self.context)
                if "XACT_ABORT" in statement.names:
                    self._aborts = statement.value == "ON"
            case IdentityInsert():
                self._allow_identities(statement)
            case DefineDatabase(verb="USE", name=tree.Name(text=name)) if (
                name.lower() in self.context.catalog.own_databases
            ):
                pass
            case own.Transaction(variable=None):
                self._transaction(statement)
            case own.Print():
                self._printed += f"-- The PRINT of line {statement.place.line} is left out.\n"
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
        options.take_hints(node, self.context)
        if isinstance(node, WRITES):
            self._note_going_on(node)
        self._may_have_raised = not self._aborts
        if isinstance(node, exp.Select) and all(map(_is_assignment, node.expressions)):
            self._variables.select(node)
        elif into := first.args.pop("into", None):
            self._select_into(into.this, node)
        elif isinstance(node, WRITES) and self._reads_count() and not node.args.get("returning"):
            self._count_rows(node)
        else:
            if not isinstance(node, WRITES):
                mark_answer(node)
            super().add_query_or_write(node)
        if isinstance(node, exp.Insert | exp.Merge):
            # The last identity is known only after an INSERT that surely made a row.
            is_sure = node.key == "insert" and not isinstance(node.expression, exp.Query)
            self._last_inserted = destination(node.this, self.scope)[0] if is_sure else None

    def _select_into(self, name: exp.Table, node: exp.Expr) -> None:
        self.emit(self.copies.create(name, node, is_temporary=name.name.startswith("#")))
        table = self.context.relation(name)
        table.columns = [replace(each, value=as_stored(each.value)) for each in table.columns]

    def _note_going_on(self, node: Place) -> None:
        if self._may_have_raised:
            self.context.assume(NO_ERROR, node)

    def add(self, statement: tree.Statement) -> None:
        before = self.context.variables.get(_ROW_COUNT)
        super().add(statement)
        if self.context.variables.get(_ROW_COUNT) is before:
            self.context.variables.pop(_ROW_COUNT, None)

    def _reads_count(self) -> bool:
        """Tell whether the next statement reads @@ROWCOUNT."""
        if not self._mentions_count:
            return False
        later = (
            it for it in own.walk(self.statements) if it.span.start > self.statement.span.start
        )
        parts = (
            it for it in own.parts_within(next(later, None)) if isinstance(it, tree.Expression)
        )
        variables = (it for part in parts for it in part.read().find_all(exp.Parameter))
        return any(each.name.lower() == _ROW_COUNT for each in variables)

    def _count_rows(self, node: exp.Expr) -> None:
        if node.key == "merge" or node.args.get("with_"):
            reason = "@@ROWCOUNT is translated only after a plain INSERT, UPDATE or DELETE"
            raise self.context.refuse(node, reason)
        name = spelt(self.scope.table_port("changed"))
        changed = common_table(name, [write(node, self.scope), "RETURNING 1"])
        query = Query((Column("", "rowcount", _COUNTED),), name, with_=(changed,))
        self.context.variables[_ROW_COUNT] = self._variables.kept(query)[0]

    def _prepared(self, node: exp.Expr) -> exp.Expr:
        """Name table variables as tables, and put in the last identity."""
        holder = exp.Paren(this=node)
        for each in list(node.find_all(exp.Parameter)):
            if isinstance(each.parent, exp.Table):
                each.replace(exp.Identifier(this=f"@{each.name}")).meta.update(each.meta)
        calls = node.find_all(exp.Parameter, exp.Anonymous)
        uses = [each for each in calls if each.name.upper() in ("SCOPE_IDENTITY", "@IDENTITY")]
        if uses and self._last_inserted and (last := numbers.last_identity(self._last_inserted)):
            is_insert = isinstance(node, exp.Insert | exp.Merge)
            if is_insert and destination(node.this, self.scope)[0] is self._last_inserted:
                # This very statement moves the sequence.
                last = self._variables.kept(Query((Column("", "identity", last),)))[0]
            for use in uses:
                use.replace(embedded(last))
        prepared: exp.Expr = holder.this.pop()
        return prepared

    def _allow_identities(self, statement: IdentityInsert) -> None:
        table = self.context.relation(table_node(statement.table))
        self.redefine(table, numbers.taking_identities(table, is_on=statement.is_on))
        for column in table.columns:
            if column.generated == "default identity" and not statement.is_on:
                self.emit(numbers.catching_up(table, column))

    def _transaction(self, statement: own.Transaction) -> None:
        """Only the outermost BEGIN and COMMIT count."""
        verb, name = statement.verb, statement.name
        if verb != "BEGIN" and not self._depth:
            raise self.context.invalid(statement, f"this {verb} is in no transaction")
        if verb == "ROLLBACK" and self._variables.tables:
            reason = "a ROLLBACK would also undo the tables that hold this batch's variables"
            raise self.context.refuse(statement, reason)
        if verb == "COMMIT":
            self._note_going_on(statement)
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


def _asks_for(test: exp.Expr, name: tree.Name) -> bool:
    """Tell `OBJECT_ID('tempdb..#t') IS NOT NULL` for the table that is dropped."""
    test = test.unnest()
    call = test.this.this if isinstance(test, exp.Not) and isinstance(test.this, exp.Is) else None
    if (
        not isinstance(call, exp.Anonymous)
        or call.name.upper() != "OBJECT_ID"
        or not call.expressions
    ):
        return False
    *owners, asked = (part.strip("[]").lower() for part in call.expressions[0].name.split("."))
    is_in_place = (owners[:1] == ["tempdb"]) == name.text.startswith("#")
    return is_in_place and asked == name.text.lower()
