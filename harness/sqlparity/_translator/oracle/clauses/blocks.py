"""A block that has variables or prints, and no control flow, as a DO block of PL/pgSQL."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from sqlglot import exp

from sqlparity._syntax import procedural as code
from sqlparity._syntax import statements as tree
from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.clauses.batches import Batch, table_node
from sqlparity._translator.common.layout import indented
from sqlparity._translator.common.names import port_name, spelt
from sqlparity._translator.common.scopes import Source, embedded
from sqlparity._translator.common.text import sql
from sqlparity._translator.common.values import NULL, Value
from sqlparity._translator.common.writes import targets
from sqlparity._translator.common.writes.statements import write
from sqlparity._translator.oracle.values import types

# In PL/pgSQL, though in neither SQL nor PL/SQL.
_RESERVED = ("execute", "foreach", "strict")
_INTEGERS = ("PLS_INTEGER", "BINARY_INTEGER")


def printed(statement: tree.Statement) -> exp.Expr | None:
    """Return the argument of a call of DBMS_OUTPUT.PUT_LINE."""
    call = statement.call.read() if isinstance(statement, code.Call) else None
    if not isinstance(call, exp.Dot) or len(call.expression.expressions) != 1:
        return None
    is_print = f"{call.this.name}.{call.name}".upper() == "DBMS_OUTPUT.PUT_LINE"
    return call.expression.expressions[0] if is_print else None


class Block:
    """It fills a `batch` of its own. Its variables are the outermost names: columns hide them."""

    def __init__(self, batch: Batch) -> None:
        self._batch, self._context = batch, batch.context
        self._variables: list[Column] = []
        self._names, self._scope = batch.scope, batch.scope.inner()
        batch.scope = self._scope

    def text(self, declared: Sequence[tree.Node], statements: Sequence[tree.Statement]) -> str:
        declarations = [indented(f"{self._declared(each)};") for each in declared]
        for statement in statements:
            self._add(statement)
        opening = ["#variable_conflict use_column", "DECLARE"] if declarations else []
        body = (indented(f"{each.text};") for each in self._batch.made)
        inside = "\n".join([*opening, *declarations, "BEGIN", *body, "END"])
        quote = next(it for n in count() if (it := f"${'_' * n}$") not in inside)
        return f"DO {quote}\n{inside}\n{quote}"

    def _declared(self, node: tree.Node) -> str:
        if not isinstance(node, code.Declaration):
            raise self._context.refuse(node, "only declarations of variables are translated")
        name, facts = self._context.dialect.name(node.name), self._type(node.type)
        port = port_name(name, {*_RESERVED, *(each.port for each in self._variables)})
        variable = Column(name, port, Value(spelt(port), type=facts.type, held=facts.held))
        line = f"{spelt(port)}{' CONSTANT' * node.is_constant} {facts.held}"
        line += " NOT NULL" * node.not_null
        if node.value:
            line += f" := {self._stored(self._read(node.value), variable)}"
        self._variables.append(variable)
        self._names.sources = [Source("", "", tuple(self._variables))]
        return line

    def _type(self, written: code.WrittenType) -> Value:
        match written:
            case tree.Expression():
                return types.declared(written.read(), "", self._context)
            case tree.Name(owner=None) if written.text.upper() in _INTEGERS:
                return replace(NULL, type=types.number_type(None, 0), held=types.INT)
            case code.Anchor(name=tree.Name(owner=tree.Name() as table) as name, is_row=False):
                columns = tuple(self._context.relation(table_node(table)).columns)
                column = exp.Column(this=table_node(name).this)
                return self._scope.inner(Source("", "", columns)).column(column)
        raise self._context.refuse(written, "a variable of this type is not translated")

    def _add(self, statement: tree.Statement) -> None:
        batch, self._context.location = self._batch, statement.place
        match statement:
            case code.Assignment():
                variable = self._variable(self._read(statement.target))
                value = self._stored(self._read(statement.value), variable)
                batch.emit(f"{variable.value} := {value}")
            case tree.QueryOrWrite():
                node = self._read(statement.body)
                if isinstance(node, exp.Query):
                    batch.emit(self._select(node))
                elif isinstance(node, exp.Insert) and node.args.get("returning"):
                    batch.emit(self._insert(node))
                else:
                    batch.add(statement)
            case code.Nothing():
                pass
            case code.Call() if line := printed(statement):
                self._read(statement.call)
                text = self._scope.value(exp.Anonymous(this="TO_CHAR", expressions=[line.copy()]))
                batch.emit(f"RAISE NOTICE '%', {text}")
            case code.Commit() | code.Rollback() | code.Savepoint():
                raise batch.refusal(statement, "ending a transaction amid a block with variables")
            case _:
                raise batch.refusal(statement)

    def _select(self, node: exp.Expr) -> str:
        """STRICT raises for no row and for several, as Oracle does."""
        variables = self._taken_into(node)
        query = self._scope.query(node)
        if len(query.columns) != len(variables):
            raise self._context.invalid(node, "INTO needs a variable for each value")
        query = query.converted(lambda n, it: self._stored(embedded(it), variables[n]))
        return f"{query.text}\nINTO STRICT {', '.join(each.value.text for each in variables)}"

    def _insert(self, node: exp.Expr) -> str:
        """Translate RETURNING INTO."""
        returning = node.args.pop("returning")
        variables = self._taken_into(returning)
        if len(returning.expressions) != len(variables):
            raise self._context.invalid(returning, "INTO needs a variable for each value")
        table = targets.named(node.this.find(exp.Table), self._scope)
        row = self._scope.inner(targets.image(table.name, table.columns, ""))
        pairs = zip(map(row.value, returning.expressions), variables, strict=True)
        values = [self._stored(embedded(value), variable) for value, variable in pairs]
        self._batch.copies.note_write(node)
        ending = sql("RETURNING {} INTO {}", values, [each.value for each in variables])
        return f"{write(node, self._scope)}\n{ending}"

    def _taken_into(self, node: exp.Expr) -> list[Column]:
        if not (into := node.find(exp.Into)):
            raise self._context.invalid(node, "in a block, this needs INTO")
        self._context.only(into, "expressions")
        return [self._variable(each) for each in into.pop().expressions]

    def _variable(self, node: exp.Expr) -> Column:
        node = exp.Column(this=node) if isinstance(node, exp.Identifier) else node
        if not isinstance(node, exp.Column):
            raise self._context.refuse(node, "setting this is not translated")
        return self._scope.resolve(node)[1]

    def _stored(self, node: exp.Expr, variable: Column) -> Value:
        rules = self._scope.rules.values
        return rules.assigned(self._scope.value(node), variable, node, self._scope)

    def _read(self, written: tree.Expression) -> exp.Expr:
        node = written.read().copy()
        if bind := node.find(exp.Placeholder, exp.Parameter):
            reason = "PostgreSQL binds no parameter in a block with variables"
            raise self._context.refuse(bind, reason)
        return node
