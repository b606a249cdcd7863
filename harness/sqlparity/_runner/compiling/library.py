"""Programs by file, each read and compiled once."""

from pathlib import Path

from sqlparity._core.targets import PortSettings
from sqlparity._runner.compiling.compile_cache import CompileCache
from sqlparity._runner.compiling.programs import Program, SchemaProgram
from sqlparity._runner.memo import Memo
from sqlparity._suite.scripts.reading import read_script


class Library:
    """What one process has read so far."""

    def __init__(self) -> None:
        self.cache = CompileCache()
        self._programs = Memo()

    def schema(self, path: Path | None, settings: PortSettings) -> SchemaProgram:
        def read() -> SchemaProgram:
            return SchemaProgram(read_script(path) if path else None, settings, self.cache)

        return self._programs.get((path, settings), read)

    def program(self, path: Path, schema: SchemaProgram) -> Program:
        return self._programs.get((path, schema.key), lambda: Program(read_script(path), schema))

    def close(self) -> None:
        self.cache.close()
