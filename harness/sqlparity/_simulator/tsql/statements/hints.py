"""Table hints and query hints, from their pages. Locks make no difference to a lone session."""

from collections.abc import Iterator

from sqlglot import exp

from sqlparity._simulator.common.nodes import Node, not_modelled
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.procedural.steps.actions import Effect, RowAction, fact_sql
from sqlparity._simulator.tsql.queries.recursion import DEFAULT_CAP
from sqlparity._simulator.tsql.types import Action
from sqlparity._syntax.queries.walks import nodes_of
from sqlparity._syntax.tokens import words
from sqlparity._syntax.tsql.words import LOCK_HINTS

_LARGEST_CAP = 32767
_HARMLESS_HINTS = words("RECOMPILE MAXDOP FORCE OPTIMIZE FAST")
_SYNONYMS = {"READUNCOMMITTED": "NOLOCK", "HOLDLOCK": "SERIALIZABLE"}
_LEVELS = words("NOLOCK READCOMMITTED READCOMMITTEDLOCK REPEATABLEREAD SERIALIZABLE")
# A table takes at most one hint of each.
_GROUPS = (
    _LEVELS,
    words("PAGLOCK NOLOCK READCOMMITTEDLOCK ROWLOCK TABLOCK TABLOCKX"),
    words("NOLOCK UPDLOCK XLOCK"),
)
_OTHER_HINTS = words("""
    NOEXPAND INDEX FORCESEEK FORCESCAN SNAPSHOT SPATIAL_WINDOW_MAX_CELLS KEEPIDENTITY KEEPDEFAULTS
    IGNORE_CONSTRAINTS IGNORE_TRIGGERS
""")


def take_hints(clause: exp.WithTableHint) -> None:
    """Take the hints off a table, and reject those that do not go together or with it."""
    table = clause.parent
    assert table, "hints follow a table"
    if not isinstance(table, exp.Table):
        raise reject(156, "incorrect syntax near the keyword 'WITH'", clause)
    if isinstance(table.this, exp.Parameter):
        raise not_modelled("a hint on a table variable", clause)
    for hint in [each for each in clause.expressions if "index" in each.meta]:
        if isinstance(table.parent, exp.DML | exp.Schema) and table.arg_key == "this":
            raise reject(1069, "an index hint belongs in FROM", hint)
        if "index" in table.meta:
            raise not_modelled("several index hints", hint)
        table.meta["index"] = hint.pop().meta["index"]
    for hint in clause.expressions:
        if hint.name in _OTHER_HINTS:
            raise not_modelled(f"the table hint {hint.name}", hint)
        if hint.name not in LOCK_HINTS:
            raise reject(321, f"{hint.name} is not a table hint", hint)
    names = _names(clause)
    if len(names) < len(clause.expressions):
        raise not_modelled("a table hint that is given twice", clause)
    if any(len(names & group) > 1 for group in _GROUPS):
        raise reject(1047, "the locking hints conflict", clause)
    if "READPAST" in names and names & {"NOLOCK", "SERIALIZABLE"}:
        raise reject(650, "READPAST needs READ COMMITTED or REPEATABLE READ", clause)
    write = table.parent.parent if isinstance(table.parent, exp.Schema) else table.parent
    if isinstance(write, exp.DML) and table.arg_key == "this":
        _check_target(names, write, clause)
    clause.pop()


def _names(clause: Node) -> set[str]:
    return {_SYNONYMS.get(hint.name, hint.name) for hint in clause.expressions}


def _check_target(names: set[str], write: Node, clause: Node) -> None:
    if "NOLOCK" in names:
        raise reject(1065, "the table that is changed cannot be read without locks", clause)
    if isinstance(write, exp.Insert) and "READCOMMITTEDLOCK" in names:
        raise reject(4140, "the table of an INSERT cannot have READCOMMITTEDLOCK", clause)
    if isinstance(write, exp.Insert) and "READPAST" in names:
        raise reject(4102, "the table of an INSERT cannot have READPAST", clause)
    if isinstance(write, exp.Merge) and "READPAST" in names:
        raise not_modelled("READPAST on the target of MERGE", clause)


def isolation_checks(root: Node) -> Iterator[Action]:
    """Yield what rejects `READPAST` where the session's level applies and does not allow it."""
    hinted = map(_names, nodes_of(root, exp.WithTableHint))
    if any("READPAST" in names and not names & _LEVELS for names in hinted):
        failure = "tsql.fail(650, 'READPAST needs READ COMMITTED or REPEATABLE READ', level)"
        levels = "unnest(ARRAY['SERIALIZABLE', 'READ UNCOMMITTED']) level"
        sql = f"SELECT {failure} FROM {levels} WHERE level = {fact_sql('isolation', 'text')}"
        yield RowAction(sql, effect=Effect.KEEPS_COUNT)


def take_options(node: Node) -> int:
    """Take off a statement's `OPTION` clause, and return the recursion cap that it leaves."""
    cap = DEFAULT_CAP
    for option in node.args.pop("options", ()):
        if option.name == "MAXRECURSION":
            cap = int(option.expression.name)
            if not 0 <= cap <= _LARGEST_CAP:
                raise reject(310, f"MAXRECURSION is from 0 to {_LARGEST_CAP}", option.expression)
        elif option.name not in _HARMLESS_HINTS:
            raise not_modelled(f"the query hint {option.name}", option)
    return cap
