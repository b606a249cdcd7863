"""Oracle's answers to what the shared translation asks of a dialect."""

from __future__ import annotations

from collections.abc import Sequence

from sqlglot import exp

from sqlparity._core.errors import SqlParityError
from sqlparity._simulator.common import expressions
from sqlparity._simulator.common.catalog import Column, Relation
from sqlparity._simulator.common.faults import Fault
from sqlparity._simulator.common.syntax import Node, not_modelled, only, unwrapped
from sqlparity._simulator.oracle import (
    conditions,
    conversions,
    joins,
    pivots,
    recursion,
    rows,
    values,
)
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.operators import blank_padded
from sqlparity._simulator.oracle.storage import StoredColumn
from sqlparity._simulator.oracle.types import Kind, Query, Scope, Source, Type, Value
from sqlparity._simulator.oracle.words import RESERVED

DUAL = Relation(
    "DUAL", "(SELECT 'X'::text AS c1)", (Column("DUMMY", Type(Kind.VARCHAR2, 1), "c1"),)
)

_NUMBERS = {
    Fault.UNKNOWN_TABLE: 942,
    Fault.UNKNOWN_COLUMN: 904,
    Fault.UNKNOWN_QUALIFIER: 904,
    Fault.UNKNOWN_STAR_QUALIFIER: 904,
    Fault.AMBIGUOUS_COLUMN: 918,
    Fault.TOO_FEW_COLUMN_NAMES: 32038,
    Fault.TOO_MANY_COLUMN_NAMES: 32038,
    Fault.UNEVEN_SET_OPERATION: 1789,
    Fault.SUBQUERY_WIDTH: 913,
    Fault.VALUE_AS_PREDICATE: 920,
    Fault.PREDICATE_AS_VALUE: 907,
    Fault.UNGROUPED_IN_SELECT: 979,
    Fault.UNGROUPED_IN_HAVING: 979,
    Fault.UNGROUPED_IN_ORDER_BY: 979,
    Fault.MISPLACED_AGGREGATE: 934,
    Fault.MISPLACED_WINDOW: 30483,
    Fault.POSITION_OUT_OF_RANGE: 1785,
    Fault.SORT_KEY_NOT_IN_DISTINCT: 1791,
    Fault.SORT_KEY_NOT_IN_SET_OPERATION: 1785,
    Fault.TOO_FEW_VALUES: 947,
    Fault.TOO_MANY_VALUES: 913,
    Fault.REPEATED_TARGET_COLUMN: 957,
}
_DICTIONARY_PREFIXES = ("USER_", "ALL_", "DBA_", "V$", "NLS_")


class OracleRules:
    """The `Rules` of Oracle 19c."""

    intersect_binds_tighter = False

    value = staticmethod(values.value)
    predicate = staticmethod(conditions.predicate)
    convert = staticmethod(conversions.convert)
    row_limit = staticmethod(rows.row_limit)
    rows = staticmethod(rows.rows)
    common_table = staticmethod(recursion.common_table)

    def fault(self, fault: Fault, node: Node, name: str = "") -> SqlParityError:
        if fault is Fault.SYNTAX:
            return ora(905 if name == "JOIN" else 933, node, f"at {name}")
        if fault is Fault.UNKNOWN_TABLE and name.upper().startswith(_DICTIONARY_PREFIXES):
            return not_modelled(f"the data dictionary, or a missing table {name}", node)
        if fault is Fault.SORT_KEY_NOT_IN_DISTINCT and _reads_only_selected_columns(node):
            return not_modelled("sorting DISTINCT rows by an expression over their columns", node)
        if fault is Fault.PREDICATE_AS_VALUE:
            name = "in 19c a condition is not a value"
        if fault not in _NUMBERS:
            return not_modelled(f"Oracle's error for: {fault.name.lower().replace('_', ' ')}", node)
        return ora(_special_number(fault, node) or _NUMBERS[fault], node, name)

    def spell(self, identifier: Node) -> str:
        if identifier.args.get("quoted"):
            return identifier.name
        name = identifier.name.upper()
        if name in RESERVED or not isinstance(identifier, exp.Identifier):
            raise ora(_misplaced_word(identifier), identifier, f"{name} is a reserved word")
        return name

    def fold(self, name: str) -> str:
        return name

    def comparable(self, left: Value, right: Value, node: Node) -> tuple[str, str]:
        is_equality = isinstance(node, exp.EQ | exp.NEQ | exp.In)
        return blank_padded(left, right, is_equality) or conversions.comparable(left, right, node)

    def common_type(self, values: Sequence[Value], node: Node) -> Type:
        return conversions.common_type(values, node, 1790)

    def column_type(self, value_type: Type) -> Type:
        return Type(Kind.VARCHAR2, 0) if value_type.kind is Kind.NULL else value_type

    def assign(self, value: Value, column: Column[Type], node: Node) -> str:
        sql = conversions.stored(value, column.type, node)
        if isinstance(column, StoredColumn) and column.instead_of_null:
            return f"coalesce({sql}, {column.instead_of_null})"
        return sql

    def equality_key(self, value: Value, node: Node) -> str:
        return conversions.refuse_lob(value, node)

    def sort_item(self, value: Value, node: exp.Ordered) -> str:
        only(node, "this", "desc", "nulls_first")
        direction = "DESC" if node.args.get("desc") else "ASC"
        nulls = "FIRST" if node.args.get("nulls_first") else "LAST"
        return f"{conversions.refuse_lob(value, node)} {direction} NULLS {nulls}"

    def check_query(self, node: Node, scope: Scope) -> None:
        if node.args.get("with_"):
            _check_with(node)
        if node.args.get("order"):
            _check_order(node)
        group = node.args.get("group")
        if group and (subquery := group.find(exp.Query)):
            raise ora(22818, subquery)

    def check_source(self, source: Source, node: Node, scope: Scope) -> None:
        if not source.relation.columns:
            raise not_modelled("a view over something that was dropped or replaced", node)
        is_derived = isinstance(node, exp.Subquery | exp.Lateral)
        for alias in (node.args.get("alias"), node.this.args.get("alias")) if is_derived else ():
            if isinstance(alias, exp.TableAlias) and alias.columns:
                raise ora(933, alias, "a table alias takes no list of columns")

    def table(self, node: Node, scope: Scope) -> tuple[str, Query] | None:
        if node.args.get("pivots"):
            return pivots.pivoted(node, scope)
        if isinstance(node, exp.Table) and isinstance(node.this, exp.Anonymous):
            expressions.value(node.this, scope)
        is_in_sys = (
            isinstance(node, exp.Table) and (node.db + "." + node.name).upper() == "SYS.DUAL"
        )
        if is_in_sys:
            node.set("db", None)
        return None


def _special_number(fault: Fault, node: Node) -> int | None:
    """Return the number that a mistake has in one particular place."""
    select = node.parent_select
    match fault:
        case Fault.PREDICATE_AS_VALUE if _is_select_item(node):
            return 923
        case Fault.PREDICATE_AS_VALUE if isinstance(node.parent, exp.If | exp.Case):
            return 905
        case Fault.UNGROUPED_IN_SELECT if select and not select.args.get("group"):
            return 937
        case Fault.AMBIGUOUS_COLUMN if isinstance(node.parent, exp.Ordered):
            return 960 if select and node.name in select.named_selects else None
        case Fault.UNKNOWN_COLUMN if node.args.get("table") and joins.is_shared_column(node):
            return 25154
    return None


def _is_select_item(node: Node) -> bool:
    item = node.parent if isinstance(node.parent, exp.Alias) else node
    return isinstance(item.parent, exp.Select) and item.arg_key == "expressions"


def _misplaced_word(identifier: Node) -> int:
    match identifier.parent:
        case exp.Alias():
            return 923
        case exp.Table():
            return 903
        case exp.TableAlias():
            return 933 if identifier.arg_key == "this" else 904
        case exp.Column(table=qualifier) if qualifier:
            return 1747
    return 936


def _reads_only_selected_columns(key: Node) -> bool:
    select = key.parent_select
    items = select.expressions if select else []
    names = {part.name.upper() for item in items for part in (item.unalias(), item)}
    names |= {item.alias.upper() for item in items}
    return not isinstance(unwrapped(key.this), exp.Column) and all(
        column.name.upper() in names or "*" in names for column in key.find_all(exp.Column)
    )


def _check_with(node: Node) -> None:
    """errmg, ORA-32034: not inside another `WITH`, on a branch, or in extra parentheses."""
    outer = node.parent
    is_parenthesised = isinstance(outer, exp.Subquery) and (
        outer.parent is None or isinstance(outer.parent, exp.SetOperation)
    )
    if is_parenthesised or node.find_ancestor(exp.CTE):
        raise ora(32034, node.args["with_"])


def _check_order(node: Node) -> None:
    """Only the whole statement, a view in `FROM` or a query with a row limit may be sorted."""
    if isinstance(node, exp.SetOperation):
        _check_compound_order(node.args["order"])
    outer = node.parent
    while isinstance(outer, exp.Subquery) and not outer.alias:
        outer = outer.parent
    if isinstance(outer, exp.SetOperation) and node.args.get("limit"):
        raise not_modelled("a branch with its own ORDER BY and FETCH; put it in FROM", node)
    is_view = isinstance(outer, exp.From | exp.Join | exp.CTE | exp.Lateral | exp.Subquery)
    if outer is not None and not is_view and not node.args.get("limit"):
        raise ora(907, node.args["order"], "this subquery takes no ORDER BY")


def _check_compound_order(order: exp.Order) -> None:
    """sqlrf/Sorting-Query-Results.html: a compound query is sorted by positions or aliases."""
    for key in (unwrapped(item.this) for item in order.expressions):
        if not isinstance(key, exp.Literal | exp.Column):
            raise ora(1785, key)
        if key.args.get("table"):
            raise ora(904, key, key.sql())
