"""Finds the reasons why a statement may have several right answers."""

from collections.abc import Iterator

from sqlglot import exp

from sqlparity._compiler.analysis.collated import is_caseless, keys_of
from sqlparity._compiler.analysis.constructs import EXTREMES
from sqlparity._compiler.analysis.dependencies import Dependencies
from sqlparity._compiler.annotations import PROPOSED_ROW
from sqlparity._compiler.catalog import Bound
from sqlparity._compiler.frontend.types.calls import arguments, call_name, sort_keys
from sqlparity._compiler.frontend.types.signatures import COLLECTORS
from sqlparity._compiler.places import location
from sqlparity._compiler.trees import branches, group_keys, is_assignment, items_in
from sqlparity._core.errors import Note
from sqlparity._core.randomness import RANDOM_FUNCTIONS, UUID_FUNCTIONS
from sqlparity._syntax.queries.walks import top_down

_BY_POSITION = frozenset(
    ["row_number", "ntile", "lag", "lead", "first_value", "last_value", "nth_value"]
)
_ANY_SPELLING = "of texts that differ only in case any may be kept; select lower() of it"
_ADD_A_KEY = "add a unique key to its ORDER BY"


def ambiguities(bound: Bound) -> Iterator[Note]:
    """Yield a warning for each choice that the statement leaves to the server."""
    return _ambiguities(bound, set())


def _ambiguities(bound: Bound, seen: set[int]) -> Iterator[Note]:
    seen.add(id(bound))
    for view in bound.views:
        if id(view.bound) not in seen:
            yield from _ambiguities(view.bound, seen)
    dependencies = Dependencies(bound.tree)
    for node in top_down(bound.tree):
        for culprit, reason in _reasons(node, dependencies):
            yield Note(f"several right answers: {reason}", location(culprit) or bound.location)


def _reasons(node: exp.Expr, dependencies: Dependencies) -> Iterator[tuple[exp.Expr, str]]:
    name = call_name(node)
    if isinstance(node, exp.Select | exp.SetOperation):
        yield from _picked_rows(node, dependencies)
        for key in filter(is_caseless, keys_of(node)[0]):
            shown = (each.unalias() for select in branches(node) for each in select.expressions)
            if key in shown and not isinstance(key.parent, exp.Window):
                yield key, _ANY_SPELLING
    elif name in EXTREMES and is_caseless(node):
        yield node, _ANY_SPELLING
    elif name in RANDOM_FUNCTIONS and not _is_only_kept(node):
        yield node, f"{name}() gives another value each time"
    elif name in COLLECTORS and not _collects_in_order(node, dependencies):
        yield node, f"{name} may take its values in any order; give it an ORDER BY without ties"
    elif isinstance(node, exp.Window) and _depends_on_ties(node, dependencies):
        function = call_name(node.this) or "a window"
        yield node, f"{function} may take tied rows in any order; {_ADD_A_KEY}"
    elif isinstance(node, exp.Update) and node.args.get("from_"):
        if not dependencies.decide(node, [], (each.expression for each in node.expressions)):
            yield node, "a row that matches several rows of FROM takes any one; join on a key"
    elif isinstance(node, exp.Insert) and _keeps_any_duplicate(node, dependencies):
        yield node, "of several rows with one key, DO NOTHING may keep any; select only one"


def _is_only_kept(call: exp.Expr) -> bool:
    """Say whether a new UUID is just stored or returned, and so matches any other."""
    holder = call.parent
    while isinstance(holder, exp.Cast | exp.Paren) or call_name(holder) == "coalesce":
        holder = holder.parent if holder else None
    is_assigned = isinstance(holder, exp.EQ) and is_assignment(holder)
    is_kept = is_assigned or isinstance(holder, exp.Alias | exp.Tuple)
    return is_kept and call_name(call) in UUID_FUNCTIONS


def _keys(holder: exp.Expr) -> list[exp.Expr]:
    """List what a query or a window sorts by, and what a window partitions by."""
    sorted_by = [ordered.this for ordered in items_in(holder, "order")]
    return [*sorted_by, *(holder.args.get("partition_by") or ())]


def _picked_rows(query: exp.Expr, dependencies: Dependencies) -> Iterator[tuple[exp.Expr, str]]:
    keys = _keys(query)
    distinct = query.args.get("distinct")
    on = distinct.args.get("on") if isinstance(distinct, exp.Distinct) else None
    if on and not dependencies.decide(query, [*on.expressions, *keys], query.expressions):
        yield on, f"DISTINCT ON may keep any of several tied rows; {_ADD_A_KEY}"
    limit = query.args.get("limit")
    cut = query.args.get("offset") or (limit if isinstance(limit, exp.Limit) else None)
    if not cut or isinstance(query.parent, exp.Exists):
        return
    if isinstance(query, exp.Select):
        is_decided = dependencies.decide(query, keys, on.expressions if on else query.expressions)
    else:
        is_decided = dependencies.decide_outputs(query, frozenset(key.name for key in keys))
    if not is_decided:
        advice = _ADD_A_KEY if keys else "add an ORDER BY with a unique key"
        yield cut, f"{cut.key.upper()} may keep any of several tied rows; {advice}"


def _collects_in_order(call: exp.Expr, dependencies: Dependencies) -> bool:
    select = call.parent_select
    if select is None:
        return True
    given = [ordered.this for ordered in sort_keys(call)]
    if isinstance(window := call.parent, exp.Window) and call.arg_key == "this":
        given += _keys(window)
    else:
        given += group_keys(select)
    return dependencies.decide(select, given, arguments(call))


def _depends_on_ties(window: exp.Window, dependencies: Dependencies) -> bool:
    select, frame = window.parent_select, window.args.get("spec")
    counts_rows = (
        frame is not None
        and frame.text("kind").upper() == "ROWS"
        and (frame.text("start").upper(), frame.text("end").upper()) != ("UNBOUNDED", "UNBOUNDED")
    )
    if select is None or not (counts_rows or call_name(window.this) in _BY_POSITION):
        return False
    return not dependencies.decide(select, _keys(window), [*select.expressions, window.this])


def _keeps_any_duplicate(insert: exp.Insert, dependencies: Dependencies) -> bool:
    conflict, query = insert.args.get("conflict"), insert.expression
    if not conflict or conflict.expressions or isinstance(query, exp.Values):
        return False
    for clash in conflict.args["conflict_keys"]:
        columns = (c for c in clash.find_all(exp.Column) if c.table == PROPOSED_ROW.of(conflict))
        names = frozenset(key.name for key in (*columns, *_keys(query)))
        if not dependencies.decide_outputs(query, names):
            return True
    return False
