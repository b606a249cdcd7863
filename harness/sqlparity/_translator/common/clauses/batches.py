"""A script whose statements simply run in turn."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from sqlglot import exp

from sqlparity._core.errors import RefusalError
from sqlparity._core.scripts import Statement
from sqlparity._syntax import statements as tree
from sqlparity._syntax.clients.steps import Call
from sqlparity._translator.common.catalog import Relation
from sqlparity._translator.common.clauses.copies import Copies
from sqlparity._translator.common.names import spelt
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.writes.statements import WRITES, write
from sqlparity._translator.common.writes.targets import writable

Calls = Sequence[tuple[Call, Sequence[tree.Statement]]]
DEFINITIONS = (tree.CreateTable, tree.CreateView, tree.CreateIndex, tree.CreateSequence)
_MOST_REPEATS = 100


class Batch(ABC):
    """A dialect adds the statements that only it has."""

    call: Call
    statements: Sequence[tree.Statement]
    statement: tree.Statement

    def __init__(self, scope: Scope) -> None:
        self.scope, self.context = scope, scope.context
        self.made: list[Statement] = []
        self.copies = Copies(scope)

    @abstractmethod
    def add_own(self, statement: tree.Statement) -> None:
        """Translate a statement of the dialect's own, or raise `refusal`."""

    @abstractmethod
    def finish_call(self) -> None:
        """End what lasts only as long as a batch or a block."""

    def run(self, calls: Calls) -> list[Statement]:
        for self.call, self.statements in calls:
            if self.call.times > _MOST_REPEATS:
                reason = f"a batch is repeated more often than the limit of {_MOST_REPEATS}"
                raise self.context.refuse(self.call.location, reason)
            for _ in range(self.call.times):
                for statement in self.statements:
                    self.add(statement)
                self.finish_call()
        return self.made

    def emit(self, text: str) -> None:
        self.made.append(Statement(text, self.context.location))

    def add(self, statement: tree.Statement) -> None:
        self.statement, self.context.location = statement, statement.place
        match statement:
            case tree.QueryOrWrite():
                self.add_query_or_write(statement.body.read().copy())
            case tree.Block(handlers=(), declarations=()):
                for each in statement.body:
                    self.add(each)
            case tree.Truncate():
                self.truncate(statement)
            case tree.Drop(kind="TABLE" | "VIEW", cascades=False):
                for name in statement.names:
                    self.drop(name, if_present=statement.if_present)
            case tree.CreateTable(query=tree.Expression() as query, elements=(), temporary=False):
                into = table_node(statement.name)
                self.emit(self.copies.create(into, query.read(), is_temporary=False))
            case tree.CreateIndex() if table_node(statement.table) in self.copies:
                table = self.context.relation(table_node(statement.table))
                self.emit(self.copies.index(statement, table))
            case _ if isinstance(statement, DEFINITIONS) and self.context.define:
                self.made += self.context.define(statement, self.call, self.context)
            case _:
                self.add_own(statement)

    def add_query_or_write(self, node: exp.Expr) -> None:
        is_write = isinstance(node, WRITES)
        if is_write and not isinstance(node, exp.Delete):
            self.copies.note_write(node)
        self.emit(write(node, self.scope) if is_write else self.scope.query(node).text)

    def truncate(self, statement: tree.Truncate, ending: str = "") -> None:
        node = table_node(statement.names[0])
        table = writable(self.context.relation(node), node, self.scope)
        if table.is_referenced:
            reason = f"a foreign key refers to '{table.name}', so PostgreSQL cannot truncate it"
            raise self.context.refuse(statement, reason, "use DELETE")
        self.emit(f"TRUNCATE TABLE {spelt(table.port_schema, table.port)}{ending}")

    def drop(self, name: tree.Name, *, if_present: bool) -> None:
        relations, dialect = self.context.catalog.relations, self.context.dialect
        key = self.context.key(dialect.name(name.owner), dialect.name(name))
        if key in relations or not if_present:
            self.emit_drop(self.context.relation(table_node(name)))
        elif name.text.startswith("#"):
            # An earlier run in the same session may have left it.
            self.emit(
                f"DROP TABLE IF EXISTS {spelt('pg_temp', self.scope.table_port(name.text[1:]))}"
            )

    def emit_drop(self, table: Relation) -> None:
        self.emit(f"DROP {table.kind.upper()} {spelt(table.port_schema, table.port)}")
        self.redefine(table, None)

    def redefine(self, old: Relation, new: Relation | None) -> None:
        relations = self.context.catalog.relations
        for key in [key for key, each in relations.items() if each is old]:
            del relations[key]
            relations.update({key: new} if new else {})

    def refusal(self, statement: tree.Node, what: str = "") -> RefusalError:
        """Name a statement by its first words, unless told what it is."""
        if isinstance(statement, tree.Block) and statement.handlers:
            statement, what = statement.handlers[0], "a handler of errors"
        words = self.call.text[statement.span.start : statement.span.end].upper().split()
        count = 2 if words[0] in ("ALTER", "CREATE", "DROP", "EXECUTE", "SET") else 1
        opening = " ".join(words[:count]).partition("(")[0].rstrip(";")
        return self.context.refuse(statement, f"{what or opening} is not translated")


def table_node(name: tree.Name) -> exp.Table:
    """Make of a statement's name the node that a query would have."""
    parts, part = {}, name
    for key in ("this", "db", "catalog"):
        parts[key] = exp.Identifier(this=part.text, quoted=part.quoted)
        if not part.owner:
            break
        part = part.owner
    return exp.Table(**parts)
