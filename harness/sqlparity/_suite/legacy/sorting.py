"""Sorts loose scripts into schemas, each in an order that can be applied, and queries."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sqlparity._core.errors import Location, Note, SuiteError
from sqlparity._core.targets import SOURCE, Target
from sqlparity._suite.legacy.dialects import dialect_of, doubts_on_dialect
from sqlparity._suite.legacy.outlines import Outline, Role
from sqlparity._suite.native.scripts import read_file
from sqlparity._suite.text import read_text
from sqlparity._suite.topics.listing import in_natural_order, is_numbered
from sqlparity._suite.topics.migrations import MAX_SCHEMA_BYTES, is_down_file
from sqlparity._suite.topics.queries import target_of

_INCLUDE = re.compile(r"^[ \t]*(?:@@?|start\s|:r\s)(?:.*[/\\])?[\s\"]*([\w.-]+)", re.MULTILINE)
_IN_ITS_PLACE = "the scripts that it calls stand in its place"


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

    def leave_out(self, file: Path, why: str) -> None:
        self.notes.append(Note(f"is left out, as {why}", Location.of(file)))


def sort_scripts(root: Path, files: Sequence[Path], source: Target) -> Sorted:
    """A script that another includes counts only as part of that one."""
    found, included, errors = Sorted(), set[Path](), dict[Path, SuiteError]()
    outlines, installers = dict[Path, Outline](), dict[Path, list[Path]]()
    for file in in_natural_order(each for each in files if target_of(each) in (None, source)):
        is_foreign = (shown := dialect_of(file)) not in (source, SOURCE)
        if is_down_file(file):
            found.leave_out(file, "it undoes a migration")
        elif is_foreign and len(files) > 1:
            found.leave_out(file, f"it seems to be {shown}")
        else:
            found.notes += doubts_on_dialect(file, source) if is_foreign else ()
            try:
                outlines[file] = _outline_of(file, source, root, included)
            except SuiteError as error:
                errors[file] = error
    # A script may rely on what the one that includes it defines.
    for file in (each for each in errors if each.resolve() not in included):
        fault = errors[file]
        if called := _called_by(file, files):
            found.notes.append(Note(f"{fault.message}; {_IN_ITS_PLACE}", fault.location))
            installers[file] = called
        else:
            found.unread.append(fault)
    for installer, called in installers.items():
        found.databases.append(Database("", called, []))
        included.update(map(Path.resolve, called))
        for file in [each for each in outlines if each.parent == installer.parent]:
            if file.resolve() not in included and not any(file in it for it in installers.values()):
                found.leave_out(file, f"{installer.name} does not call it")
                del outlines[file]
    outermost = {file: each for file, each in outlines.items() if file.resolve() not in included}
    for name, group in _by_database(outermost).items():
        _add_database(found, name, group)
    return found


def _outline_of(file: Path, source: Target, root: Path, included: set[Path]) -> Outline:
    sought: list[Path] = []
    script = read_file(file, source, root, sought.append)
    included.update(map(Path.resolve, sought))
    return Outline.of(script, source)


def _called_by(installer: Path, files: Sequence[Path]) -> list[Path]:
    """An installer that asks questions cannot run, but it shows which scripts make the schema."""
    near = [file for file in files if file != installer and file.is_relative_to(installer.parent)]
    with suppress(SuiteError):
        names = _INCLUDE.findall(read_text(installer, MAX_SCHEMA_BYTES).lower())
        spelt = (name if "." in name else f"{name}.sql" for name in names)
        return [file for name in spelt for file in near if file.name.lower() == name]
    return []


def _add_database(found: Sorted, name: str, outlines: Mapping[Path, Outline]) -> None:
    roles = {file: outline.role(file.stem) for file, outline in outlines.items()}
    schema = list(_schema_among(outlines, roles, found))
    queries = [file for file in outlines if roles[file] is Role.QUERY]
    if not all(map(is_numbered, schema)):
        schema = _in_order(sorted(schema, key=lambda file: roles[file].value), outlines)
    if found.databases and not any(each.tables for each in outlines.values()):
        # Their tables can only be those of an installer.
        found.databases[0].schema.extend(schema)
        found.databases[0].queries.extend(queries)
    elif schema or queries:
        is_one_script = len(schema) == 1 and not name
        found.databases.append(Database(schema[0].stem if is_one_script else name, schema, queries))


def _by_database(outlines: Mapping[Path, Outline]) -> dict[str, dict[Path, Outline]]:
    """A script that makes no table in a database goes with the first that does make one."""
    names = {each.database.upper(): each.database for each in outlines.values() if each.tables}
    groups: dict[str, dict[Path, Outline]] = defaultdict(dict)
    for file, outline in outlines.items():
        groups[names.get(outline.database.upper(), next(iter(names.values()), ""))][file] = outline
    return groups


def _schema_among(
    outlines: Mapping[Path, Outline], roles: Mapping[Path, Role], found: Sorted
) -> Iterator[Path]:
    """Migrations may drop a table and make it again. Any other second maker is a variant."""
    makers: dict[tuple[str, str], Path] = {}
    for file in (each for each in outlines if roles[each] is not Role.QUERY):
        tables = outlines[file].tables
        earlier = next((makers[table] for table in sorted(tables) if table in makers), None)
        if roles[file] is Role.NOTHING:
            found.leave_out(file, "it holds no statement")
        elif is_numbered(file) or not (earlier or roles[file] is Role.REMOVAL):
            makers |= dict.fromkeys(tables, file)
            yield file
        elif earlier:
            found.leave_out(file, f"it makes a table that {earlier.name} makes")
        else:
            found.leave_out(file, "it only drops things")


def _in_order(files: Sequence[Path], outlines: Mapping[Path, Outline]) -> list[Path]:
    """Keep their order, but bring forward the scripts that make what one names."""
    makers = defaultdict(list)
    for file in files:
        for _, name in outlines[file].makes:
            makers[name].append(file)

    def needs_of(file: Path) -> Iterator[Path]:
        names = outlines[file].mentions.difference(name for _, name in outlines[file].makes)
        return (maker for name in sorted(names) for maker in makers[name])

    ordered, begun = list[Path](), set[Path]()
    for first in files:
        # A chain of foreign keys may be too long for recursion.
        chain = [] if first in begun else [first]
        while chain:
            begun.add(chain[-1])
            if needed := next((it for it in needs_of(chain[-1]) if it not in begun), None):
                chain.append(needed)
            else:
                ordered.append(chain.pop())
    return ordered
