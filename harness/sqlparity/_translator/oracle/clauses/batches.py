"""Oracle's scripts, in which a transaction opens by itself, and its blocks."""

from sqlglot import exp

from sqlparity._core.scripts import Statement
from sqlparity._syntax import procedural as code
from sqlparity._syntax import statements as tree
from sqlparity._syntax.oracle.schema.nodes import AlterSession
from sqlparity._syntax.oracle.units import CallRoutine
from sqlparity._translator.common.clauses.batches import DEFINITIONS, Batch, Calls
from sqlparity._translator.common.names import port_name, spelt
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.oracle.clauses import blocks, row_numbers
from sqlparity._translator.oracle.clauses.inserts import insert_into_several

_FORMATS = ("NLS_DATE_FORMAT", "NLS_TIMESTAMP_FORMAT")


class OracleBatch(Batch):
    """A lone statement needs no BEGIN. `_start` is where the transaction at hand began."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self._start: int | None = None

    def run(self, calls: Calls) -> list[Statement]:
        super().run(calls)
        self._end("COMMIT")
        return self.made

    def finish_call(self) -> None:
        """Nothing ends with a call."""

    def add(self, statement: tree.Statement) -> None:
        if isinstance(statement, (*DEFINITIONS, tree.Drop, tree.Truncate)):
            self._end("COMMIT")
        match statement:
            case tree.Block(handlers=()) if statement.declarations or any(
                map(blocks.printed, statement.body)
            ):
                self._add_block(statement)
            case _:
                super().add(statement)

    def add_query_or_write(self, node: exp.Expr) -> None:
        if node.args.get("into") or node.args.get("returning"):
            raise self.context.refuse(node, "INTO variables is not translated")
        if not isinstance(node, exp.Query) or node.args.get("locks"):
            self._begin()
        if isinstance(node, exp.MultitableInserts):
            self.emit(insert_into_several(node, self.scope))
            return
        if isinstance(node, exp.Update | exp.Delete):
            row_numbers.take_from_write(node, self.scope)
        super().add_query_or_write(node)

    def add_own(self, statement: tree.Statement) -> None:
        match statement:
            case code.Nothing():
                pass
            case code.Commit():
                self._end("COMMIT")
            case code.Rollback(savepoint=None):
                self._end("ROLLBACK")
            case code.Rollback(savepoint=name) | code.Savepoint(name=name):
                self._begin()
                opening = "ROLLBACK TO " * isinstance(statement, code.Rollback)
                self.emit(f"{opening}SAVEPOINT {spelt(port_name(self.context.dialect.name(name)))}")
            case AlterSession() if all(each.name in _FORMATS for each in statement.settings):
                self.context.catalog.session |= {it.name: it.value for it in statement.settings}
            case code.Unread():
                raise self.refusal(statement, statement.reason.message)
            case code.Call(call=call) | CallRoutine(call=call):
                text = self.call.text[call.span.start : call.span.end]
                called = text.partition("(")[0].strip()
                raise self.refusal(statement, f"a call of the procedure '{called}'")
            case _:
                raise self.refusal(statement)

    def _add_block(self, block: tree.Block) -> None:
        """A DO block cannot end the transaction that it is in, so a last COMMIT comes after it."""
        self._refuse_calls(block)
        inner, commits = OracleBatch(self.scope.inner()), isinstance(block.body[-1], code.Commit)
        inner.call, inner.copies = self.call, self.copies
        text = blocks.Block(inner).text(block.declarations, block.body[: -1 if commits else None])
        self.context.location = block.place
        self._begin()
        self.emit(text)
        if commits:
            self._end("COMMIT")

    def _refuse_calls(self, block: tree.Block) -> None:
        """Name a procedure first, rather than the variables that are there for its sake."""
        for each in block.body:
            if isinstance(each, tree.Block):
                self._refuse_calls(each)
            elif isinstance(each, code.Call) and not blocks.printed(each):
                self.add_own(each)

    def _begin(self) -> None:
        if self._start is None:
            self._start = len(self.made)

    def _end(self, verb: str) -> None:
        start, self._start = self._start, None
        if start is not None and (verb == "ROLLBACK" or self.made[start + 1 :]):
            self.made.insert(start, Statement("BEGIN", self.made[start].location))
            self.emit(verb)
