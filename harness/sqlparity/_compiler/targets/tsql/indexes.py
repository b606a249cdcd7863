"""SQL Server's keys and indexes."""

from sqlglot import exp

from sqlparity._compiler.catalog import Index, Key
from sqlparity._compiler.ddl.indexes import IndexPlan, IndexWriter
from sqlparity._compiler.ddl.omissions import Omission, described
from sqlparity._compiler.ddl.uniqueness import Part, Uniqueness
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.rewrite.build import all_of, case, copies
from sqlparity._compiler.targets.tsql.computed import computed, require_stored, steady
from sqlparity._compiler.targets.tsql.indexing import as_filter
from sqlparity._compiler.targets.tsql.types import BINARY_COLLATION, other_collation
from sqlparity._core.types import Kind

# Of a clustered index, as a primary key has, and of any other.
_KEY_UNITS = {True: 450, False: 850}
_KEEPING_WIDTH = ("LOWER", "UPPER", "TRANSLATE", "TRIM", "LTRIM", "RTRIM")


class TsqlIndexWriter(IndexWriter):
    def removal(self, name: str) -> str:
        return f"DROP INDEX {name} ON {self.draft.name}"

    def plain_index(self, index: Index) -> IndexPlan:
        plan = super().plain_index(index)
        require_stored([self.table.by_name[name] for name in index.columns], self.draft)
        return plan

    def long_columns(self, index: Index) -> list[str]:
        texts = self._texts(index)
        units = sum(self.draft.stored_type(self.table.by_name[name]).length or 0 for name in texts)
        return texts if units > _KEY_UNITS[isinstance(index, Key) and index.primary] else []

    def looseness(self, index: Index) -> list[Omission]:
        declared = self.draft.catalog.settings.tsql_collation
        if not (self._texts(index) and index.columns and declared) or "_BIN" in declared.upper():
            return []
        what = f"the exact comparison of text in {described(index, self.table)}"
        reason = f"it compares by {declared}, and so may reject more rows"
        return [Omission(what, reason, index.location, guards=False)]

    def unique_index(self, index: Index, rule: Uniqueness) -> IndexPlan:
        """Index columns, under a filter of simple comparisons. NULLs are equal there.

        Any other value is a computed column. A test that no filter can make is one too: it is NULL
        in the rows that take part, and in each of the others something that only that row has.
        """
        draft, names, added = (
            self.draft,
            Names(self.table.stored_columns.values()),
            dict[str, str](),
        )

        def add(stem: str, definition: str) -> str:
            added[name := draft.spelling.name(names.fresh(stem))] = definition
            return name

        keys = [
            self._bare(part, index) or add(f"{index.stored}_{n}", self._stored_value(part, rule))
            for n, part in enumerate(rule.parts, 1)
        ]
        tests = {each: as_filter(each, self.table) for each in (*rule.predicate, *rule.not_null)}
        if hard := [test.copy() for test, simple in tests.items() if simple is None]:
            if any(tests[each] is None for each in rule.not_null):
                # An expression is tested only once the predicate holds.
                hard = copies(tests)
            own = self._row_id() or add("sqlparity_row_id", "BIGINT IDENTITY")
            choice = f"CASE WHEN {draft.printed(steady(all_of(hard)))} THEN NULL ELSE {own} END"
            keys.append(add(f"{index.stored}_exempt", f"AS ({choice}) PERSISTED"))
        where = " AND ".join(draft.printed(simple) for simple in tests.values() if simple)
        listed = f"({', '.join(dict.fromkeys(keys))})"
        return IndexPlan(f"{listed} WHERE {where}" if where else listed, len(keys), added)

    def _texts(self, index: Index) -> list[str]:
        names = (part for part in index.parts if isinstance(part, str))
        return [name for name in names if self.table.by_name[name].type.is_text]

    def _bare(self, part: Part, index: Index) -> str:
        """Spell a part of a key that the column itself can be."""
        if not part.column:
            return ""
        column = self.table.by_name[part.column]
        require_stored([column], self.draft)
        is_loose = column.type.is_text and other_collation(self.draft.catalog.settings)
        if is_loose and not index.columns and not column.generated:
            return ""
        return self.draft.column_name(column)

    def _stored_value(self, part: Part, rule: Uniqueness) -> str:
        value = part.value
        if self._needs_no_cast(part):
            # A query can use the index only if it has the very expression of the column.
            return f"AS ({self.draft.printed(value)}) PERSISTED"
        if rule.predicate and not isinstance(value, exp.Column):
            # It may raise for the rows that the predicate keeps from it.
            value = case((all_of(copies(rule.predicate)), value.copy()))
        collation = f"COLLATE {BINARY_COLLATION}" if part.type.is_text else ""
        return f"{computed(steady(value), part.type, collation, self.draft)} PERSISTED"

    def _needs_no_cast(self, part: Part) -> bool:
        """Tell binary text that is no longer than the column it is made of, which fits the key."""
        inner, is_binary = part.value, not other_collation(self.draft.catalog.settings)
        while isinstance(inner, exp.Collate | exp.Trim) or call_name(inner) in _KEEPING_WIDTH:
            is_binary |= isinstance(inner, exp.Collate)
            inner = inner.expressions[0] if isinstance(inner, exp.Anonymous) else inner.this
        is_call = isinstance(part.value, exp.Anonymous | exp.Trim)
        if not (is_call and is_binary and isinstance(inner, exp.Column)):
            return False
        stored = self.draft.stored_type(self.table.by_name[inner.name])
        return stored.is_text and 0 < (stored.length or 0) <= (part.type.length or 0)

    def _row_id(self) -> str:
        """Spell a small column that is never NULL and differs in every row, if there is one."""
        keyed = (self.table.by_name[k.columns[0]] for k in self.table.keys if len(k.columns) == 1)
        identities = (c for c in self.draft.held if c.counter and self.table.temporary)
        for column in (*identities, *keyed):
            is_small = column.type.is_integer or column.type.kind is Kind.UUID
            if is_small and not column.nullable and not column.generated:
                return self.draft.column_name(column)
        return ""
