"""What goes with one call of a client: its binds, and the place and weight of its error."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlparity._core.errors import EngineError, Location
from sqlparity._core.sessions import Bind
from sqlparity._core.targets import Target
from sqlparity._engines.native_registry import NATIVES
from sqlparity._engines.registry import SERVERS
from sqlparity._suite.native.queries import BIND_PREFIX, free_names
from sqlparity._syntax.clients.steps import Call, Exit, OnError
from sqlparity._syntax.lexer import first_word, tokens
from sqlparity._syntax.tokens import words

_GIVING_ROWS = words("SELECT OUTPUT EXEC EXECUTE FETCH")
_WORK = _GIVING_ROWS | words("CREATE ALTER INSERT UPDATE DELETE MERGE TRUNCATE SET")


def binds_of(call: Call, parameters: Mapping[str, Bind], target: Target) -> Sequence[Bind]:
    """Take a query's parameters by their names in lower case."""
    if not parameters:
        return ()
    placed = [replace(bind, name=BIND_PREFIX + bind.name) for bind in parameters.values()]
    return [*placed, *(parameters[n] for n in sorted(free_names(call, target)) if n in parameters)]


def place_in(call: Call, within: Location | None, target: Target) -> Location:
    """Find in its file what an engine has found in the text that it was sent."""
    first = next((token.start for token in tokens(call.text, target)), 0)
    if not (within and within.line):
        return call.source.locate(first)
    lines = call.text.split("\n")[: within.line]
    indent = len(lines[-1]) - len(lines[-1].lstrip())
    column = min(within.column - 1, len(lines[-1])) if within.column else indent
    return call.source.locate(max(first, sum(len(line) + 1 for line in lines[:-1]) + column))


def goes_on(call: Call, error: EngineError, target: Target) -> bool:
    """Unless told, a client goes on after any error. We do so only after harmless ones."""
    if call.on_error is not OnError.UNSAID:
        return call.on_error is OnError.GO_ON
    return is_harmless(call, error, target)


def is_harmless(call: Call, error: EngineError, target: Target) -> bool:
    """Say whether an error has cost none of the work that the script was meant to do."""
    # Without `later`, the rest of a batch of several statements may not have run.
    errors = (error, *(error.later or ()))
    finds_nothing = all(each.code in NATIVES[target].nothing_to_drop for each in errors)
    only_drops = first_word(call.text, target) == "DROP" and not has_any(call, _WORK, target)
    return call.is_echo or (finds_nothing and (only_drops or error.later is not None))


def failing_exit(status: object, step: Exit) -> EngineError:
    return EngineError(f"the script exits with the status {status}", step.location)


def may_give_rows(call: Call, target: Target) -> bool:
    if SERVERS[target].takes_batches:
        return has_any(call, _GIVING_ROWS, target)
    return first_word(call.text, target) in ("SELECT", "WITH", "(")


def has_any(call: Call, sought: frozenset[str], target: Target) -> bool:
    return any(token.word in sought for token in tokens(call.text, target))
