"""The functions that choose among their arguments, where T-SQL has its own rule for the type."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.scopes import embedded
from sqlparity._translator.common.standard import calls
from sqlparity._translator.common.text import Sql, call
from sqlparity._translator.common.values import TEXT, UNKNOWN, UNTYPED, Value, merged
from sqlparity._translator.tsql.values import collations, types
from sqlparity._translator.tsql.values.conversions import alike, as_integer, converted
from sqlparity._translator.tsql.values.sites import ANY_NUMBER, Function, Site
from sqlparity._translator.tsql.values.types import Family, family, guessed


def _is_null(at: Site) -> Value:
    """Unlike COALESCE, it gives the replacement the type of the first value."""
    value, other = at.arguments
    if value.type == UNTYPED:
        return calls.coalesced(at.arguments, at.node, at.scope)
    type_ = replace(value.type, length=None) if family(value.type) is Family.INTEGER else value.type
    other = converted(guessed(other, type_), type_, at, loose=True)
    if family(type_) is Family.TEXT:
        type_ = collations.labelled(type_, [value, other], at)
    result = merged([value, other]).written(call("COALESCE", [value, other]))
    return replace(result, type=type_, nullable=value.nullable and other.nullable)


def _if(at: Site) -> Value:
    test, *results = at.node.expressions
    values = [at.scope.value(each) for each in results]
    return calls.chosen([at.scope.condition(test)], values, at.node, at.scope)


def _choose(at: Site) -> Value:
    index, *values = at.arguments
    numbers = [Sql(str(each + 1)) for each in range(len(values))]
    return calls.chosen(numbers, values, at.node, at.scope, as_integer(index, at))


def _extreme(at: Site) -> Value:
    values = alike(at.arguments, at)
    if family(values[0].type) is Family.UUID:
        raise at.refuse(f"{at.name} of a uniqueidentifier is not translated")
    if family(values[0].type) is Family.TEXT:
        values = collations.following(values, at, orders=True)
    return merged(values).written(call(at.name, values))


def _of_another_row(at: Site) -> Value:
    """The default of LAG and LEAD gets the type of their value, which must have one."""
    values = list(at.arguments)
    if values[0].held == UNKNOWN and family(values[0].type) is Family.TEXT:
        values[0] = replace(values[0].wrapped("{}::text"), held=TEXT)
    values[2:] = [converted(each, values[0].type, at) for each in values[2:]]
    node = exp.Anonymous(this=at.name, expressions=[embedded(each) for each in values])
    return calls.value(node, at.scope)


def _count_big(at: Site) -> Value:
    node = at.node.copy()
    node.set("this", "COUNT")
    return replace(calls.value(node, at.scope), type=types.BIGINT)


FUNCTIONS: dict[str, Function] = {
    "ISNULL": (2, 2, _is_null),
    "IIF": (3, 3, _if),
    "CHOOSE": (2, ANY_NUMBER, _choose),
    "COUNT_BIG": (1, 1, _count_big),
    **dict.fromkeys(("GREATEST", "LEAST"), (1, ANY_NUMBER, _extreme)),
    **dict.fromkeys(("LAG", "LEAD"), (1, 3, _of_another_row)),
    **dict.fromkeys(("FIRST_VALUE", "LAST_VALUE"), (1, 1, _of_another_row)),
}
