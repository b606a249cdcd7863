"""What inlining needs of a statement before it is bound."""

from collections.abc import Mapping, Sequence

from sqlglot import exp

from sqlparity._compiler.catalog import ViewDef
from sqlparity._compiler.frontend.inlining.pieces import call_refusal, half_written
from sqlparity._compiler.frontend.names.scopes import Binder
from sqlparity._compiler.frontend.parsing.allowed import FUNCTIONS
from sqlparity._compiler.frontend.types.calls import call_name, is_aggregate
from sqlparity._compiler.frontend.types.row_functions import returns_rows
from sqlparity._compiler.places import location, placed_at
from sqlparity._compiler.trees import has_any, identifier, table_alias
from sqlparity._core.applied import FunctionDef
from sqlparity._syntax.queries.walks import nodes_of, own_nodes

_Functions = Mapping[str, Sequence[FunctionDef]]


def prepare_calls(statement: exp.Expr, binder: Binder) -> None:
    """Note the tables that a call could find half written, and move sets of values into FROM."""
    functions = binder.catalog.functions
    if not functions:
        return
    writes = nodes_of(statement, exp.Insert, exp.Update, exp.Delete, exp.Merge)
    if not _calls_before_writing(statement, functions):
        tables = (write.this.find(exp.Table) for write in writes if write.this)
        binder.written = frozenset(table.name for table in tables if table)
    if any(each.name in functions for each in nodes_of(statement, exp.Anonymous)):
        for select in nodes_of(statement, exp.Select):
            _move_set_into_from(select, binder)


def note_volatile_reads(view: ViewDef, place: exp.Expr, binder: Binder) -> None:
    """Hold the calls in a view, which were written out with it, to what this statement writes."""
    for table, function in view.bound.volatile_reads:
        binder.volatile_reads[table] = function
        if table in binder.written:
            binder.limits.append(call_refusal(place, function, half_written(table), binder))


def _calls_before_writing(statement: exp.Expr, functions: _Functions) -> bool:
    """One row of VALUES is complete before it is inserted."""
    rows = statement.expression if isinstance(statement, exp.Insert) else None
    if not isinstance(rows, exp.Values) or rows.expressions[1:] or has_any(statement, "with_"):
        return False
    later = filter(None, map(statement.args.get, ("conflict", "returning")))
    found = (each for part in later for each in nodes_of(part, exp.Anonymous, exp.Table))
    return not any(isinstance(each, exp.Table) or each.name in functions for each in found)


def _move_set_into_from(select: exp.Select, binder: Binder) -> None:
    """In an ungrouped select list, one function that returns a set is a lateral join."""
    functions = binder.catalog.functions
    parts = [part for item in select.expressions for part in own_nodes(exp.Paren(this=item.copy()))]
    if any(is_aggregate(p) or isinstance(p, exp.Window | exp.Star) for p in parts):
        return
    sets = [p for p in parts if _returns_set(p, functions) or returns_rows(p)]
    if len(sets) != 1 or has_any(select, "group", "having", "distinct"):
        return
    for item in select.expressions:
        call = item.unalias()
        if _returns_set(call, functions) and _gives_values(functions[call.name], binder):
            name, row = item.alias or call.name.rpartition(".")[2], binder.aliases.fresh("set of")
            column = exp.Column(this=identifier(row), table=identifier(row))
            item.replace(exp.Alias(this=placed_at(column, location(call)), alias=identifier(name)))
            source = exp.Table(this=call, alias=table_alias(row, [row]))
            if select.args.get("from_"):
                select.append("joins", exp.Join(this=source))
            else:
                select.set("from_", exp.From(this=source))


def _returns_set(node: exp.Expr, functions: _Functions) -> bool:
    name = call_name(node)
    return (
        name in functions and name not in FUNCTIONS and all(f.returns_set for f in functions[name])
    )


def _gives_values(overloads: Sequence[FunctionDef], binder: Binder) -> bool:
    """As a value, a row of several columns is of a type that no target has."""
    relations = binder.catalog.relations
    return not any(
        f.outputs[1:] or f.result.removeprefix("public.") in relations for f in overloads
    )
