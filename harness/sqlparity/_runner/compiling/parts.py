"""Which of a large schema's tables and views a target must have for some SQL of ours to run.

This goes by the words of the SQL, so it may name too many. The schemas that we write for a target
have no routine or trigger that could reach further.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

from sqlparity._core.compiled import ALWAYS, Compiled
from sqlparity._core.loading import Upkeep
from sqlparity._core.ordering import reachable
from sqlparity._core.scripts import Step, statements_of

# Without one of these, no foreign key that refers to a table has a say in the outcome.
_CHANGING = frozenset({"update", "delete", "merge", "truncate", "alter", "drop"})


@dataclass(frozen=True)
class ReachedRelations:
    """The tables and views that are needed, and those of them whose foreign keys a cascade meets.

    Only for the second does it matter in which order they were made.
    """

    relations: frozenset[str]
    in_cascade: frozenset[str]


class Parts:
    """One schema on one target, by the table or view that each step makes."""

    def __init__(self, schema: Compiled, upkeep: Upkeep) -> None:
        self._schema, self._upkeep = schema, upkeep
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, subject in enumerate(schema.subjects):
            self._places[subject].append(place)
        self._needs = cache(self._needed_by)
        # A name is known by its longest word, and one that has no word is always needed.
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for spelt, relation in upkeep.owners:
            self._by_word[max(sorted(words_in((spelt,))), key=len, default="")].append(relation)

    def reach(self, scripts: Iterable[Compiled], tables: Iterable[str]) -> ReachedRelations:
        """Work out what must exist for the scripts to run, and for the tables to be read."""
        named, changed = {ALWAYS, *tables, *self._named([""])}, set[str]()
        for words in (self._common_words, *(words_of(each.steps) for each in scripts)):
            found = self._named(words)
            named |= found
            if words & _CHANGING:
                changed |= found
        keys = self._upkeep.keys_to(self._upkeep.with_cascades(changed))
        children = frozenset(key.table for key in keys)
        needed = frozenset(reachable(named | children, self._needs))
        return ReachedRelations(
            needed, children if any(key.cascades for key in keys) else frozenset()
        )

    def places(self, relations: Iterable[str] | None) -> Sequence[int]:
        """List the steps that make some tables and views, or else all, in the schema's order."""
        if relations is None:
            return range(len(self._schema.steps))
        return sorted(place for name in relations for place in self._places.get(name, ()))

    def upkeep(self, places: Iterable[int]) -> Upkeep:
        """Return the upkeep of what some steps make."""
        return self._upkeep.only({self._schema.subjects[place] for place in places})

    def script(self, places: Iterable[int]) -> Compiled:
        return replace(self._schema, steps=tuple(self._schema.steps[place] for place in places))

    @cached_property
    def _common_words(self) -> frozenset[str]:
        return words_of(self._steps_of(ALWAYS))

    def _needed_by(self, relation: str) -> set[str]:
        """Name what its definition does, and the tables with which it shares a sequence."""
        sharing = (t for each in self._upkeep.restarts_of(relation) for t, _ in each.columns)
        return {*self._named(words_of(self._steps_of(relation))), *sharing}

    def _steps_of(self, relation: str) -> Iterator[Step]:
        return (self._schema.steps[place] for place in self._places.get(relation, ()))

    def _named(self, words: Collection[str]) -> set[str]:
        return {relation for word in words for relation in self._by_word.get(word, ())}


def words_of(steps: Iterable[Step]) -> frozenset[str]:
    """Return the words of some steps, case-folded, with those of their strings and comments."""
    return words_in(tuple(statement.text for statement in statements_of(steps)))


@lru_cache(maxsize=4096)
def words_in(texts: Sequence[str]) -> frozenset[str]:
    return frozenset(word for text in texts for word in re.findall(r"\w+", text.casefold()))
