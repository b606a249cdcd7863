"""What the dictionary says of tables, with their columns, constraints and indexes (refrn)."""

import re
from collections.abc import Iterator
from zlib import crc32

from sqlparity._simulator.oracle import objects
from sqlparity._simulator.oracle.statements.storage import (
    Catalog,
    Constraint,
    Demand,
    Index,
    StoredColumn,
    Table,
    Unmodelled,
    View,
    stored_as,
    tables,
)
from sqlparity._simulator.oracle.types import LOBS, TEXTS, Kind

# A cell that is left out is not known.
Row = dict[str, str | int | None]


class Doubtful(Row):
    """Stands for any number of rows that have these cells."""


def made_up(prefix: str, *parts: str) -> str:
    """Return a name of the kind that Oracle makes from an object's number."""
    return f"{prefix}{crc32(' '.join(parts).encode()):010}"


def yes_or_no(fact: object) -> str:
    return "YES" if fact else "NO"


def set_aside(known: Catalog, *kinds: str) -> list[Unmodelled]:
    """Return what is set aside in the session's own schema."""
    return [e for e in known.entries if isinstance(e, Unmodelled) and e.name and e.kind in kinds]


def _of_tables_set_aside(known: Catalog, *kinds: str) -> Iterator[Row]:
    for entry in set_aside(known, "TABLE", "MATERIALIZED VIEW", *kinds):
        yield Doubtful(TABLE_NAME=entry.name)


def of_tables(known: Catalog) -> Iterator[Row]:
    plain: Row = {"STATUS": "VALID", "DROPPED": "NO", "NESTED": "NO", "SECONDARY": "N"}
    for entry in set_aside(known, "TABLE", "MATERIALIZED VIEW"):
        yield {**plain, "TABLE_NAME": entry.name}
    for table in tables(known):
        yield plain | {
            "TABLE_NAME": table.key,
            "TEMPORARY": yes_or_no(table.is_temporary)[0],
            "PARTITIONED": yes_or_no(table.partitioned_by),
            "IOT_TYPE": "IOT" if table.is_index_organized else None,
            "IOT_NAME": None,
            "CLUSTER_NAME": None,
            "READ_ONLY": yes_or_no(table.is_read_only),
            "HAS_IDENTITY": yes_or_no(any(column.identity_counts for column in table.columns)),
        }


def of_columns(known: Catalog) -> Iterator[Row]:
    yield from _of_tables_set_aside(known, "VIEW")
    for relation in known.relations:
        if isinstance(relation, View) and not relation.columns:
            yield Doubtful(TABLE_NAME=relation.key)
        for place, column in enumerate(relation.columns, 1):
            row: Row = {"TABLE_NAME": relation.key, "COLUMN_NAME": column.name, "COLUMN_ID": place}
            if isinstance(relation, Table) and isinstance(column, StoredColumn):
                row |= _filling(relation, column) | (_type if column.declared else _derived)(column)
            yield row | {"HIDDEN_COLUMN": "NO"}


def of_hidden_columns_too(known: Catalog) -> Iterator[Row]:
    yield from of_columns(known)
    for table in tables(known):
        for key in {key for index in table.indexed for key in index.keys if "(" in key}:
            name = made_up("SYS_NC", key) + "$"
            yield {"TABLE_NAME": table.key, "COLUMN_NAME": name, "HIDDEN_COLUMN": "YES"}


def _filling(table: Table, column: StoredColumn) -> Row:
    row: Row = {
        "IDENTITY_COLUMN": yes_or_no(column.identity_counts),
        "DEFAULT_ON_NULL": yes_or_no(column.instead_of_null),
        "VIRTUAL_COLUMN": yes_or_no(column.is_virtual),
    }
    demands = table.demanding(Demand.NOT_NULL, Demand.PRIMARY_KEY)
    own = [each for each in demands if each.enabled and column.sql in each.columns]
    if all(each.validated and not each.deferrable for each in own):
        row["NULLABLE"] = "N" if own else "Y"
    if not (column.default or column.identity_counts or column.is_virtual):
        row["DATA_DEFAULT"] = None
    return row


def _type(column: StoredColumn) -> Row:
    kind, written = column.type.kind, column.declared
    row: Row = {"DATA_TYPE": kind.value, "DATA_PRECISION": None, "DATA_SCALE": None}
    row |= {"CHAR_LENGTH": 0, "CHAR_USED": None}
    if kind in TEXTS:
        return row | _text_type(column)
    if name := _rare_type_name(column):
        scale = -column.type.zeros or column.type.scale
        return {"DATA_TYPE": name, "DATA_SCALE": None if column.type.significant else scale}
    if kind is Kind.NUMBER and written.startswith(("FLOAT", "DOUBLE")):
        return row | {"DATA_TYPE": "FLOAT", "DATA_LENGTH": 22, "DATA_PRECISION": 126}
    if kind is Kind.NUMBER:
        has_precision = "(" in written and "*" not in written
        digits = (column.type.size or 0) + (column.type.scale or 0) if has_precision else None
        return row | {"DATA_LENGTH": 22, "DATA_PRECISION": digits, "DATA_SCALE": column.type.scale}
    lengths = {Kind.DATE: 7, Kind.FLOAT: 4, Kind.DOUBLE: 8, Kind.RAW: column.type.size}
    if kind in lengths or kind in LOBS:
        return row | {"DATA_LENGTH": lengths.get(kind, 4000)}
    if kind in (Kind.TIMESTAMP, Kind.UTC_TIMESTAMP):
        spelling = kind.value.replace("TIMESTAMP", f"TIMESTAMP({column.type.scale})")
        return row | {"DATA_TYPE": spelling, "DATA_SCALE": column.type.scale}
    return {"DATA_TYPE": kind.value} if kind is Kind.BOOLEAN else {}


def _rare_type_name(column: StoredColumn) -> str:
    """Name a type whose length and precision are not known."""
    own = column.type
    if own.kind is Kind.DAYS:
        days = re.search(r"DAY\s*\(\s*(\d+)", column.declared, re.IGNORECASE)
        return f"INTERVAL DAY({days[1] if days else 2}) TO SECOND({own.scale})"
    if own.is_local:
        return f"TIMESTAMP({own.scale}) WITH LOCAL TIME ZONE"
    return "FLOAT" if own.significant else "NUMBER" if own.zeros else "NCLOB" * own.national


def _derived(column: StoredColumn) -> Row:
    """The sizes that Oracle works out for an expression are not known."""
    kind, row = column.type.kind, _type(column)
    if kind is Kind.NUMBER:
        is_plain = not column.type.declared and "CAST" not in column.formula
        return {**row, "DATA_SCALE": None} if is_plain else {"DATA_TYPE": "NUMBER"}
    if kind in TEXTS:
        return {name: row[name] for name in ("DATA_TYPE", "DATA_PRECISION", "DATA_SCALE")}
    return row if kind is Kind.DATE else {}


def of_identities(known: Catalog) -> Iterator[Row]:
    yield from _of_tables_set_aside(known)
    for table in tables(known):
        for column in (each for each in table.columns if each.identity_counts):
            yield {
                "TABLE_NAME": table.key,
                "COLUMN_NAME": column.name,
                "GENERATION_TYPE": "ALWAYS" if column.generated else "BY DEFAULT",
                "SEQUENCE_NAME": made_up("ISEQ$$_", table.sql),
            }


def _text_type(column: StoredColumn) -> Row:
    text = column.type
    most = 2000 if text.kind is Kind.CHAR else 4000
    return {
        "DATA_TYPE": "N" * text.national + text.kind.value,
        "DATA_LENGTH": 2 * (text.size or 0) if text.national else min(text.max_bytes, most),
        "CHAR_LENGTH": text.size,
        "CHAR_USED": "C" if text.in_characters else "B",
    }


def of_constraints(known: Catalog) -> Iterator[Row]:
    yield from _of_tables_set_aside(known)
    for view in known.relations:
        if isinstance(view, View) and view.restriction:
            letter = "O" if view.restriction == "WITH READ ONLY" else "V"
            name = view.restriction_name or made_up("SYS_C", view.key)
            yield {"TABLE_NAME": view.key, "CONSTRAINT_TYPE": letter, "CONSTRAINT_NAME": name}
    for table in tables(known):
        yield from (_constraint(table, each) | _parent(each, known) for each in table.declared)


def _constraint(table: Table, constraint: Constraint) -> Row:
    is_requirement = constraint.demand is Demand.NOT_NULL
    condition = constraint.condition
    if is_requirement:
        condition = f'"{table.column(constraint.columns[0]).name}" IS NOT NULL'
    return {
        "CONSTRAINT_NAME": constraint.name,
        "CONSTRAINT_TYPE": "C" if is_requirement else constraint.demand.value,
        "TABLE_NAME": table.key,
        "SEARCH_CONDITION_VC": condition,
        "STATUS": "ENABLED" if constraint.enabled else "DISABLED",
        "DEFERRABLE": "DEFERRABLE" if constraint.deferrable else "NOT DEFERRABLE",
        "DEFERRED": "DEFERRED" if constraint.deferred else "IMMEDIATE",
        "VALIDATED": "VALIDATED" if constraint.validated else "NOT VALIDATED",
        "GENERATED": "USER NAME" if constraint.is_named else "GENERATED NAME",
        "INDEX_NAME": constraint.index,
    }


def _parent(key: Constraint, known: Catalog) -> Row:
    if not key.parent:
        return dict.fromkeys(("R_OWNER", "R_CONSTRAINT_NAME", "DELETE_RULE"))
    row: Row = {"R_OWNER": objects.user(known), "DELETE_RULE": key.on_delete or "NO ACTION"}
    parent = stored_as(key.parent, known)
    if isinstance(parent, Table) and (target := parent.key_on(key.parent_columns)):
        row["R_CONSTRAINT_NAME"] = target.name
    return row


def of_constrained_columns(known: Catalog) -> Iterator[Row]:
    yield from _of_tables_set_aside(known)
    for view in known.relations:
        if isinstance(view, View) and view.restriction:
            yield Doubtful(TABLE_NAME=view.key)
    for table in tables(known):
        for each in table.declared:
            for place, sql in enumerate(each.columns, 1):
                yield {
                    "CONSTRAINT_NAME": each.name,
                    "TABLE_NAME": table.key,
                    "COLUMN_NAME": table.column(sql).name,
                    "POSITION": place if each.is_key or each.parent else None,
                }


def of_indexes(known: Catalog) -> Iterator[Row]:
    yield from _of_tables_set_aside(known)
    for entry in set_aside(known, "INDEX"):
        yield {"INDEX_NAME": entry.name, "TABLE_NAME": entry.subject}
    for table in tables(known):
        row: Row = {"TABLE_NAME": table.key, "TABLE_OWNER": objects.user(known)}
        for index in table.indexed:
            yield row | _index(table, index)
        for column in (each for each in table.columns if each.type.kind in LOBS):
            name = made_up("SYS_IL", table.sql, column.sql) + "$$"
            hidden: Row = {"INDEX_TYPE": "LOB", "UNIQUENESS": "UNIQUE", "GENERATED": "Y"}
            yield row | hidden | {"INDEX_NAME": name}


def _index(table: Table, index: Index) -> Row:
    row: Row = {
        "INDEX_NAME": index.name,
        "UNIQUENESS": "UNIQUE" if index.is_unique else "NONUNIQUE",
        "GENERATED": "Y" if index.name.startswith("SYS_C") else "N",
    }
    if not table.is_index_organized:
        computed = "FUNCTION-BASED " * any("(" in key for key in index.keys)
        row["INDEX_TYPE"] = computed + ("BITMAP" if index.is_bitmap else "NORMAL")
    return row if table.partitioned_by else row | {"STATUS": "VALID"}


def of_indexed_columns(known: Catalog) -> Iterator[Row]:
    yield from _of_tables_set_aside(known)
    yield from (Doubtful(INDEX_NAME=entry.name) for entry in set_aside(known, "INDEX"))
    for table in tables(known):
        for index in table.indexed:
            for place, key in enumerate(index.keys, 1):
                row: Row = {"INDEX_NAME": index.name, "TABLE_NAME": table.key}
                row |= {"TABLE_OWNER": objects.user(known), "COLUMN_POSITION": place}
                if "(" in key:
                    yield row | {"COLUMN_NAME": made_up("SYS_NC", key) + "$"}
                else:
                    yield row | {"COLUMN_NAME": table.column(key).name, "DESCEND": "ASC"}
