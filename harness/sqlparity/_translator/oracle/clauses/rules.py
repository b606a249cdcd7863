"""Leads from each of Oracle's own clauses to its translation."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._core.scripts import Statement
from sqlparity._translator.common import sources
from sqlparity._translator.common.clauses import limits, pivots
from sqlparity._translator.common.clauses.batches import Calls
from sqlparity._translator.common.clauses.pivots import Choice, name_node, parts
from sqlparity._translator.common.dialect import ClauseRules
from sqlparity._translator.common.forms import Query, read
from sqlparity._translator.common.scopes import Scope, Source
from sqlparity._translator.common.selects import select_from
from sqlparity._translator.common.text import Sql, case, sql
from sqlparity._translator.common.values import Value
from sqlparity._translator.common.writes.statements import WRITES
from sqlparity._translator.common.writes.targets import ONE_SESSION, ROW_ADDRESS
from sqlparity._translator.oracle.clauses import hierarchies, outer_joins, row_numbers
from sqlparity._translator.oracle.clauses.batches import OracleBatch
from sqlparity._translator.oracle.clauses.rows import Rows, is_aggregate, keywords, own_nodes


class Clauses(ClauseRules):
    def script(self, calls: Calls, scope: Scope) -> list[Statement]:
        return OracleBatch(scope).run(calls)

    def query(self, node: exp.Expr, scope: Scope) -> Query:
        if not node.args.get("locks"):
            return super().query(node, scope)
        node = node.copy()
        lock = node.args.pop("locks")[0]
        query = super().query(node, scope)
        scope.context.assume(ONE_SESSION, lock)
        is_simple = not node.args.get("joins") and isinstance(_first(node), exp.Table)
        is_plain = is_simple and not any(isinstance(it, exp.Window) for it in own_nodes(node))
        if not is_plain or keywords(node, "ROWNUM") or query.with_:
            return query
        return replace(query, ending=(*query.ending, "FOR UPDATE"))

    def select(self, node: exp.Select, scope: Scope) -> Query:
        if _has_nested_aggregates(node):
            return scope.query(_in_two_levels(node.copy()))
        is_numbered = bool(keywords(node, "ROWNUM"))
        is_joined = node.args.get("where") and outer_joins.marked(node.args["where"])
        if not (is_numbered or is_joined or node.args.get("connect") or _reads_dummy(node)):
            return super().select(node, scope)
        node = node.copy()
        rows = _rows(node, scope.inner())
        if keywords(node, "ROWNUM"):
            rows = row_numbers.numbered(node, rows)
        keeps_order = row_numbers.keeps_order(node, rows.order)
        query = select_from(rows.from_, node, rows.scope)
        query = replace(query, order=tuple(rows.order)) if keeps_order else query
        return replace(query, with_=rows.with_, is_recursive=bool(rows.with_), ending=rows.ending)

    def source(self, node: exp.Expr, scope: Scope) -> Source:
        if turns := node.args.get("pivots"):
            plain, around = pivots.unturned(node, scope)
            source = self.source(plain, around)
            for pivot in turns:
                source = sources.query_source(_turned(source, pivot, around), pivot, scope)
            return source
        if _is_dual(node):
            dummy = exp.Alias(this=exp.Literal.string("X"), alias=name_node("DUMMY"))
            alias = node.args.get("alias") or exp.TableAlias(this=node.this)
            node = exp.Subquery(this=exp.Select(expressions=[dummy]), alias=alias.copy())
        return super().source(node, scope)

    def value(self, node: exp.Expr, scope: Scope) -> Value | None:
        word = node.expression if isinstance(node, exp.Dot) else node
        if isinstance(word, exp.Var) and word.name == "ROWID":
            return _row_address(node, scope)
        return None

    def limited(self, query: Query, node: exp.Expr, scope: Scope) -> Query:
        """A fraction is cut off, a negative number is 0, and NULL leaves no row."""
        limit, offset = node.args.get("limit"), node.args.get("offset")
        if not limit and not offset:
            return query
        given, count = limit and limit.args.get("count"), Sql("1") if limit else None
        if given and given.meta_get("value"):
            count = scope.value(given)
        elif given and limits.option(node, "percent"):
            percent = row_numbers.as_number(given, scope)
            if isinstance(percent.constant, str | None) or percent.constant < 0:
                percent = percent.wrapped("GREATEST({}, 0)")
            count = limits.share_of(query, percent, given, scope)
        elif given:
            count = row_numbers.count_within(exp.LTE, given, scope)
        skipped = offset and row_numbers.count_within(exp.LTE, offset.expression, scope)
        if offset and (start := scope.value(offset.expression)).nullable:
            count = case([(sql("{} IS NULL", start), Sql("0"))], count)
        return limits.limited(query, count, skipped, ties=limits.option(node, "with_ties"))


def _first(node: exp.Expr) -> exp.Expr | None:
    first: exp.Expr | None = node.args["from_"].this if node.args.get("from_") else None
    return first


def _is_dual(node: exp.Expr | None) -> bool:
    return (
        isinstance(node, exp.Table)
        and node.name.upper() == "DUAL"
        and node.db.upper() in ("", "SYS")
    )


def _reads_dummy(node: exp.Expr) -> bool:
    if not _is_dual(_first(node)):
        return False
    is_named = any(each.name.upper() == "DUMMY" for each in node.find_all(exp.Column))
    return is_named or any(each.is_star for each in node.expressions)


def _rows(node: exp.Expr, scope: Scope) -> Rows:
    first, joins = node.args["from_"].this, node.args.get("joins") or []
    is_one_row = _is_dual(first) and not joins and not _reads_dummy(node)
    if node.args.get("connect") and is_one_row and (found := hierarchies.series(node, scope)):
        return found
    is_sorted = isinstance(first, exp.Subquery) and first.this.args.get("order")
    if is_sorted and not (joins or first.args.get("pivots") or node.args.get("connect")):
        return row_numbers.sorted_rows(first, scope)
    if node.args.get("where") and outer_joins.marked(node.args["where"]):
        rows = Rows(outer_joins.from_clause(node, scope), scope)
    else:
        rows = Rows(sources.from_clause(first, joins, scope), scope)
    return hierarchies.Hierarchy(node, rows).rows() if node.args.get("connect") else rows


def _row_address(node: exp.Expr, scope: Scope) -> Value:
    """A row's address is another in PostgreSQL, so it serves only to tell rows apart in a write."""
    named = exp.Column(
        this=name_node(""), table=node.this.copy() if isinstance(node, exp.Dot) else None
    )
    found = next(filter(None, (level.named(named) for level in scope.levels())), [])
    tables = [
        each for each in found if each.name and each.relation and each.relation.kind == "table"
    ]
    if (
        len(tables) != 1
        or not isinstance(node.root(), WRITES)
        or not node.find_ancestor(exp.Where, exp.Merge)
    ):
        reason = "ROWID is translated only where a write picks the rows of a table by it"
        raise scope.context.refuse(node, reason, "use a key")
    return read(ROW_ADDRESS, tables[0].port)


def _turned(source: Source, pivot: exp.Expr, scope: Scope) -> Query:
    name, items = scope.context.dialect.name, pivot.args["fields"][0].expressions
    if not pivot.args.get("unpivot"):
        named = ((parts(it.unalias()), name(it.args.get("alias"))) for it in items)
        choices = [
            Choice(values, alias or "_".join(it.sql() for it in values)) for values, alias in named
        ]
        return pivots.pivoted(source, pivot, choices, scope)
    choices = []
    for item in items:
        columns = parts(item.unalias())
        label = exp.Literal.string("_".join(name(each.this) for each in columns))
        choices.append(Choice(columns, labels=parts(item.args.get("alias") or label)))
    return pivots.unpivoted(source, pivot, choices, scope)[0]


def _inner_aggregates(node: exp.Expr) -> list[exp.Expr]:
    """List the aggregates of a select list that hold another."""
    found = (
        it for item in node.expressions if not isinstance(item, exp.Query) for it in own_nodes(item)
    )
    return [
        it
        for it in found
        if is_aggregate(it) and any(is_aggregate(each) for each in own_nodes(it) if each is not it)
    ]


def _has_nested_aggregates(node: exp.Expr) -> bool:
    return bool(node.args.get("group") and _inner_aggregates(node))


def _in_two_levels(node: exp.Expr) -> exp.Expr:
    """Write `MAX(COUNT(*)) ... GROUP BY` as an aggregate of a grouped subquery."""
    items, values = node.expressions, list[exp.Expr]()
    found = [it for item in items for it in own_nodes(item) if is_aggregate(it)]
    for outer in [
        it
        for it in found
        if not any(it.find_ancestor(type(it)) is each or _is_within(it, each) for each in found)
    ]:
        for argument in (it for it in outer.expressions if not it.is_star):
            name = name_node(f"VALUE_{len(values) + 1}")
            values.append(exp.Alias(this=argument.copy(), alias=name))
            argument.replace(exp.Column(this=name.copy()))
    node.set("expressions", values)
    for clause in ("with_", "order", "limit", "offset"):
        node.set(clause, None)
    return exp.Select(expressions=items, from_=exp.From(this=exp.Subquery(this=node)))


def _is_within(node: exp.Expr, other: exp.Expr) -> bool:
    return node is not other and any(each is node for each in other.walk())
