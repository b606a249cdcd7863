"""Tells schemas from queries by what SQL files hold, and by the usual names of their folders."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from sqlparity._core.errors import Location, Note, SuiteError
from sqlparity._core.targets import SOURCE
from sqlparity._core.words import counted
from sqlparity._suite.applications.found import BY_CONVENTION, Found, entries_for, entry_for
from sqlparity._suite.scripts.named import sections_of
from sqlparity._suite.text import read_text
from sqlparity._suite.topics.listing import in_natural_order, is_numbered
from sqlparity._suite.topics.migrations import MAX_SCHEMA_BYTES, is_down_file
from sqlparity._suite.topics.queries import target_of
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.tokens import words

_OTHER_DATABASES = words("mysql mariadb sqlite sqlite3 mssql sqlserver tsql oracle clickhouse h2")
_MIGRATIONS = re.compile(r".*migrat(e|ions?)|changelogs?|evolutions", re.IGNORECASE)
_NOT_QUERIES = re.compile(r"seeds?|fixtures?|tests?|.*data|dumps?|backups?|.*initdb\.d", re.I)
_WHOLE_SCHEMA = re.compile(r"(.*[\W_])?(schema|structure)", re.IGNORECASE)
_MAKES_A_TABLE = re.compile(r"^\s*CREATE\s+(UNLOGGED\s+)?TABLE\b", re.IGNORECASE | re.MULTILINE)
_DEFINING = words("CREATE ALTER DO COMMENT")
_ASKING = words("SELECT WITH VALUES INSERT UPDATE DELETE MERGE BEGIN (")
_MOST_NAMED = 3

Schema = tuple[Path, ...]


def topics(root: Path, files: Sequence[Path], notes: list[Note]) -> list[Found]:
    """Pair each file of queries with the nearest schema."""
    spelt = partial(entries_for, root=root)
    kinds = _Kinds(root, files)
    schemas = kinds.schemas()
    queries: dict[Schema, list[Path]] = defaultdict(list)
    for file in kinds.queries:
        queries[max(schemas, key=partial(_nearness, file), default=())].append(file)
    if not queries and schemas:
        queries[schemas[0]] = []
    found, used = [], set(kinds.queries)
    for schema, asked in queries.items():
        used.update(f for f in files if any(f.is_relative_to(part) for part in schema))
        found.append(Found(spelt(schema), spelt(_fewest(asked, files, root)), BY_CONVENTION))
    if left := [entry_for(f, root) for f in files if f not in used and not target_of(f)]:
        named = ", ".join(left[:_MOST_NAMED]) + (", ..." if left[_MOST_NAMED:] else "")
        message = f"left out {counted(len(left), 'SQL file')}: {named}"
        notes.append(Note(message, Location.of(root)))
    return found


class _Kinds:
    """A repository's SQL files by what they are for."""

    def __init__(self, root: Path, files: Sequence[Path]) -> None:
        self.queries: list[Path] = []
        self._root = root
        self._files = files
        self._migrations: dict[Path, list[Path]] = defaultdict(list)
        self._definitions: dict[Path, list[Path]] = defaultdict(list)
        self._with_tables: set[Path] = set()
        for file in files:
            if not _OTHER_DATABASES.isdisjoint(_folders(file, root)):
                continue
            with suppress(SuiteError):
                self._take(file, read_text(file, MAX_SCHEMA_BYTES))

    def schemas(self) -> list[Schema]:
        """List the schemas. Migrations come first, as a dump beside them may be stale."""
        found = [
            _fewest(files, self._files, self._root, at) for at, files in self._migrations.items()
        ]
        for files in self._definitions.values():
            whole = [file for file in files if _WHOLE_SCHEMA.fullmatch(file.stem)]
            is_series = all(map(is_numbered, files))
            if not self._with_tables.isdisjoint(files):
                found.append(
                    _fewest(files if is_series else whole[:1] or files, self._files, self._root)
                )
        return found

    def _take(self, file: Path, text: str) -> None:
        folders = _folders(file, self._root)
        depth = next((n for n, name in enumerate(folders, 1) if _MIGRATIONS.fullmatch(name)), 0)
        if depth:
            self._migrations[file.parents[len(folders) - depth]].append(file)
            return
        if is_down_file(file) or (target_of(file) not in (None, SOURCE)):
            return
        sections = sections_of(text)
        # aiosql's users give a name to the script that makes their tables.
        if all(_first_word(section.text) in _DEFINING for section in sections):
            sections = []
        if sections:
            self.queries.append(file)
            text = "\n".join(text.split("\n")[: sections[0].line - 1])
        first = _first_word(text)
        if _MAKES_A_TABLE.search(text):
            self._with_tables.add(file)
        if file in self._with_tables or (first in _DEFINING and not sections):
            self._definitions[file.parent].append(file)
        elif first in _ASKING and not sections:
            is_other = any(map(_NOT_QUERIES.fullmatch, (*folders, file.stem)))
            self.queries += [] if is_other else [file]


def _first_word(text: str) -> str:
    return "".join(token.word for token in islice(tokens(text, SOURCE), 1))


def _folders(file: Path, root: Path) -> list[str]:
    return [name.lower() for name in file.relative_to(root).parts[:-1]]


def _nearness(file: Path, schema: Schema) -> int:
    return len(Path(os.path.commonpath([schema[0], file])).parts)


def _fewest(
    files: Collection[Path], every: Sequence[Path], root: Path, folder: Path | None = None
) -> Schema:
    """Name folders for their files where they hold no other SQL, so that new files count too."""
    wanted = set(files)
    others = (f for f in every if f not in wanted and not (target_of(f) or is_down_file(f)))
    mixed = {root, *(parent for file in others for parent in file.parents)}
    if folder and folder not in mixed:
        return (folder,)
    paths = (file if file.parent in mixed else file.parent for file in in_natural_order(files))
    kept = dict.fromkeys(paths)
    return tuple(path for path in kept if kept.keys().isdisjoint(path.parents))
