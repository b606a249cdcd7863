"""Which columns a target can hold, and in which types."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.analysis.assumptions.guarantees import longest_stored
from sqlparity._compiler.analysis.carried import operations_on_carried
from sqlparity._compiler.analysis.intervals import has_written_months
from sqlparity._compiler.catalog import Bound, Catalog, ColumnDef, Key, Reference, TableDef
from sqlparity._compiler.dialect import Dialect
from sqlparity._compiler.facts import facts, is_opaque, narrowed, type_of
from sqlparity._compiler.frontend.json.operations import BUILDING, operation_of
from sqlparity._compiler.frontend.types.derived import longest_text
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.rewrite.rules import Context
from sqlparity._compiler.trees import Contents
from sqlparity._core.errors import Location, RefusalError
from sqlparity._core.types import Kind, SqlType
from sqlparity._syntax.queries.walks import nodes_of

# Every target has a sized type for so many characters.
_LONGEST_NARROWED = 1000
TEMPORARY_COUNTER = "a temporary table's serial or identity column"


def is_held(column: ColumnDef, dialect: Dialect) -> bool:
    """Tell whether the target's table has this column."""
    if dialect.storage.holds_every_column:
        return True
    if dialect.target in column.obstacles:
        return False
    if formula := column.generated:
        bound = formula.bound
        if not isinstance(bound, Bound) or bound.postgres_only:
            return False
        if not dialect.storage.can_be_generated(bound.tree.this):
            return False
        is_computable = _only_builds_json(bound.tree)
        if not is_computable or not all(is_held(read, dialect) for read, _ in bound.reads):
            return False
    has_type = dialect.column_type(column.type) is not None
    return column.problem is None and has_type and not _lacks_its_default(column)


def _lacks_its_default(column: ColumnDef) -> bool:
    """Tell JSON, an array or an interval whose default no target can give to a new row."""
    is_interval = column.type.kind is Kind.INTERVAL
    if not ((column.type.is_carried or is_interval) and column.default):
        return False
    bound = column.default.bound
    if not isinstance(bound, Bound) or bound.postgres_only:
        return True
    if is_interval:
        return any(map(has_written_months, bound.tree.walk()))
    return not _only_builds_json(bound.tree)


def _only_builds_json(formula: exp.Expr) -> bool:
    """Tell that a formula looks into no JSON or array, for which it could need a subquery."""
    calls = (each for each in nodes_of(formula, exp.Anonymous) if is_opaque(type_of(each)))
    builds = all(_builds_json(each) or each.name == "coalesce" for each in calls)
    return builds and not any(operations_on_carried(Contents(formula), [_builds_json]))


def _builds_json(node: exp.Expr) -> bool:
    return operation_of(node) in BUILDING


def require_held(column: ColumnDef, place: Location, context: Context) -> None:
    """Refuse a statement that uses a column which the target lacks."""
    if obstacle := column.obstacles.get(context.dialect.target):
        raise RefusalError(f"column '{column.name}' cannot be used: {obstacle}", place)
    if not is_held(column, context.dialect):
        has_type = context.dialect.column_type(column.type) is not None
        what = "its formula" if column.generated and has_type else f"its type, {column.type_name}"
        what = "its default" if _lacks_its_default(column) else what
        raise RefusalError(
            f"column '{column.name}' cannot be used: {context.product} has nothing to match {what};"
            " leave it out of the query, give it another type, or add a hand-written file",
            place,
        )


def may_be_too_long(value: exp.Expr, column: ColumnDef) -> bool:
    """Tell whether a text may have more characters than a column allows."""
    longest, allowed = longest_text(facts(value)), column.type.length
    return allowed is not None and (longest is None or longest > allowed)


def cut_formulas(columns: Iterable[ColumnDef]) -> Iterator[tuple[ColumnDef, Bound]]:
    """Yield the generated columns whose cast may cut a text that PostgreSQL rejects."""
    for column in columns:
        bound = column.generated and column.generated.bound
        if isinstance(bound, Bound) and may_be_too_long(bound.tree.this, column):
            yield column, bound


def placeholder_of(table: TableDef, dialect: Dialect) -> list[str]:
    """Name the column that a table is given, if the target holds none that can be written."""
    if any(is_held(column, dialect) and not column.generated for column in table.columns):
        return []
    return [Names(table.stored_columns.values()).fresh("placeholder")]


def parent_of(catalog: Catalog, table: TableDef, reference: Reference) -> TableDef | None:
    """Return the table that a foreign key refers to."""
    name = reference.key.parent
    parent = table if name == table.name else catalog.relations.get(name)
    return parent if isinstance(parent, TableDef) else None


def stored_type(table: TableDef, column: ColumnDef, catalog: Catalog, dialect: Dialect) -> SqlType:
    """Return a column's type, with text cut down to its labels, its checks and its keys."""
    if column.type.kind is not Kind.TEXT:
        return column.type
    if column.labels:
        return narrowed(column.type, column.labels)
    storage = dialect.storage
    references = table.references if storage.foreign_keys_match_exactly else ()
    for reference in (each for each in references if not each.late):
        key, parent = reference.key, parent_of(catalog, table, reference)
        if parent and column.name in key.columns:
            wanted = parent.by_name[key.parent_columns[key.columns.index(column.name)]]
            if wanted.type.kind is Kind.TEXT and wanted is not column:
                bare = replace(table, references=())
                others = catalog.with_entry(table.name, bare)
                return stored_type(bare if parent is table else parent, wanted, others, dialect)
    lengths = [
        storage.length_in_key(column.type, [table.by_name[name].type for name in columns])
        for columns in table.sized_for
        if column.name in columns
    ]
    # A generated value is cast to its type, which would cut it before its check.
    if not (column.type.length or column.type.is_long or column.generated):
        longest = longest_stored(table, column.name)
        lengths += [longest] * (longest is not None and longest <= _LONGEST_NARROWED)
    return replace(column.type, length=min(filter(None, lengths), default=column.type.length))


def fits_in_index(
    table: TableDef, columns: tuple[str, ...], catalog: Catalog, dialect: Dialect
) -> bool:
    """Tell whether the columns, as they are stored, are small enough for an index."""
    types = [stored_type(table, table.by_name[name], catalog, dialect) for name in columns]
    return can_index(types, dialect)


def can_index(types: Sequence[SqlType], dialect: Dialect) -> bool:
    """Tell whether an index can hold values of these types, and tell them apart."""
    return not any(each.is_carried for each in types) and dialect.storage.fits_in_index(types)


def is_constraint(table: TableDef, key: Key, dialect: Dialect) -> bool:
    """Tell whether the target's own PRIMARY KEY or UNIQUE is this key. Otherwise an index is."""
    nullable = [table.by_name[name].nullable for name in key.columns]
    equates_nulls = dialect.storage.equates_nulls_in_key
    if key.repeats or any(table.by_name[name].collation.is_caseless for name in key.columns):
        return False
    if key.nulls_distinct:
        return not (any(nullable) and equates_nulls(len(nullable)))
    # A database that passes over a lone NULL passes over any key that is NULL throughout.
    return equates_nulls(1) or not all(nullable)
