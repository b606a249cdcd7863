"""ROWNUM, which is given to a row as it passes WHERE: before any grouping or sorting."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from math import ceil, floor

from sqlglot import exp

from sqlparity._core.types import Kind
from sqlparity._syntax.queries.walks import own_nodes
from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.clauses.limits import spelt_keys, with_sort_keys
from sqlparity._translator.common.forms import Query, read
from sqlparity._translator.common.names import spelt
from sqlparity._translator.common.nodes import bare
from sqlparity._translator.common.scopes import Scope, Source, embedded
from sqlparity._translator.common.standard import sources
from sqlparity._translator.common.standard.expressions import conditions, settled
from sqlparity._translator.common.text import Sql, call, sql
from sqlparity._translator.common.values import Value
from sqlparity._translator.common.writes.targets import name_node
from sqlparity._translator.oracle.clauses.rows import (
    Carried,
    Rows,
    aggregates,
    counted,
    keeps_order,
    keywords,
    put_conditions,
    ranked,
    substitute_keyword,
    tables_read,
    take_conditions,
)
from sqlparity._translator.oracle.values import conversions
from sqlparity._translator.oracle.values.sites import Site

_Kind = type[exp.Expr]
_MIRRORED: dict[_Kind, _Kind] = {
    exp.LT: exp.GT,
    exp.LTE: exp.GTE,
    exp.GT: exp.LT,
    exp.GTE: exp.LTE,
    exp.EQ: exp.EQ,
}
# How many rows pass `ROWNUM op n`. The first row that fails keeps its number, so all others fail.
_COUNTS: dict[_Kind, tuple[Callable[[int | Decimal], int | None], str]] = {
    exp.LTE: (floor, ""),
    exp.LT: (lambda n: ceil(n) - 1, ""),
    exp.EQ: (lambda n: int(n == 1), "CASE WHEN {} = 1 THEN 1 ELSE 0 END"),
    exp.GT: (lambda n: None if n < 1 else 0, "CASE WHEN {} < 1 THEN NULL ELSE 0 END"),
    exp.GTE: (lambda n: None if n <= 1 else 0, "CASE WHEN {} <= 1 THEN NULL ELSE 0 END"),
}


def sorted_rows(node: exp.Expr, scope: Scope) -> Rows:
    """Translate a FROM that is one subquery, whose order ROWNUM follows."""
    alias, _ = sources.alias_of(node, scope)
    query = settled(replace(scope, sources=[]).query(node.this), node, scope)
    port = scope.alias(alias or "q")
    wider, keys = with_sort_keys(query, port)
    wider = wider if wider.ending else replace(wider, order=())
    text, width = f"{wider.subquery} AS {spelt(port)}", len(query.columns)
    # A source with no text has its star written out, which leaves the added keys behind.
    scope.sources.append(
        Source(alias, port, wider.columns[:width], text * (not wider.columns[width:]))
    )
    return Rows(text, scope, keys)


def numbered(node: exp.Expr, rows: Rows) -> Rows:
    """Take ROWNUM out of a SELECT, and return the rows that the rest of it works on."""
    count = _take_limit(node, rows.scope)
    ending = (f"LIMIT {count}",) if count else ()
    number = ranked(Sql(f"row_number() OVER ({spelt_keys(rows.order)})"), Kind.BIGINT)
    if not _needs_subquery(node, is_limited=bool(count)):
        substitute_keyword(node, "ROWNUM", number)
        return replace(rows, ending=ending)
    where = conditions(node.args.pop("where", None), rows.scope)
    carried, column = Carried(node, rows.scope, ["rownum"]), Column("", "rownum", number)
    columns = carried.columns + ((column,) if keywords(node, "ROWNUM") else ())
    columns = columns or (Column("", "", counted(Sql("1"))),)
    order = tuple(rows.order) if count else ()
    inner = Query(columns, rows.from_, where, order=order, ending=ending)
    alias = rows.scope.alias("q")
    substitute_keyword(node, "ROWNUM", read(column, alias))
    return Rows(f"{inner.subquery} AS {spelt(alias)}", carried.seen_in(alias), [], rows.with_)


def take_from_write(node: exp.Expr, scope: Scope) -> None:
    """Take ROWNUM out of an UPDATE or a DELETE. If only WHERE has it, it is a row limit."""
    if uses := [it for each in node.expressions for it in keywords(each, "ROWNUM")]:
        _join_numbered_rows(node)
        for each in uses:
            each.replace(exp.Column(this=name_node("ROWNUM")))
    elif keywords(node, "ROWNUM"):
        count = _take_limit(node, scope)
        node.set("limit", count and exp.Fetch(count=embedded(counted(count))))


def _join_numbered_rows(update: exp.Expr) -> None:
    """Number the rows that WHERE picks in a subquery, and join that by their addresses."""
    outputs = [exp.Alias(this=exp.Var(this=it), alias=name_node(it)) for it in ("ROWID", "ROWNUM")]
    table, where = exp.From(this=update.this.copy()), update.args.pop("where", None)
    rows = exp.Select(expressions=outputs, from_=table, where=where)
    alias = exp.TableAlias(this=name_node("NUMBERED"))
    update.set("from_", exp.From(this=exp.Subquery(this=rows, alias=alias)))
    same = exp.EQ(this=exp.Var(this="ROWID"), expression=exp.Column(this=name_node("ROWID")))
    put_conditions(update, [same])


def bound_of(test: exp.Expr, words: Sequence[str]) -> tuple[_Kind, exp.Expr] | None:
    """Read a comparison as `ROWNUM op n`, whichever way round it is written."""
    if type(test) not in _MIRRORED:
        return None
    forms = (
        (type(test), test.this, test.expression),
        (_MIRRORED[type(test)], test.expression, test.this),
    )
    for kind, subject, bound in forms:
        is_subject = isinstance(bare(subject), exp.Var) and bare(subject).name in words
        if is_subject and not any(keywords(bound, word) for word in words):
            return kind, bound
    return None


def count_within(kind: _Kind, node: exp.Expr, scope: Scope, least: int = 0) -> Sql | None:
    """Count the rows that pass a bound, or give nothing if all do."""
    bound, (count, template) = as_number(node, scope), _COUNTS[kind]
    if not isinstance(bound.constant, str | None):
        passed = count(bound.constant)
        return None if passed is None else Sql(str(max(passed, least)))
    if template:
        return sql(template, bound)
    whole = bound if bound.held.is_integer else call("ceil" if kind is exp.LT else "floor", [bound])
    return sql("GREATEST({}, {})", sql("{} - 1", whole) if kind is exp.LT else whole, least)


def as_number(node: exp.Expr, scope: Scope) -> Value:
    return conversions.as_number(Site(node, scope), scope.value(node))


def _take_limit(node: exp.Expr, scope: Scope) -> Sql | None:
    counts, rest = list[Sql](), []
    for test in (it for each in take_conditions(node) for it in _as_comparisons(each)):
        if not keywords(test, "ROWNUM"):
            rest.append(test)
            continue
        found = bound_of(test, ["ROWNUM"])
        if not found or tables_read(test, scope):
            reason = "ROWNUM is translated in WHERE only if it is compared with a fixed number"
            raise scope.context.refuse(test, reason, "number the rows in a subquery")
        counts += filter(None, [count_within(*found, scope)])
    put_conditions(node, rest)
    if all(each.text.isdigit() for each in counts):
        return min(counts, key=lambda each: int(each.text), default=None)
    return call("LEAST", counts) if counts[1:] else counts[0]


def _as_comparisons(test: exp.Expr) -> list[exp.Expr]:
    if not isinstance(test, exp.Between) or not keywords(test.this, "ROWNUM"):
        return [test]
    ends = (exp.GTE, test.args["low"]), (exp.LTE, test.args["high"])
    return [kind(this=test.this.copy(), expression=end) for kind, end in ends]


def _needs_subquery(node: exp.Expr, *, is_limited: bool) -> bool:
    has_windows = any(isinstance(each, exp.Window) for each in own_nodes(node))
    is_grouped = node.args.get("group") or aggregates(node)
    return bool(has_windows or is_grouped or (is_limited and not keeps_order(node)))
