"""From what `_syntax` has parsed to a tree that holds only what the compiler knows."""

import re

from sqlglot import exp

from sqlparity._compiler.frontend.parsing.allowed import (
    FUNCTIONS,
    postgres_only_feature,
    unknown_part,
)
from sqlparity._compiler.frontend.parsing.normalise import as_plain_call, normalise
from sqlparity._compiler.frontend.parsing.qualified import with_qualified_names
from sqlparity._compiler.frontend.parsing.source import Source
from sqlparity._compiler.frontend.types.calls import (
    call_name,
    is_aggregate,
    is_distinct,
    is_window_function,
    sort_keys,
)
from sqlparity._compiler.places import in_file, invalid, location, refusal
from sqlparity._compiler.trees import rewritten
from sqlparity._core.errors import RefusalError
from sqlparity._syntax.postgres.sqlglot_text import MAX_DEPTH
from sqlparity._syntax.queries.walks import children, nodes_of
from sqlparity._syntax.statements import Expression

_ORDERED_SETS = ("mode", "percentile_cont", "percentile_disc")
# From an extension or a later version, which the scratch space may lack.
_RANDOM_UUIDS = ("uuid_generate_v4", "uuidv4")
_HINTS = {
    "db": ("a schema other than public is outside the scratch space", "drop the prefix"),
    "Parameter": ("this is no parameter", "write :name or $1"),
    "Into": ("SELECT INTO is not supported", "write CREATE TABLE ... AS SELECT"),
    "ObjectIdentifier": ("the system catalogs are outside the scratch space", "remove the cast"),
    "ColumnDef": (
        "this function's list of typed columns is not supported",
        "use jsonb_to_recordset() with text for varchar(n), or take each value with ->>",
    ),
    "Dot": ("a field of a row value is not supported", "select the column from its table"),
    "CurrentUser": ("current_user names a login of the scratch space", "pass it as a parameter"),
    "SessionUser": ("session_user names a login of the scratch space", "pass it as a parameter"),
    "CurrentCatalog": ("current_catalog names a scratch database", "pass it as a parameter"),
    "Operator": ("OPERATOR(...) is not supported", "write the operator alone"),
    "Qualify": ("QUALIFY is not PostgreSQL", "filter in an outer query"),
}
_HINTS |= {"catalog": _HINTS["db"], "into": _HINTS["Into"], "qualify": _HINTS["Qualify"]}


def tree_of(source: Source, written: Expression) -> exp.Expr:
    """Return a query, write, value or type with its places, and with one form of each construct."""
    path = source.location.path
    tree = rewritten(written.read(), lambda n: as_plain_call(in_file(n, path)), enter_columns=True)
    tree = source.prefixes.restored(tree)
    tree = normalise(with_qualified_names(tree, source.schemas))
    for call in (each for each in nodes_of(tree, exp.Anonymous) if each.name in _RANDOM_UUIDS):
        source.edit(call.meta["start"], call.meta["end"] + 1, "gen_random_uuid")
        call.set("this", "gen_random_uuid")
    _check_nodes(tree, source)
    return tree


def _check_nodes(tree: exp.Expr, source: Source) -> None:
    stack = [(tree, 0)]
    while stack:
        node, depth = stack.pop()
        if depth > MAX_DEPTH:
            raise source.parsed.too_deep()
        if part := unknown_part(node):
            raise _unsupported(node, part)
        if isinstance(node, exp.Anonymous):
            _check_call(node)
        elif isinstance(node, exp.Any | exp.All) and not _is_quantifying(node):
            raise invalid(node, "syntax error: ANY and ALL follow a comparison")
        elif isinstance(node, exp.TableAlias) and _is_constant(node.this, source):
            raise invalid(node, "syntax error: a constant cannot be an alias")
        elif _is_misplaced(node):
            raise invalid(node, "syntax error: this belongs in a select list")
        stack += [(child, depth + 1) for child in children(node)]


def _check_call(call: exp.Anonymous) -> None:
    name = call.name
    if name not in FUNCTIONS:
        return  # Binding knows whether the schema has it.
    suffixes = (exp.Window, exp.WithinGroup, exp.Filter)
    has_suffix = isinstance(call.parent, suffixes) and call.arg_key == "this"
    if is_window_function(call) and not has_suffix:
        raise invalid(call, f"{name}() needs an OVER clause")
    if name in _ORDERED_SETS and not (has_suffix and isinstance(call.parent, exp.WithinGroup)):
        raise invalid(call, f"{name}() needs a WITHIN GROUP clause")
    has_clauses = has_suffix or is_distinct(call) or sort_keys(call)
    if has_clauses and not (is_aggregate(call) or is_window_function(call) or name.endswith("agg")):
        raise invalid(call, f"{name}() is not an aggregate or a window function")


def _is_constant(alias: exp.Expr | None, source: Source) -> bool:
    if alias is None or (start := alias.meta_get("start")) is None:
        return False
    written = source.parsed.text[start : alias.meta["end"] + 1]
    return written.startswith("'") or written.upper() in ("TRUE", "FALSE", "NULL", "END")


def _is_quantifying(node: exp.Expr) -> bool:
    is_test = isinstance(
        node.parent,
        exp.Predicate
        | exp.RegexpLike
        | exp.RegexpILike
        | exp.ArrayContainsAll
        | exp.ArrayContainedBy
        | exp.ArrayOverlaps,
    )
    return node.arg_key == "expression" and (
        is_test or bool(postgres_only_feature(node.parent or node))
    )


def _is_misplaced(node: exp.Expr) -> bool:
    if isinstance(node, exp.Star) and call_name(node.parent) == "count":
        return False
    holders = (exp.Select, exp.Returning, exp.Column)
    return isinstance(node, exp.Star | exp.Alias) and not isinstance(node.parent, holders)


def _unsupported(node: exp.Expr, part: str) -> RefusalError:
    culprit = node.args.get(part)
    place = culprit if isinstance(culprit, exp.Expr) and location(culprit) else node
    if part in _HINTS:
        return refusal(place, *_HINTS[part])
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", part).strip().upper()
    return refusal(place, f"{words} is not supported here", "write it in plain PostgreSQL SQL")
