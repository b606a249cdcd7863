"""A case's rows: those that it loads, and those that it expects."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlparity._core.errors import Location, Note, SuiteError, did_you_mean
from sqlparity._core.scripts import Script
from sqlparity._core.shapes import ResultColumn
from sqlparity._core.tables import Column, Table
from sqlparity._core.types import Kind, Row, SqlType
from sqlparity._suite.csv.files import read_csv
from sqlparity._suite.folders import DATA_FILE, case_files
from sqlparity._suite.model import Case, CaseData, TableRows, Topic
from sqlparity._suite.names import fold, unknown
from sqlparity._suite.scripts.reading import read_script

_NEVER_DATA = (".md", ".py", ".png", ".svg", ".jpg")


@dataclass(frozen=True)
class WrittenRows:
    """The columns that an expected file has, in the query's or the table's order, and its rows."""

    columns: tuple[str, ...]
    rows: Sequence[Row]
    header: Location

    def whole(self, columns: Sequence[ResultColumn]) -> Sequence[Row]:
        """Return the rows, which must have all of a query's columns."""
        if lacking := Counter(column.name for column in columns) - Counter(self.columns):
            message = f"the header lacks column '{next(iter(lacking))}', which the query returns"
            raise SuiteError(message, self.header)
        return self.rows


def read_case_data(case: Case, topic: Topic, tables: Sequence[Table]) -> CaseData:
    """Read and type everything that the case loads."""
    if case.problem:
        raise SuiteError(case.problem.message, case.problem.location)
    files = case_files(case.folder)
    paths = table_paths(case, topic, [table.name for table in tables])
    loaded = []
    notes: list[Note] = []
    for table in parents_first(tables):
        if path := paths.get(table.name):
            found = read_csv(path, table.columns, case.null_marker)
            names = tuple(column.name for column in found.columns)
            loaded.append(TableRows(table.name, names, found.rows, path))
            notes += (*found.notes, *found.ambiguities)
    inserts = _read_inserts(files.inserts) if files.inserts else None
    return CaseData(tuple(loaded), inserts, tuple(notes))


def parents_first(tables: Sequence[Table]) -> list[Table]:
    """Order tables for loading. Within a cycle of foreign keys, the schema's order stands."""
    waiting = {table.name: table for table in tables}
    children = defaultdict(list)
    for place, table in enumerate(tables):
        for key in table.foreign_keys:
            children[key.parent].append(place)

    def is_ready(table: Table) -> bool:
        parents = {key.parent for key in table.foreign_keys} - {table.name}
        return table.name in waiting and waiting.keys().isdisjoint(parents)

    ordered, candidates = list[Table](), tables
    while waiting:
        ready = [each.name for each in candidates if is_ready(each)] or [next(iter(waiting))]
        ordered += map(waiting.pop, ready)
        candidates = [tables[at] for at in sorted({at for name in ready for at in children[name]})]
    return ordered


def table_paths(case: Case, topic: Topic, tables: Sequence[str]) -> dict[str, Path]:
    """Return the files that fill tables, by the table's name."""
    files = case_files(case.folder)
    by_folded = {fold(table): table for table in tables}
    for path in files.others:
        if fold(path.stem) in by_folded and path.suffix.lower() not in _NEVER_DATA:
            raise SuiteError(f"is not read; did you mean '{path.stem}.csv'?", path)
    paths: dict[str, Path] = {}
    for stem, path in files.tables:
        table = stem if stem in tables else by_folded.get(fold(stem))
        if table is None:
            raise SuiteError(_no_such_table(stem, topic, tables), path)
        if paths.setdefault(table, path) != path:
            message = f"fills the same table as {paths[table].name}; remove one"
            raise SuiteError(message, path)
    return paths


def _no_such_table(stem: str, topic: Topic, tables: Sequence[str]) -> str:
    answers = [f"{query.name}.expected.csv" for query in topic.queries if query.name in stem]
    if answers and not did_you_mean(stem, tables):
        return f"is neither a table nor an answer; did you mean '{max(answers, key=len)}'?"
    return unknown("table", stem, tables)


def _read_inserts(path: Path) -> Script:
    script = read_script(path)
    if script.parameters:
        raise SuiteError(f"{DATA_FILE} cannot have parameters", script.parameters[0].location)
    return script


def expected_path(case: Case, query_name: str, set_number: int) -> Path | None:
    """Return the file with the answer for a parameter set; they are numbered from 1."""
    expected = case.expected_files(query_name)
    return expected.get((set_number, "")) or expected.get((None, ""))


def expected_table_paths(
    case: Case, query_name: str, set_number: int, tables: Sequence[Table]
) -> dict[str, Path]:
    """Return the files that give tables afterwards for a parameter set, by the table's name."""
    files = case.expected_files(query_name)
    if not any(stem for _, stem in files):
        return {}
    names = [table.name for table in tables]
    by_folded = {fold(name): name for name in names}
    paths: dict[str, Path] = {}
    for wanted in (None, set_number):
        found: dict[str, Path] = {}
        for (number, stem), path in files.items():
            if not stem or number != wanted:
                continue
            if (table := stem if stem in names else by_folded.get(fold(stem))) is None:
                raise SuiteError(unknown("table", stem, names), path)
            if found.setdefault(table, path) != path:
                raise SuiteError(f"gives the same table as {found[table].name}; remove one", path)
        paths |= found
    return paths


def read_written(
    path: Path, columns: Sequence[Column | ResultColumn], case: Case, notes: list[Note] | None
) -> WrittenRows:
    """Read an expected file that may have only some of the columns."""
    wanted = [Column(column.name, _unbounded(column.type)) for column in columns]
    found = read_csv(path, wanted, case.null_marker)
    if notes is not None:
        notes += (*found.notes, *found.ambiguities)
    header = Location(str(path), found.header_line, 1)
    return WrittenRows(tuple(column.name for column in found.columns), found.rows, header)


def read_expected(
    path: Path, columns: Sequence[ResultColumn], case: Case, notes: list[Note] | None = None
) -> Sequence[Row]:
    """Read an answer in the order of the query's columns. Remarks on the file go to `notes`."""
    return read_written(path, columns, case, notes).whole(columns)


def _unbounded(sql_type: SqlType) -> SqlType:
    """An expected value that the column could not hold is a difference, not a fault of the file."""
    return SqlType(Kind.BIGINT) if sql_type.is_integer else sql_type.bare
