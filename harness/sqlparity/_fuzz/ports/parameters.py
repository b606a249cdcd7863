"""Draws a native query's parameters. One that is not declared takes the type of what it meets."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import chain

from hypothesis import strategies as st

from sqlparity._core.scripts import Parameter
from sqlparity._core.types import Kind, SqlType, Value
from sqlparity._fuzz.pools import Mood, weighted
from sqlparity._fuzz.ports.code import key_of
from sqlparity._fuzz.ports.dialects import SourceDialect
from sqlparity._fuzz.ports.meetings import Meetings
from sqlparity._fuzz.ports.rows import SourceMaker, twisted
from sqlparity._fuzz.ports.values import port_pool
from sqlparity._fuzz.rows import Drawn
from sqlparity._runner.compiling.vocabulary import Vocabulary

_COUNTING = frozenset({"top", "offset", "fetch", "rownum"})
# Of twelve picks, these take a value of the type, and the others that of a row.
_OWN_PICKS, _PICKS = 4, 12


class ParameterValues:
    """The values of one parameter, which the code knows by `name`."""

    def __init__(
        self,
        parameter: Parameter,
        name: str,
        makers: Sequence[SourceMaker],
        meetings: Meetings,
        vocabulary: Vocabulary,
        dialect: SourceDialect,
    ) -> None:
        self._parameter = parameter
        self._partners = [
            (maker, column)
            for met in meetings.columns(name)[:1]
            for maker in makers
            for column in maker.constraints.columns
            if column.name.lower() == met
        ]
        met = meetings.constants(name)
        self._counts = bool(met.words & _COUNTING) and not self._partners
        self._type = (
            self._guess(meetings, name, dialect) if parameter.is_inferred else parameter.type
        )
        self._pool = port_pool(self._type, met, vocabulary)

    @property
    def simplest(self) -> Value:
        return _as_read_back(next(iter(self._pool.usual), None))

    def draw(self, draw: st.DrawFn, drawn: Drawn, mood: Mood) -> Value:
        pool, is_declared = self._pool, not self._parameter.is_inferred
        # A case gives a NULL no type.
        nulls = [None] * (is_declared and (mood is Mood.AWKWARD or not self._parameter.required))
        usual = ((pool.common, 8), (pool.constants, 5), (pool.edges, 5), (nulls, 8))
        value = draw(
            weighted(([1, 2, 3, 0], 1)) if self._counts else weighted(*usual, *pool.in_mood(mood))
        )
        pick = draw(st.integers(0, 4 * _PICKS - 1))
        held = [row[c.name] for maker, c in self._partners for row in maker.best_choices(drawn)]
        if held and pick % _PICKS >= _OWN_PICKS:
            fit = twisted(held[pick % len(held)], self._type, pick // _PICKS + pick, mood)
            value = next((each for each in fit if each is not None), value)
        return _as_read_back(value)

    def _guess(self, meetings: Meetings, name: str, dialect: SourceDialect) -> SqlType:
        """Go by the column that it meets, a routine's parameter, or a constant."""
        code = list(chain(*meetings.terms(name)))
        declared = [SqlType(dialect.kinds[key_of(t)]) for t in code if key_of(t) in dialect.kinds]
        found = [*(column.type for _, column in self._partners), *declared]
        guess = (
            found[0]
            if found
            else SqlType(Kind.TEXT if meetings.constants(name).strings else Kind.INT)
        )
        return SqlType(Kind.INT) if guess.scale == 0 else guess


def _as_read_back(value: Value) -> Value:
    """A case takes a number with no point for an integer."""
    return value + Decimal("0.0") if isinstance(value, Decimal) else value
