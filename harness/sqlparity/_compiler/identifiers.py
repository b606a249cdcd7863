"""The names of a schema's objects, and new ones that clash with none."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import count, filterfalse

from sqlparity._compiler.annotations import Annotation


class Names:
    """Names in use, whatever their case, and a source of new ones."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {name.casefold() for name in taken}
        self._latest: dict[str, tuple[str, int]] = {}

    def __contains__(self, name: str) -> bool:
        return name.casefold() in self._taken

    def __iter__(self) -> Iterator[str]:
        return iter(self._taken)

    def fresh(self, stem: str) -> str:
        """Take `stem`, or the first of `stem_2`, `stem_3`... that is free."""
        name, number = self._latest.get(stem, (stem, 1))
        while name in self:
            number += 1
            name = f"{stem}_{number}"
        self._taken.add(name.casefold())
        self._latest[stem] = name, number
        return name


def quoted_name(name: str) -> str:
    """Spell a name for PostgreSQL."""
    return '"' + name.replace('"', '""') + '"'


class QualifiedName(str):
    """The name, such as `billing.items`, of a relation, type or sequence outside `public`."""

    schema: str
    bare: str

    @classmethod
    def of(cls, schema: str, bare: str) -> QualifiedName:
        name = cls(f"{schema}.{bare}")
        name.schema, name.bare = schema, bare
        return name


# On the name of a table or view.
QUALIFIED_NAME = Annotation[QualifiedName]("qualified_name")


def parts_of(name: str) -> tuple[str, ...]:
    """Return a name of the catalog with its schema, if it has one."""
    return (name.schema, name.bare) if isinstance(name, QualifiedName) else (name,)


def permanent_name(name: str) -> str:
    """Other targets have one schema. On SQL Server, # starts the name of a temporary object."""
    name = "_".join(parts_of(name))
    return f"_{name}" if name.startswith("#") else name


def first_free(stem: str, is_taken: Callable[[str], bool]) -> str:
    """Return `stem`, or the first of `stem_2`, `stem_3`... that is free."""
    names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
    return next(filterfalse(is_taken, names))
