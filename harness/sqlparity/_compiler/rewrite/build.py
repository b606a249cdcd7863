"""Short ways to write the PostgreSQL that rules add to a tree.

Most give bare nodes, for `annotate` to type afterwards. Those from `typed` on are typed at once.
"""

from collections.abc import Callable, Iterable

from sqlglot import exp

from sqlparity._compiler.annotations import ANY_NULL_ORDER, READS_CTE, Node
from sqlparity._compiler.facts import is_nullable
from sqlparity._compiler.frontend.names.annotate import annotate
from sqlparity._compiler.frontend.types.calls import call as call
from sqlparity._compiler.frontend.types.coercion import settle
from sqlparity._compiler.frontend.types.datatypes import data_type
from sqlparity._compiler.frontend.types.infer import infer
from sqlparity._compiler.trees import chain, copy_tree, identifier, named, table_alias
from sqlparity._core.types import Kind, SqlType

_LONGEST_CHAIN = 64


def number(value: int) -> exp.Expr:
    """Make an integer literal."""
    literal = exp.Literal(this=str(abs(value)), is_string=False)
    return exp.Neg(this=literal) if value < 0 else literal


def typed_one() -> exp.Expr:
    return annotate(number(1))


def cast(value: exp.Expr, kind: Kind) -> exp.Cast:
    return exp.Cast(this=value, to=exp.DataType.build(kind.value, dialect="postgres"))


def case(*branches: tuple[exp.Expr, exp.Expr], otherwise: exp.Expr | None = None) -> exp.Case:
    ifs = [exp.If(this=condition, true=result) for condition, result in branches]
    return exp.Case(ifs=ifs, default=otherwise)


def is_null(value: exp.Expr) -> exp.Is:
    return exp.Is(this=value, expression=exp.Null())


def equals(value: exp.Expr, wanted: int) -> exp.Expr:
    return exp.EQ(this=value, expression=number(wanted))


def same(left: exp.Expr, right: exp.Expr) -> exp.Expr:
    """Compare two keys as grouping does, to which NULL equals NULL."""
    return (exp.NullSafeEQ if is_nullable(left) else exp.EQ)(this=left, expression=right)


def all_of(conditions: Iterable[exp.Expr]) -> exp.Expr:
    return chain(exp.And, conditions)


def any_of(conditions: Iterable[exp.Expr]) -> exp.Expr:
    terms = list(conditions)
    if len(terms) > _LONGEST_CHAIN:
        # Halves keep the tree shallow.
        terms = [any_of(terms[: len(terms) // 2]), any_of(terms[len(terms) // 2 :])]
    return chain(exp.Or, terms)


def copies(nodes: Iterable[exp.Expr]) -> list[exp.Expr]:
    return list(map(copy_tree, nodes))


def ascending(value: exp.Expr) -> exp.Ordered:
    """Make a sort key for which the place of NULL does not matter, and so costs nothing."""
    key = exp.Ordered(this=value, nulls_first=False)
    ANY_NULL_ORDER.set(key, True)
    return key


def over(
    function: str, partition: Iterable[exp.Expr] = (), order: Iterable[exp.Expr] = ()
) -> exp.Expr:
    """Make a typed ranking function over copies of the given keys."""
    keys = copies(order)
    window = exp.Window(
        this=call(function),
        partition_by=copies(partition),
        order=exp.Order(expressions=keys) if keys else None,
        over="OVER",
    )
    return annotate(window)


def one(name: str = "one") -> exp.Alias:
    """Make the projection of a SELECT whose rows are only counted or tested for."""
    return named(typed_one(), name)


def cte_reference(name: str, alias: str) -> exp.Table:
    table = exp.Table(this=identifier(name), alias=table_alias(alias))
    READS_CTE.set(table, True)
    return table


def select_from(source: exp.Expr | None, outputs: Iterable[exp.Expr]) -> exp.Select:
    return exp.Select(expressions=list(outputs), from_=exp.From(this=source) if source else None)


def add_condition(query: exp.Expr, condition: exp.Expr) -> None:
    """AND a condition onto WHERE."""
    where = query.args.get("where")
    whole = all_of([where.this, condition]) if where else condition
    query.set("where", exp.Where(this=annotate(whole)))


def add_cte(query: exp.Expr, name: str, body: exp.Expr) -> None:
    """Define a CTE after the query's others."""
    if not query.args.get("with_"):
        query.set("with_", exp.With())
    query.args["with_"].append("expressions", exp.CTE(this=body, alias=table_alias(name)))


def wrap(node: exp.Expr, around: Callable[[exp.Expr], exp.Expr]) -> exp.Expr:
    """Put what `around` makes of a node in the node's place, and return it."""
    hole = node.replace(exp.Null())
    return hole.replace(around(node))


def in_place_of(old: exp.Expr, new: exp.Expr) -> exp.Expr:
    """Hand over the joins that hang from the first item of a nested join."""
    move_clauses(old, new, ["joins"])
    return new


def move_clauses(source: exp.Expr, destination: exp.Expr, clauses: Iterable[str]) -> None:
    for clause in clauses:
        moved = source.args.get(clause)
        source.set(clause, None)
        destination.set(clause, moved)


def typed(node: Node) -> Node:
    """Describe a new node whose operands are described already."""
    infer(node)
    return node


def constant(value: str | int) -> exp.Expr:
    """Make a text, or a number that is not negative."""
    return settle(typed(exp.Literal(this=str(value), is_string=isinstance(value, str))))


def called(name: str, *arguments: exp.Expr) -> exp.Expr:
    """Make a call of a PostgreSQL function."""
    return typed(call(name, *arguments))


def cast_to(value: exp.Expr, wanted: SqlType) -> exp.Expr:
    """Make a cast."""
    return typed(exp.Cast(this=value, to=data_type(wanted)))


def joined(left: exp.Expr, right: exp.Expr) -> exp.Expr:
    """Make `left || right`."""
    if left.is_string and right.is_string:
        return constant(left.name + right.name)
    return typed(exp.DPipe(this=left, expression=right))
