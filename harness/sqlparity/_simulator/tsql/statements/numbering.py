"""What a write leaves for `SCOPE_IDENTITY()` and `@@IDENTITY`, from the pages of those names."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._simulator.common.nodes import Node
from sqlparity._simulator.tsql.objects import IDENTITY_INSERT, IdentityTable
from sqlparity._simulator.tsql.procedural.steps.actions import Effect, RowAction, variable_bind
from sqlparity._simulator.tsql.statements import writes
from sqlparity._simulator.tsql.statements.definitions import entries
from sqlparity._simulator.tsql.types import Action, Scope

# No variable that a batch declares has a space in its name.
_BEFORE = "@counter before"


def change(node: Node, scope: Scope) -> list[Action]:
    """Translate a statement that changes rows, and note the identity of the last that it adds."""
    if not node.find(exp.Insert):
        return [writes.change(node, scope)]
    head, action = _head(node), writes.change(node, scope)
    if not isinstance(action, RowAction):
        return [action]
    table = writes.written_table(head, scope)
    counter = next(filter(None, (entries.details(c).counter for c in table.columns)), None)
    if counter is None:
        return [replace(action, identity="") if isinstance(node, exp.Insert) else action]
    last, state = f"currval('{counter.sql}')", f"pg_sequence_last_value('{counter.sql}')::text"
    if scope.context.catalog.entry(IDENTITY_INSERT) == IdentityTable(IDENTITY_INSERT, table.sql):
        last = state = "NULLIF(current_setting('tsql.given_identity', true), '')"
    if isinstance(node, exp.Insert):
        return [replace(action, identity=f"SELECT {last}")]
    has_inserted = f"{state} IS DISTINCT FROM :{variable_bind(_BEFORE)}"
    return [
        RowAction(f"SELECT {state}", effect=Effect.KEEPS_COUNT, targets=(_BEFORE,)),
        replace(action, identity=f"SELECT {last} WHERE {has_inserted}"),
    ]


def _head(write: Node) -> Node:
    """Return no more of a write than says which table it changes: its rows may be many."""
    clauses = {name: write.args[name].copy() for name in ("this", "with_") if write.args.get(name)}
    return exp.Insert(**clauses)
