"""Binds the calls that draw on a sequence, or that read or move one."""

from sqlglot import exp

from sqlparity._compiler.annotations import VOLATILE, Annotation
from sqlparity._compiler.catalog import Catalog, Counter
from sqlparity._compiler.facts import Facts, with_facts
from sqlparity._compiler.frontend.names.scopes import Binder
from sqlparity._compiler.frontend.parsing.allowed import SEQUENCE_FUNCTIONS
from sqlparity._compiler.frontend.parsing.source import stored_name
from sqlparity._compiler.frontend.types.datatypes import BIGINT
from sqlparity._compiler.places import invalid, refusal
from sqlparity._core.errors import did_you_mean
from sqlparity._core.targets import Target
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.queries.walks import nodes_of
from sqlparity._syntax.tokens import TokenKind

# On a call of nextval, and on what it becomes.
DRAWS_ON = Annotation[Counter]("draws_on")


def bind_sequence_calls(statement: exp.Expr, binder: Binder) -> None:
    """Type each such call, since the name of its sequence is no value."""
    for call in nodes_of(statement, exp.Anonymous):
        if call.name not in SEQUENCE_FUNCTIONS:
            continue
        with_facts(call, Facts(BIGINT, nullable=False, volatile=True))
        VOLATILE.set(call, True)
        counter = None if call.name == "lastval" else _sequence(call, binder.catalog)
        if counter and call.name == "nextval":
            DRAWS_ON.set(call, counter)
        else:
            instead = "restart it outside the query" if call.name == "setval" else "use RETURNING"
            binder.postgres_only(call, f"{call.name}()", instead)


def _sequence(call: exp.Anonymous, catalog: Catalog) -> Counter:
    if not call.expressions or not call.expressions[0].is_string:
        reason = f"{call.name}() needs the name of a sequence as a constant"
        raise refusal(call, reason, "write that name in quotes")
    parts = [
        stored_name(token.name, token.kind is TokenKind.QUOTED)
        for token in tokens(call.expressions[0].name, Target.POSTGRES)
    ]
    name = "".join(parts).removeprefix("public.")
    columns = (column for table in catalog.definitions for column in table.columns)
    known = {c.counter.name: c.counter for c in columns if c.counter} | dict(catalog.sequences)
    if name not in known:
        raise invalid(call, f"unknown sequence '{name}'{did_you_mean(name, known)}")
    return known[name]
