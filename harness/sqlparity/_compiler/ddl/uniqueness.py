"""A unique index as the values that it compares and the rows that it looks at, in a target's SQL.

Neither target has PostgreSQL's rules for NULL, so which rows take part is always spelt out.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from sqlglot import exp

from sqlparity._compiler.catalog import Bound, Formula, Index, columns_under
from sqlparity._compiler.ddl.drafts import Draft
from sqlparity._compiler.ddl.storage import can_index, is_held
from sqlparity._compiler.facts import facts
from sqlparity._compiler.frontend.names.annotate import annotate
from sqlparity._compiler.frontend.names.items import table_item
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.derived import longest_text
from sqlparity._compiler.frontend.types.digits import digits_of
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.caseless.keys import equality_key
from sqlparity._compiler.trees import copy_tree, facts_in
from sqlparity._core.errors import RefusalError
from sqlparity._core.types import Kind, SqlType

# These are NULL just where one of their operands is.
_STRICT_NODES = (exp.Cast, exp.DPipe, exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Mod, exp.Neg)
_STRICT_CALLS = ("lower", "upper", "btrim", "ltrim", "rtrim", "left", "right", "substr", "abs")


@dataclass(frozen=True)
class Part:
    """A lowered value of a key. Unless it is a bare `column`, it must be cast to `type`."""

    value: exp.Expr
    type: SqlType
    column: str = ""
    nullable: bool = True
    may_be_empty: bool = False


@dataclass(frozen=True)
class Uniqueness:
    """A row takes part if it passes all the lowered tests, of its predicate and for NULL.

    `cut` are the columns of which the index sees only the start.
    """

    parts: tuple[Part, ...]
    predicate: tuple[exp.Expr, ...]
    not_null: tuple[exp.Expr, ...]
    cut: frozenset[tuple[str, str]] = frozenset()


def uniqueness_of(index: Index, draft: Draft) -> Uniqueness:
    """Lower a key or a unique index, or raise `RefusalError`."""
    for formula in (*index.parts, index.where):
        if isinstance(formula, Formula) and (limits := _bound(formula).postgres_only):
            raise limits[0]
    for name in columns_under(index):
        if not is_held(draft.table.by_name[name], draft.dialect):
            raise RefusalError(f"column '{name}' is left out", index.location)
    return _Lowering(draft).uniqueness(index)


class _Lowering:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._table = table = draft.table
        self._dialect = draft.dialect
        self._fields = {f.name: f.value for f in table_item(table, table.name, table.name).fields}

    def uniqueness(self, index: Index) -> Uniqueness:
        values = [self._value(part) for part in index.parts]
        wanted = [self._type(part, v) for part, v in zip(index.parts, values, strict=True)]
        types = self._fitted(wanted)
        cut = frozenset().union(
            *(facts(v).columns for v, a, b in zip(values, wanted, types, strict=True) if a != b)
        )
        parts = []
        for part, value, whole, kept in zip(index.parts, values, wanted, types, strict=True):
            column, known = part if isinstance(part, str) and whole == kept else "", facts(value)
            column *= not known.collation.is_caseless
            key = value.copy() if column else self._plain(value)
            key = equality_key(key) if known.collation.is_caseless else key
            lowered = self._lowered(exp.DefaultColumnConstraint(this=key), index)
            parts.append(Part(lowered, kept, column, known.nullable, known.may_be_empty))
        tests = _conjuncts(self._plain(self._value(index.where))) if index.where else ()
        nullable = (each for value in values for each in _null_sources(self._plain(value)))
        present = dict.fromkeys(nullable if index.nulls_distinct else ())
        not_null = (annotate(exp.Not(this=build.is_null(each.copy()))) for each in present)
        predicate = self._tests(tests, index)
        others = tuple(test for test in self._tests(not_null, index) if test not in predicate)
        return Uniqueness(tuple(parts), predicate, others, cut)

    def _value(self, part: str | Formula) -> exp.Expr:
        value: exp.Expr = self._fields[part] if isinstance(part, str) else _bound(part).tree.this
        return value

    def _type(self, part: str | Formula, value: exp.Expr) -> SqlType:
        if isinstance(part, str):
            return self._draft.stored_type(self._table.by_name[part])
        known = facts(value)
        is_bare = known.type.kind is Kind.DECIMAL and known.type.precision is None
        is_rounded = isinstance(value, exp.Cast) and not is_bare
        has_floats = any(each.type.is_float for each in facts_in(value))
        if (known.inexact and not is_rounded) or (is_bare and has_floats):
            raise RefusalError("the last digits of one of its values may differ")
        if known.type.is_text:
            longest = longest_text(known)
            return SqlType(Kind.TEXT, longest and max(longest, 1))
        if is_bare:
            digits = digits_of(known)
            return SqlType(
                Kind.DECIMAL, precision=max(digits.whole + digits.scale, 1), scale=digits.scale
            )
        return known.type

    def _fitted(self, types: list[SqlType]) -> list[SqlType]:
        storage = self._dialect.storage
        lengths = [storage.length_in_key(t, types) if t.kind is Kind.TEXT else None for t in types]
        fitted = [replace(t, length=n or t.length) for t, n in zip(types, lengths, strict=True)]
        if not can_index(fitted, self._dialect) or None in map(self._dialect.column_type, fitted):
            raise RefusalError("no index can hold values of this type or size")
        return fitted

    def _plain(self, value: exp.Expr) -> exp.Expr:
        """Copy a value, with its formula for each generated column: no formula may read those."""
        holder = exp.Tuple(expressions=[copy_tree(value)])
        for node in list(holder.find_all(exp.Column)):
            column = self._table.by_name[node.name]
            if column.generated and isinstance(column.generated.bound, Bound):
                formula = copy_tree(column.generated.bound.tree.this)
                is_rounded = column.type.precision is not None
                node.replace(build.cast_to(formula, column.type) if is_rounded else formula)
        plain: exp.Expr = holder.expressions[0].pop()
        return plain

    def _tests(self, tests: Iterable[exp.Expr], index: Index) -> tuple[exp.Expr, ...]:
        return tuple(self._lowered(exp.CheckColumnConstraint(this=test), index) for test in tests)

    def _lowered(self, tree: exp.Expr, index: Index) -> exp.Expr:
        return self._draft.lowered(Bound(tree, index.location, Names()))


def _bound(formula: Formula) -> Bound:
    assert isinstance(formula.bound, Bound), "an index that runs nowhere is not in the catalog"
    return formula.bound


def _conjuncts(test: exp.Expr) -> list[exp.Expr]:
    if isinstance(test, exp.And):
        return [*_conjuncts(test.this), *_conjuncts(test.expression)]
    return [test.copy()]


def _null_sources(value: exp.Expr) -> Iterator[exp.Expr]:
    """Yield values of which one is NULL just where this is; columns, as far as that can be told."""
    if not facts(value).nullable:
        return
    is_strict = isinstance(value, _STRICT_NODES) or call_name(value) in _STRICT_CALLS
    if not is_strict:
        yield value
        return
    for operand in [value.this] if isinstance(value, exp.Cast) else value.iter_expressions():
        yield from _null_sources(operand)
