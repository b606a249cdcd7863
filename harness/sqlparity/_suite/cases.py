"""A case's `case.toml` and the names of its files, checked against its topic."""

import os
import re
from collections.abc import Collection, Iterator
from datetime import UTC, date, datetime, time
from decimal import Decimal
from pathlib import Path

from sqlparity._core.errors import Location, Note, SuiteError, UsageError, did_you_mean
from sqlparity._core.results import Status
from sqlparity._core.targets import Target
from sqlparity._suite.folders import CASE_FILE, DATA_FILE, CaseFiles, case_files
from sqlparity._suite.model import Case, KnownDifference, NamedError, ParameterSet, Topic
from sqlparity._suite.names import unknown, unknown_target
from sqlparity._suite.text import read_text
from sqlparity._suite.toml_files import MAX_TOML_BYTES, TomlFile, TomlTable

_KEYS = ("queries", "params", "params_for", "slow", "tolerance", "null", "known", "raises", "now")
# Every target's clock can show these.
_FIRST_YEAR, _LAST_YEAR = 1900, 9000
_KNOWN_KEYS = ("query", "target", "reason")
_KNOWN_EXAMPLE = 'a list such as [{ query = "q", target = "oracle", reason = "why" }]'
_RAISES_EXAMPLE = 'a list of query names, or of tables such as { query = "q", error = 50001 }'
_CODE = re.compile(r"(?:Msg |ORA-|-)?0*([1-9][0-9]{0,9})", re.I)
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
            case = _CaseToml(files.settings, queries).read(name, folder)
        if case.named_errors and not topic.is_native:
            message = "'raises' takes only names here, as each target has errors of its own"
            raise SuiteError(message, files.settings)
        _check_expected_files(files, case, topic)
        _check_other_files(files)
    except SuiteError as error:
        return Case(name, folder, problem=Note(error.message, error.location))
    return case


def _check_expected_files(files: CaseFiles, case: Case, topic: Topic) -> None:
    queries = dict.fromkeys(topic.query_names)
    listed = ((q, *key, path) for q, own in files.expected.items() for key, path in own.items())
    for query, number, table, path in listed:
        if query not in queries:
            raise SuiteError(unknown("query", query, queries), path)
        if not case.runs(query):
            raise SuiteError(f"is never used: '{query}' is not among this case's queries", path)
        # A native script may keep part of its work when it fails.
        if query in case.raises and not (table and topic.is_native):
            raise SuiteError(f"is never used: '{query}' is listed under 'raises'", path)
        sets = max(1, len(case.params_of(query)))
        if number is not None and not 1 <= number <= sets:
            message = f"is never used: the parameter sets of '{query}' are numbered 1 to {sets}"
            raise SuiteError(message, path)


def _check_other_files(files: CaseFiles) -> None:
    for path in files.others:
        if _MEANT_AS_DATA.search(path.name):
            names = [CASE_FILE, DATA_FILE, path.stem, f"{path.stem}.csv"]
            raise SuiteError(
                f"is not read: a case holds TABLE.csv, NAME.expected.csv, {DATA_FILE} and "
                f"{CASE_FILE}" + did_you_mean(path.name, (name for name in names if "." in name)),
                path,
            )


class _CaseToml(TomlFile):
    def __init__(self, path: Path, queries: Collection[str]) -> None:
        super().__init__(read_text(path, MAX_TOML_BYTES), str(path))
        self._queries = queries

    def read(self, name: str, folder: Path) -> Case:
        self.check_keys(self.data, _KEYS, "setting")
        raises = self._raises()
        case = Case(
            name,
            folder,
            queries=self._query_names("queries") if "queries" in self.data else None,
            params=self._parameter_sets(self.data, "params"),
            params_for=self._params_for(),
            slow=self.get(self.data, "slow", False, "true or false"),
            tolerance=self._tolerance(),
            null_marker=self._null_marker(),
            known=tuple(self._known()),
            raises=frozenset(raises),
            named_errors={query: named for query, named in raises.items() if named},
            now=self._now(),
        )
        if case.queries == ():
            raise self.error("'queries' is empty, so this case would never run", "queries")
        return case

    def _query_names(self, key: str) -> tuple[str, ...]:
        names = self.get_list(self.data, key, str, "a list of query names")
        for name in names:
            if name not in self._queries:
                raise self.error(unknown("query", name, self._queries), key)
        return tuple(dict.fromkeys(names))

    def _raises(self) -> dict[str, NamedError | None]:
        found: dict[str, NamedError | None] = {}
        entries, offset = self.data.get("raises", []), self.find("raises")
        if not isinstance(entries, list) or not all(isinstance(e, str | dict) for e in entries):
            raise self.error(f"'raises' must be {_RAISES_EXAMPLE}", "raises")
        for entry in entries:
            keys = entry if isinstance(entry, dict) else {"query": entry}
            self.check_keys(keys, ("query", "error", "message"), "key", offset)
            query, named = keys.get("query"), self._named_error(keys)
            if not isinstance(query, str):
                raise self.error("an entry of 'raises' needs a 'query', as text", "raises")
            if query not in self._queries:
                raise self.error(unknown("query", query, self._queries), "raises")
            if found.setdefault(query, named) != named:
                raise self.error(f"'raises' expects two different errors of '{query}'", "raises")
        return found

    def _named_error(self, entry: TomlTable) -> NamedError | None:
        code, message = _CODE.fullmatch(str(entry.get("error"))), entry.get("message")
        if "error" in entry and not code:
            example = '50001, "Msg 547" or "ORA-20001"'
            raise self.error(f"an 'error' in 'raises' is a code such as {example}", "raises")
        if "message" in entry and not (isinstance(message, str) and message.strip()):
            raise self.error("a 'message' in 'raises' is a part of the error's text", "raises")
        if not (code or message):
            return None
        return NamedError(int(code[1]) if code else None, str(message or ""))

    def _parameter_sets(
        self, table: TomlTable, key: str, after: int = -1
    ) -> tuple[ParameterSet, ...]:
        offset = self.find(key, after)
        sets = []
        for values in self.get_list(table, key, dict, "a list such as [{ size = 5 }]"):
            starts = [offset := self.find(name, offset) for name in values]
            sets.append(ParameterSet(values, self.locate(min(starts, default=offset))))
        return tuple(sets)

    def _params_for(self) -> dict[str, tuple[ParameterSet, ...]]:
        table: TomlTable = self.get(self.data, "params_for", {}, "a table")
        offset = self.find("params_for")
        self.check_keys(table, self._queries, "query", offset)
        return {query: self._parameter_sets(table, query, offset) for query in table}

    def _tolerance(self) -> float | None:
        if (given := self.data.get("tolerance")) is None:
            return None
        is_number = isinstance(given, int | float | Decimal) and not isinstance(given, bool)
        if not is_number or not 0 <= float(str(given)) < 1:
            message = "'tolerance' must be a number from 0 to below 1, such as 1e-9"
            raise self.error(message, "tolerance")
        return float(str(given))

    def _now(self) -> datetime | None:
        if (given := self.data.get("now")) is None:
            return None
        if not isinstance(given, date) or not _FIRST_YEAR <= given.year <= _LAST_YEAR:
            message = (
                f"'now' must be an instant in the years {_FIRST_YEAR} to {_LAST_YEAR}, without"
                " quotes, such as 2024-03-14T12:00:00Z"
            )
            raise self.error(message, "now")
        now = given if isinstance(given, datetime) else datetime.combine(given, time())
        return now.astimezone(UTC) if now.tzinfo else now.replace(tzinfo=UTC)

    def _null_marker(self) -> str:
        marker = self.get(self.data, "null", "NULL", "text")
        if marker != marker.strip() or re.search(r'[",;|\x00-\x1f]', marker):
            message = "'null' must hold no quote, separator, control character or outer space"
            raise self.error(message, "null")
        return marker

    def _known(self) -> Iterator[KnownDifference]:
        offset = self.find("known")
        for entry in self.get_list(self.data, "known", dict, _KNOWN_EXAMPLE):
            self.check_keys(entry, (*_KNOWN_KEYS, "status", "error"), "key", offset)
            offset = self.find("query", offset)
            place = self.locate(offset)
            for key in _KNOWN_KEYS:
                if not isinstance(entry.get(key), str) or not entry[key].strip():
                    raise SuiteError(f"a known difference needs a '{key}', as text", place)
            query, target, reason = (entry[key] for key in _KNOWN_KEYS)
            if query not in self._queries:
                raise SuiteError(unknown("query", query, self._queries), place)
            if target not in list(Target):
                raise SuiteError(unknown_target(target), place)
            yield KnownDifference(query, Target(target), reason, *_known_outcome(entry, place))


def _known_outcome(entry: TomlTable, place: Location) -> tuple[Status | None, str | None]:
    status, error = entry.get("status"), entry.get("error")
    if error is None and status in (None, Status.FAIL, Status.REFUSED):
        return Status(str(status)) if status else None, None
    if isinstance(error, str) and error.strip() and status in (None, Status.ERROR):
        return Status.ERROR, error.strip()
    raise SuiteError(
        'a known difference takes one of status = "fail", status = "refused" and'
        ' error = "CODE", with a code such as "22012", "Msg 8134" or "ORA-01476"',
        place,
    )
