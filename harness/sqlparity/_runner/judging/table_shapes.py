"""Which columns of the schema's tables are inexact, random or generated, for one query."""

from collections.abc import Sequence

from sqlparity._compare.sides import Keys
from sqlparity._core.randomness import draws_uuid, may_draw
from sqlparity._core.shapes import Changes, ResultColumn, ResultShape, TableColumn
from sqlparity._core.tables import Column
from sqlparity._core.types import Kind
from sqlparity._runner.judging.outcomes import Outcome
from sqlparity._runner.judging.trials import Trial
from sqlparity._syntax.spooled import values_in


class TableShapes:
    """Describes tables as sets of rows, given what the source did to them."""

    def __init__(self, trial: Trial, source: Outcome) -> None:
        self._source = source
        self._changes = trial.subject.program.outline.outcome.changes or Changes()
        self._tables = {table.name: table for table in trial.dataset.schema.outline.tables}
        self._keys: dict[TableColumn, Keys | None] = {}

    def shape(self, table: str, columns: Sequence[Column]) -> ResultShape:
        """Describe those of a table's columns that an engine holds."""
        definition, names = self._tables[table], [column.name for column in columns]
        keys = filter(None, (definition.primary_key, *definition.unique_keys))
        key = next((key for key in keys if set(key) <= set(names)), ())
        described = tuple(self._column(table, column) for column in columns)
        return ResultShape(described, key=tuple(map(names.index, key)))

    def keys_in(self, shape: ResultShape) -> dict[int, Keys]:
        """Find the columns that hold generated keys, or refer to them."""
        columns = ((i, column.copy_of) for i, column in enumerate(shape.columns) if column.copy_of)
        return {index: keys for index, column in columns if (keys := self._keys_of(column))}

    def _column(self, table: str, column: Column) -> ResultColumn:
        own, changes = (table, column.name), self._changes
        default = column.default or ""
        # A UUID that comes straight from its function is marked, and matched one for one.
        draws = may_draw(default) and not (column.type.kind is Kind.UUID and draws_uuid(default))
        is_bare = column.type.is_number and not column.type.is_integer and not column.type.precision
        return ResultColumn(
            column.name,
            column.type,
            inexact=is_bare and own in changes.inexact,
            copy_of=own,
            random=(draws and own not in changes.given) or own in changes.random,
            random_default=draws,
            in_any_order=own in changes.in_any_order,
        )

    def _keys_of(self, column: TableColumn) -> Keys | None:
        if column not in self._keys:
            # What a cycle of references finds when it comes back here.
            self._keys[column] = None
            inherited = next(filter(None, map(self._keys_of, self._origins(column))), None)
            self._keys[column] = self._generated(column) or inherited
        return self._keys[column]

    def _origins(self, column: TableColumn) -> list[TableColumn]:
        table = self._tables.get(column[0])
        parents = (
            (key.parent, parent)
            for key in (table.foreign_keys if table else ())
            for own, parent in zip(key.columns, key.parent_columns, strict=True)
            if own == column[1]
        )
        return [*parents, *(origin for to, origin in self._changes.copies if to == column)]

    def _generated(self, column: TableColumn) -> Keys | None:
        table, name = column
        contents = self._source.tables.get(table)
        if contents is None or column in self._changes.given:
            return None
        held = [(index, each) for index, each in enumerate(contents.columns) if each.name == name]
        is_numbered = column in self._changes.numbered or any(
            "nextval(" in (each.default or "").lower() for _, each in held
        )
        if not is_numbered:
            return None
        keys = (key for index, _ in held for key in values_in(contents.before, index))
        old = sorted(key for key in keys if isinstance(key, int))
        return Keys(column, old, in_order=table not in self._changes.unordered)
