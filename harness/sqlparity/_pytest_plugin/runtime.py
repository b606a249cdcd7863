"""The servers and scratch spaces of one pytest process.

Under pytest-xdist the controller starts the servers, so that all workers share them. It collects
nothing itself, so workers ask through a private folder once they know what they need.
"""

import os
import pickle
import shutil
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import pytest

from sqlparity._core.cache import digest
from sqlparity._core.errors import SqlParityError, UsageError
from sqlparity._core.files import write_atomically
from sqlparity._runner.memo import Memo
from sqlparity._runner.options import RunOptions
from sqlparity._runner.workers.engines import Engines, started_engines
from sqlparity._runner.workers.workspace import Workspace
from sqlparity._suite.settings import read_settings


class Runtime:
    """Starts each thing when it is first needed, and stops it when pytest ends."""

    def __init__(self, config: pytest.Config, exchange: str | None) -> None:
        self._given = RunOptions(
            engines=tuple(config.getoption("sqlparity_engine")),
            slow=config.getoption("sqlparity_slow"),
        )
        self._exchange = Path(exchange) if exchange else None
        self._cleanup = ExitStack()
        config.add_cleanup(self._cleanup.close)
        self.memo = Memo()
        if self._exchange and not hasattr(config, "workerinput"):
            self._cleanup.callback(shutil.rmtree, self._exchange, ignore_errors=True)

    def options(self, root: Path) -> RunOptions:
        """Return the options that hold for the suite or project in `root`."""
        try:
            options = self.memo.get(
                ("options", root), lambda: self._given.over(read_settings(root))
            )
            options.specs()
        except SqlParityError as error:
            raise pytest.UsageError(f"sqlparity: {error}") from None
        return options

    def workspace(self, root: Path) -> Workspace:
        """Return the workspace for that folder's options."""
        options = self.options(root)

        def open_it() -> Workspace:
            return self._cleanup.enter_context(closing(Workspace(self._engines(root), options)))

        try:
            return self.memo.get(("workspace", options), open_it)
        except UsageError as error:
            # A traceback would show the engines' URLs.
            raise pytest.fail.Exception(str(error), pytrace=False) from None

    def announce(self, root: Path) -> None:
        """In a worker, ask the controller for that folder's servers."""
        if self._exchange:
            self._exchange.mkdir(mode=0o700, exist_ok=True)
            write_atomically(self._exchange / f"{digest(root).hex()}.wanted", os.fsencode(root))

    def serve_workers(self) -> None:
        """In the controller, start what the workers have asked for."""
        for request in self._exchange.glob("*.wanted") if self._exchange else ():
            try:
                engines = self._engines(Path(os.fsdecode(request.read_bytes())))
            except UsageError as error:
                raise pytest.UsageError(f"sqlparity: {error}") from None
            write_atomically(request.with_suffix(".engines"), pickle.dumps(engines))

    def _engines(self, root: Path) -> Engines:
        shared = self._exchange and self._exchange / f"{digest(root).hex()}.engines"
        if shared and shared.is_file():
            engines: Engines = pickle.loads(shared.read_bytes())
            return engines
        options = self.options(root)
        start = partial(self._cleanup.enter_context, started_engines(options))
        key = ("engines", options.engines, options.newest, options.native_dialects)
        return self.memo.get(key, start)
