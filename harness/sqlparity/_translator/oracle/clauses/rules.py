"""Leads from each of Oracle's own clauses to its translation."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._core.scripts import Statement
from sqlparity._syntax.queries.walks import own_nodes
from sqlparity._translator.common.assumptions import ONE_SESSION
from sqlparity._translator.common.clauses import limits, pivots
from sqlparity._translator.common.clauses.batches import Calls
from sqlparity._translator.common.clauses.pivots import Choice, parts
from sqlparity._translator.common.forms import Query, read
from sqlparity._translator.common.scopes import Scope, Source, embedded
from sqlparity._translator.common.standard import sources
from sqlparity._translator.common.standard.rules import StandardClauses
from sqlparity._translator.common.text import Sql, case, sql
from sqlparity._translator.common.values import Value
from sqlparity._translator.common.writes.statements import WRITES
from sqlparity._translator.common.writes.targets import ROW_ADDRESS, name_node
from sqlparity._translator.oracle.clauses import row_numbers
from sqlparity._translator.oracle.clauses.batches import OracleBatch
from sqlparity._translator.oracle.clauses.rows import keywords
from sqlparity._translator.oracle.clauses.selects import is_dual, select
from sqlparity._translator.oracle.values import constants
from sqlparity._translator.oracle.values.conversions import varying

_LISTS = {"SYS.ODCINUMBERLIST": "TO_NUMBER", "SYS.ODCIVARCHAR2LIST": "TO_CHAR"}
_DUMMY = varying(constants.text("X"))


class Clauses(StandardClauses):
    def script(self, calls: Calls, scope: Scope) -> list[Statement]:
        return OracleBatch(scope).run(calls)

    def query(self, node: exp.Expr, scope: Scope) -> Query:
        if not node.args.get("locks"):
            return super().query(node, scope)
        node = node.copy()
        lock = node.args.pop("locks")[0]
        query = super().query(node, scope)
        scope.context.assume(ONE_SESSION, lock)
        # PostgreSQL locks only rows that are plainly those of one table.
        items = [each for each in own_nodes(node) if isinstance(each, exp.Table | exp.Subquery)]
        is_plain = [type(each) for each in items] == [exp.Table] and not node.find(exp.Window)
        if not is_plain or keywords(node, "ROWNUM") or query.with_:
            return query
        return replace(query, ending=(*query.ending, f"FOR UPDATE {lock.text('wait')}".strip()))

    def select(self, node: exp.Select, scope: Scope) -> Query:
        return select(node, scope)

    def source(self, node: exp.Expr, scope: Scope) -> Source:
        if turns := node.args.get("pivots"):
            plain, around = pivots.unturned(node, scope)
            source = self.source(plain, around)
            for pivot in turns:
                source = sources.query_source(_turned(source, pivot, around), pivot, scope)
            return source
        if is_dual(node):
            dummy = exp.Alias(this=embedded(_DUMMY), alias=name_node("DUMMY"))
            alias = node.args.get("alias") or exp.TableAlias(this=node.this)
            node = exp.Subquery(this=exp.Select(expressions=[dummy]), alias=alias.copy())
        return super().source(_unnested(node) or node, scope)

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


def _unnested(node: exp.Expr) -> exp.Expr | None:
    """Make VALUES of TABLE over a built-in list, or a subquery if that is cast from a MULTISET."""
    if not isinstance(node.this, exp.Anonymous) or node.this.name.upper() != "TABLE":
        return None
    given = node.this.expressions[0].copy()
    kind = given.args["to"].text("kind") if isinstance(given, exp.Cast) else given.name
    if not (function := _LISTS.get(kind.upper().replace(" ", ""))):
        return None
    if isinstance(given, exp.Anonymous) and given.expressions:
        items = [it.copy() for it in given.expressions]
        rows: exp.Expr = exp.Values(expressions=[exp.Tuple(expressions=[it]) for it in items])
    elif isinstance(given.this, exp.Array) and isinstance(given.this.expressions[0], exp.Select):
        rows = exp.Subquery(this=given.this.expressions[0])
        items = [each.unalias() for each in rows.this.expressions]
    else:
        return None
    for item in items:
        item.replace(exp.Anonymous(this=function, expressions=[item.copy()]))
    name = (node.args.get("alias") or exp.TableAlias(this=name_node("LIST"))).this.copy()
    alias = exp.TableAlias(this=name, columns=[name_node("COLUMN_VALUE")])
    return exp.Lateral(this=rows, alias=alias)


def _row_address(node: exp.Expr, scope: Scope) -> Value:
    """A row's address is another in PostgreSQL, so it serves only to tell rows apart in a write."""
    named = exp.Column(
        this=name_node(""), table=node.this.copy() if isinstance(node, exp.Dot) else None
    )
    found = next(filter(None, (level.named(named) for level in scope.levels())), [])
    tables = [
        each for each in found if each.name and each.relation and each.relation.kind == "table"
    ]
    root = node.root()
    # The only FROM that an UPDATE may have is the one that numbers its rows.
    picks_rows = node.find_ancestor(exp.Where, exp.Merge) or root.args.get("from_")
    if len(tables) != 1 or not isinstance(root, WRITES) or not picks_rows:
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
        if not all(isinstance(each, exp.Column) for each in columns):
            raise scope.context.invalid(item, "the IN of an UNPIVOT takes columns")
        label = exp.Literal.string("_".join(name(each.this) for each in columns))
        choices.append(Choice(columns, labels=parts(item.args.get("alias") or label)))
    return pivots.unpivoted(source, pivot, choices, scope)[0]
