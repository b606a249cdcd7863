"""Recursive CTEs: what they may hold, their types, and UNION without ALL."""

from collections.abc import Callable, Iterator, Sequence

from sqlglot import exp

from sqlparity._compiler.facts import (
    FACTS,
    Facts,
    facts,
    is_nullable,
    narrowed,
    type_of,
    with_any_facts_of,
)
from sqlparity._compiler.frontend.names.annotate import annotate
from sqlparity._compiler.frontend.types.constants import integer_of
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import layers, scopes
from sqlparity._compiler.rewrite.queries.sorting import is_limited
from sqlparity._compiler.rewrite.rules import Context, Rewrite, Rule
from sqlparity._compiler.trees import (
    branches,
    column_of,
    identifier,
    named,
    native_type,
    table_alias,
)
from sqlparity._core.types import Kind

INSTEAD = "fill a temporary table with `-- repeat while (...)` steps instead"
WHY = "the recursive part of a CTE may hold only plain joins"
_WHY_TYPED = "both parts of a recursive CTE must have the very same types"
_PATH_ESCAPES = (("~", "~t"), ("<", "~l"), (",", "~c"))


def self_references(cte: exp.CTE) -> list[exp.Table]:
    return scopes.references_to(cte, cte)


def is_recursive(cte: exp.CTE) -> bool:
    return isinstance(cte.this, exp.Union) and bool(self_references(cte))


def recursive_rule(name: str, why: str) -> Callable[[Rewrite], Rule]:
    """Make a rule for recursive CTEs of the decorated function."""
    return lambda rewrite: Rule(
        name, why, (exp.CTE,), lambda cte, ctx: rewrite(cte, ctx) if is_recursive(cte) else None
    )


def in_recursive_member(node: exp.Expr) -> bool:
    while node.parent is not None and not isinstance(node, exp.CTE):
        holder = node.parent.parent
        if isinstance(holder, exp.CTE) and node.arg_key == "expression":
            # Not `is_recursive`, which would read a wide member again for each of its values.
            sources = scopes.clause_nodes(node, ("from_", "joins"))
            return any(scopes.references_to(holder, each) for each in sources)
        node = node.parent
    return False


def _previous_row(cte: exp.CTE) -> list[exp.Expr]:
    return layers.columns_of(cte.this, self_references(cte)[0].alias)


def counter_of(cte: exp.CTE) -> str | None:
    """Name a column that is never NULL at the start and moves one way in each step."""
    anchors = branches(cte.this.this)
    steps = zip(_previous_row(cte), cte.this.expression.expressions, strict=True)
    for index, (previous, output) in enumerate(steps):
        step = output.this
        moves = isinstance(step, exp.Add | exp.Sub) and integer_of(step.expression)
        is_known = not any(is_nullable(anchor.expressions[index].this) for anchor in anchors)
        if moves and step.this == previous and is_known and type_of(previous).is_integer:
            return previous.name
    return None


def carry(cte: exp.CTE, stem: str, first: Sequence[exp.Expr], step: exp.Expr) -> None:
    """Add a column, with a first value for each anchor."""
    for select, value in zip(branches(cte.this), [*first, step], strict=True):
        select.append("expressions", with_any_facts_of(named(annotate(value), stem), step))


def lone_anchor(cte: exp.CTE, context: Context) -> exp.Select:
    anchor: exp.Expr = cte.this.this
    is_reshaped = anchor.args.get("distinct") or scopes.is_grouped(anchor)
    if not isinstance(anchor, exp.Select) or is_reshaped:
        anchor = layers.select_all(anchor, context.fresh("anchors"))
        cte.this.set("this", anchor)
    return anchor


def new_column(cte: exp.CTE, stem: str) -> str:
    names = (each.alias for select in branches(cte.this) for each in select.expressions)
    return Names(names).fresh(stem)


def refuse(node: exp.Expr, what: str, context: Context, instead: str = INSTEAD) -> None:
    context.refuse(node, f"{context.product} allows no {what} in a CTE's recursive part", instead)


def reshaping(query: exp.Expr) -> Iterator[str]:
    """Name what a query does besides joining, filtering and computing."""
    if query.args.get("distinct"):
        yield "DISTINCT"
    if is_limited(query):
        yield "LIMIT"
    if isinstance(query, exp.Select) and scopes.is_grouped(query):
        yield "GROUP BY or aggregate"


@recursive_rule("recursive-member", WHY)
def check_member(cte: exp.CTE, context: Context) -> exp.Expr | None:
    member, previous = cte.this.expression, self_references(cte)[0]
    if not isinstance(member, exp.Select):
        refuse(member, "further set operation", context, "join the alternatives with OR instead")
    if previous.parent_select is not member:
        refuse(previous, f"subquery that reads {cte.alias}", context, f"join {cte.alias} directly")
    if cte.this.args.get("distinct") and member.args.get("distinct") == exp.Distinct():
        member.set("distinct", None)
    for what in reshaping(member):
        refuse(member, what, context)
    for window in scopes.windows_of(member):
        refuse(window, "window over all rows of a step", context)
    if not scopes.clause_nodes(member, ("joins", "where")):
        context.refuse(
            member,
            f"{cte.alias} never ends, and {context.product} may not stop where its reader does",
            "end it with a WHERE in its recursive part",
        )
    return None


@recursive_rule(
    "recursive-union",
    "recursion allows only UNION ALL, so every path is followed until it repeats a row, and "
    "duplicates are dropped afterwards; repeated steps are faster where paths are many",
)
def deduplicate_afterwards(cte: exp.CTE, context: Context) -> exp.Expr | None:
    if cte.this.args.get("distinct") is False or cte.parent is None:
        return None
    name, walk = cte.alias, context.fresh(f"{cte.alias}_paths")
    alias = context.fresh("visited")
    columns = layers.columns_of(cte.this, alias)
    outputs = [named(each, each.name) for each in columns]
    distinct = build.select_from(build.cte_reference(walk, alias), outputs)
    distinct.set("distinct", exp.Distinct())

    cte.this.set("distinct", False)
    if counter_of(cte) is None:
        if context.dialect.queries.has_cycle_clause:
            cte.set("cycle", [identifier(each.name) for each in columns])
        else:
            _stop_at_repeats(cte, context)
    for holder in (*self_references(cte), cte.args["alias"]):
        holder.set("this", identifier(walk))
    cte.parent.append("expressions", exp.CTE(this=distinct, alias=table_alias(name)))
    return cte


def _stop_at_repeats(cte: exp.CTE, context: Context) -> None:
    """Carry the rows of the path so far as text, and take no step to one of them."""
    anchor, member = lone_anchor(cte, context), cte.this.expression
    name = new_column(cte, "path")
    unbounded = annotate(build.cast(_row_as_text(anchor), Kind.TEXT))
    FACTS.set(unbounded, Facts(type_of(unbounded), nullable=False))
    so_far = column_of(self_references(cte)[0].alias, unbounded, name)
    seen = build.call("strpos", so_far.copy(), _row_as_text(member))
    build.add_condition(member, build.equals(seen, 0))
    carry(cte, name, [unbounded], annotate(exp.DPipe(this=so_far, expression=_row_as_text(member))))


def _row_as_text(select: exp.Select) -> exp.Expr:
    """Spell a row so that it is found within a list of such spellings only as a whole row."""
    text = exp.Literal.string
    spelling: exp.Expr = text("<")
    for output in select.expressions:
        field: exp.Expr = build.cast(output.this.copy(), Kind.TEXT)
        for plain, escaped in _PATH_ESCAPES if type_of(output).is_text else ():
            field = build.call("replace", field, text(plain), text(escaped))
        if is_nullable(output.this):
            field = build.call("coalesce", field, text("~n"))
        spelling = exp.DPipe(this=exp.DPipe(this=spelling, expression=field), expression=text(","))
    return spelling


def matching_types(
    agree: Callable[[Facts, Sequence[exp.Expr]], bool],
    finish: Callable[[exp.Expr, Facts], exp.Expr] = lambda cast, known: cast,
) -> Rule:
    """Make the rule that casts each column's lowered values, unless they `agree` as they are."""

    @recursive_rule("recursive-types", _WHY_TYPED)
    def match_types(cte: exp.CTE, context: Context) -> exp.Expr | None:
        changed = False
        for pair in zip(*(select.expressions for select in branches(cte.this)), strict=True):
            known, values = facts(pair[0]), [output.this for output in pair]
            if any(isinstance(value, exp.Null) for value in values) or not agree(known, values):
                for output in pair:
                    output.set("this", finish(_typed(output.this, known, context), known))
                changed = True
        return cte if changed else None

    return match_types


def _typed(value: exp.Expr, known: Facts, context: Context) -> exp.Expr:
    spelling = context.dialect.column_type(narrowed(known.type, known.labels))
    if spelling is None:
        context.refuse(
            value,
            f"{context.product} cannot carry a {known.type} through a recursive query",
            "carry a number or a text instead",
        )
    bare, wanted = value.this if isinstance(value, exp.Collate) else value, native_type(spelling)
    is_cast = isinstance(bare, exp.Cast) and bare.to == wanted
    return bare if is_cast else exp.Cast(this=bare, to=wanted)
