"""Imports a topic's Python files, and says where they went wrong."""

import hashlib
import importlib
import sys
import traceback
from pathlib import Path
from types import ModuleType

from sqlparity._core.errors import Location, SqlParityError


class TopicCodeError(SqlParityError):
    """A topic's own Python raised, hung, or gave something unusable."""


def import_topic_module(path: Path) -> ModuleType:
    """Import a file as part of a package made of its folder, so that relative imports work."""
    folder = str(path.resolve().parent)
    package = f"_sqlparity_topic_{hashlib.sha256(folder.encode()).hexdigest()[:12]}"
    if package not in sys.modules:
        sys.modules[package] = ModuleType(package)
        sys.modules[package].__path__ = [folder]
    # Bytecode would litter the suite, and can hide an edit made within the same second.
    was_off, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        return importlib.import_module(f"{package}.{path.stem}")
    except (Exception, SystemExit) as error:
        raise located(error, path, path.name) from None
    finally:
        sys.dont_write_bytecode = was_off


def located(error: BaseException, path: Path, what: str) -> TopicCodeError:
    """Describe an exception by the innermost line that lies in the folder of `path`."""
    folder = path.resolve().parent
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    cause = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
        cause = error.msg
    location = Location(str(path))
    for filename, line in places:
        if Path(filename).parent == folder:
            location = Location(str(path.with_name(Path(filename).name)), line or 0)
    summary = f"{type(error).__name__}: {cause}" if cause else type(error).__name__
    return TopicCodeError(f"{what} raised {summary}", location)
