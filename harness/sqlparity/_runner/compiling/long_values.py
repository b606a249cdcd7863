"""Which columns and parameters of a topic are long.

All of its cases and queries are asked, whichever of them are to run, so that a topic has one
schema. A glance at the text rules out most files, and what is learnt from the rest is cached.
"""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from math import inf
from pathlib import Path

from sqlparity._core.cache import digest
from sqlparity._core.errors import SqlParityError
from sqlparity._core.scripts import Script, statements_of
from sqlparity._core.sessions import Bind, Limits, Session, rows_of
from sqlparity._core.shapes import TableColumn
from sqlparity._core.targets import SOURCE, PortSettings
from sqlparity._core.types import (
    LONGEST_SHORT,
    SHORT_CHARACTERS,
    Kind,
    SqlType,
    Value,
    is_long_value,
)
from sqlparity._engines.connect import connect
from sqlparity._engines.provisioning.private import private_server
from sqlparity._runner.compiling.dumps import inserts_program
from sqlparity._runner.compiling.parameter_types import with_types
from sqlparity._runner.compiling.programs import Program, SchemaProgram
from sqlparity._runner.steps import run_steps
from sqlparity._suite.fixtures import read_case_data
from sqlparity._suite.folders import case_files
from sqlparity._suite.model import Case, CaseData, TableRows, Topic
from sqlparity._suite.parameters import parameter_sets
from sqlparity._suite.text import blocks_of_lines
from sqlparity._syntax.carried.values import held_bind
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.spooled import values_in

# Columns, each with the reason why it is long.
Found = Iterator[tuple[TableColumn, str]]
# A query whose parameters may have no types yet, and the cases that give them values.
Use = tuple[Script, Sequence[Case]]

_WRITES = re.compile(r"\b(INSERT|UPDATE|MERGE|CREATE|INTO)\b", re.IGNORECASE)
_GROWS = re.compile(r"(repeat|[lr]pad|replace|_agg)\s*\(|\(\s*\d{4,}\s*\)", re.IGNORECASE)
# Each step goes on to the last line end within reach.
_SHORT_LINES = re.compile(rb"(?s:.{0,%d}\n)*+.{0,%d}" % ((SHORT_CHARACTERS - 1,) * 2))


def with_long_columns(
    read: Callable[[PortSettings], SchemaProgram],
    settings: PortSettings,
    uses: Sequence[Use],
    topic: Topic | None = None,
    copied: Callable[[SchemaProgram], Iterable[TableRows]] = lambda schema: (),
) -> SchemaProgram:
    """Read a schema, and again for as long as more of its columns turn out to be long.

    The port of a native topic gets rows that are `copied` from its source.
    """
    known: dict[TableColumn, str] = {}
    while True:
        schema = read(replace(settings, long_columns=tuple(sorted(known.items()))))
        found = dict(reversed(list(_found(schema, uses, topic))))
        found |= dict.fromkeys(
            _in_rows(schema, copied(schema)), "the source has a long value there"
        )
        if found.keys() <= known.keys():
            return schema
        known = found | known


def typed_program(script: Script, schema: SchemaProgram, cases: Sequence[Case]) -> Program:
    """Type the parameters. One is long if it fills a long column, or a case makes it so."""
    script = with_types(script, schema)
    long = set[str]()
    if schema.settings.long_columns and script.parameters and _WRITES.search(_text_of(script)):
        with suppress(SqlParityError):
            long |= Program(script, schema).long_columns.parameters
    long.update(name for name, _ in _long_arguments(script, cases))
    parameters = (
        replace(each, type=replace(each.type, is_long=True)) if each.name in long else each
        for each in script.parameters
    )
    return Program(replace(script, parameters=tuple(parameters)), schema)


def _long_arguments(script: Script, cases: Sequence[Case]) -> Iterator[tuple[str, Value]]:
    """Yield each long value that a case gives to a typed parameter, after its name."""
    types = {each.name: each.type for each in script.parameters}
    for case in (each for each in cases if _has_large_parameter(script, each)):
        with suppress(SqlParityError):
            for values in parameter_sets(case, script.name, script.parameters):
                yield from ((n, value) for n, value in values.items() if _is_long(value, types[n]))


def _found(schema: SchemaProgram, uses: Sequence[Use], topic: Topic | None) -> Found:
    """A fault in a file is reported where that file is used."""
    with suppress(SqlParityError):
        yield from _in_schema(schema)
    if topic and schema.script:
        for case in topic.cases:
            reason = f"the case '{case.name}' has a long value there"
            with suppress(SqlParityError, OSError):
                yield from ((column, reason) for column in _in_case(schema, topic, case))
    for script, cases in uses:
        with suppress(SqlParityError):
            yield from _in_query(schema, script, cases)


def _in_schema(schema: SchemaProgram) -> Found:
    own = schema.long_columns
    yield from own.defined.items()
    reason = "a row of the schema has a long value there"
    filled = own.filled | _in_rows(schema, schema.rows)
    yield from ((column, reason) for column in filled)
    if own.is_doubtful:
        yield from ((column, reason) for column in _measured(schema, CaseData()))


def _in_case(schema: SchemaProgram, topic: Topic, case: Case) -> Iterator[TableColumn]:
    files = case_files(case.folder)
    paths = [*(path for _, path in files.tables), *filter(None, [files.inserts])]
    if not (paths and schema.long_columns.eligible and any(map(_is_worth_reading, paths))):
        return

    def study() -> tuple[frozenset[TableColumn], bool]:
        data = read_case_data(case, topic, schema.outline.tables)
        found = _in_rows(schema, data.tables)
        if not (data.inserts and _may_store_long(data.inserts, schema)):
            return found, False
        stored = inserts_program(data.inserts, schema).long_columns
        return found | stored.filled, stored.is_doubtful

    key = digest(schema.key, case.null_marker, list(map(_content_key, paths)))
    found, is_doubtful = schema.cache.get(key, study)
    yield from found
    if is_doubtful:
        yield from _measured(schema, read_case_data(case, topic, schema.outline.tables))


def _in_query(schema: SchemaProgram, script: Script, cases: Sequence[Case]) -> Found:
    if not _WRITES.search(_text_of(script)):
        return
    if not (_may_store_long(script, schema) or any(_has_large_parameter(script, c) for c in cases)):
        return
    program = typed_program(script, schema, cases)
    stored = program.long_columns
    yield from stored.defined.items()
    filled = stored.filled
    if given := [len(str(value)) for _, value in _long_arguments(program.script, cases)]:
        # A case may give a varchar too long a value just to see it rejected.
        filled = typed_program(script, schema, ()).long_columns.filled | {
            column for column in filled if (stored.eligible[column].length or inf) >= min(given)
        }
    query = f"the query '{script.name}'" if script.name else "the query"
    yield from ((column, f"{query} stores a long value there") for column in filled)


def _in_rows(schema: SchemaProgram, batches: Iterable[TableRows]) -> frozenset[TableColumn]:
    found = set()
    for batch in batches:
        for place, name in enumerate(batch.columns):
            sql_type = schema.long_columns.eligible.get((batch.table, name))
            if sql_type and any(_is_long(v, sql_type) for v in values_in(batch.rows, place)):
                found.add((batch.table, name))
    return frozenset(found)


def _measured(schema: SchemaProgram, data: CaseData) -> frozenset[TableColumn]:
    """Have the private PostgreSQL make the rows, and look at the longest of each column."""

    def longest(session: Session, table: str, name: str) -> TableRows:
        spelt = schema.destination(table, [name], SOURCE)
        [column], is_bytes = spelt.columns, spelt.types[0].kind is Kind.BYTEA
        query = f"SELECT {column}{'' if is_bytes else '::text'} FROM {spelt.table}"
        order = f"ORDER BY octet_length({column}::text) DESC NULLS LAST"
        found = session.execute(f"{query} {order} LIMIT 1")
        return TableRows(table, (name,), rows_of(found))

    def measure() -> frozenset[TableColumn]:
        server = private_server(schema.cache.cleanup, schema.settings.locale)
        with closing(connect(server)) as session:
            _load(session, schema, data)
            columns = schema.long_columns.eligible
            return _in_rows(schema, [longest(session, *column) for column in columns])

    return schema.cache.get(digest(schema.key, data, "long values"), measure)


def _load(session: Session, schema: SchemaProgram, data: CaseData) -> None:
    schema.create_in(session, Limits())
    for given in (*schema.rows, *data.tables):
        session.load(schema.destination(given.table, given.columns, SOURCE), given.rows)
    if not data.inserts:
        return
    for restart in schema.upkeep(SOURCE).restarts:
        for table, name in restart.columns:
            spelt = schema.destination(table, [name], SOURCE)
            keys = session.execute(f"SELECT max({spelt.columns[0]}) FROM {spelt.table}")
            if keys and isinstance(key := keys.rows[0][0], int):
                session.execute("; ".join(restart.to(restart.past(restart.start, key))))
    run_steps(session, inserts_program(data.inserts, schema).compiled(SOURCE), Limits())


def _is_long(value: Value, sql_type: SqlType) -> bool:
    is_large = isinstance(value, str | bytes) and len(value) > SHORT_CHARACTERS
    return is_large and is_long_value(held_bind(Bind("", sql_type, value)).value)


def _is_worth_reading(path: Path) -> bool:
    """Only a long line, or a quoted cell that goes on beyond its line, can hold a long value."""
    if path.suffix.lower() != ".csv":
        return True
    if 2 * path.stat().st_size <= LONGEST_SHORT:
        return False
    for block in blocks_of_lines(path):
        is_open = b'"' in block and any(line.count(b'"') % 2 for line in block.split(b"\n"))
        if is_open or not _SHORT_LINES.fullmatch(block):
            return True
    return False


def _content_key(path: Path) -> tuple[str, bytes]:
    with path.open("rb") as file:
        return path.name, hashlib.file_digest(file, "sha256").digest()


def _may_store_long(script: Script, schema: SchemaProgram) -> bool:
    text, settings = _text_of(script), schema.settings
    if settings.long_columns or settings.oracle_long_columns or _GROWS.search(text):
        return True
    large = (s.text for s in statements_of(script.steps) if 2 * len(s.text) > SHORT_CHARACTERS)
    sizes = (len(token.text) for each in large for token in tokens(each, SOURCE))
    return len(text) > SHORT_CHARACTERS and 2 * max(sizes, default=0) > SHORT_CHARACTERS


def _has_large_parameter(script: Script, case: Case) -> bool:
    given: list[object] = [each.values for each in case.params_of(script.name)]
    given += [each.default for each in script.parameters]
    is_used = bool(script.parameters) and case.runs(script.name)
    return is_used and any(len(str(each)) > SHORT_CHARACTERS for each in given)


def _text_of(script: Script) -> str:
    return "\n".join(each.text for each in statements_of(script.steps))
