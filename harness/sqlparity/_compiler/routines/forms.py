"""What a script does, as far as that decides which routine it can be."""

from enum import StrEnum

from sqlglot import exp

from sqlparity._compiler.analysis.scripts import Analysed, Analysis, condition_places
from sqlparity._compiler.annotations import READS_CTE
from sqlparity._compiler.catalog import Bound, TableDef
from sqlparity._compiler.facts import UNKNOWN, type_of
from sqlparity._compiler.frontend.names.annotate import is_grouped_aggregate
from sqlparity._compiler.frontend.schema import actions
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.row_functions import returns_rows
from sqlparity._compiler.trees import outputs
from sqlparity._compiler.writes import writes_in, written_table
from sqlparity._core.errors import Location, RefusalError
from sqlparity._syntax.queries.walks import own_nodes


class Form(StrEnum):
    """A kind of routine."""

    SCALAR = "scalar function"
    TABLE = "table function"
    PROCEDURE = "procedure"


def function_form(analysis: Analysis) -> Form:
    """Choose by the answer alone. A script with none can only be a procedure."""
    last = analysis.statements[-1].query if analysis.shape else None
    if last is None:
        return Form.PROCEDURE
    is_value = len(outputs(last.tree)) == 1 and _has_one_row(last.tree, last.tree)
    return Form.SCALAR if is_value else Form.TABLE


def changes_stored_rows(analysis: Analysis) -> bool:
    """Tell whether a call can leave anything behind."""
    return any(not table.temporary for each in analysis.statements for table in _written(each))


def check_callable(analysis: Analysis) -> None:
    """Refuse a script that could not be called twice, or that has more than one answer."""
    if not analysis.statements:
        place = Location(analysis.script.path)
        raise RefusalError("there is no statement to make a routine of", place)
    for each in analysis.statements:
        if what := _unfit(each):
            raise RefusalError(
                f"a routine cannot hold {what}; run it as a script", each.source.location
            )
    conditions = set(condition_places(analysis.script.steps))
    for each in analysis.statements[: -1 if analysis.shape else None]:
        if each.query and each.source.location not in conditions:
            reason = "a routine returns only its last SELECT; remove this one"
            raise RefusalError(reason, each.source.location)
        if _changes_schema(each.action):
            raise RefusalError(
                "a routine can create and drop only temporary tables and their indexes;"
                " use one, or move this to schema.sql",
                each.source.location,
            )


def _unfit(each: Analysed) -> str:
    if isinstance(each.action, actions.Control):
        return "a transaction of its own"
    tree = each.bound and each.bound.tree
    for write in writes_in(tree) if tree else ():
        if write is not tree or write.args.get("returning"):
            return "RETURNING, or a write inside WITH"
    return ""


def _changes_schema(action: actions.Action) -> bool:
    match action:
        case actions.CreateTable(table) | actions.AlterTable(table) | actions.CreateIndex(table):
            return not table.temporary
        case actions.Drop(views, tables, indexes, unsure):
            known = [*tables, *(table for table, _ in indexes), *(t for t in unsure if t.columns)]
            return bool(views) or not all(table.temporary for table in known)
    harmless = (Bound, actions.Truncate, actions.PostgresOnly, actions.PassOver)
    return not isinstance(action, harmless)


def _written(each: Analysed) -> tuple[TableDef, ...]:
    if isinstance(each.action, actions.Truncate):
        return each.action.tables
    return tuple(map(written_table, writes_in(each.bound.tree))) if each.bound else ()


def _may_return_set(node: exp.Expr) -> bool:
    name = call_name(node)
    return returns_rows(node) or (bool(name) and type_of(node) == UNKNOWN)


def _has_one_row(query: exp.Expr, statement: exp.Expr) -> bool:
    """When in doubt, say no."""
    if not isinstance(query, exp.Select):
        return False
    values = [node for column in query.expressions for node in own_nodes(column)]
    is_cut = any(query.args.get(clause) for clause in ("group", "having", "limit", "offset"))
    if is_cut or any(map(_may_return_set, values)):
        return False
    if any(map(is_grouped_aggregate, values)):
        return True
    if query.args.get("where") or query.args.get("joins"):
        return False
    clause = query.args.get("from_")
    if clause is None:
        return True
    if READS_CTE.get(clause.this):
        ctes = (cte for cte in statement.find_all(exp.CTE) if cte.alias == clause.this.name)
        return _has_one_row(next(ctes).this, statement)
    return isinstance(clause.this, exp.Subquery) and _has_one_row(clause.this.this, statement)
