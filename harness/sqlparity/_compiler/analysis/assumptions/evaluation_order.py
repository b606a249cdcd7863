"""Source SQL that tells whether an error on one side only comes of a value that nothing needs.

Where the source raises, each operation that can fail is made to give a stand-in instead. If other
stand-ins give another outcome, every database must compute the value, and so must raise.

Where it does not, each SELECT's values are computed with no WHERE below them, as they are by a
database that filters late. A CASE still guards its branches. A write's values are computed with
NULL for each column, and held to their columns' widths, as they may be with no row to write.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.analysis.assumptions.breach_checks import name_enums, runnable
from sqlparity._compiler.analysis.assumptions.guarantees import longest_stored
from sqlparity._compiler.analysis.assumptions.stand_ins import (
    NO_VALUES,
    STAND_INS,
    may_raise,
    raises_unseen,
    with_stand_ins,
)
from sqlparity._compiler.analysis.assumptions.uses import STATEMENTS
from sqlparity._compiler.analysis.changes import assignments
from sqlparity._compiler.analysis.scripts import Analysis
from sqlparity._compiler.breaches import EVALUATION_ORDER
from sqlparity._compiler.catalog import Bound
from sqlparity._compiler.dialect import Dialect
from sqlparity._compiler.facts import facts, has_facts, type_of
from sqlparity._compiler.frontend.types.calls import (
    call,
    call_name,
    is_aggregate,
    is_window_function,
)
from sqlparity._compiler.frontend.types.datatypes import TEXT, data_type
from sqlparity._compiler.printing.printer import print_tree
from sqlparity._compiler.rewrite.build import wrap
from sqlparity._compiler.rewrite.queries.scopes import clause_nodes, outer_columns, source_names
from sqlparity._compiler.writes import writes_in, written_table
from sqlparity._core.compiled import Assumption, OrderCheck
from sqlparity._core.scripts import Statement
from sqlparity._core.types import Kind
from sqlparity._syntax.queries.walks import all_nodes, nodes_of, own_nodes

_BREACH, _DATA_ERROR = r"22P02: .*sqlparity breach", r"2[12]\w{3}: "
_CLAUSES = ("expressions", "where", "group", "having", "order")
_COMPARISON = """SELECT CASE WHEN count(DISTINCT answer) = 1 THEN min('sqlparity breach')::int END
FROM ({}) AS answers (answer)"""


def order_check(analysis: Analysis, source_raises: bool, postgres: Dialect) -> OrderCheck | None:
    """Say how PostgreSQL can test the assumption; None if it cannot."""
    *earlier, last = analysis.script.steps
    action = analysis.statements[-1].action
    tree = action.tree if isinstance(action, Bound) else None
    if not (isinstance(last, Statement) and tree):
        return None
    if source_raises and any(map(raises_unseen, all_nodes(tree))):
        return None
    is_write = bool(writes_in(tree))
    if source_raises and is_write:
        functions, variants = with_stand_ins(tree, postgres)
        runs = [[*functions, print_tree(runnable(each, postgres), postgres)] for each in variants]
    elif source_raises:
        runs = [_compare_stand_ins(tree, postgres)]
    else:
        runs = [list((_without_rows if is_write else _unfiltered)(tree, postgres))]
    if not all(runs):
        return None
    error = _BREACH if source_raises else _DATA_ERROR
    text = STATEMENTS[EVALUATION_ORDER]
    return OrderCheck(
        Assumption(EVALUATION_ORDER, text, last.location, source_error=error),
        tuple((*earlier, *(replace(last, text=sql) for sql in run)) for run in runs),
    )


def _compare_stand_ins(query: exp.Expr, postgres: Dialect) -> list[str]:
    functions, variants = with_stand_ins(query, postgres)
    rows = (print_tree(runnable(each, postgres), postgres) for each in variants)
    answers = (f"SELECT ARRAY(SELECT whole::text FROM ({each}\n) AS whole)" for each in rows)
    return [*functions, _COMPARISON.format("\nUNION ALL ".join(answers))]


def _without_rows(statement: exp.Expr, postgres: Dialect) -> Iterator[str]:
    for write in writes_in(statement):
        table = written_table(write)
        for name, value in assignments(write):
            given, column = value.unalias(), table.by_name[name]
            if not has_facts(given) or facts(given).volatile or given.find(exp.Query):
                continue
            if any(map(_reads_other_rows, all_nodes(given))):
                continue
            text = exp.Cast(this=given.copy(), to=data_type(TEXT))
            for read in nodes_of(text, exp.Column):
                read.replace(_null_for(read))
            name_enums(text, postgres)
            is_sized = column.type.kind is Kind.TEXT and not column.labels
            longest = longest_stored(table, name) if is_sized else None
            printed = print_tree(text, postgres)
            yield (
                f"SELECT 1 / (length({printed}) <= {longest})::int"
                if longest
                else f"SELECT {printed}"
            )


def _null_for(column: exp.Column) -> exp.Expr:
    """An enum is typed as text, so its NULL must take a type from what stands beside it."""
    is_typed = has_facts(column) and type_of(column).kind in STAND_INS and not facts(column).labels
    return exp.Cast(this=exp.Null(), to=data_type(type_of(column))) if is_typed else exp.Null()


def _unfiltered(query: exp.Expr, postgres: Dialect) -> Iterator[str]:
    for select in query.find_all(exp.Select):
        kept, own = select.copy(), source_names(select)
        counts = [
            call("count", exp.cast(value.copy(), "text"))
            for value in _row_values(clause_nodes(kept, _CLAUSES))
            if all(column.table in own for column in outer_columns(value))
        ]
        if not counts:
            continue
        sources = {key: kept.args.get(key) for key in ("from_", "joins")}
        whole = exp.Select(expressions=counts, with_=_all_ctes(query), **sources)
        if outer_columns(whole):
            continue
        for inner in filter(_is_plain_table, nodes_of(whole, exp.Select)):
            inner.set("where", None)
        for cast in nodes_of(whole, exp.Cast):
            # Beside a constant NULL, PostgreSQL would not compute a function's other arguments.
            if isinstance(cast.this, exp.Null) and cast.find_ancestor(exp.Select) is whole:
                wrap(cast, lambda null: exp.Subquery(this=exp.Select(expressions=[null])))
        yield print_tree(whole, postgres)


def _is_plain_table(select: exp.Select) -> bool:
    """A subquery that is a value means another without its WHERE, and a recursion never ends."""
    return select.parent is not None and bool(select.parent.alias)


def _row_values(nodes: Iterable[exp.Expr]) -> Iterator[exp.Expr]:
    """Yield the largest values that are computed from one row, and each side of an AND or OR."""
    for node in nodes:
        is_whole = has_facts(node) and not isinstance(node, exp.Alias | exp.Connector)
        if is_whole and not any(map(_reads_other_rows, own_nodes(node))):
            yield from [node] if any(map(may_raise, own_nodes(node))) else []
        elif not isinstance(node, exp.Query):
            yield from _row_values(node.iter_expressions())


def _reads_other_rows(node: exp.Expr) -> bool:
    return is_aggregate(node) or is_window_function(node) or call_name(node) in NO_VALUES


def _all_ctes(query: exp.Expr) -> exp.With | None:
    """Each has a name of its own, once it is bound."""
    ctes = [each.copy() for each in query.find_all(exp.CTE) if not outer_columns(each)]
    return exp.With(expressions=ctes, recursive=True) if ctes else None
