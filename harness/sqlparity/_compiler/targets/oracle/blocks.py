"""A block of PL/SQL. Rows are kept as a list of ROWIDs, and read from their table."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from sqlglot import exp

from sqlparity._compiler.annotations import STORED_NAME, VERBATIM
from sqlparity._compiler.blocks.ordering import READS_WRITTEN
from sqlparity._compiler.blocks.steps import (
    Answer,
    Assign,
    Change,
    Command,
    Hold,
    Kept,
    Loop,
    Pin,
    Step,
)
from sqlparity._compiler.blocks.writer import (
    ROWS_CHANGED,
    BlockWriter,
    Line,
    kept_in,
    variable_item,
)
from sqlparity._compiler.catalog import TableDef
from sqlparity._compiler.facts import with_facts_of
from sqlparity._compiler.frontend.names.annotate import annotate
from sqlparity._compiler.frontend.names.items import stored_table
from sqlparity._compiler.frontend.schema.actions import Control, Verb
from sqlparity._compiler.frontend.types.constants import integer_of
from sqlparity._compiler.frontend.types.datatypes import BIGINT
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.locks import LOCK, IfLocked
from sqlparity._compiler.printing.lexical import indented
from sqlparity._compiler.printing.scripts import quoted
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.rules import Context
from sqlparity._compiler.targets.oracle import loops
from sqlparity._compiler.targets.oracle.locks import locks_by_itself
from sqlparity._compiler.targets.oracle.spelling import RESERVED_IN_BLOCKS
from sqlparity._compiler.targets.oracle.writes import among_rows, row_id
from sqlparity._compiler.trees import from_items, identifier, named

_LIST = "SYS.ODCIVARCHAR2LIST"
# One more than a list holds, so that a longer one raises and is not cut short.
_TOO_MANY = 32768
_CONTROLS = {
    Verb.BEGIN: "",
    Verb.COMMIT: "COMMIT;",
    Verb.ROLLBACK: "ROLLBACK;",
    Verb.SAVE: "SAVEPOINT {};",
    Verb.RESTORE: "ROLLBACK TO SAVEPOINT {};",
}
_TWICE = "a row cannot be changed a second time"


class OracleBlockWriter(BlockWriter):
    keeps_deleted_rows = False
    answers_late = True

    def variable(self, stem: str) -> str:
        # In a statement, a column or an alias would win over a variable of its name.
        while (name := self.names.fresh(f"v_{stem}")) in self._visible:
            pass
        return name

    def identity(self, table: TableDef, alias: str) -> list[exp.Expr]:
        return [row_id(alias)]

    def among(self, kept: Kept, alias: str, context: Context) -> exp.Expr:
        item = variable_item(f"TABLE({kept.name})", kept, context.fresh("kept"))
        listed = exp.Alias(
            this=exp.Var(this="CHARTOROWID(COLUMN_VALUE)"), alias=identifier("row_id")
        )
        return among_rows(alias, build.select_from(item, [with_facts_of(listed, row_id(alias))]))

    def reading(self, kept: Kept, alias: str, context: Context) -> exp.Select:
        table = stored_table(kept.table, alias)
        READS_WRITTEN.set(table, kept)
        rows = build.select_from(table, [])
        build.add_condition(rows, self.among(kept, alias, context))
        return rows

    def locks_in_place(self, select: exp.Expr, is_alone: bool) -> bool:
        # A commit would close the cursor before its caller has fetched from it (ORA-01002).
        return is_alone and not self.is_transaction and locks_by_itself(select)

    def pinning(self, kept: Kept, rows: exp.Select, context: Context) -> list[Step]:
        """FOR UPDATE takes no row limit (ORA-02014)."""
        limit = rows.args.get("limit")
        if limit is None:
            return [Pin(rows, kept)]
        (item,) = filter(LOCK.is_on, from_items(rows))
        if LOCK.of(item).if_locked is IfLocked.SKIP:
            # Under SKIP LOCKED a row is locked when it is fetched, so fetch only so many.
            count = limit.pop().expression
            if (known := integer_of(count) or 0) > 0:
                return [Pin(rows, kept, most=str(min(known, _TOO_MANY)))]
            most = self.variable("most")
            self.types[most] = BIGINT
            count = annotate(build.call("least", count, build.number(_TOO_MANY)))
            return [
                Assign(build.select_from(None, [named(count, "most")]), most),
                Pin(rows, kept, most=most),
            ]
        locked = stored_table(kept.table, context.fresh("locked"))
        LOCK.set(locked, LOCK.take(item))
        outer = build.select_from(locked, [named(row_id(locked.alias), "row_id")])
        build.add_condition(outer, among_rows(locked.alias, rows))
        return [Pin(outer, kept)]

    def refined(self, change: Change, context: Context) -> list[Step]:
        return loops.row_by_row(change, self, context)

    def deferring(self, constraints: Collection[str]) -> tuple[list[Step], list[Step]]:
        names = ", ".join(map(self.dialect.spelling.name, dict.fromkeys(constraints)))
        before, after = (
            Command(exp.Var(this=f"EXECUTE IMMEDIATE {quoted(f'SET CONSTRAINTS {names} {mode}')}"))
            for mode in ("DEFERRED", "IMMEDIATE")
        )
        return [before], [after]

    def printed(self, tree: exp.Expr) -> str:
        for name in tree.find_all(exp.Identifier):
            if (stored := STORED_NAME.get(name) or name.name) in RESERVED_IN_BLOCKS:
                name.args.update(this=stored.upper(), quoted=True)
                VERBATIM.set(name, True)
        return super().printed(tree)

    def spelt(self, lines: Sequence[Line], count: str) -> str:
        self._declared = [f"{kept.name} {_LIST} := {_LIST}();" for kept in kept_in(lines)]
        self._declared += [f"{n} {self.dialect.column_type(t)};" for n, t in self.types.items()]
        body = [text for line in lines for text in self._statements(line, count)]
        if count:
            self._declared.append(f"{count} NUMBER := 0;")
            body += self._answer(f"SELECT {count} AS {ROWS_CHANGED} FROM dual")
        declarations = ["DECLARE", self._indented(self._declared)] if self._declared else []
        return "\n".join([*declarations, "BEGIN", self._indented(body), "END;"])

    def _statements(self, line: Line, count: str) -> Iterator[str]:
        match line:
            case str():
                yield line
            case Control(verb, savepoint):
                yield _CONTROLS[verb].format(savepoint)
            case Answer(query):
                yield from self._answer(self.printed(query))
            case Assign(query, variable):
                query.set("into", exp.Into(this=exp.Var(this=variable)))
                yield f"{self.printed(query)};"
            case Pin():
                yield from self._pin(line)
            case Hold(query):
                cursor = self._new("held", "SYS_REFCURSOR")
                yield f"OPEN {cursor} FOR\n{self._indented([self.printed(query)])};"
                yield f"CLOSE {cursor};"
            case Loop():
                yield from self._loop(line, count)
            case Change(write, Kept(name)) if not isinstance(write, exp.Insert):
                yield self.printed(write)
                yield f"RETURNING ROWIDTOCHAR(ROWID) BULK COLLECT INTO {name};"
            case Change():
                yield from self._one_row(line, "")
            case Step(tree):
                yield f"{self.printed(tree)};"
        if count and isinstance(line, Change | Pin) and line.counts:
            yield f"{count} := {count} + SQL%ROWCOUNT;"

    def _answer(self, query: str) -> Iterator[str]:
        cursor = self._new("rows", "SYS_REFCURSOR")
        yield f"OPEN {cursor} FOR\n{self._indented([query])};"
        yield f"DBMS_SQL.RETURN_RESULT({cursor});"

    def _pin(self, pin: Pin) -> Iterator[str]:
        rows, name = pin.tree, pin.kept.name
        rows.set(
            "expressions",
            [exp.Anonymous(this="ROWIDTOCHAR", expressions=[rows.expressions[0].this])],
        )
        if not pin.most:
            rows.set("into", exp.Into(this=exp.Var(this=name), bulk_collect=True))
            yield f"{self.printed(rows)};"
            return
        cursor = self._new("free", "SYS_REFCURSOR")
        yield f"OPEN {cursor} FOR\n{self._indented([self.printed(rows)])};"
        fetch = f"FETCH {cursor} BULK COLLECT INTO {name} LIMIT {pin.most};"
        yield fetch if pin.most.isdecimal() else f"IF {pin.most} > 0 THEN\n  {fetch}\nEND IF;"
        yield f"CLOSE {cursor};"

    def _loop(self, loop: Loop, count: str) -> Iterator[str]:
        body = []
        if loop.matches:
            raising = f"RAISE_APPLICATION_ERROR(-20000, {quoted(_TWICE)});"
            body.append(f"IF {loop.record}.{loop.matches} > 1 THEN\n  {raising}\nEND IF;")
        for number, branch in enumerate(loop.branches, 1):
            statements = list(self._one_row(branch, count))
            if loop.choice:
                test = f"{'ELSIF' if number > 1 else 'IF'} {loop.record}.{loop.choice} = {number}"
                statements = [f"{test} THEN", self._indented(statements)]
            body += statements
        body += ["END IF;"] if loop.choice else []
        yield f"FOR {loop.record} IN (\n{self._indented([self.printed(loop.tree)])}\n) LOOP"
        yield self._indented(body)
        yield "END LOOP;"

    def _one_row(self, change: Change, count: str) -> Iterator[str]:
        """Spell a write that is not kept, or else is of a single row."""
        text = self.printed(change.tree)
        if kept := change.kept:
            yield f"{text}\nRETURNING ROWID INTO {self._row};"
            yield f"{kept.name}.EXTEND;\n{kept.name}({kept.name}.LAST) := ROWIDTOCHAR({self._row});"
        else:
            yield f"{text};"
        if count and change.counts:
            # Not SQL%ROWCOUNT: an action of a foreign key may have taken the row already.
            yield f"{count} := {count} + 1;"

    def _new(self, stem: str, spelling: str) -> str:
        name = self.variable(stem)
        self._declared.append(f"{name} {spelling};")
        return name

    def _indented(self, statements: list[str]) -> str:
        return indented("\n".join(filter(None, statements)), self.dialect)

    @cached_property
    def _row(self) -> str:
        return self._new("row", "ROWID")

    @cached_property
    def _visible(self) -> Names:
        columns = (name for table in self.catalog.all_tables for name in table.by_name)
        written = (name.name for tree in self.sources for name in tree.find_all(exp.Identifier))
        return Names([*columns, *written])
