"""The rows of `catalog.sql`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from importlib.resources import files
from types import SimpleNamespace as Entry

from sqlparity._core.sessions import Limits
from sqlparity._engines.postgres.wire import PostgresWire

__all__ = ["Catalog", "Entry", "grouped"]


class Catalog:
    """What a database holds. Of the objects of extensions, it has only some names."""

    def __init__(self, wire: PostgresWire) -> None:
        text = files(__package__).joinpath("catalog.sql").read_text(encoding="utf-8")
        views, *parts = re.split(r"(?m)^-- name: (\w+)$", text)
        queries = dict(zip(parts[::2], parts[1::2], strict=True))
        # The views go with the transaction, since they would hide tables of the same names.
        wire.rows(f"BEGIN; {views}")

        def entries(name: str) -> list[Entry]:
            (found,) = wire.run(queries[name], (), Limits()).results
            return [Entry(**dict(zip(found.columns, row, strict=True))) for row in found.rows]

        self.schemas = entries("schemas")
        self.collations = entries("collations")
        self.types = entries("types")
        self.sequences = entries("sequences")
        self.relations = {each.oid: each for each in entries("relations")}
        self.partitions = grouped((r for r in self.relations.values() if r.root != r.oid), "root")
        self.columns = grouped(entries("columns"), "table")
        self.constraints = entries("constraints")
        self.indexes = entries("indexes")
        self.triggers = entries("triggers")
        self.rules = entries("rules")
        self.functions = entries("functions")
        self.other_types = entries("other_types")
        self.extension_functions = entries("extension_functions")
        self.caseless_columns = entries("caseless_columns")
        wire.rows("ROLLBACK")
        self.unusable = {
            oid: reason for oid, each in self.relations.items() if (reason := self._obstacle(each))
        }
        usable = [each for oid, each in self.relations.items() if oid not in self.unusable]
        self.tables = {each.oid: each for each in usable if each.kind not in "vm"}
        self.views = {each.oid: each for each in usable if each.kind in "vm"}

    def _obstacle(self, relation: Entry) -> str:
        """Say why a relation is neither a table nor a view of ours."""
        if relation.root != relation.oid:
            return f"it is a partition; read '{self.relations[relation.root].name}' instead"
        if relation.is_inherited:
            return "other tables inherit from it; read those, or partition it"
        if relation.kind in "rp" and not self.columns[relation.oid]:
            return "a table of no columns is not supported; add one"
        if relation.kind == "f":
            return "a foreign table is not supported; use a table or a plain view"
        return ""


def grouped(entries: Iterable[Entry], field: str) -> dict[int, list[Entry]]:
    """Sort entries by the object that a field of theirs names. Any other object has none."""
    groups = defaultdict(list)
    for entry in entries:
        groups[getattr(entry, field)].append(entry)
    return groups
