"""Breaks a statement into steps, if it returns written rows, writes in WITH, locks or cascades.

The rows of a write are read after it, from a variable. Where that cannot be, an UPDATE or DELETE
has its rows pinned, and runs after all that read what it will return.
"""

from sqlglot import exp

from sqlparity._compiler.analysis.assumptions.finding import assume
from sqlparity._compiler.blocks import returning as rows
from sqlparity._compiler.blocks.cascades import Cascade, needs_cascade
from sqlparity._compiler.blocks.ordering import Part, assume_any_order, in_order
from sqlparity._compiler.blocks.pins import pin_locked_rows, pin_target
from sqlparity._compiler.blocks.scopes import with_ctes
from sqlparity._compiler.blocks.steps import Answer, Change, Kept, Pin, Step
from sqlparity._compiler.blocks.writer import BlockWriter
from sqlparity._compiler.frontend.names.annotate import is_volatile
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.locks import LOCK
from sqlparity._compiler.places import refusal
from sqlparity._compiler.rewrite.queries.scopes import cte_references
from sqlparity._compiler.rewrite.rules import Context
from sqlparity._compiler.trees import WRITES, copy_tree, items_in
from sqlparity._compiler.writes import deletes, writes_in, written_table
from sqlparity._syntax.queries.walks import nodes_of


def plan(statement: exp.Expr, block: BlockWriter, context: Context) -> list[Step]:
    """Return the steps of a bound statement, which is left as it is."""
    writes = writes_in(statement)
    is_alone = all(
        write is statement and not write.args.get("returning") and not needs_cascade(write, context)
        for write in writes
    )
    if is_alone and not any(map(LOCK.is_on, nodes_of(statement, exp.Table))):
        tree = copy_tree(statement)
        return [Change(tree, counts=True) if writes else Answer(tree)]
    for pins_all in (False, True):
        names, types = Names(block.names), dict(block.types)
        attempt = _Attempt(copy_tree(statement), pins_all, block, context)
        if ordered := in_order(attempt.parts(), block):
            assume_any_order(ordered)
            return [step for part in ordered for step in part.steps]
        block.names, block.types = names, types
    reason = f"{context.product} runs the parts of this statement one by one, and in any order"
    instead = "make each write a statement of its own, in a transaction"
    raise refusal(statement, f"{reason} one would see what another has changed", instead)


class _Attempt:
    """One way to part a statement, which is used up."""

    def __init__(
        self, statement: exp.Expr, pins_all: bool, block: BlockWriter, context: Context
    ) -> None:
        self._statement = statement
        self._pins_all = pins_all
        self._block = block
        self._context = context
        self._read = {table.name for table in cte_references(statement)}

    def parts(self) -> list[Part]:
        """List the parts as PostgreSQL would run them: writes that nothing reads end, backwards."""
        statement, context = self._statement, self._context
        is_alone = all(each is statement for each in writes_in(statement))
        pins = pin_locked_rows(statement, is_alone, self._block, context)
        parts = [Part(steps, context) for steps in pins]
        ctes = {cte.alias: cte for cte in items_in(statement, "with_")}
        inner = {cte.alias: cte for cte in nodes_of(statement, exp.CTE)}
        statement.set("with_", None)
        unread: list[Part] = []
        for name, cte in ctes.items():
            if isinstance(cte.this, WRITES):
                found, returned = self._write(cte.this.pop(), name)
                if returned:
                    parts += found
                else:
                    unread = [*found, *unread]
                cte.set("this", returned or exp.Select())
        found, answer = (
            self._write(statement, "") if isinstance(statement, WRITES) else ([], statement)
        )
        parts += [*found, *unread, *([Part([Answer(answer)], context)] if answer else [])]
        for step in (step for part in parts for step in part.steps):
            with_ctes(step.tree, inner)
        self._require_steady(ctes, parts)
        return parts

    def _write(self, write: exp.Expr, name: str) -> tuple[list[Part], exp.Expr | None]:
        """Return the parts of a write, and the query of the rows that it returns to a reader."""
        block, context = self._block, self._context
        returning = write.args.pop("returning", None)
        if name and name not in self._read:
            returning = None
        elif name and returning is None:
            context.refuse(write, f"'{name}' is read, but returns no rows", "give it a RETURNING")
        if returning:
            context.fired("returning", "there is no RETURNING of a query's kind", returning)
        # Without RETURNING, the number of rows is all that a caller learns.
        counts = not name and returning is None
        cascades = needs_cascade(write, context)
        if (
            cascades
            or self._pins_anyway(write)
            or (returning and self._is_foreseen(write, returning))
        ):
            chosen, pinning = pin_target(write, block, context)
            returned = returning and self._foreseen(write, returning)
            steps: list[Step] = (
                Cascade(write, block, context).steps(chosen) if cascades else [Change(write)]
            )
            for step in (each for each in pinning if isinstance(each, Pin)):
                step.counts = counts
            return [Part(pinning, context), Part(steps, context, write, name)], returned
        if returning is None:
            return [Part([Change(write, counts=counts)], context, write, name)], None
        kept = Kept(
            block.variable("written"), written_table(write), rows.returned_columns(returning)
        )
        returned = rows.afterwards(returning, kept, block, context)
        assume(returned, context)
        return [Part([Change(write, kept)], context, write, name)], returned

    def _pins_anyway(self, write: exp.Expr) -> bool:
        """Once its rows are chosen, a write can wait for others that change what chose them."""
        if not self._pins_all or not isinstance(write, exp.Update | exp.Delete):
            return False
        return bool(self._block.identity(written_table(write), write.this.alias))

    def _is_foreseen(self, write: exp.Expr, returning: exp.Expr) -> bool:
        is_lost = deletes(write) and not self._block.keeps_deleted_rows
        if isinstance(write, exp.Update | exp.Delete):
            return self._pins_all or is_lost or rows.reads_other_rows(returning)
        if deletes(write) or rows.reads_other_rows(returning):
            reason = "a MERGE can return only the rows that it inserts or updates"
            self._context.refuse(returning, reason, "select the rest in a statement before it")
        return False

    def _foreseen(self, write: exp.Expr, returning: exp.Expr) -> exp.Expr:
        context = self._context
        values = [rows.as_written(each, write, context) for each in returning.expressions]
        returned = rows.foreseen(write, values, self._block, context)
        assume(returned, context)
        return returned

    def _require_steady(self, ctes: dict[str, exp.Expr], parts: list[Part]) -> None:
        """Each step that reads a CTE works it out anew."""
        trees = [step.tree for part in parts for step in part.steps]
        copies = [cte.alias for tree in trees for cte in items_in(tree, "with_")]
        for name, cte in ctes.items():
            if copies.count(name) > 1 and is_volatile(cte):
                does = f"would draw the random values of {name} anew for each step"
                self._context.refuse_random(cte, does, "its rows")
