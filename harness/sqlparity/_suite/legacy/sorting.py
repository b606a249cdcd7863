"""Sorts loose scripts into schemas, each in an order that can be applied, and queries."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sqlparity._core.errors import Location, Note, SuiteError
from sqlparity._core.ordering import in_order_of_need
from sqlparity._core.targets import SOURCE, Target
from sqlparity._suite.legacy.dialects import dialect_of
from sqlparity._suite.legacy.outlines import Outline, Role
from sqlparity._suite.native.scripts import read_file
from sqlparity._suite.text import read_text
from sqlparity._suite.topics.listing import in_natural_order, is_numbered
from sqlparity._suite.topics.migrations import MAX_SCHEMA_BYTES, is_down_file
from sqlparity._suite.topics.queries import target_of

_INCLUDE = re.compile(r"^[ \t]*(?:@@?|start\s|:r\s)(?:.*[/\\])?[\s\"]*([\w-]+)", re.MULTILINE)
_IN_ITS_PLACE = "the scripts that it calls stand in its place, and no other of its folder"


@dataclass(frozen=True)
class Database:
    """The scripts of one database. Its `name` is the one that they USE, or that of the only one."""

    name: str
    schema: list[Path]
    queries: list[Path]


@dataclass
class Sorted:
    """`notes` name the scripts that are left out, and `unread` those that cannot be read."""

    databases: list[Database] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    unread: list[SuiteError] = field(default_factory=list)


def sort_scripts(root: Path, files: Sequence[Path], source: Target) -> Sorted:
    """A script that another includes counts only as part of that one."""
    found, included, outlines = Sorted(), set[Path](), dict[Path, Outline]()
    for file in in_natural_order(files):
        if target_of(file) not in (None, source) or is_down_file(file):
            continue
        if len(files) > 1 and (shown := dialect_of(file)) not in (source, SOURCE):
            found.notes.append(Note(f"is left out, as it seems to be {shown}", Location.of(file)))
            continue
        sought: list[Path] = []
        try:
            outlines[file] = Outline.of(read_file(file, source, root, sought.append), source)
            included.update(map(Path.resolve, sought))
        except SuiteError as error:
            if called := _called_by(file, files):
                found.notes.append(Note(f"{error.message}; {_IN_ITS_PLACE}", error.location))
                found.databases.append(Database("", called, []))
                included.update(other.resolve() for other in files if other.parent == file.parent)
            else:
                found.unread.append(error)
    outermost = {file: each for file, each in outlines.items() if file.resolve() not in included}
    for name, group in _by_database(outermost).items():
        roles = {file: outline.role(file.stem) for file, outline in group.items()}
        schema = list(_schema_among(group, roles, found.notes))
        queries = [file for file in group if roles[file] is Role.QUERY]
        if not all(map(is_numbered, schema)):
            schema = _in_order(sorted(schema, key=lambda file: roles[file].value), group)
        if schema or queries:
            is_one_script = len(schema) == 1 and not name
            found.databases.append(
                Database(schema[0].stem if is_one_script else name, schema, queries)
            )
    return found


def _called_by(installer: Path, files: Sequence[Path]) -> list[Path]:
    """An installer that asks questions cannot run, but it shows which scripts make the schema."""
    beside = {file.stem.lower(): file for file in files if file.parent == installer.parent}
    with suppress(SuiteError):
        names = _INCLUDE.findall(read_text(installer, MAX_SCHEMA_BYTES).lower())
        return [beside[name] for name in names if name in beside]
    return []


def _by_database(outlines: Mapping[Path, Outline]) -> dict[str, dict[Path, Outline]]:
    """A script that makes no table in a database goes with the first that does make one."""
    names = {each.database.upper(): each.database for each in outlines.values() if each.tables}
    groups: dict[str, dict[Path, Outline]] = defaultdict(dict)
    for file, outline in outlines.items():
        groups[names.get(outline.database.upper(), next(iter(names.values()), ""))][file] = outline
    return groups


def _schema_among(
    outlines: Mapping[Path, Outline], roles: Mapping[Path, Role], notes: list[Note]
) -> Iterator[Path]:
    """Migrations may drop a table and make it again. Any other second maker is a variant."""
    makers: dict[tuple[str, str], Path] = {}
    for file, outline in outlines.items():
        if roles[file] is Role.QUERY:
            continue
        earlier = next((makers[table] for table in sorted(outline.tables) if table in makers), None)
        if is_numbered(file) or not (earlier or roles[file] is Role.REMOVAL):
            makers |= dict.fromkeys(outline.tables, file)
            yield file
        else:
            why = f"makes a table that {earlier.name} makes" if earlier else "only drops things"
            notes.append(Note(f"is left out, as it {why}", Location.of(file)))


def _in_order(files: Sequence[Path], outlines: Mapping[Path, Outline]) -> list[Path]:
    made = {file: {name for _, name in outlines[file].makes} for file in files}
    needed = {file: outlines[file].mentions - made[file] for file in files}
    return in_order_of_need(files, lambda file, other: not needed[file].isdisjoint(made[other]))
