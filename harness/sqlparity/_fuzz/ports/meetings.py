"""Which columns, variables and constants meet in a query, and in all that it reaches."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain

from sqlparity._fuzz.ports.code import key_of, names_in, vocabulary_in
from sqlparity._runner.compiling.vocabulary import Vocabulary
from sqlparity._runner.native.reach import Code
from sqlparity._syntax.tokens import TokenKind, words

_EQUATING = words("= IN <> != LIKE")
_COMPARING = _EQUATING | words("< > <= >= BETWEEN IS DECODE")


class Meetings:
    """Names are in lower case, and columns of one name count as one.

    A variable passes on what it meets: in `EXEC p 7`, the 7 meets what p's parameter does.
    """

    def __init__(
        self, terms: Sequence[Code], columns: Collection[str], formals: Collection[str]
    ) -> None:
        self._columns = columns
        binds = (key_of(token) for token in chain(*terms) if token.kind is TokenKind.BIND)
        self._variables = {*binds, *formals}.difference(columns)
        self._terms: defaultdict[str, list[Code]] = defaultdict(list)
        for term in terms:
            for name in dict.fromkeys(names_in(term)):
                self._terms[name].append(term)

    def refer(self, child: str, parent: str) -> None:
        """Have a key meet what a foreign key does, if no other column is there."""
        own = (t for t in self._terms[child] if set(names_in(t)) & set(self._columns) == {child})
        self._terms[parent] += [] if child == parent else list(own)

    def terms(self, name: str) -> list[Code]:
        """List those that a name is in, and then those of the variables in them, nearest first."""
        names, found = [name], list[Code]()
        for each in names:
            found += self._terms[each]
            beside = dict.fromkeys(chain(*map(names_in, self._terms[each])))
            names += [other for other in beside if other in self._variables and other not in names]
        return found

    def constants(self, name: str) -> Vocabulary:
        found = vocabulary_in(chain(*self.terms(name)))
        # Text that is compared with a number is converted, as if by a cast.
        is_converted = any(
            key_of(left) == name and sign.word in _COMPARING and right.kind is TokenKind.NUMBER
            for term in self._terms[name]
            for left, sign, right in zip(term, term[1:], term[2:], strict=False)
        )
        return replace(found, words=found.words | {"int"}) if is_converted else found

    def columns(self, name: str) -> list[str]:
        """List the columns that a variable meets, nearest first."""
        met = chain(*map(names_in, self.terms(name)))
        return [each for each in dict.fromkeys(met) if each in self._columns]

    def joined(self, column: str) -> list[str]:
        """List the columns that one is equated with, which may have the same name."""
        found = []
        for term in self._terms[column]:
            names = [name for name in names_in(term) if name in self._columns]
            if column in names and _has_any(term, _EQUATING):
                names.remove(column)
                found += names
        return list(dict.fromkeys(found))

    def is_tested(self, column: str) -> bool:
        """Say whether a column is compared, or goes with a variable."""
        terms = self._terms[column]
        return any(_has_any(t, _COMPARING) or self._variables & set(names_in(t)) for t in terms)


def _has_any(term: Code, sought: frozenset[str]) -> bool:
    return any(token.word in sought for token in term)
