"""Source SQL in which each operation that can fail gives a stand-in instead."""

from collections.abc import Callable

from sqlglot import exp

from sqlparity._compiler.analysis.assumptions.breach_checks import name_enums
from sqlparity._compiler.analysis.constructs import ARITHMETIC
from sqlparity._compiler.annotations import ENUM_LABELS, NAME
from sqlparity._compiler.dialect import Dialect
from sqlparity._compiler.facts import facts, has_facts, type_of, with_facts_of
from sqlparity._compiler.frontend.types.calls import (
    call,
    call_name,
)
from sqlparity._compiler.frontend.types.datatypes import data_type
from sqlparity._compiler.frontend.types.overloads import MOMENTS, NUMBERS, TEXTS
from sqlparity._compiler.frontend.types.row_functions import ROW_FUNCTIONS
from sqlparity._compiler.frontend.types.signatures import FUNCTIONS
from sqlparity._compiler.printing.printer import print_tree
from sqlparity._compiler.rewrite.build import all_of, any_of, case, is_null
from sqlparity._core.cache import digest
from sqlparity._core.types import Kind
from sqlparity._syntax.queries.walks import bottom_up, nodes_of, own_nodes

STAND_INS = {
    **dict.fromkeys(NUMBERS, ("1", "-77")),
    **dict.fromkeys(TEXTS, ("a", "Zz")),
    **dict.fromkeys(MOMENTS, ("1999-12-31", "2031-07-04")),
    Kind.BOOLEAN: ("true", "false"),
    Kind.TIME: ("01:02:03", "22:33:44"),
    **dict.fromkeys((Kind.JSON, Kind.JSONB), ('{"a": 1}', "[2]")),
    Kind.UUID: ("0" * 32, "f" * 32),
}
NO_VALUES = ("generate_series", "grouping", *ROW_FUNCTIONS)
_COMPARISONS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE)
_TRY = "({parameters}) RETURNS {result} LANGUAGE plpgsql STABLE AS {body}"
_BODY = (
    "BEGIN RETURN {}; EXCEPTION WHEN data_exception OR program_limit_exceeded THEN RETURN {}; END"
)


def with_stand_ins(statement: exp.Expr, postgres: Dialect) -> tuple[list[str], list[exp.Expr]]:
    """Return the definitions of some functions, and a statement for each choice of stand-ins."""
    functions: dict[str, str] = {}

    def tried(value: exp.Expr, choice: int | None) -> exp.Expr:
        holder = exp.Paren(this=value.copy())
        for node in filter(may_raise, bottom_up(holder)):
            _try(node, choice, functions, postgres)
        inner: exp.Expr = holder.this.pop()
        return inner

    variants = []
    for choice in (None, 0, 1):
        tree = statement.copy()
        for comparison in nodes_of(tree, *_COMPARISONS) if choice is not None else ():
            _decide(comparison, bool(choice), tried)
        tree = tried(tree, choice)
        for clause in nodes_of(tree, exp.Limit, exp.Offset):
            count, other = clause.expression, exp.convert(choice)
            is_negative = exp.LT(this=count.copy(), expression=exp.convert(0))
            count.replace(case((is_negative, other), otherwise=count.copy()))
        variants.append(tree)
    return [f"CREATE OR REPLACE FUNCTION {n}{rest}" for rest, n in functions.items()], variants


def raises_unseen(node: exp.Expr) -> bool:
    """No stand-in is given for a random value, or for the checks of a domain."""
    is_domain = isinstance(node, exp.Cast) and NAME.is_on(node.to) and not ENUM_LABELS.get(node.to)
    return is_domain or (has_facts(node) and facts(node).volatile)


def _decide(test: exp.Expr, truth: bool, tried: Callable[[exp.Expr, int], exp.Expr]) -> None:
    """Give a comparison of a value that raises a stand-in too: few numbers meet `n / z = 3`."""
    inner = own_nodes(test)[1:]
    is_plain = not any(
        isinstance(each, (*_COMPARISONS, exp.Tuple, exp.Any, exp.All)) for each in inner
    )
    sides = [side for side in test.iter_expressions() if any(map(may_raise, own_nodes(side)))]
    # Once rows are grouped, a value must stay equal to its key.
    clause = test.find_ancestor(exp.Where, exp.Join, exp.Select)
    is_grouped = clause is not None and bool(clause.args.get("group"))
    if sides and is_plain and has_facts(test) and not is_grouped:
        raises = any_of(exp.NullSafeNEQ(this=tried(it, 0), expression=tried(it, 1)) for it in sides)
        is_known = exp.Not(this=is_null(tried(test, 0)))
        decided = case((all_of([raises, is_known]), exp.convert(truth)), otherwise=test.copy())
        test.replace(with_facts_of(decided, test))


def may_raise(node: exp.Expr) -> bool:
    name = call_name(node)
    is_operation = isinstance(node, (*ARITHMETIC, exp.Neg, exp.Pow, exp.Cast, exp.Like, exp.ILike))
    is_operation |= isinstance(node, exp.JSONBDeleteAtPath) or name in ("jsonb_set", "jsonb_insert")
    if not (is_operation or (name in FUNCTIONS and name not in NO_VALUES)) or not has_facts(node):
        return False
    is_typed = all(has_facts(it) and type_of(it).kind is not Kind.UNKNOWN for it in _operands(node))
    is_whole = not isinstance(node.parent, exp.Escape) and not facts(node).volatile
    return is_typed and is_whole and type_of(node).kind in STAND_INS


def _operands(node: exp.Expr) -> list[exp.Expr]:
    return [each for each in node.iter_expressions() if not isinstance(each, exp.DataType)]


def _try(node: exp.Expr, choice: int | None, functions: dict[str, str], postgres: Dialect) -> None:
    """Put a call in the node's place. Equal nodes get equal calls, as GROUP BY needs."""
    operands, result = _operands(node), type_of(node).bare
    types = [data_type(type_of(each).bare) for each in operands]
    for number, operand in enumerate(operands, 1):
        operand.replace(exp.var(f"${number}"))
    labels = ENUM_LABELS.get(node.to) if isinstance(node, exp.Cast) else None
    stand_ins = (labels[0], labels[-1]) if labels else STAND_INS[result.kind]
    stand_in = exp.Null() if choice is None else exp.Literal.string(stand_ins[choice])
    tried = node.copy()
    name_enums(tried, postgres)
    returned = tried.args["to"].copy() if labels else data_type(result)
    body = _BODY.format(print_tree(tried, postgres), stand_in.sql("postgres"))
    definition = _TRY.format(
        parameters=", ".join(print_tree(each.copy(), postgres) for each in types),
        result=print_tree(returned, postgres),
        body=exp.Literal.string(body).sql("postgres"),
    )
    name = functions.setdefault(definition, f"sqlparity_try_{digest(definition).hex()[:16]}")
    typed = (exp.Cast(this=each, to=to) for each, to in zip(operands, types, strict=True))
    node.replace(with_facts_of(call(name, *typed), node))
