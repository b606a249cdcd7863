"""Row limits, and the order of a subquery where the query around it depends on that."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.forms import Query, SortKey, read
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.text import Binding, Sql, enclosed, sql
from sqlparity._translator.common.values import Value


def option(node: exp.Expr, name: str) -> bool:
    """Tell whether a query's TOP or FETCH says `percent` or `with_ties`."""
    limit = node.args.get("limit")
    options = limit and limit.args.get("limit_options")
    return bool(options and options.args.get(name))


def limited(query: Query, count: Sql | None, offset: Sql | None, *, ties: bool = False) -> Query:
    query = query.nested() if query.ending else query
    ending = [f"OFFSET {offset}"] if offset else []
    if count and ties and query.order:
        is_bare = count.text.isdigit() or (count.binding is Binding.ATOM and count.text[0] == "(")
        ending.append(f"FETCH FIRST {count if is_bare else enclosed(count.text)} ROWS WITH TIES")
    elif count:
        ending.insert(0, f"LIMIT {count}")
    if remark := next((it.remark for it in (count, offset) if it and it.remark), ""):
        ending[0] = remark + ending[0]
    return replace(query, ending=tuple(ending))


def share_of(query: Query, percent: Value, node: exp.Expr, scope: Scope) -> Sql:
    """Count a percentage of a query's rows, rounded up."""
    count = percent.written(sql("ceil(count(*) * {} / 100.0)", percent))
    rows = (query if query.ending else replace(query, order=())).nested()
    counted = replace(rows, columns=(Column("", "", count),))
    return scope.context.bounded(count.written(counted.subquery), node)


def with_sort_keys(query: Query, alias: str) -> tuple[Query, list[SortKey]]:
    """Make each sort key of a query an output, and return the keys as they read from outside."""
    hidden = [key for key in query.order if key.position is None]
    extra = tuple(Column("", "sort_key", key.value) for key in hidden)
    wider = replace(query, columns=query.columns + extra).renamed()
    spare = iter(wider.columns[len(query.columns) :])
    keys = []
    for key in query.order:
        column = next(spare) if key.position is None else wider.columns[key.position]
        keys.append(SortKey(read(column, alias), key.direction))
    return wider, keys


def spelt_keys(keys: list[SortKey]) -> str:
    """Write the ORDER BY of a window or an aggregate, if there are keys."""
    texts = ", ".join((key.qualified or key.value.text) + key.direction for key in keys)
    return texts and f"ORDER BY {texts}"
