"""Where the trailing spaces of a key of GROUP BY, DISTINCT or a set operator can show.

As `bpchar`, PostgreSQL ignores them in comparing and still sends them, just as SQL Server does. But
it drops them as soon as such a value becomes `text`, so a key is cast only if that cannot matter.
"""

from sqlglot import exp

from sqlparity._syntax.queries.expressions import is_star
from sqlparity._translator.common.names import port_name
from sqlparity._translator.common.nodes import bare

_ANSWER = "is_answer"
_COMPARING = (
    *(exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.In, exp.Between, exp.Is),
    *(exp.Ordered, exp.Group, exp.Rollup, exp.Cube, exp.GroupingSets, exp.Window),
)


def mark_answer(query: exp.Expr) -> None:
    """Say that a query's rows go to the client, and not into a view, a table or a variable."""
    query.meta[_ANSWER] = not query.find(exp.Pivot, exp.ForClause)


def may_be_bpchar(node: exp.Expr, label: str) -> bool:
    """Tell whether a key is only shown and compared. Columns are followed by their names alone.

    `node` is the key of a GROUP BY, or else the query. A bare column has a `label`.
    """
    is_query = isinstance(node, exp.Select | exp.SetOperation)
    query = node if is_query else node.parent_select
    if not (query and node.root().meta_get(_ANSWER) and _passes_on(query)):
        return False
    if not is_query and not (_group_of(node) and all(_is_safe(it, query) for it in readers(node))):
        return False
    inside = set(map(id, query.walk()))
    outside = [it for it in node.root().find_all(exp.Column, exp.Star) if id(it) not in inside]
    names = _names(query, label if isinstance(query, exp.Select) else "")
    uses = (it for it in outside if _is_output_star(it) or not names or port_name(it.name) in names)
    return all(map(_is_safe, uses))


def is_hidden(key: exp.Expr) -> bool:
    """Tell a key of PARTITION BY or GROUP BY whose trailing spaces no result can show."""
    if not (isinstance(key, exp.Column) and isinstance(key.parent, exp.Group)):
        return key.arg_key == "partition_by"
    # PostgreSQL lets a subquery read only a key that is a bare column.
    return all(_is_cut(it) and it.parent_select is key.parent_select for it in readers(key))


def readers(key: exp.Expr) -> list[exp.Expr]:
    """Return where a SELECT may repeat a key of its GROUP BY. A star may stand for a column."""
    if not (group := _group_of(key)) or (select := group.parent) is None:
        return []
    key, shape = bare(key), _shape(key)
    later = (*select.expressions, *map(select.args.get, ("group", "having", "order")))
    others = (it for part in later if part for it in part.find_all(type(key)) if it is not key)
    stars = filter(is_star, select.expressions) if isinstance(key, exp.Column) else ()
    return [*stars, *(each for each in others if _shape(each) == shape)]


def _group_of(key: exp.Expr) -> exp.Group | None:
    around = key.find_ancestor(exp.Group, exp.Select)
    return around if isinstance(around, exp.Group) else None


def _shape(node: exp.Expr) -> list[tuple[str, str]]:
    """Return what an expression has in common with itself under other qualifiers and brackets."""
    parts = node.dfs(prune=lambda it: isinstance(it, exp.Column))
    return [(it.key, it.name.lower()) for it in parts if not isinstance(it, exp.Paren)]


def _names(query: exp.Expr, label: str) -> set[str]:
    """Return the names that an output may come to have, or none if they could be any."""
    first = query
    while not isinstance(first, exp.Select):
        first = first.this
    if not label and any(map(is_star, first.expressions)):
        return set()
    names = {label} if label else {port_name(it.output_name) for it in first.expressions}
    aliases = [(bare(it.this), port_name(it.alias)) for it in query.root().find_all(exp.Alias)]
    renamings = [(port_name(old.name), new) for old, new in aliases if isinstance(old, exp.Column)]
    while more := {new for old, new in renamings if old in names} - names:
        names |= more
    return names


def _is_output_star(node: exp.Expr) -> bool:
    return is_star(node) and isinstance(node.parent, exp.Select)


def _is_safe(use: exp.Expr, within: exp.Expr | None = None) -> bool:
    """Tell a use that needs no trailing spaces, or only hands them on."""
    if within and use.parent_select is not within:
        return False
    while isinstance(use.parent, exp.Paren | exp.Alias | exp.Distinct):
        use = use.parent
    user = use.parent
    if isinstance(user, exp.Select):
        return _passes_on(user)
    if choice := _choice_of(use):
        # The names of its result are not followed.
        return choice.parent_select is choice.root() and _is_safe(choice)
    is_counted = isinstance(user, exp.Anonymous) and user.name.upper() in ("COUNT", "GROUPING")
    is_key = isinstance(user, exp.Tuple) and _group_of(user)
    is_subject = isinstance(user, exp.Case) and use is user.this
    return bool(is_counted or is_key or is_subject) or isinstance(user, _COMPARING) or _is_cut(use)


def _choice_of(use: exp.Expr) -> exp.Expr | None:
    """Return a CASE, ISNULL or COALESCE that gives this or a constant, and so stays `bpchar`."""
    choice = use.parent.parent if isinstance(use.parent, exp.If) else use.parent
    if isinstance(choice, exp.Case):
        results = [*(it.args["true"] for it in choice.args["ifs"]), choice.args.get("default")]
    elif isinstance(choice, exp.Anonymous) and choice.name.upper() in ("ISNULL", "COALESCE"):
        results = choice.expressions
    else:
        return None
    others = [it for it in results if it and not (it.is_string or isinstance(it, exp.National))]
    return choice if len(others) == 1 and others[0] is use else None


def _passes_on(query: exp.Expr) -> bool:
    """Tell a query whose outputs go to the client, or are a table's columns under their names."""
    table = query.parent
    if table is None:
        return True
    alias = table.args.get("alias")
    return isinstance(alias, exp.TableAlias) and not alias.columns


def _is_cut(text: exp.Expr) -> bool:
    """Tell whether a call around some text drops its trailing spaces."""
    call = text.parent
    name = call.name.upper() if isinstance(call, exp.Anonymous) and not call.expressions[1:] else ""
    if call and name in ("LTRIM", "UPPER", "LOWER"):
        return _is_cut(call)
    return name in ("RTRIM", "LEN")
