"""Leaves out of a schema what migration tools run only to go back."""

import os
import re
from dataclasses import replace
from pathlib import Path

from sqlparity._core.scripts import SchemaFile
from sqlparity._suite.model import Topic
from sqlparity._suite.text import MEGABYTE, read_text
from sqlparity._suite.topics.queries import named_in

MAX_SCHEMA_BYTES = 256 * MEGABYTE

# golang-migrate and sqlx, Diesel, yoyo, Postgrator, Flyway.
_DOWN_FILE = re.compile(
    r"(.*\.)?(down|rollback)\.sql|\d+\.undo\..*|(?-i:U)\d+([._]\d+)*__.*", re.IGNORECASE
)
_COPY = re.compile(r"COPY\s.*\sFROM\s+stdin\b", re.IGNORECASE)
_DOWN_WORD = re.compile(r"(?<![a-z])down(?![a-z])")
_TURN = re.compile(
    r"""[ \t]*(?:
        --[ \t]*\+(?:goose|migrate)[ \t]+(?:up|(?P<goose>down))\b.*
      | --[ \t]*migrate:(?:up|(?P<dbmate>down))\b.*
      | (?P<tern>----[ ]create[ ]above[ ]/[ ]drop[ ]below[ ]----)
      | --[ \t]*(?:up|(?P<node_pg_migrate>down))[ ]migration
      | (?:\#|--)[- \t]*!(?:ups|(?P<play>downs))
      | (?P<mybatis>--[ \t]*//[ \t]*@undo)
    )[ \t]*""",
    re.IGNORECASE | re.VERBOSE,
)


def is_down_file(path: Path) -> bool:
    """Say whether a file undoes a migration. `scale_down.sql` does only beside `scale_up.sql`."""
    if _DOWN_FILE.fullmatch(path.name):
        return True
    if path.parent.name == "down":
        return os.path.isdir(path.parent.with_name("up"))
    twin = _DOWN_WORD.sub("up", path.name)
    return twin != path.name and os.path.exists(path.with_name(twin))


def schema_files(topic: Topic) -> tuple[SchemaFile, ...]:
    """Read a topic's schema. A file that holds its queries too counts up to the first of them."""
    both = {query.path for query in topic.queries if query.section}.intersection(topic.schema)
    first_names = {
        path: section.line for path in both for section in named_in(path, topic.source)[:1]
    }
    return tuple(
        SchemaFile(str(path), _going_up(read_text(path, MAX_SCHEMA_BYTES), first_names.get(path)))
        for path in topic.schema
    )


def port_schema_files(topic: Topic) -> tuple[SchemaFile, ...]:
    """Read the hand-written PostgreSQL schema of a native topic."""
    return schema_files(replace(topic, schema=topic.port_schema, queries=()))


def _going_up(text: str, end_line: int | None) -> str:
    lines, is_down, is_data = text.split("\n")[: end_line and end_line - 1], False, False
    for index, line in enumerate(lines):
        is_data = line != "\\." if is_data else bool(_COPY.match(line))
        if turn := not is_data and _TURN.fullmatch(line):
            is_down = turn.lastgroup is not None
        if turn or is_down:
            lines[index] = ""
    return "\n".join(lines)
