"""Foreign keys, from "Primary and foreign key constraints"."""

from collections.abc import Sequence
from dataclasses import replace

from sqlparity._core.errors import NotModelledError
from sqlparity._core.ordering import reachable
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.objects import object_key
from sqlparity._simulator.tsql.procedural.triggers.entries import triggers_on
from sqlparity._simulator.tsql.statements.definitions import entries
from sqlparity._simulator.tsql.statements.definitions.constraints import (
    TableChange,
    check_persisted,
    named_columns,
    row_trigger,
    without_constraint,
    without_trigger,
)
from sqlparity._simulator.tsql.statements.definitions.entries import (
    NO_ACTION,
    Part,
    Stored,
    TableColumn,
)
from sqlparity._simulator.tsql.statements.definitions.indexes import key_value, referable_name
from sqlparity._simulator.tsql.statements.trees import object_name
from sqlparity._simulator.tsql.types import Catalog, Column
from sqlparity._syntax.statements import Name, Reference

_Pairs = Sequence[tuple[TableColumn, TableColumn]]


def add_reference(change: TableChange, names: Sequence[Name], written: Reference) -> None:
    if change.table.key.startswith("#"):
        return  # The server skips it with a warning.
    place = written.parent
    if written.parent_columns and len(names) != len(written.parent_columns):
        raise reject(8139, "a foreign key and its parent differ in their number of columns", place)
    parent, columns = _parent(place, change.catalog), change.columns(names, 1769)
    key = _referenced(parent, written.parent_columns, place)
    if len(columns) != len(key.own):
        raise reject(1774, "a foreign key and the primary key differ in width", place)
    by_sql = {column.sql: entries.details(column) for column in parent.columns}
    pairs = [(column, by_sql[sql]) for column, sql in zip(columns, key.own, strict=True)]
    part = replace(
        change.new_part(entries.FOREIGN, written.name, [column.sql for column in columns]),
        columns=key.own,
        parent=parent.key,
        on_delete=written.on_delete or NO_ACTION,
        on_update=written.on_update or NO_ACTION,
    )
    _check_columns(pairs, place)
    _check_actions(part, columns, place)
    for trigger in triggers_on(change.table.key, change.catalog):
        if trigger.is_instead and part.cascaded.intersection(trigger.events):
            raise reject(1787, f"'{trigger.name}' fires instead of what would cascade", place)
    with change.enforcing(part):
        if part.has_action:
            _check_paths(change.catalog, change.table.key, place)
        change.catalog.get(parent.key)
        if reason := key.unmodelled:
            raise NotModelledError(reason)
        part = _enforced(change, part, parent, key, pairs)
        change.enable(part, validates=change.validates)
        if written.states:
            change.update(replace(part, is_trusted=False))


def _parent(name: Name, catalog: Catalog) -> Stored:
    key = object_key(object_name(name), catalog)
    parent = entries.definition_of(catalog.entry(key))
    if parent is None and not catalog.get(key):
        raise reject(1767, f"there is no table '{name.text}' to refer to", name)
    if parent is None or not parent.is_table:
        raise reject(1768, f"'{name.text}' is not a table", name)
    return parent


def _referenced(parent: Stored, names: Sequence[Name], place: Name) -> Part:
    wanted = tuple(column.sql for column in named_columns(parent, names, 1770))
    for part in parent.parts:
        if (part.is_referable and part.own == wanted) if names else part.kind == entries.PRIMARY:
            return part
    if not names:
        raise reject(1773, f"'{place.text}' has no primary key to refer to", place)
    raise reject(1776, f"'{place.text}' has no key on these columns", place)


def _check_columns(pairs: _Pairs, place: Name) -> None:
    for column, target in pairs:
        check_persisted(column, place)
        if target.formula and not target.formula.is_persisted:
            raise reject(1784, f"'{target.name}' must be persisted to be referred to", place)
        problem = f"'{column.name}' and '{target.name}' differ in"
        if column.type.name != target.type.name:
            raise reject(1778, f"{problem} type", place)
        if (column.type.size, column.type.scale) != (target.type.size, target.type.scale):
            raise reject(1753, f"{problem} length or scale", place)
        if column.type.collation != target.type.collation:
            raise reject(1757, f"{problem} collation", place)


def _check_actions(part: Part, columns: Sequence[TableColumn], place: Name) -> None:
    if any(column.formula for column in columns):
        if part.on_update != NO_ACTION:
            raise reject(1715, "an update cannot be passed on to a computed column", place)
        if part.on_delete.startswith("SET"):
            raise reject(1765, "a deletion cannot set a computed column", place)
    required = [column for column in columns if not column.nullable]
    actions = (part.on_delete, part.on_update)
    if required and "SET NULL" in actions:
        raise reject(1761, "SET NULL needs columns that allow NULL", place)
    if "SET DEFAULT" in actions and not all(column.has_default for column in required):
        raise reject(1762, "SET DEFAULT needs a default for each required column", place)


def _check_paths(catalog: Catalog, changed: str, place: Name) -> None:
    """What one `DELETE` or `UPDATE` sets off must be a tree, in which no table comes twice."""
    children: dict[str, list[tuple[str, Part]]] = {}
    parents: dict[str, list[str]] = {}
    for table in entries.definitions(catalog):
        for part in (each for each in table.parts if each.parent and each.cascaded):
            children.setdefault(part.parent, []).append((table.key, part))
            parents.setdefault(table.key, []).append(part.parent)
    roots = reachable([changed], lambda key: parents.get(key, ()))
    starts = ((root, deletes) for root in children if root in roots for deletes in (True, False))
    # A branch of a tree is a tree, so none is walked again from its own start.
    walked: set[tuple[str, bool]] = set()
    for start in (each for each in starts if each not in walked):
        reached, pending = {start[0]}, [start]
        while pending:
            key, deletes = pending.pop()
            walked.add((key, deletes))
            for child, part in children.get(key, ()):
                if (action := part.on_delete if deletes else part.on_update) == NO_ACTION:
                    continue
                if child in reached:
                    raise reject(1785, "the foreign key makes a cycle or a second path", place)
                reached.add(child)
                pending.append((child, deletes and action == "CASCADE"))


def _enforced(change: TableChange, part: Part, parent: Stored, key: Part, pairs: _Pairs) -> Part:
    """Return a foreign key with the statements that turn it on and off."""
    child, label = change.table, part.label
    own = _key_names(change, child, [column for column, _ in pairs])
    theirs = _key_names(change, parent, [target for _, target in pairs])
    index = f"CREATE UNIQUE INDEX IF NOT EXISTS {referable_name(key)} ON {parent.sql} ({theirs})"
    change.statements.append(index)
    link = f"ALTER TABLE {child.sql} ADD CONSTRAINT {label} FOREIGN KEY ({own})"
    link += f" REFERENCES {parent.sql} ({theirs})"
    triggers, removal = [], [without_constraint(child, label)]
    is_hidden = any(_referring_name(column) != column.sql for column, _ in pairs)
    for event, action in (("DELETE", part.on_delete), ("UPDATE", part.on_update)):
        if not is_hidden or action == NO_ACTION or (event, action) == ("DELETE", "CASCADE"):
            link += f" ON {event} {action}"
            continue
        # PostgreSQL's own actions cannot set the hidden columns, which are generated.
        triggers += _reaction(f"{label}_{event[0]}", event, action, child, parent, pairs)
        removal.append(without_trigger(f"{label}_{event[0]}"))
    return replace(
        part,
        checking=(*triggers, link),
        trusting=(*triggers, f"{link} NOT VALID"),
        removal=tuple(removal),
    )


def _key_names(change: TableChange, table: Stored, columns: Sequence[Column]) -> str:
    """A foreign key needs plain columns, so text gets a hidden one that holds its key."""
    for column in columns:
        if (name := _referring_name(column)) != column.sql:
            storage = "bpchar" if column.type.is_text else column.type.storage
            change.statements.append(
                f"ALTER TABLE {table.sql} ADD COLUMN IF NOT EXISTS {name} {storage} "
                f"GENERATED ALWAYS AS ({key_value(column)}) STORED"
            )
    return ", ".join(map(_referring_name, columns))


def hidden_name(column: Column) -> str:
    return f"key{column.sql}"


def _referring_name(column: Column) -> str:
    return column.sql if key_value(column) == column.sql else hidden_name(column)


def _reaction(
    name: str, event: str, action: str, child: Stored, parent: Stored, pairs: _Pairs
) -> list[str]:
    """Return a trigger for a foreign key's action."""
    follows = action == "CASCADE"
    settings = ", ".join(
        f"{own.sql} = {f'NEW.{other.sql}' if follows else action.removeprefix('SET ')}"
        for own, other in pairs
    )
    refers = " AND ".join(f"{_referring_name(a)} = OLD.{_referring_name(b)}" for a, b in pairs)
    watched = [other.sql if follows else _referring_name(other) for _, other in pairs]
    has_changed = " OR ".join(f"OLD.{each} IS DISTINCT FROM NEW.{each}" for each in watched)
    when = f"AFTER {event} ON {parent.sql} FOR EACH ROW"
    when += f" WHEN ({has_changed})" * (event == "UPDATE")
    return row_trigger(name, when, f"UPDATE {child.sql} SET {settings} WHERE {refers}; RETURN NULL")
