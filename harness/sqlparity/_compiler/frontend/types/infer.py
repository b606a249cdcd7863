"""The facts of a value, from those of its operands."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sqlglot import exp

from sqlparity._compiler.annotations import ENUM_LABELS
from sqlparity._compiler.collations import RULES, Collation
from sqlparity._compiler.facts import (
    FACTS,
    UNKNOWN,
    Digits,
    Facts,
    facts,
    has_facts,
    type_of,
    with_facts,
)
from sqlparity._compiler.frontend.json import operations as json
from sqlparity._compiler.frontend.types import (
    array_operations,
    arrays,
    bits,
    coercion,
    functions,
    operators,
    predicates,
)
from sqlparity._compiler.frontend.types.constants import number_of
from sqlparity._compiler.frontend.types.datatypes import BOOLEAN, NUMERIC, TEXT, sql_type
from sqlparity._compiler.frontend.types.derived import computed
from sqlparity._compiler.frontend.types.fields import field_name, has_field
from sqlparity._compiler.frontend.types.overloads import MOMENTS
from sqlparity._compiler.frontend.types.sizes import with_size
from sqlparity._compiler.places import invalid
from sqlparity._core.types import Kind, SqlType
from sqlparity._syntax.queries.walks import children

_HAVE_FIELDS = (*MOMENTS, Kind.TIME, Kind.INTERVAL, Kind.UNKNOWN)
_FIELD_DIGITS = {"second": Digits(2, 6), "millisecond": Digits(5, 3), "epoch": Digits(19, 6)}
CLOCKS: dict[type[exp.Expr], Kind] = {
    exp.CurrentDate: Kind.DATE,
    exp.CurrentTimestamp: Kind.TIMESTAMPTZ,
    exp.Localtimestamp: Kind.TIMESTAMP,
    exp.Localtime: Kind.TIME,
}


def infer(node: exp.Expr) -> Facts:
    """Describe a value whose operands are described already. They may be converted in place.

    A value of a type that we do not model is `UNKNOWN`; only PostgreSQL will run it.
    """
    describe = _DESCRIBERS.get(type(node), lambda _: Facts(UNKNOWN))
    special = json.describe(node) or array_operations.describe(node) or bits.operation(node)
    known = with_size(node, special or describe(node))
    if not known.volatile and any(each.volatile for each in FACTS.among(children(node))):
        known = replace(known, volatile=True)
    with_facts(node, known)
    return known


def _literal(node: exp.Expr) -> Facts:
    number = number_of(node)
    if number is not None:
        return operators.number_literal(node, number)
    return Facts(
        UNKNOWN,
        nullable=False,
        longest=len(node.name),
        may_be_empty=not node.name,
        may_end_in_space=node.name.endswith(" "),
    )


def _cast(node: exp.Cast) -> Facts:
    wanted = sql_type(node.to)
    coercion.check_labels([node.this], ENUM_LABELS.get(node.to) or ())
    if isinstance(node.this, exp.Null):
        return coercion.cast_facts(coercion.coerce(node.this, wanted), wanted)
    return coercion.cast_facts(coercion.settle(node.this), wanted)


def _case(node: exp.Case) -> Facts:
    whens = node.args["ifs"]
    if node.this:
        coercion.make_comparable([coercion.settle(node.this), *(when.this for when in whens)])
    else:
        for when in whens:
            coercion.assign(when.this, BOOLEAN)
    results = [when.args["true"] for when in whens]
    if default := node.args.get("default"):
        # PostgreSQL weighs the ELSE first, which decides between char and text.
        return coercion.unify([default, *results])
    known = coercion.unify(results)
    return replace(known, type=known.type.bare, nullable=True)


def _extract(node: exp.Extract) -> Facts:
    source = facts(node.expression)
    if coercion.is_untyped(node.expression) or source.type.kind not in _HAVE_FIELDS:
        raise invalid(node, f"cannot extract a field from {source.type}")
    name = field_name(node.this.name)
    if not has_field(source.type.kind, name):
        raise invalid(node, f"a value of type {source.type} has no field '{node.this.name}'")
    digits = _FIELD_DIGITS.get(name, Digits(10, 0))
    if source.type.kind is Kind.DATE:
        digits = replace(digits, scale=0)
    return replace(computed(NUMERIC, [source]), digits=digits)


def _at_time_zone(node: exp.AtTimeZone) -> Facts:
    return functions.apply_signature(node, "timezone", [node.args["zone"], node.this])


def _filter(node: exp.Filter) -> Facts:
    coercion.assign(node.expression.this, BOOLEAN)
    return facts(node.this)


def _collate(node: exp.Collate) -> Facts:
    known = facts(coercion.coerce(node.this, TEXT) if type_of(node.this) == UNKNOWN else node.this)
    rules = RULES.get(node)
    return replace(known, collation=Collation(rules, is_explicit=True)) if rules else known


def _tuple(node: exp.Tuple) -> Facts:
    return computed(UNKNOWN, [facts(each) for each in node.expressions if has_facts(each)])


_COMPARISONS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.In, exp.Between)
_BITWISE = (exp.BitwiseAnd, exp.BitwiseOr, exp.BitwiseXor)
_MATCHES = (exp.Like, exp.ILike, exp.SimilarTo, exp.RegexpLike, exp.RegexpILike)
_DESCRIBERS: dict[type, Callable[[Any], Facts]] = {
    exp.Literal: _literal,
    exp.Null: lambda _: Facts(UNKNOWN, longest=0, digits=Digits(1, 0)),
    exp.Boolean: lambda _: Facts(BOOLEAN, nullable=False),
    exp.Interval: lambda _: Facts(SqlType(Kind.INTERVAL), nullable=False),
    exp.Exists: lambda _: Facts(BOOLEAN, nullable=False),
    exp.Overlaps: lambda _: Facts(BOOLEAN),
    exp.Paren: lambda node: facts(node.this),
    exp.Window: lambda node: facts(node.this),
    exp.Cast: _cast,
    exp.Array: arrays.array_facts,
    exp.Case: _case,
    exp.Extract: _extract,
    exp.AtTimeZone: _at_time_zone,
    exp.Filter: _filter,
    exp.Collate: _collate,
    exp.Tuple: _tuple,
    exp.Anonymous: functions.function,
    exp.WithinGroup: functions.within_group,
    exp.Pow: lambda node: functions.apply_signature(node, "power", [node.this, node.expression]),
    exp.DPipe: operators.concatenation,
    exp.Is: predicates.is_test,
    exp.Escape: predicates.escape,
    **dict.fromkeys(CLOCKS, lambda node: Facts(SqlType(CLOCKS[type(node)]), nullable=False)),
    **dict.fromkeys((exp.Neg, exp.Pos, exp.BitwiseNot), operators.prefix),
    **dict.fromkeys((exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Mod), operators.arithmetic),
    **dict.fromkeys((*_BITWISE, exp.BitwiseLeftShift, exp.BitwiseRightShift), operators.bitwise),
    **dict.fromkeys((*_COMPARISONS, exp.NullSafeEQ, exp.NullSafeNEQ), predicates.comparison),
    **dict.fromkeys((exp.And, exp.Or, exp.Not), predicates.connective),
    **dict.fromkeys(_MATCHES, predicates.pattern_match),
}
