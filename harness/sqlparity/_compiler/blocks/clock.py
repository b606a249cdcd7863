"""PostgreSQL reads the clock once for a transaction, and the others for each statement."""

from sqlglot import exp

from sqlparity._compiler.blocks.steps import Assign, Change, Loop, Step, flattened
from sqlparity._compiler.blocks.writer import BlockWriter
from sqlparity._compiler.catalog import Bound, TableDef
from sqlparity._compiler.ddl.storage import is_held
from sqlparity._compiler.facts import type_of
from sqlparity._compiler.frontend.names.annotate import annotate
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.infer import CLOCKS
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.rules import Context
from sqlparity._compiler.rewrite.writes.inserts import give_values, given_columns
from sqlparity._compiler.trees import named
from sqlparity._compiler.writes import inserts_of, written_table
from sqlparity._core.types import Kind, SqlType
from sqlparity._syntax.queries.walks import all_nodes

_INSTANT = SqlType(Kind.TIMESTAMPTZ)


def with_one_instant(steps: list[Step], block: BlockWriter, context: Context) -> list[Step]:
    """Have steps read the time from a variable, unless a lone statement reads it only once."""
    repeated = [branch for step in steps if isinstance(step, Loop) for branch in step.branches]
    if len(steps) + len(repeated) == 1 and not block.is_transaction:
        return steps
    runs = [*flattened(steps), *repeated]
    readers = sum(bool(_clocks(each.tree) or _timed_inserts(each, block)) for each in runs)
    if readers < (1 if block.is_transaction else 2):
        return steps
    first: list[Step] = []
    if not block.clock:
        block.clock = block.variable("now")
        now = build.select_from(None, [named(annotate(exp.CurrentTimestamp()), "now")])
        first = [Assign(now, block.clock)]
    for step in flattened(steps):
        for insert, defaults in _timed_inserts(step, block):
            give_values(insert, written_table(step.tree), defaults, context)
        for node in _clocks(step.tree):
            value, wanted = block.value_of(block.clock, _INSTANT), type_of(node)
            node.replace(value if wanted == _INSTANT else build.cast_to(value, wanted))
    return [*first, *steps]


def _timed_inserts(step: Step, block: BlockWriter) -> list[tuple[exp.Expr, dict[str, exp.Expr]]]:
    """List each INSERT of a step that takes defaults which read the clock, with those."""
    if not isinstance(step, Change) or not inserts_of(step.tree):
        return []
    timed = _timed_defaults(written_table(step.tree), block)
    found = [
        (insert, {name: timed[name] for name in timed if name not in given_columns(insert)})
        for insert in inserts_of(step.tree)
    ]
    return [(insert, defaults) for insert, defaults in found if defaults]


def _timed_defaults(table: TableDef, block: BlockWriter) -> dict[str, exp.Expr]:
    return {
        column.name: default.tree.this
        for column in table.columns
        if column.default and isinstance(default := column.default.bound, Bound)
        if _clocks(default.tree) and is_held(column, block.dialect)
    }


def _clocks(tree: exp.Expr) -> list[exp.Expr]:
    return [
        node
        for node in all_nodes(tree)
        if type(node) in CLOCKS or call_name(node) in ("now", "transaction_timestamp")
    ]
