"""Which foreign keys a target can have, which of their actions, and what a write sets off."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from sqlparity._compiler.catalog import Catalog, Reference, TableDef
from sqlparity._compiler.ddl.storage import (
    fits_in_index,
    is_constraint,
    is_held,
    parent_of,
    stored_type,
)
from sqlparity._compiler.dialect import Dialect

UNPROVEN = "it is NOT VALID, so the table may have rows that break it"
_COMMON_ACTIONS = ("", "CASCADE", "SET NULL")


def _twin(table: TableDef, reference: Reference) -> Reference | None:
    """Return an earlier foreign key between the same columns."""
    alike = (each for each in table.references if each.key == reference.key and not each.unproven)
    first = next(alike, reference)
    return None if first.name == reference.name else first


def is_idle(table: TableDef, reference: Reference) -> bool:
    """Tell whether an earlier foreign key does all that this one does."""
    twin, actions = _twin(table, reference), (reference.on_delete, reference.on_update)
    return twin is not None and (twin.on_delete, twin.on_update) == actions


def obstacle(catalog: Catalog, table: TableDef, reference: Reference, dialect: Dialect) -> str:
    """Say why the target cannot have the foreign key at all, or nothing if it can."""
    parent, key, storage = parent_of(catalog, table, reference), reference.key, dialect.storage
    if parent is None:
        return f"'{key.parent}' is not there"
    if table.temporary or parent.temporary:
        return "a temporary table can have no part in a foreign key"
    if reference.unproven:
        return UNPROVEN
    if twin := _twin(table, reference):
        # ORA-02275, and Msg 1785 if both have actions.
        return f"'{twin.name}' joins the same columns"
    pairs = [
        (table.by_name[own], parent.by_name[other])
        for own, other in zip(key.columns, key.parent_columns, strict=True)
    ]
    if not all(is_held(column, dialect) for pair in pairs for column in pair):
        return "one of its columns is left out"
    if any(column.collation.is_caseless for pair in pairs for column in pair):
        return "it ignores case, and there it would reject a key that is spelt otherwise"
    keys = (each for each in parent.keys if each.columns == key.parent_columns)
    is_referable = any(is_constraint(parent, each, dialect) for each in keys)
    if not is_referable or not fits_in_index(parent, key.parent_columns, catalog, dialect):
        return "it needs a PRIMARY KEY or UNIQUE on the same NOT NULL columns, in the same order"
    if storage.foreign_keys_match_exactly:
        is_alike = all(
            dialect.column_type(stored_type(table, own, catalog, dialect))
            == dialect.column_type(stored_type(parent, other, catalog, dialect))
            for own, other in pairs
        )
    else:
        is_alike = all(a.type.kind is b.type.kind or a.type.is_integer for a, b in pairs)
    return "" if is_alike else "its columns and those that it refers to differ in type"


def wanted_actions(catalog: Catalog, table: TableDef, reference: Reference) -> list[str]:
    """One that can only put NULL in a required column raises, just as no action would.

    SQL Server will not have it (Msg 1761, 1762). Where paths meet, their order may matter.
    """
    actions = [reference.on_delete, reference.on_update]
    required = [c for c in map(table.by_name.__getitem__, reference.key.columns) if not c.nullable]
    failing = {"SET NULL"} if required else set()
    if any(not column.default and not column.counter for column in required):
        failing.add("SET DEFAULT")
    if failing.isdisjoint(actions) or _is_reached_twice(catalog, table):
        return actions
    return ["" if action in failing else action for action in actions]


def kept_actions(
    catalog: Catalog, table: TableDef, reference: Reference, dialect: Dialect
) -> tuple[str, str]:
    """Return the actions on DELETE and on UPDATE that the target's foreign key has."""
    if obstacle(catalog, table, reference, dialect):
        return "", ""
    storage = dialect.storage
    is_to_itself = reference.key.parent == table.name
    if not storage.actions_may_meet and (is_to_itself or _is_reached_twice(catalog, table)):
        return "", ""
    known = (*_COMMON_ACTIONS, "SET DEFAULT" * storage.has_on_delete_set_default)
    on_delete, on_update = wanted_actions(catalog, table, reference)
    return on_delete * (on_delete in known), on_update * storage.has_on_update


@dataclass(frozen=True, eq=False)
class Reaction:
    """What a foreign key of `child` does when its parent's row is deleted, or its key updated.

    On the target, the key may be there (`is_checked`) without the action (`is_declared`).
    """

    child: TableDef
    reference: Reference
    event: str
    action: str
    is_checked: bool
    is_declared: bool

    @property
    def deletes(self) -> bool:
        return (self.event, self.action) == ("DELETE", "CASCADE")

    @property
    def changes(self) -> frozenset[str]:
        """The columns that it sets, unless it deletes."""
        return frozenset(self.reference.key.columns)

    def __str__(self) -> str:
        return f"ON {self.event} {self.action} in '{self.child.name}'"


def reactions(
    catalog: Catalog, table: TableDef, changed: Collection[str] | None, dialect: Dialect
) -> Iterator[Reaction]:
    """Yield the actions that changing these columns sets off. `changed` is None for a DELETE."""
    on_update = changed is not None
    for child, reference in references_to(catalog, table.name):
        found = (catalog, child, reference)
        is_untouched = changed is not None and set(changed).isdisjoint(reference.key.parent_columns)
        if (action := wanted_actions(*found)[on_update]) and not is_untouched:
            is_declared = bool(kept_actions(*found, dialect)[on_update])
            event = "UPDATE" if on_update else "DELETE"
            yield Reaction(
                child, reference, event, action, not obstacle(*found, dialect), is_declared
            )


def reached_by(
    catalog: Catalog, table: TableDef, changed: Collection[str] | None, dialect: Dialect
) -> list[Reaction]:
    """List the same, and all that those set off in turn."""
    found = list(reactions(catalog, table, changed, dialect))
    seen = set()
    for each in found:
        following = (each.child.name, None if each.deletes else each.changes)
        if following not in seen:
            seen.add(following)
            found += reactions(catalog, each.child, following[1], dialect)
    return found


def lost_action(
    catalog: Catalog, table: TableDef, changed: Collection[str] | None, dialect: Dialect
) -> Reaction | None:
    """Return the first of those that the target lacks."""
    return next(
        (e for e in reached_by(catalog, table, changed, dialect) if not e.is_declared), None
    )


def references_to(catalog: Catalog, name: str) -> Iterator[tuple[TableDef, Reference]]:
    """Yield each foreign key that refers to a table, with its own table."""
    for child in catalog.definitions:
        for each in child.references:
            if each.key.parent == name and not is_idle(child, each):
                yield child, each


def _is_reached_twice(catalog: Catalog, table: TableDef) -> bool:
    """Tell whether the actions that lead to a table form a cycle, or two paths from one table."""
    seen, waiting = {table.name}, [table]
    while waiting:
        child = waiting.pop()
        for reference in (each for each in child.references if each.on_delete or each.on_update):
            parent = parent_of(catalog, child, reference)
            if parent and parent.name != child.name and not is_idle(child, reference):
                if parent.name in seen:
                    return True
                seen.add(parent.name)
                waiting.append(parent)
    return False
