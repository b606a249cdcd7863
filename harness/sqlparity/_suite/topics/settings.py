"""The `[topics.NAME]` tables of the settings."""

import re
from collections.abc import Iterator

from sqlparity._core.errors import SuiteError
from sqlparity._core.targets import SOURCE, Target
from sqlparity._suite.model import Entry, TopicSettings
from sqlparity._suite.names import fold, unknown_target
from sqlparity._suite.toml_files import TomlFile, TomlTable

_LISTS = ("schema", "queries", "port_schema")
# A topic's name is that of its folder of cases, on any system.
_FIT_FOR_A_FOLDER = re.compile(r"\w([\w .-]{0,98}\w)?")


def read_topics(file: TomlFile, settings: TomlTable, after: int) -> tuple[TopicSettings, ...]:
    """Read the topics of a table of settings that starts at the offset `after`."""
    tables: TomlTable = file.get(settings, "topics", {}, "tables such as [topics.shop]")
    topics: dict[str, TopicSettings] = {}
    for name, table in tables.items():
        topic = _topic(file, name, table, file.find(name, file.find("topics", after)))
        if (other := topics.setdefault(fold(name), topic)) is not topic:
            raise SuiteError(f"differs only in case from the topic '{other.name}'", topic.location)
    return tuple(topics.values())


def _topic(file: TomlFile, name: str, table: object, offset: int) -> TopicSettings:
    location = file.locate(offset)
    if not isinstance(table, dict):
        raise SuiteError(f"'{name}' belongs in a table such as [topics.shop]", location)
    if not _FIT_FOR_A_FOLDER.fullmatch(name):
        raise SuiteError("a topic's name takes up to 100 letters, digits, '_' and '-'", location)
    file.check_keys(table, (*_LISTS, "source"), "key of a topic", offset)
    source = table.get("source", SOURCE)
    if source not in list(Target):
        raise file.error(f"'source': {unknown_target(str(source))}", "source", offset)
    schema, queries, port_schema = (tuple(_entries(file, table, key, offset)) for key in _LISTS)
    if port_schema and source == SOURCE:
        message = """'port_schema' is for a topic whose 'source' is "tsql" or "oracle\""""
        raise file.error(message, "port_schema", offset)
    return TopicSettings(name, location, schema, queries, Target(source), port_schema)


def _entries(file: TomlFile, table: TomlTable, key: str, after: int) -> Iterator[Entry]:
    offset, given = file.find(key, after), table.get(key, [])
    for pattern in given if isinstance(given, list) else [given]:
        if not isinstance(pattern, str) or not pattern.strip() or not pattern.isprintable():
            message = f"""'{key}' must list files, folders or globs, such as ["db/{key}"]"""
            raise file.error(message, key, after)
        offset = max(offset, file.text.find(pattern, offset + len(key)))
        yield Entry(pattern.replace("\\", "/"), file.locate(offset))
