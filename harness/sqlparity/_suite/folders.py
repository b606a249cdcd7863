"""Listing a suite's folders, and telling a case's files apart by name."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from sqlparity._core.errors import SuiteError

CASE_FILE = "case.toml"
DATA_FILE = "data.sql"

_CLUTTER = re.compile(r"[.#].*|~\$.*|__pycache__|__MACOSX|.*(~|\.bak|\.orig|\.swp|\.tmp)", re.S)
_CSV = re.compile(r"(?P<stem>.+)\.csv(\.gz)?", re.IGNORECASE)
_EXPECTED = re.compile(
    r"(?P<query>[^.]+)(\.(?P<number>\d{1,9}))?(\.(?P<table>.+))?\.expected", re.IGNORECASE
)


@dataclass
class CaseFiles:
    """Expected files are keyed by query, and then by set number and table.

    The number is `None` for every set of parameters, and the table empty for the query's rows.
    """

    settings: Path | None = None
    inserts: Path | None = None
    tables: list[tuple[str, Path]] = field(default_factory=list)
    expected: dict[str, dict[tuple[int | None, str], Path]] = field(default_factory=dict)
    others: list[Path] = field(default_factory=list)

    def add(self, path: Path) -> None:
        csv = _CSV.fullmatch(path.name)
        if path.name.lower() == CASE_FILE and not self.settings:
            self.settings = path
        elif path.name.lower() == DATA_FILE and not self.inserts:
            self.inserts = path
        elif not csv:
            self.others.append(path)
        elif expected := _EXPECTED.fullmatch(csv["stem"]):
            number = int(expected["number"]) if expected["number"] else None
            own = self.expected.setdefault(expected["query"], {})
            if (first := own.setdefault((number, expected["table"] or ""), path)) != path:
                raise SuiteError(f"gives the same answer as {first.name}; remove one", path)
        else:
            self.tables.append((csv["stem"], path))


def entries(folder: Path) -> list[Path]:
    """List a folder in order, without hidden files and editors' leavings."""
    try:
        names = os.listdir(folder)
    except OSError as error:
        raise SuiteError(f"cannot be listed: {error.strerror}", folder) from None
    return [folder / name for name in sorted(names) if not _CLUTTER.fullmatch(name)]


def case_files(folder: Path | None) -> CaseFiles:
    files = CaseFiles()
    for path in entries(folder) if folder else ():
        files.add(path)
    return files
