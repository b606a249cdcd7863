"""The definition of a column (sqlrf/CREATE-TABLE.html and its diagram `column_definition`)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from sqlparity._simulator.common import expressions, operands
from sqlparity._simulator.common.nodes import Node, not_modelled, opening
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.objects import settings, spelled
from sqlparity._simulator.oracle.queries import sequences
from sqlparity._simulator.oracle.statements.counting import Counting
from sqlparity._simulator.oracle.statements.definitions import constraints
from sqlparity._simulator.oracle.statements.definitions.changes import (
    TableChange,
    check_column_name,
    normalised,
)
from sqlparity._simulator.oracle.statements.definitions.constraints import Placed
from sqlparity._simulator.oracle.statements.definitions.sequences import next_identity
from sqlparity._simulator.oracle.statements.storage import StoredColumn, unused_name
from sqlparity._simulator.oracle.statements.trees import own, tree
from sqlparity._simulator.oracle.types import LONGS, TEXTS, Kind, Scope, Type, conversions
from sqlparity._simulator.oracle.types.declarations import type_named
from sqlparity._syntax import statements as syntax
from sqlparity._syntax.oracle.schema.nodes import Nullability
from sqlparity._syntax.statements import Expression, Key, Name, Reference, Unparsed


@dataclass
class Definition:
    """What a column's options say. `declared` is its type as it is written."""

    name: Name
    type: Type | None = None
    declared: str = ""
    default: Expression | None = None
    formula: Node | None = None
    identity: Counting | None = None
    is_always_generated: bool = False
    replaces_null: bool = False


def add_to_table(change: TableChange, elements: Sequence[syntax.Node]) -> None:
    """Add columns, and then the constraints."""
    definitions, placed = read_elements(elements, change.scope)
    # A formula may read a column that comes after it, and a foreign key take its type from one.
    first = len(change.table.columns)
    for definition in sorted(definitions, key=lambda d: (d.formula is not None, d.type is None)):
        if not definition.type and not definition.formula:
            _borrow_type(change, definition, placed)
        add_column(change, definition)
    order = [spelled(definition.name) for definition in definitions]
    added = sorted(change.table.columns[first:], key=lambda column: order.index(column.name))
    change.table = replace(change.table, columns=(*change.table.columns[:first], *added))
    constraints.constrain(change, placed)


def read_elements(
    elements: Sequence[syntax.Node], scope: Scope
) -> tuple[list[Definition], list[Placed]]:
    """Return the columns among the elements of a table, and all the constraints."""
    definitions: list[Definition] = []
    placed: list[Placed] = []
    for element in elements:
        if isinstance(element, syntax.Column):
            definitions.append(_definition(element, placed, scope))
        elif isinstance(element, syntax.Constraint):
            placed.append((element, ()))
        else:
            assert isinstance(element, Unparsed)
            raise not_modelled(f"{opening(element)} in a table", element)
    return definitions, placed


def _definition(column: syntax.Column, placed: list[Placed], scope: Scope) -> Definition:
    definition = Definition(column.name)
    if column.type:
        definition.declared = column.type.read().text("kind")
        definition.type = _type(column.type.read(), own(column.name), scope)
    nulls = [option for option in column.options if isinstance(option, Nullability)]
    if len(nulls) > 1:
        raise ora(2258, column.name)
    for option in column.options:
        match option:
            case syntax.Default():
                definition.default, definition.replaces_null = option.value, option.replaces_null
            case syntax.Generated():
                definition.formula, definition.is_always_generated = tree(option.value), True
            case syntax.Identity():
                definition.identity = Counting().changed(option.options, option)
                definition.is_always_generated = option.always
                definition.replaces_null = option.replaces_null
            case Unparsed():
                raise not_modelled(f"{opening(option)} on a column", option)
            case Nullability(allows_null=False) | Key() | syntax.Check() | Reference():
                placed.append((option, (column.name,)))
    if definition.replaces_null or definition.identity:
        if nulls and nulls[0].allows_null:
            unknown = not_modelled("the error for NULL beside DEFAULT ON NULL", column.name)
            raise ora(30670, column.name) if definition.identity else unknown
        if not nulls:
            placed.append((Nullability(column.span, allows_null=False), (column.name,)))
    return definition


def _type(written: Node, place: Node, scope: Scope) -> Type:
    spelling, catalog = written.text("kind"), scope.context.catalog
    if catalog.entry(spelling):
        raise not_modelled(f"a column of the type {spelling}", place)
    found = type_named(written, place)
    if found.kind in TEXTS and "BYTE" not in spelling and settings(catalog).lengths_in_characters:
        return replace(found, in_characters=True)
    return found


def _borrow_type(change: TableChange, definition: Definition, placed: Sequence[Placed]) -> None:
    """A column of a foreign key may leave its type to the column to which it refers."""
    for written, column in placed:
        if not isinstance(written, Reference):
            continue
        names = [spelled(name) for name in column or written.columns]
        if spelled(definition.name) in names:
            _, targets = constraints.referred_columns(change, _spelled_out(written, change, placed))
            if len(targets) != len(names):
                raise ora(2256, written)
            target = targets[names.index(spelled(definition.name))]
            definition.type, definition.declared = target.type, target.declared
            return
    raise ora(2263, definition.name)


def _spelled_out(written: Reference, change: TableChange, placed: Sequence[Placed]) -> Reference:
    """Name the columns of the table's own primary key, which it does not have yet."""
    if not written.parent_columns and spelled(written.parent) == change.table.key:
        for key, column in placed:
            if isinstance(key, Key) and key.primary:
                return replace(written, parent_columns=column or key.columns)
    return written


def add_column(change: TableChange, definition: Definition) -> None:
    """Add a column to the table, without its constraints."""
    table, name = change.table, spelled(definition.name)
    if not change.is_new and any(column.name == name for column in table.columns):
        raise ora(1430, definition.name, name)
    check_column_name(name, table, definition.name)
    if definition.type and definition.type.kind in LONGS:
        conversions.refuse_longs(column.type for column in table.columns)
    sql = unused_name(name, {column.sql for column in table.columns})
    if definition.formula:
        column = _virtual(change, definition, definition.formula, sql)
    else:
        assert definition.type
        column = StoredColumn(name, definition.type, sql, declared=definition.declared)
        column, default = with_default(change, definition, column)
        adding = f"ADD {sql} {column.type.postgres}"
        if change.is_new and definition.default:
            # PostgreSQL would compute it now, for rows that the table might have.
            adding += f", ALTER {sql} SET"
        change.alter(f"{adding} DEFAULT {default}" if default else adding)
    change.table = replace(table, columns=(*table.columns, column))


def _virtual(change: TableChange, definition: Definition, node: Node, sql: str) -> StoredColumn:
    value, reads = change.row_value(node, definition.type), change.columns_read(node)
    if any(change.table.column(each).is_virtual for each in reads):
        raise ora(54012, node)
    if any(column.formula == normalised(node) for column in change.table.columns):
        raise ora(54015, definition.name)
    kind, name = definition.type or value.type.computed(), spelled(definition.name)
    change.alter(f"ADD {sql} {kind.postgres} GENERATED ALWAYS AS ({value.sql}) STORED")
    column = StoredColumn(name, kind, sql, generated=True, declared=definition.declared)
    return replace(column, formula=normalised(node), reads=reads)


def with_default(
    change: TableChange, definition: Definition, column: StoredColumn
) -> tuple[StoredColumn, str]:
    """Return a column with the default or the identity that it is given, and PostgreSQL's."""
    sql = ""
    if definition.default:
        sql = _default(tree(definition.default), column, change.scope)
        column = replace(column, default=definition.default.text)
    elif definition.identity:
        sql = _identity(change, definition.identity, column, own(definition.name))
        counts = replace(definition.identity, start=None)
        column = replace(column, identity_counts=counts, generated=definition.is_always_generated)
    return replace(column, instead_of_null=sql if definition.replaces_null else ""), sql


def _default(node: Node, column: StoredColumn, scope: Scope) -> str:
    if node.find(exp.Query):
        raise not_modelled("the error for a subquery in a default", node)
    if node.find(exp.Column):
        raise ora(984, node)
    draws = sequences.allow([node], scope, may_outlive=True)
    with operands.left_unbound(inner := scope.inner()):
        value = expressions.value(node, inner)
    text = value.literal if value.type.kind in TEXTS and column.type.kind in TEXTS else None
    if text and len(text) > (column.type.size or 0):
        raise not_modelled("a default that is too long for its column", node)
    return sequences.after(draws, conversions.stored(value, column.type, node))


def _identity(change: TableChange, counting: Counting, column: StoredColumn, place: Node) -> str:
    if column.type.kind is not Kind.NUMBER:
        raise not_modelled("an identity that is not a NUMBER", place)
    if any(other.identity_counts for other in change.table.columns):
        raise ora(30669, place)
    sequence = change.table.identity_sequence
    change.statements.append(f"DROP SEQUENCE IF EXISTS {sequence}")
    change.statements.append(f"CREATE SEQUENCE {sequence} {counting.sql}")
    return next_identity(change.table, column)
