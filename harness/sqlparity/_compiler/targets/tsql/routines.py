"""T-SQL. A function takes no temporary table, no THROW and no side effect."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import timedelta
from functools import cached_property

from sqlglot import exp

from sqlparity._compiler.catalog import TABLE
from sqlparity._compiler.ddl.tables import element_list
from sqlparity._compiler.dialect.spelling import StatementKind
from sqlparity._compiler.facts import Facts, narrowed
from sqlparity._compiler.frontend.schema.actions import CreateTable
from sqlparity._compiler.frontend.types.digits import digits_of
from sqlparity._compiler.ported import Ported, Sql
from sqlparity._compiler.printing.lexical import between_comments
from sqlparity._compiler.printing.printer import print_tree
from sqlparity._compiler.printing.scripts import quoted
from sqlparity._compiler.routines.declaring import DeclaringWriter
from sqlparity._compiler.routines.forms import Form
from sqlparity._compiler.routines.writer import own_variable
from sqlparity._compiler.targets.tsql.spelling import SQLCMD
from sqlparity._compiler.targets.tsql.types import decimal_type
from sqlparity._compiler.trees import copy_tree
from sqlparity._core.errors import Location, RefusalError
from sqlparity._core.scripts import Parameter
from sqlparity._core.types import Kind, Value
from sqlparity._syntax.intervals import microseconds_in
from sqlparity._syntax.queries.walks import nodes_of

_SIDE_EFFECTS = frozenset({"NEWID", "RAND", "CRYPT_GEN_RANDOM"})
# Inside a caller's transaction, a failure undoes only this call.
_ALL_OR_NOTHING = """\
DECLARE {outer} INT = @@TRANCOUNT;
IF {outer} = 0 SET XACT_ABORT ON;
IF {outer} = 0 BEGIN TRANSACTION; ELSE SAVE TRANSACTION before_call;
BEGIN TRY
{body}

  IF {outer} = 0 COMMIT TRANSACTION;
END TRY
BEGIN CATCH
  IF {outer} = 0 AND XACT_STATE() <> 0 ROLLBACK TRANSACTION;
  IF {outer} > 0 AND XACT_STATE() = 1 ROLLBACK TRANSACTION before_call;
  THROW;
END CATCH;"""


class TsqlRoutineWriter(DeclaringWriter):
    """Working tables are table variables, and so is the answer.

    No function is inline, because an inline one takes neither ORDER BY nor OPTION (MAXRECURSION).
    """

    _answer = own_variable("answer")
    _flag = own_variable("flag")
    assignment = "SET {} = {};"
    before_default = "="

    @cached_property
    def form(self) -> Form:
        trees = (tree for statement in self.ported for tree in statement.trees)
        calls = {call.name for tree in trees for call in nodes_of(tree, exp.Anonymous)}
        return Form.PROCEDURE if calls & _SIDE_EFFECTS else super().form

    @cached_property
    def arguments(self) -> dict[str, str]:
        return {each.name: self.bind(each) for each in self.parameters}

    @cached_property
    def values(self) -> dict[str, str]:
        return self.arguments

    @cached_property
    def renames(self) -> dict[str, str]:
        done = (each.action for each in self.analysis.statements)
        tables = (action.table for action in done if isinstance(action, CreateTable))
        return {self.spelling.table(table): f"@{table.stored}" for table in tables}

    def variable(self, stem: str) -> str:
        return f"@{self.objects.fresh(stem)}"

    def install(self) -> list[Sql]:
        name = self._name
        # CREATE OR ALTER cannot turn one kind of routine into another.
        dropping = (
            f"IF EXISTS (SELECT 1 FROM sys.objects\n"
            f"           WHERE object_id = OBJECT_ID(N{quoted(name)}) AND type = 'P')\n"
            f"  DROP PROCEDURE {name};\n"
            f"DROP FUNCTION IF EXISTS {name};"
        )
        statements = [*self._settle_parameters(), *self.body()]
        heading, opening, closing = self._frame()
        if self.form is Form.PROCEDURE:
            body = self.block(statements, "\n\n")
            statements = [_ALL_OR_NOTHING.format(outer=self.variable("outer"), body=body)]
        source = self.block([opening, *self._declarations(), *statements, closing], "\n\n")
        routine = f"{heading}\nAS\nBEGIN\n{source}\nEND;"
        return [Sql(dropping, StatementKind.BLOCK), Sql(routine, StatementKind.BLOCK)]

    def call(self, arguments: Iterable[str]) -> str:
        listed = ", ".join(arguments)
        if self.form is Form.PROCEDURE:
            return f"EXEC {self._name} {listed}".rstrip() + ";"
        called = f"{self._name}({listed})"
        return f"SELECT {called};" if self.form is Form.SCALAR else f"{self._reading(called)};"

    def remarks(self) -> list[str]:
        is_asked = self.form is not Form.PROCEDURE and not all(p.required for p in self.parameters)
        return ["Write DEFAULT for an argument that you leave out."] * is_asked + super().remarks()

    def parameter_type(self, parameter: Parameter) -> str:
        held = narrowed(parameter.type, parameter.type.labels)
        if held.kind is Kind.TEXT and held.length:
            # An argument is cut to size without a word, so leave room to see that it was too long.
            held = replace(held, length=held.length + 1)
        return self.spelt(held, parameter.location)

    def literal(self, value: Value, place: Location) -> str:
        if isinstance(value, timedelta):
            return str(microseconds_in(value))
        if SQLCMD.hazard.search(str(value)):
            reason = "sqlcmd would act on part of this default; make the parameter required"
            raise RefusalError(reason, place)
        return f"0x{value.hex()}" if isinstance(value, bytes) else f"N{quoted(str(value))}"

    def code(self, statement: Ported, renames: Mapping[str, str]) -> str:
        if isinstance(statement.content, exp.Expr):
            return self._printed(self._replanned(statement.content))
        return super().code(statement, renames)

    def answer(self, statement: Ported) -> str:
        ctes, query = self._ctes_and_query(statement)
        above, code, _ = between_comments(self._printed(query), self.dialect)
        inserting = f"INSERT INTO {self._answer} ({self._listed})\n{code};"
        return f"{statement.heading}{ctes}{above}{inserting}"

    def loop(self, condition: str, body: Iterable[str]) -> str:
        statements = self.block(body, "\n\n")
        return f"WHILE {condition}\nBEGIN\n{statements}\nEND;"

    def leave_unless(self, condition: Ported) -> str:
        # A subquery takes no WITH and no OPTION, and ORDER BY only with a limit.
        ctes, query = self._ctes_and_query(condition)
        options = [self._printed(option) for option in query.args.pop("options", None) or ()]
        is_limited = query.args.get("limit") or query.args.get("offset")
        order = None if is_limited else query.args.pop("order", None)
        above, code, after = between_comments(self._printed(query), self.dialect)
        # The comments that stood between those clauses and the query stay.
        if ctes:
            ctes = "".join(between_comments(ctes + above, self.dialect)[1:])
        if order:
            after += "\n" + between_comments(self._printed(order), self.dialect)[0]
        if order or options:
            code += after.rstrip()
        hints = f" OPTION(\n    {', '.join(options)}\n)" if options else ""
        test = f"EXISTS (\n{self.block([code])}\n)"
        asking = f"SELECT {self._flag} = CASE WHEN {test} THEN 1 ELSE 0 END{hints};"
        return f"{ctes}{asking}\nIF {self._flag} = 0 BREAK;"

    def fail_if(self, condition: str, message: str) -> str:
        if self.form is Form.PROCEDURE:
            return f"IF {condition}\n  THROW 50000, N{quoted(message.replace('%', '%%'))}, 1;"
        # A failed conversion is the one error that a function can raise, and it quotes the text.
        return f"IF {condition}\n  SET {self._flag} = CAST(N{quoted(message)} AS INT);"

    @cached_property
    def _name(self) -> str:
        return f"dbo.{self.spelling.name(self.name)}"

    @cached_property
    def _listed(self) -> str:
        return ", ".join(self.spelling.name(name) for name in self.columns)

    def _ctes_and_query(self, statement: Ported) -> tuple[str, exp.Expr]:
        """Part a query from its WITH, which must start the statement that the query goes into."""
        query = self._replanned(*statement.trees)
        ctes = query.args.get("with_")
        return (f"{self._printed(ctes.pop())}\n" if ctes else ""), query

    def _replanned(self, original: exp.Expr) -> exp.Expr:
        """Return a copy, with RECOMPILE if it reads a table variable.

        Otherwise the plan for the first row counts would serve all later rounds and calls.
        """
        tree = copy_tree(original)
        is_insert = isinstance(tree, exp.Insert)
        sources = (
            part for part in tree.iter_expressions() if not (is_insert and part is tree.this)
        )
        read = (TABLE.get(table) for part in sources for table in nodes_of(part, exp.Table))
        if any(table and self.spelling.table(table) in self.renames for table in read):
            holder = tree.expression if is_insert and tree.expression.args.get("options") else tree
            holder.append("options", exp.QueryOption(this=exp.var("RECOMPILE")))
        return tree

    def _printed(self, part: exp.Expr) -> str:
        return print_tree(part, self.dialect, self.compiled.bind_names, self.renames)

    def _reading(self, source: str) -> str:
        order = f" ORDER BY {self.order_column}" if self.order_column else ""
        return f"SELECT {self._listed} FROM {source}{order}"

    def _frame(self) -> tuple[str, str, str]:
        """Return the routine's heading, and what its body starts and ends with."""
        listed = self.signature()
        columns = [f"{self.spelling.name(n)} {self._type(c)}" for n, c in self.columns.items()]
        if self.order_column:
            # INSERT ... ORDER BY numbers the rows in that order.
            columns.append(f"{self.order_column} BIGINT IDENTITY(1, 1) PRIMARY KEY")
        table = "{} TABLE (\n{}\n)".format(self._answer, self.block(columns, ",\n"))
        function = f"CREATE FUNCTION {self._name}({listed})\nRETURNS"
        if self.form is Form.TABLE:
            return f"{function} {table}", "", "RETURN;"
        reading = self._reading(self._answer)
        if self.form is Form.SCALAR:
            (column,) = self.columns.values()
            return f"{function} {self._type(column)}", f"DECLARE {table};", f"RETURN ({reading});"
        heading = f"CREATE PROCEDURE {self._name} {listed}".rstrip()
        if not columns:
            return heading, "SET NOCOUNT ON;", ""
        return heading, f"SET NOCOUNT ON;\nDECLARE {table};", f"{reading};"

    def _type(self, column: Facts) -> str:
        is_open = column.type.kind is Kind.DECIMAL and column.type.precision is None
        held = narrowed(column.type, column.labels)
        return decimal_type(digits_of(column)) if is_open else self.spelt(held)

    def _settle_parameters(self) -> list[str]:
        statements = []
        for each in self.parameters:
            name, length = self.arguments[each.name], each.type.length
            if each.default_from:
                statements.append(self.assignment.format(name, self.given(each)))
            if each.type.kind is Kind.TEXT and length:
                message = f"{name} is longer than {length} characters"
                statements.append(self.fail_if(f"LEN({name} + N'.') > {length + 1}", message))
        return statements

    def _declarations(self) -> list[str]:
        numbers = [f"{self._flag} INT", *(f"{counter} BIGINT" for counter in self.counters)]
        declarations = [f"DECLARE {', '.join(numbers)};"]
        for name, table in self.tables.items():
            indexes = [
                f"INDEX index_{number} {'UNIQUE ' * index.unique}{index.keys}"
                for number, index in enumerate(self.indexes, 1)
                if index.table == name
            ]
            elements = element_list([*table.elements, *indexes])
            declarations.append(f"DECLARE {self.declared_name(name)} TABLE {elements};")
        return declarations
