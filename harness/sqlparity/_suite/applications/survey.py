"""What a repository holds, as the settings that would describe it."""

import json
import os
import re
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sqlparity._core.errors import Location, Note, SuiteError
from sqlparity._core.targets import SOURCE, Target, version_setting
from sqlparity._suite.applications import conventions, sqlc
from sqlparity._suite.applications.found import BY_CONVENTION, Found, entries_for
from sqlparity._suite.legacy.dialects import dialect_among, is_script, version_needed
from sqlparity._suite.legacy.sorting import sort_scripts
from sqlparity._suite.model import Entry
from sqlparity._suite.names import unused
from sqlparity._suite.text import read_text
from sqlparity._suite.topics.listing import is_sql, listed_files
from sqlparity._suite.topics.migrations import MAX_SCHEMA_BYTES
from sqlparity._syntax.tokens import words

_NOT_THE_APPLICATION = words(
    "node_modules vendor venv site-packages third_party testdata target build dist __pycache__"
)
_SAYS_NOTHING = words(
    "db dbsqlc database sql sqlc postgres postgresql pg pgx query queries gen generated internal "
    "src main resources store storage repository data migration migrations schema models "
    "install script scripts create dump export ddl"
)
_NOT_NULL_AND_EMPTY = re.compile(
    r"not\s+null\s+default\s+''(?!')|default\s+''(::\w+(\s+varying)?)?\s+not\s+null", re.IGNORECASE
)
_LOCALE = """\
# upper(), lower(), ILIKE and patterns know the letters of all of Unicode. Under "C", only A to Z.
locale = "C.UTF-8"
"""
_ENGINES = """\
# The original is simulated, until this list or --engine has the URL of your server for it.
engines = ["{source}", "postgres"]
"""
_ABOUT_EMPTY_STRINGS = """\
# The schema has NOT NULL DEFAULT '', and Oracle stores '' as NULL. If your application can take
# NULL for '' there, remove the '#' from the next line. Until then '' is a difference on Oracle.
# oracle_empty_string = "null"
"""


@dataclass(frozen=True)
class Survey:
    """The topics of a repository by name, `notes` on what was passed over, and what is `unread`."""

    root: Path
    topics: dict[str, Found]
    notes: Sequence[Note]
    source: Target = SOURCE
    unread: Sequence[SuiteError] = ()

    @property
    def is_laid_out_as_a_suite(self) -> bool:
        """Whether all that was found is in `queries/TOPIC/`, and so needs no settings."""
        topics = self.topics.values()
        paths = [self.root / entry for each in topics for entry in (*each.schema, *each.queries)]
        folders = {path if path.is_dir() else path.parent for path in paths}
        is_guess = self.source is SOURCE and all(each.origin == BY_CONVENTION for each in topics)
        return is_guess and {folder.parent for folder in folders} == {self.root / "queries"}

    def settings_text(self) -> str:
        """Return a `sqlparity.toml` for the repository's root."""
        parts = [
            "# Files, folders or globs, from this file's folder. Cases go in fixtures/TOPIC/.\n",
            _LOCALE,
        ]
        if self.source is not SOURCE:
            parts.append(self._about_the_source())
        elif any(map(self._has_empty_default, self.topics.values())):
            parts.append(_ABOUT_EMPTY_STRINGS)
        parts += (_table(name, found, self.source) for name, found in self.topics.items())
        return "\n".join(parts)

    def _about_the_source(self) -> str:
        topics = self.topics.values()
        files = (self.root / entry for each in topics for entry in (*each.schema, *each.queries))
        version = f"{version_setting(self.source)} = {version_needed(files, self.source)}\n"
        return _ENGINES.format(source=self.source) + version

    def _has_empty_default(self, found: Found) -> bool:
        for pattern in found.schema:
            with suppress(SuiteError):
                files = listed_files(self.root, Entry(pattern, Location.of(self.root)))
                if any(_NOT_NULL_AND_EMPTY.search(read_text(f, MAX_SCHEMA_BYTES)) for f in files):
                    return True
        return False


def survey(root: Path, source: Target | None = None, only: Sequence[Path] = ()) -> Survey:
    """Go by sqlc's settings where they describe PostgreSQL, and otherwise by convention.

    Without a `source`, the scripts show theirs. It looks at `only` these files, if there are any.
    """
    files, notes = list(only or _files(root)), list[Note]()
    scripts = list(only or filter(is_sql, files))
    settings = (path for path in files if path.name in sqlc.FILE_NAMES and source in (None, SOURCE))
    found = [each for path in settings for each in sqlc.topics(root, path, notes)]
    # What sqlc has for another database is not PostgreSQL by convention either.
    if not found and not any(isinstance(note, sqlc.OtherEngine) for note in notes):
        if (source := source or dialect_among(scripts)) is not SOURCE:
            return _of_legacy_scripts(root, only, source)
        found = conventions.topics(root, scripts, notes)
    return Survey(root, _named(found, root), notes)


def _of_legacy_scripts(root: Path, only: Sequence[Path], source: Target) -> Survey:
    spelt = partial(entries_for, root=root)
    scripts, notes = (only, []) if only else _legacy_scripts(root, source)
    sorted_ = sort_scripts(root, scripts, source)
    found = [
        Found(spelt(each.schema), spelt(each.queries), BY_CONVENTION, each.name)
        for each in sorted_.databases
    ]
    return Survey(root, _named(found, root), [*notes, *sorted_.notes], source, sorted_.unread)


def _legacy_scripts(root: Path, source: Target) -> tuple[list[Path], list[Note]]:
    """Also name the folders whose scripts are passed over, such as that of an earlier port."""
    foreign = _NOT_THE_APPLICATION.union({*Target, "postgresql"} - {source})
    scripts, passed_over = [], dict[Path, None]()
    for file in filter(is_script, _files(root, ())):
        folders = file.relative_to(root).parents
        if outermost := next((each for each in reversed(folders) if each.name in foreign), None):
            passed_over[root / outermost] = None
        else:
            scripts.append(file)
    remark = "this folder's scripts are left out for its name; give it as the path to read them"
    return scripts, [Note(remark, Location.of(folder)) for folder in passed_over]


def _named(found: Sequence[Found], root: Path) -> dict[str, Found]:
    topics: dict[str, Found] = {}
    for each in dict.fromkeys(found):
        topics[unused(_name(each, root), topics)] = each
    return topics


def _files(root: Path, passed_over: Container[str] = _NOT_THE_APPLICATION) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(f for f in folders if f[0] != "." and f not in passed_over)
        yield from (Path(folder, name) for name in sorted(names) if name[0] != ".")


def _name(found: Found, root: Path) -> str:
    """Call a topic by its package, or else by the nearest folder whose name says something."""
    folders = Path((found.queries or found.schema)[0]).parts
    folders = folders[:-1] if is_script(root.joinpath(*folders)) else folders
    for name in (found.name, *reversed(folders), root.resolve().name):
        fit = re.sub(r"\W+", "_", name.lower()).strip("_")[:60]
        if fit and fit not in _SAYS_NOTHING:
            return fit
    return "app"


def _table(name: str, found: Found, source: Target) -> str:
    lines = [f"[topics.{name if name.isascii() else _quoted(name)}]"]
    if source is not SOURCE:
        lines.append(f'source = "{source}"')
    for key, entries in (("schema", found.schema), ("queries", found.queries)):
        quoted = list(map(_quoted, entries))
        if not quoted:
            lines.append(f'# None was found: {key} = ["db/{key}"]')
        elif len(line := f"{key} = [{', '.join(quoted)}]") <= 100:
            lines.append(line)
        else:
            lines += [f"{key} = [", *(f"    {each}," for each in quoted), "]"]
    return "".join(f"{line}\n" for line in lines)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
