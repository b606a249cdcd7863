"""The assumptions about text that a schema's own types and checks keep from being broken."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from sqlglot import exp

from sqlparity._compiler import breaches as names
from sqlparity._compiler.analysis.assumptions.uses import AssumptionUse
from sqlparity._compiler.analysis.constructs import usual_name
from sqlparity._compiler.catalog import TABLE, Bound, Catalog, TableDef
from sqlparity._compiler.facts import facts, has_facts, narrowed, type_of
from sqlparity._compiler.frontend.types.constants import integer_of, text_of
from sqlparity._compiler.frontend.types.datatypes import TEXT
from sqlparity._compiler.trees import conjuncts
from sqlparity._core.types import LONGEST_SHORT, Kind
from sqlparity._syntax.queries.walks import nodes_of

_OF_CHARACTERS = frozenset(
    {
        names.TRAILING_SPACES,
        names.CONTROL_CHARACTERS,
        names.SURROGATE_PAIRS,
        names.NONCHARACTER,
        names.ASCII_TEXT,
    }
)
_OF_TEXT = _OF_CHARACTERS | {names.EMPTY_STRING, names.TEXT_LENGTH}
_BYTES_A_CHARACTER = 4
_TRIMS = ("btrim", "ltrim", "rtrim")
# One or more classes of visible ASCII, each of which must match, as in `^[a-z][a-z0-9_]*$`.
_CLASS = r"\[(?!\^)[!-Z^-~]+\]"
_PLAIN_PATTERN = re.compile(rf"\^{_CLASS}(\+|\{{[1-9][\d,]*\}})?({_CLASS}([*+?]|\{{[\d,]+\}})?)*\$")


class Guarantees:
    """What is certain of the values in one statement."""

    def __init__(self, tree: exp.Expr, catalog: Catalog) -> None:
        self._tree = tree
        self._catalog = catalog
        self._of_column = cache(self._find)

    def cover(self, use: AssumptionUse) -> bool:
        """Tell whether no data that the schema takes can break an assumption at this place."""
        if use.name not in _OF_TEXT:
            return False
        value = _uncast(use.value)
        if not self._tables:
            # A table's own check, which names no table, also sees the values that it rejects.
            return use.name == names.EMPTY_STRING and self._is_rejected_as_null(value)
        if isinstance(value, exp.Column) and use.name in self._of_column(value.table, value.name):
            return True
        labels = facts(value).labels
        return bool(labels) and not facts(value).parameters and use.name in _kept_by(labels)

    def _is_rejected_as_null(self, value: exp.Expr) -> bool:
        """Tell a column that takes no empty text, whether or not that becomes NULL first."""
        if not isinstance(value, exp.Column) or len(facts(value).columns) != 1:
            return False
        ((owner, name),) = facts(value).columns
        table = self._catalog.relations.get(owner)
        if not isinstance(table, TableDef) or name not in table.by_name:
            return False
        return not table.by_name[name].nullable and names.EMPTY_STRING in guaranteed_of(table, name)

    @cached_property
    def _tables(self) -> dict[str, TableDef | None]:
        return {each.alias_or_name: TABLE.get(each) for each in nodes_of(self._tree, exp.Table)}

    def _find(self, alias: str, column: str) -> frozenset[str]:
        table = self._tables.get(alias)
        return guaranteed_of(table, column) if table and column in table.by_name else frozenset()


def guaranteed_of(table: TableDef, name: str) -> frozenset[str]:
    """Name the assumptions that no stored value of a column can break."""
    column = table.by_name[name]
    if column.type.kind is not Kind.TEXT or column.is_caseless or column.collation.is_caseless:
        return frozenset()
    if column.labels:
        return _kept_by(column.labels)
    found = _kept_by_length(longest_stored(table, name))
    return found.union(*(_kept_by_test(test, name) for test in _tests_of(table, name)))


def longest_stored(table: TableDef, name: str) -> int | None:
    """Return the most characters that a column's type, labels and checks of its length allow."""
    column = table.by_name[name]
    limits = [narrowed(column.type, column.labels).length]
    for test in _tests_of(table, name):
        subject, *others = map(_uncast, test.iter_expressions())
        if usual_name(subject) == "length" and _is_column(_uncast(subject.expressions[0]), name):
            limits.append(_bounds(test, others)[1])
    return min((each for each in limits if each and each > 0), default=None)


def _tests_of(table: TableDef, name: str) -> Iterator[exp.Expr]:
    """Yield the comparisons that every stored row has passed, of the checks that read a column."""
    for check in table.checks:
        bound = check.formula.bound
        if isinstance(bound, Bound) and not check.unproven and name in check.formula.columns:
            tests = conjuncts(bound.tree.this)
            yield from (t for t in tests if isinstance(t, exp.Binary | exp.In | exp.Between))


def _kept_by(values: Sequence[str]) -> frozenset[str]:
    return frozenset(n for n in _OF_TEXT if not any(names.breaks(n, each) for each in values))


def _kept_by_length(longest: int | None) -> frozenset[str]:
    fits = longest is not None and longest * _BYTES_A_CHARACTER <= LONGEST_SHORT
    return frozenset([names.TEXT_LENGTH] * fits)


def _kept_by_test(test: exp.Expr, name: str) -> frozenset[str]:
    subject, *others = map(_uncast, test.iter_expressions())
    texts = [text for each in others if (text := text_of(each)) is not None]
    if usual_name(subject) == "length":
        shortest, measured = _bounds(test, others)[0] or 0, _uncast(subject.expressions[0])
        is_filled = shortest > 0 and _is_column(_untrimmed(measured), name)
        return frozenset([names.EMPTY_STRING] * is_filled)
    if isinstance(test, exp.NEQ) and texts == [""] and _is_column(_untrimmed(subject), name):
        return frozenset({names.EMPTY_STRING})
    if not _is_column(subject, name) or not texts or len(texts) < len(others):
        return frozenset()
    if isinstance(test, exp.EQ | exp.In):
        return _kept_by(texts)
    is_plain = type(test) is exp.RegexpLike and _PLAIN_PATTERN.fullmatch(texts[0])
    return _OF_CHARACTERS | {names.EMPTY_STRING} if is_plain else frozenset()


def _bounds(test: exp.Expr, others: list[exp.Expr]) -> tuple[int | None, int | None]:
    """Return the least and the greatest number that a comparison with constants lets through."""
    first, last = integer_of(others[0]), integer_of(others[-1])
    if first is None or last is None or test.args.get("symmetric"):
        return None, None
    bounds: dict[type[exp.Expr], tuple[int | None, int | None]] = {
        exp.Between: (first, last),
        exp.EQ: (first, first),
        exp.GT: (first + 1, None),
        exp.GTE: (first, None),
        exp.LT: (None, first - 1),
        exp.LTE: (None, first),
    }
    return bounds.get(type(test), (None, None))


def _is_column(node: exp.Expr, name: str) -> bool:
    return isinstance(node, exp.Column) and node.name == name


def _uncast(node: exp.Expr) -> exp.Expr:
    """Look through casts that change no text."""
    while isinstance(node, exp.Cast) and has_facts(node) and type_of(node) == TEXT:
        if not has_facts(node.this) or type_of(node.this).kind is not Kind.TEXT:
            break
        node = node.this
    return node


def _untrimmed(node: exp.Expr) -> exp.Expr:
    is_trimmed = usual_name(node) in _TRIMS and len(node.expressions) == 1
    return _uncast(node.expressions[0]) if is_trimmed else node
