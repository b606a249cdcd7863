"""`nextval`, which the other targets draw once for a row, and only in a few places."""

from sqlglot import exp

from sqlparity._compiler.catalog import Counter
from sqlparity._compiler.frontend.names.sequences import DRAWS_ON
from sqlparity._compiler.rewrite.queries.scopes import is_grouped
from sqlparity._compiler.rewrite.rules import Context, needing, rule
from sqlparity._compiler.trees import has_any
from sqlparity._compiler.writes import defaulted_columns
from sqlparity._syntax.queries.walks import nodes_of

# What may stand between a draw and its row. A choice, such as CASE, would draw even if not taken.
_TRANSPARENT = (exp.Cast, exp.Add, exp.Sub, exp.Mul, exp.Neg, exp.DPipe, exp.Collate, exp.Alias)
_STEADY_CALLS = ("TO_CHAR", "CONVERT", "CONCAT")


@rule("nextval", "a sequence is drawn on by syntax of the target's own", "nextval")
def next_value(call: exp.Anonymous, context: Context) -> exp.Expr | None:
    if not (counter := DRAWS_ON.get(call)):
        return None
    spelling = context.dialect.spelling
    drawn = exp.Var(this=spelling.next_value.format(spelling.name(_stored(counter, call, context))))
    DRAWS_ON.set(drawn, counter)
    return drawn


def _stored(counter: Counter, call: exp.Expr, context: Context) -> str:
    """Name the target's sequence. There, each column that draws on one has its own."""
    users = [
        (table, column.counter)
        for table in context.catalog.definitions
        for column in table.columns
        if column.counter and column.counter.name == counter.name
    ]
    if not users:
        return counter.stored
    (table, own), *others = users
    if others or table.temporary or not context.dialect.storage.names_column_sequences:
        reason = f"on {context.product} only '{table.name}' can draw on its '{counter.name}'"
        context.refuse(call, reason, "leave the column out of the INSERT, and use RETURNING")
    return own.stored


@needing(exp.Var)
@rule("", "")
def check_draws(tree: exp.Expr, context: Context) -> None:
    defaulted = defaulted_columns(tree) if isinstance(tree, exp.Insert) else ()
    numbering = {column.counter.name for column in defaulted if column.counter}
    seen = set()
    for draw in filter(DRAWS_ON.is_on, nodes_of(tree, exp.Var)):
        name, row = DRAWS_ON.of(draw).name, _row_of(draw)
        if row is None:
            reason = f"{context.product} cannot draw on a sequence here"
            instead = "use it in VALUES, in SET, or in the select list of a plain query"
            context.refuse(draw, reason, instead)
        if (name, id(row)) in seen or name in numbering:
            reason = f"{context.product} draws on '{name}' only once for a row"
            context.refuse(draw, reason, "use it once, or use two sequences")
        seen.add((name, id(row)))


def _row_of(draw: exp.Expr) -> exp.Expr | None:
    """Return what lists the values of a draw's row, if the targets allow it there."""
    holder = draw.parent
    while isinstance(holder, _TRANSPARENT) or (holder and holder.name in _STEADY_CALLS):
        holder = holder.parent
    if isinstance(holder, exp.Select):
        is_plain = not has_any(holder, "distinct", "order", "limit", "offset", "connect")
        is_outermost = holder.parent is None or _is_statement(holder.parent, exp.Insert)
        return holder if is_plain and is_outermost and not is_grouped(holder) else None
    if isinstance(holder, exp.EQ):
        return holder.parent if _is_statement(holder.parent, exp.Update) else None
    values = holder.parent if isinstance(holder, exp.Tuple) else None
    return holder if values and _is_statement(values.parent, exp.Insert) else None


def _is_statement(node: exp.Expr | None, kind: type[exp.Expr]) -> bool:
    return isinstance(node, kind) and node.parent is None
