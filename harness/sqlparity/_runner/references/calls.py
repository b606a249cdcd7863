"""Calls a topic's Python in a separate process, under a deadline."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlparity._core.errors import Location, Note, did_you_mean
from sqlparity._core.results import Drawing
from sqlparity._core.sessions import Limits
from sqlparity._core.shapes import ResultColumn
from sqlparity._core.tables import Table
from sqlparity._core.types import Row, Value
from sqlparity._runner.memo import Memo, unwrap
from sqlparity._runner.references.topic_modules import TopicCodeError
from sqlparity._runner.references.unused import function_name, notes_on_functions, unused_functions
from sqlparity._suite.names import loosely

# The keeper needs POSIX's signals and process groups.
_MODULE = f"sqlparity._runner.references.{'worker' if os.name == 'nt' else 'keeper'}"


class References:
    """The runner's end of `worker`, which is started when first needed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._inspected = Memo()
        self._was_asked = False

    def answer(
        self,
        path: Path,
        name: str,
        tables: Sequence[Table],
        rows_of: Callable[[Table], Sequence[Row]],
        params: Mapping[str, Value],
        columns: Sequence[ResultColumn],
        limits: Limits,
        names_loosely: bool = False,
    ) -> list[Row] | None:
        """Return what the function `name` makes of the data, or `None` if there is no such one.

        One that `names_loosely` may spell tables and columns with any case, spaces and underscores.
        """
        function = function_name(name)
        signature = self._inspect("signature", path, limits, function)
        if signature is None:
            return None
        arguments, location = signature
        params = {f"p_{key}" if key.isdigit() else key: value for key, value in params.items()}
        spelt = {loosely(argument): argument for argument in arguments} if names_loosely else {}
        named = {spelt.get(loosely(table.name), table.name): table for table in tables}
        available = [*params, *named]
        for argument, required in arguments.items():
            if required and argument not in available:
                problem = f"the argument '{argument}' of {name} is neither a table nor a parameter"
                raise TopicCodeError(problem + did_you_mean(argument, available), location)
        wanted_tables = {
            argument: (table.column_names, rows_of(table))
            for argument, table in named.items()
            if argument in arguments and argument not in params
        }
        wanted_params = {key: value for key, value in params.items() if key in arguments}
        request = (
            path,
            function,
            wanted_tables,
            wanted_params,
            columns,
            limits.rows,
            names_loosely,
        )
        rows: list[Row] = self._ask("answer", request, location, limits)
        return rows

    def is_defined(self, path: Path, name: str, limits: Limits) -> bool:
        """Say whether the query `name` has a function."""
        return self._inspect("signature", path, limits, function_name(name)) is not None

    def unused(self, path: Path, queries: Sequence[str]) -> Mapping[str, Note]:
        """Describe, by name, the functions that would never run."""
        return self._inspected.get(path, lambda: unused_functions(path, queries))

    def notes(self, path: Path, queries: Sequence[str]) -> Sequence[Note]:
        """Describe those, and the definitions that later ones replace."""
        return self._inspected.get(("notes", path), lambda: notes_on_functions(path, queries))

    def draw(
        self, path: Path, name: str, columns: Sequence[str], rows: Sequence[Row], limits: Limits
    ) -> list[Drawing]:
        """Return the boards that the topic draws for a table or a query's rows."""
        boards = self._ask("draw", (path, name, (columns, rows)), path, limits)
        return [Drawing(title, tuple(cells)) for title, cells in boards.items()]

    def start_afresh(self) -> None:
        """Forget every topic's Python. A process that has run any is replaced ahead of need."""
        self._inspected.clear()
        if self._was_asked:
            self.close()
            self._process, self._was_asked = _start(), False

    def close(self) -> None:
        """End the process, and all that it has started."""
        process, self._process = self._process, None
        if process is not None:
            process.terminate()
            with suppress(OSError), process:
                pass

    def _inspect(self, function: str, path: Path, limits: Limits, *arguments: object) -> Any:
        request = (function, (path, *arguments))
        return self._inspected.get(request, lambda: self._ask(*request, path, limits))

    def _ask(self, function: str, arguments: object, place: Location | Path, limits: Limits) -> Any:
        process = self._process = self._process or _start()
        self._was_asked = True
        assert process.stdin and process.stdout
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            process.terminate()

        deadline = threading.Timer(limits.seconds, expire)
        deadline.start()
        try:
            pickle.dump((function, arguments), process.stdin)
            process.stdin.flush()
            reply = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            fate = f"timed out after {limits.seconds:g} s" if expired.is_set() else "crashed"
            raise TopicCodeError(f"the reference {fate}", place) from None
        finally:
            deadline.cancel()
        return unwrap(reply)


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", _MODULE, str(os.getpid())],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    )
