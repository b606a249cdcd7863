"""A case's `case.toml` and the names of its files, checked against its topic."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from decimal import Decimal
from pathlib import Path

from sqlparity._core.errors import Location, Note, SuiteError, UsageError, did_you_mean
from sqlparity._core.targets import Target
from sqlparity._suite.folders import CASE_FILE, DATA_FILE, CaseFiles, case_files
from sqlparity._suite.model import DEFAULT_TOLERANCE, Case, KnownDifference, ParameterSet, Topic
from sqlparity._suite.names import unknown, unknown_target
from sqlparity._suite.text import read_text
from sqlparity._suite.toml_files import MAX_TOML_BYTES, TomlFile

_KEYS = ("queries", "params", "params_for", "slow", "tolerance", "null", "known", "raises")
_KNOWN_KEYS = ("query", "target", "reason")
_KNOWN_EXAMPLE = 'a list such as [{ query = "q", target = "oracle", reason = "why" }]'
_MEANT_AS_DATA = re.compile(
    r"\.(csv|cvs|tsv|tab|xlsx?|ods|sql|toml|expected)(\.(?!md$|py$)|$)|^case\.(?!md$|py$)", re.I
)


def read_case(folder: Path, topic: Topic) -> Case:
    """Read a folder shaped like a case. A fault in it becomes the case's `problem`."""
    if not os.path.isdir(folder):
        raise UsageError("is not a folder", folder)
    name = Path(os.path.abspath(folder)).name
    queries = [query.name for query in topic.queries]
    try:
        files = case_files(folder)
        case = Case(name, folder)
        if files.settings:
            file = TomlFile(read_text(files.settings, MAX_TOML_BYTES), str(files.settings))
            case = _CaseToml(file, queries).read(name, folder)
        _check_expected_files(files, case, queries)
        _check_other_files(files)
    except SuiteError as error:
        return Case(name, folder, problem=Note(error.message, error.location))
    return case


def _check_expected_files(files: CaseFiles, case: Case, queries: Collection[str]) -> None:
    for (query, number), path in files.expected.items():
        place = Location(str(path))
        if query not in queries:
            raise SuiteError(unknown("query", query, queries), place)
        if not case.runs(query):
            raise SuiteError(f"is never used: '{query}' is not among this case's queries", place)
        if query in case.raises:
            raise SuiteError(f"is never used: '{query}' is listed under 'raises'", place)
        sets = max(1, len(case.params_of(query)))
        if number is not None and not 1 <= number <= sets:
            message = f"is never used: the parameter sets of '{query}' are numbered 1 to {sets}"
            raise SuiteError(message, place)


def _check_other_files(files: CaseFiles) -> None:
    for path in files.others:
        if _MEANT_AS_DATA.search(path.name):
            names = [CASE_FILE, DATA_FILE, path.stem, f"{path.stem}.csv"]
            raise SuiteError(
                f"is not read: a case holds TABLE.csv, NAME.expected.csv, {DATA_FILE} and "
                f"{CASE_FILE}" + did_you_mean(path.name, (name for name in names if "." in name)),
                path,
            )


class _CaseToml:
    def __init__(self, file: TomlFile, queries: Collection[str]) -> None:
        self._file = file
        self._queries = queries

    def read(self, name: str, folder: Path) -> Case:
        file, data = self._file, self._file.data
        file.check_keys(data, _KEYS, "setting")
        case = Case(
            name,
            folder,
            queries=self._query_names("queries") if "queries" in data else None,
            params=self._parameter_sets(data.get("params", []), "params"),
            params_for=self._params_for(),
            slow=file.expect(data.get("slow", False), bool, "slow", "true or false"),
            tolerance=self._tolerance(),
            null_marker=self._null_marker(),
            known=self._known(),
            raises=frozenset(self._query_names("raises")),
        )
        if case.queries == ():
            raise file.error("'queries' is empty, so this case would never run", "queries")
        return case

    def _query_names(self, key: str) -> tuple[str, ...]:
        given = self._file.data.get(key, [])
        names = self._file.expect_list(given, str, key, "a list of query names")
        for name in names:
            self._check_query(name, self._file.find(key))
        return tuple(dict.fromkeys(names))

    def _check_query(self, name: str, offset: int) -> None:
        if name not in self._queries:
            raise SuiteError(unknown("query", name, self._queries), self._file.locate(offset))

    def _parameter_sets(self, given: object, key: str, after: int = -1) -> tuple[ParameterSet, ...]:
        offset = self._file.find(key, after)
        sets = []
        for values in self._file.expect_list(given, dict, key, "a list such as [{ size = 5 }]"):
            starts = [offset := self._file.find(name, offset) for name in values]
            sets.append(ParameterSet(values, self._file.locate(min(starts, default=offset))))
        return tuple(sets)

    def _params_for(self) -> dict[str, tuple[ParameterSet, ...]]:
        file = self._file
        table = file.expect(file.data.get("params_for", {}), dict, "params_for", "a table")
        offset = file.find("params_for")
        file.check_keys(table, self._queries, "query", offset)
        return {query: self._parameter_sets(sets, query, offset) for query, sets in table.items()}

    def _tolerance(self) -> float:
        given = self._file.data.get("tolerance", DEFAULT_TOLERANCE)
        is_number = isinstance(given, int | float | Decimal) and not isinstance(given, bool)
        if not is_number or not 0 <= float(str(given)) < 1:
            message = "'tolerance' must be a number from 0 to below 1, such as 1e-9"
            raise self._file.error(message, "tolerance")
        return float(str(given))

    def _null_marker(self) -> str:
        marker = self._file.expect(self._file.data.get("null", "NULL"), str, "null", "text")
        if marker != marker.strip() or re.search(r'[",;|\x00-\x1f]', marker):
            message = "'null' must hold no quote, separator, control character or outer space"
            raise self._file.error(message, "null")
        return marker

    def _known(self) -> tuple[KnownDifference, ...]:
        file = self._file
        offset = file.find("known")
        known = []
        for entry in file.expect_list(file.data.get("known", []), dict, "known", _KNOWN_EXAMPLE):
            file.check_keys(entry, _KNOWN_KEYS, "key", offset)
            offset = file.find("query", offset)
            known.append(self._known_difference(entry, offset))
        return tuple(known)

    def _known_difference(self, entry: dict[str, object], offset: int) -> KnownDifference:
        place = self._file.locate(offset)
        for key in _KNOWN_KEYS:
            value = entry.get(key)
            if not isinstance(value, str) or not value.strip():
                raise SuiteError(f"a known difference needs a '{key}', as text", place)
        query, target, reason = (str(entry[key]) for key in _KNOWN_KEYS)
        self._check_query(query, offset)
        if target not in list(Target):
            raise SuiteError(unknown_target(target), place)
        return KnownDifference(query, Target(target), reason)
