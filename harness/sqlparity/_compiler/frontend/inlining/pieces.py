"""Binds SQL that the catalog holds as text, as if it stood at one place of the user's statement.

Whatever keeps such a piece from being ported is a `RefusalError`, which its user turns into a limit
that names the function or the trigger.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count

from sqlglot import exp

from sqlparity._compiler.annotations import NAME
from sqlparity._compiler.facts import facts, type_of
from sqlparity._compiler.frontend.names.annotate import annotate
from sqlparity._compiler.frontend.names.features import note_features
from sqlparity._compiler.frontend.names.scopes import Binder, Scope
from sqlparity._compiler.frontend.parsing.parse import tree_of
from sqlparity._compiler.frontend.parsing.source import Source
from sqlparity._compiler.frontend.types.coercion import assign, is_untyped
from sqlparity._compiler.frontend.types.datatypes import sql_type
from sqlparity._compiler.identifiers import quoted_name
from sqlparity._compiler.places import own_location, placed_at, refusal
from sqlparity._compiler.trees import copy_tree
from sqlparity._core.applied import FunctionDef
from sqlparity._core.errors import Location, RefusalError
from sqlparity._core.scripts import Statement
from sqlparity._core.types import Kind, SqlType
from sqlparity._syntax.postgres.parser import parse, parse_value
from sqlparity._syntax.queries.walks import all_nodes
from sqlparity._syntax.statements import QueryOrWrite

# `bind_value`, which is handed in because binding a value may come back here.
BindValue = Callable[[exp.Expr, Scope], exp.Expr]

# Each level of calls may multiply a tree, and the calls that make it.
_MOST_NODES = 5000
_MOST_CALLS = 1000
_TOO_MANY_CALLS = f"written out, it makes over {_MOST_CALLS:,} calls"
_LEADS_TO = "it leads to a call of"
_IN_THE_CATALOG = Location("<catalog>")


def parsed(text: str, binder: Binder, *, is_query: bool = False) -> exp.Expr:
    """Return an unbound value or query."""
    return copy_tree(_parsed(text, is_query, binder.catalog.schemas))


@lru_cache(maxsize=1024)
def _parsed(text: str, is_query: bool, schemas: frozenset[str]) -> exp.Expr:
    source = Source(Statement(text, _IN_THE_CATALOG), schemas)
    if not is_query:
        tree = tree_of(source, parse_value(source.parsed))
    elif isinstance(statement := parse(source.parsed), QueryOrWrite):
        tree = tree_of(source, statement.body)
    else:
        raise RefusalError("it runs a statement that is no query")
    if write := tree.find(exp.Insert, exp.Update, exp.Delete, exp.Merge):
        raise RefusalError(f"it uses {write.key.upper()}")
    for node in tree.walk():
        node.pop_comments()
    return tree


@contextmanager
def apart(binder: Binder, place: Location, function: FunctionDef | None = None) -> Iterator[Binder]:
    """Lend a binder for pieces. What it finds counts for the statement only if all goes well."""
    calls = binder.calls if binder.calling else count(1)
    if next(calls) > _MOST_CALLS:
        raise RefusalError(_TOO_MANY_CALLS)
    calling = (*binder.calling, function) if function else binder.calling
    inner = replace(
        binder, parameters={}, limits=[], reads={}, views={}, calling=calling, calls=calls
    )
    yield inner
    if inner.limits:
        raise inner.limits[0]
    binder.aliases, binder.cte_names = inner.aliases, inner.cte_names
    binder.views |= inner.views
    for key, (column, _) in inner.reads.items():
        binder.reads.setdefault(key, (column, place))


def bind_piece(tree: exp.Expr, scope: Scope, bind: BindValue) -> exp.Expr:
    """Bind an unbound piece."""
    note_features(tree, scope.binder)
    return _small(bind(tree, scope))


def _small(tree: exp.Expr) -> exp.Expr:
    if len(all_nodes(tree)) > _MOST_NODES:
        raise RefusalError(f"written out, it has over {_MOST_NODES:,} parts")
    return tree


def moved_to(tree: exp.Expr, place: Location) -> exp.Expr:
    """Give the pieces in a finished tree their place in the user's statement."""
    for node in tree.walk():
        if (own := own_location(node)) and own.path == _IN_THE_CATALOG.path:
            placed_at(node, place)
    return tree


def call_refusal(place: exp.Expr, function: str, reason: str, binder: Binder) -> RefusalError:
    """Make the error with which the other targets refuse a call.

    Of a nest of calls, it names only the outermost and the one at fault.
    """
    instead = "write out what it does, or add a hand-written file for this target"
    called = quoted_name(function) if " " in function else function
    if not binder.calling:
        reason = f"the function {called}() cannot be ported: {reason}"
    elif function != binder.calling[0].name and not reason.startswith((_LEADS_TO, _TOO_MANY_CALLS)):
        reason = f"{_LEADS_TO} {called}(), which is refused because {reason}"
    return refusal(place, reason, instead)


def half_written(table: str) -> str:
    """Say why a function is refused that would see some of its statement's changes."""
    return f"it is VOLATILE and reads '{table}', which this statement writes"


@dataclass(frozen=True)
class Declared:
    """The type of an argument or a result. `problem` says why a port cannot convert to it.

    It `is_namesake` if PostgreSQL tells it from the plain type of its kind, and we do not.
    """

    written: exp.DataType
    type: SqlType
    labels: tuple[str, ...] = ()
    problem: str = ""
    is_namesake: bool = False


def declared(name: str, scope: Scope, bind: BindValue) -> Declared:
    """Read the name of a type as the catalog spells it, with no length or precision."""
    unknown = SqlType(Kind.UNKNOWN)
    spelt = {"character": "bpchar", "bit": '"bit"'}.get(name, name)
    try:
        cast = bind(parsed(f"NULL::{spelt}", scope.binder), scope)
    except RefusalError:
        return Declared(exp.DataType(this=exp.DType.UNKNOWN), unknown, (), f"it uses type {name}")
    assert isinstance(cast, exp.Cast)
    domain = scope.binder.catalog.types.get(NAME.get(cast.to) or "")
    found = sql_type(cast.to)
    is_constrained = domain and not domain.labels and (domain.checks or not domain.nullable)
    is_sized = found.length is not None or found.precision is not None
    problem = f"it uses type {name}" if found == unknown or is_constrained or is_sized else ""
    is_namesake = domain is not None or name == "character varying"
    return Declared(cast.to, found, facts(cast).labels, problem, is_namesake)


def converted(value: exp.Expr, wanted: Declared) -> exp.Expr:
    """Give a bound value a declared type, as an assignment does."""
    if wanted.problem:
        raise RefusalError(wanted.problem)
    # A string must stay a constant for the rules that read a format or a pattern.
    if is_untyped(value) and value.is_string and wanted.type.is_text and not wanted.labels:
        return assign(value, wanted.type)
    if not is_untyped(value):
        value = assign(value, wanted.type)
        if (type_of(value).kind, facts(value).labels) == (wanted.type.kind, wanted.labels):
            return value
    return annotate(exp.Cast(this=value, to=wanted.written.copy()))


def choice(condition: exp.Expr, value: exp.Expr, otherwise: exp.Expr | None) -> exp.Expr:
    """Make a bound CASE, which goes on into one that is its ELSE."""
    branches: list[exp.Expr] = [exp.If(this=condition, true=value)]
    if isinstance(otherwise, exp.Case) and not otherwise.this:
        branches, otherwise = [*branches, *otherwise.args["ifs"]], otherwise.args.get("default")
    return _small(annotate(exp.Case(ifs=branches, default=otherwise)))
