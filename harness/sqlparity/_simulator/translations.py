"""A model's translations, kept between runs. A run that finds them all never imports the model."""

import pickle
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from hashlib import sha256
from importlib.resources import files
from typing import Any, Protocol, TypeVar

from sqlparity._core.cache import digest
from sqlparity._core.sessions import Destination
from sqlparity._core.targets import Target
from sqlparity._simulator.common.catalog import Catalog
from sqlparity._simulator.common.model import (
    Action,
    BindTypes,
    Dialect,
    Plan,
    Request,
    fulfil,
    model_of,
    translate,
)

T = TypeVar("T")

_MOST_ENTRIES = 16384


class Store(Protocol):
    """Keeps values for as long as the simulator's code stays the same."""

    def get(self, key: bytes, compute: Callable[[], T]) -> T:
        """Return the value stored under `key`, computing and storing it if there is none."""


@dataclass(frozen=True)
class Snapshot:
    """A catalog. Each entry is pickled, because its types belong to the model."""

    key: bytes
    entries: tuple[bytes, ...] = field(compare=False, repr=False)


NO_TABLES = Snapshot(sha256().digest(), ())
# A catalog as it is stored: what is new in it, and the positions of the rest in the one before.
_Change = tuple[bytes | int, ...]


# These can be read back without the model.
StoredPlan = Sequence[Action[Snapshot]]


class Translations:
    """What a session asks of a model. Only what succeeds is kept."""

    def __init__(self, dialect: Dialect, store: Store | None) -> None:
        self.dialect = dialect
        self._store = store
        # Cases, parameter sets and a loop's rounds repeat the same statements.
        self.statement = lru_cache(maxsize=512)(self._statement)
        self.fulfilled = lru_cache(maxsize=2048)(self._fulfilled)

    def library(self) -> str:
        """Return the DDL of the helper functions, which all live in the dialect's schema."""
        return self._kept("library", lambda: _library(self.dialect.target, self.dialect.schema))

    def load(self, destination: Destination, staging: Destination, catalog: Snapshot) -> StoredPlan:
        """Return what moves rows from the table `staging` to their destination."""

        def plan() -> Plan[Any]:
            model, version = model_of(self.dialect.target), self.dialect.version
            return model.plan_load(destination, staging, restored(catalog), version)

        return self._planned((destination, staging), catalog, plan)

    def _statement(self, text: str, binds: BindTypes, catalog: Snapshot) -> StoredPlan:
        def plan() -> Plan[Any]:
            return translate(self.dialect, text, binds, restored(catalog))

        return self._planned((text, binds), catalog, plan)

    def _fulfilled(self, request: Request, catalog: Snapshot) -> StoredPlan:
        def plan() -> Plan[Any]:
            return fulfil(self.dialect, request, restored(catalog))

        return self._planned(request, catalog, plan)

    def _planned(
        self, asked: object, before: Snapshot, plan: Callable[[], Plan[Any]]
    ) -> StoredPlan:
        """Keep only what a plan changes, or the cost of a schema would grow as its square."""
        actions: Sequence[Action[Any]] = self._kept(
            (asked, before.key), lambda: _storable(plan(), before)
        )
        return [
            each if each.catalog is None else replace(each, catalog=_changed(before, each.catalog))
            for each in actions
        ]

    def _kept(self, question: object, compute: Callable[[], T]) -> T:
        if self._store is None:
            return compute()
        return self._store.get(digest("simulator", self.dialect.product, question), compute)


def _library(target: Target, schema: str) -> str:
    constants = {**model_of(target).constants(), "schema": schema}
    folders = (files(__package__) / name / "library" for name in ("common", target))
    scripts = [s for each in folders for s in sorted(each.iterdir(), key=lambda s: s.name)]
    text = "\n".join(s.read_text("utf-8") for s in scripts if s.name.endswith(".sql"))
    return re.sub(r"\{\{(\w+)\}\}", lambda match: constants[match[1]], text)


def _storable(plan: Plan[Any], before: Snapshot) -> Sequence[Action[Any]]:
    known = {id(entry): n for n, entry in enumerate(restored(before).entries)}

    def change(after: Catalog[Any]) -> _Change:
        return tuple(known[id(r)] if id(r) in known else pickle.dumps(r) for r in after.entries)

    actions: Sequence[Action[Any]] = plan
    return [replace(a, catalog=change(a.catalog)) if a.catalog is not None else a for a in actions]


def _changed(before: Snapshot, change: _Change) -> Snapshot:
    entries = tuple(before.entries[p] if isinstance(p, int) else p for p in change)
    return Snapshot(sha256(b"".join(map(_checksum, entries))).digest(), entries)


@lru_cache(maxsize=_MOST_ENTRIES)
def _checksum(pickled: bytes) -> bytes:
    return sha256(pickled).digest()


@lru_cache(maxsize=16)
def restored(snapshot: Snapshot) -> Catalog[Any]:
    """Unpickle a catalog, which imports its model."""
    return Catalog(tuple(map(_entry, snapshot.entries)))


_entry = lru_cache(maxsize=_MOST_ENTRIES)(pickle.loads)
