"""PIVOT as aggregates of CASE, and UNPIVOT as a lateral VALUES."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.forms import Query
from sqlparity._translator.common.scopes import Scope, Source
from sqlparity._translator.common.standard import sources
from sqlparity._translator.common.standard.selects import select_from
from sqlparity._translator.common.text import chain, sql
from sqlparity._translator.common.writes.targets import column_named, name_node


@dataclass(frozen=True)
class Choice:
    """An item of a pivot's IN. PIVOT has its constants and a name; UNPIVOT, columns and labels."""

    values: Sequence[exp.Expr]
    name: str = ""
    labels: Sequence[exp.Expr] = ()


def parts(node: exp.Expr) -> list[exp.Expr]:
    """List what parentheses may hold."""
    return node.expressions if isinstance(node, exp.Tuple) else [node.unnest()]


def pivoted(source: Source, pivot: exp.Expr, choices: Sequence[Choice], scope: Scope) -> Query:
    """Group by every column that the pivot does not name."""
    inner, subjects = scope.inner(source), parts(pivot.args["fields"][0].this)
    named = (it for part in (*pivot.expressions, *subjects) for it in part.find_all(exp.Column))
    kept = _others(source, list(named), inner)
    items: list[exp.Expr] = [exp.Column(this=name_node(each.name)) for each in kept]
    group = exp.Group(expressions=[each.copy() for each in items]) if items else None
    for choice in choices:
        if len(choice.values) != len(subjects):
            raise scope.context.invalid(pivot, "each item of IN needs a value for each column")
        test = exp.and_(*map(_matches, subjects, choice.values))
        for measure in pivot.expressions:
            suffix = scope.context.dialect.name(measure.args.get("alias"))
            name = name_node(choice.name + (suffix and f"_{suffix}"))
            items.append(exp.Alias(this=_filtered(measure.unalias(), test, scope), alias=name))
    return select_from(source.text, exp.Select(expressions=items, group=group), inner)


def unpivoted(
    source: Source, pivot: exp.Expr, choices: Sequence[Choice], scope: Scope
) -> tuple[Query, int]:
    """Give the other columns, the labels and then the values. Return how many are others too."""
    inner = scope.inner(source)
    labels, measures = parts(pivot.args["fields"][0].this), parts(pivot.expressions[0])
    names = [(it.this if isinstance(it, exp.Column) else it).copy() for it in (*labels, *measures)]
    cells = ([*each.labels, *each.values] for each in choices)
    rows = [exp.Tuple(expressions=[it.copy() for it in each]) for each in cells]
    alias = exp.TableAlias(this=name_node("unpivoted"), columns=names)
    turned = sources.source(exp.Lateral(this=exp.Values(expressions=rows), alias=alias), inner)
    kept = _others(source, [it for each in choices for it in each.values], inner)
    inner.sources.append(turned)
    pairs = [*((source, each) for each in kept), *((turned, each) for each in turned.columns)]
    columns = [Column(it.name, it.port, inner.read(owner, it)) for owner, it in pairs]
    tests = [sql("{} IS NOT NULL", each.value) for each in columns[-len(measures) :]]
    where = () if pivot.args.get("include_nulls") else (chain("OR", tests),)
    return Query(tuple(columns), f"{source.text}\nCROSS JOIN {turned.text}", where), len(kept)


def unturned(node: exp.Expr, scope: Scope) -> tuple[exp.Expr, Scope]:
    """Return an item of FROM without its pivots, and the scope in which those are computed."""
    plain = node.copy()
    plain.set("pivots", None)
    return plain, replace(scope, sources=[], grouped={})


def _others(source: Source, named: Sequence[exp.Expr], scope: Scope) -> list[Column]:
    used = {column_named(source.columns, each, scope).name for each in named}
    return [each for each in source.columns if each.name not in used]


def _matches(subject: exp.Expr, value: exp.Expr) -> exp.Expr:
    kind = exp.Is if isinstance(value, exp.Null) else exp.EQ
    return kind(this=subject.copy(), expression=value.copy())


def _filtered(measure: exp.Expr, test: exp.Expr, scope: Scope) -> exp.Expr:
    """Have an aggregate see only the rows that pass a test."""
    measure = measure.copy()
    is_listed = isinstance(measure, exp.WithinGroup) and isinstance(measure.expression, exp.Order)
    call = measure.this if is_listed else measure
    if not isinstance(call, exp.Anonymous) or not call.expressions:
        raise scope.context.refuse(measure, "this aggregate is not translated in a PIVOT")
    argument = call.expressions[0]
    argument = argument.expressions[0] if isinstance(argument, exp.Distinct) else argument
    counted = exp.Literal.number(1) if isinstance(argument, exp.Star) else argument.copy()
    argument.replace(exp.Case(ifs=[exp.If(this=test.copy(), true=counted)]))
    return measure
