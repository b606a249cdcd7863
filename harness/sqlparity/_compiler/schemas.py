"""Reads a schema: from its own statements, or from what PostgreSQL has made of them."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from sqlparity._compiler.analysis.scripts import (
    Analysed,
    Analysis,
    analysis_of,
    read_one,
    read_steps,
)
from sqlparity._compiler.catalog import Absent, Catalog, Policies, TableDef
from sqlparity._compiler.ddl.capacity import Limit, fitted, holding
from sqlparity._compiler.frontend.schema import actions
from sqlparity._compiler.frontend.schema.actions import PassOver, Reader
from sqlparity._compiler.frontend.schema.naming import sequences_alone
from sqlparity._compiler.identifiers import parts_of, quoted_name
from sqlparity._compiler.pipeline import Translator
from sqlparity._compiler.printing.scripts import quoted
from sqlparity._compiler.target import TargetDef
from sqlparity._core.applied import Applied, AppliedTable, Definition
from sqlparity._core.errors import Note, RefusalError
from sqlparity._core.scripts import Script, Statement
from sqlparity._core.targets import PortSettings
from sqlparity._syntax.postgres.locales import departures

_ROWS_PER_INSERT = 100
# Of the statements that the reader passes over, those that can change no outcome.
_IDLE = re.compile(
    r"""(?: RESET | COMMENT | GRANT | REVOKE | SECURITY | BEGIN | START | COMMIT | END | ANALYZE
    | VACUUM | SET \b (?! .* \b(search_path|schema)\b (?! \s* (=|TO) \s* public\b) )
    | SELECT \s+ (pg_catalog\.)? set_config \('search_path', \s* ''
    | CREATE \s+ (UNIQUE | INDEX | TABLE | EXTENSION | SCHEMA (?! .* \bCREATE\b))
    | (CREATE|ALTER) \s+ (ROLE | USER | DATABASE | DEFAULT)
    | ALTER \s+ TABLE (?! .* ROW \s+ LEVEL) | ALTER \s .* (OWNER \s+ TO | OWNED \s+ BY) )""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)

NO_TRIGGERS = "no trigger or rule is ported as such"


@dataclass(frozen=True)
class Schema(Catalog):
    """A catalog that remembers the script that made it, and whether it has all that that says."""

    origin: Analysis | None = None
    is_whole: bool = True


def read_script(script: Script, settings: PortSettings, targets: Collection[TargetDef]) -> Schema:
    """Read a schema with no server. What only PostgreSQL could apply is refused or left out."""
    reader = Reader(Catalog(settings=settings), is_schema=True)
    reader.amend = lambda table: fitted(table, reader.catalog, _limits(targets))
    statements = list(read_steps(script.steps, reader))
    passed = [
        (each.action.what, each.source)
        for each in statements
        if isinstance(each.action, PassOver) and each.action.what
    ]
    is_whole = not reader.notes and all(_IDLE.match(s.text, s.start) for _, s in passed)
    reader.notes += (
        note for _, s in passed for note in departures(s.text, s.location, settings.knows_unicode)
    )
    if passed:
        kinds = ", ".join(dict.fromkeys(what for what, _ in passed))
        message = f"{len(passed)} statement(s) passed over: {kinds}"
        reader.notes.append(Note(message, passed[0][1].location))
    return replace(_finished(script, statements, reader), is_whole=is_whole)


def read_applied(
    applied: Applied, settings: PortSettings, targets: Collection[TargetDef], with_rows: bool
) -> Schema:
    """Read the definitions that PostgreSQL gives. One that we cannot read costs its subject.

    `with_rows`, each table is followed by INSERTs of the rows that the files leave in it.
    """
    unusable = {
        name: RefusalError(why.message, why.location) for name, why in applied.unusable.items()
    }
    catalog = Catalog(
        unusable,
        settings=settings,
        schemas=frozenset(applied.schemas),
        functions=applied.functions,
        extras=applied.extras,
    )
    reader = Reader(catalog, is_schema=True, is_valid=True)
    reader.amend = partial(_completed, reader=reader, applied=applied, targets=targets)
    reader.notes += (*applied.notes, *_unusable_notes(applied), *_table_notes(applied))
    statements = []
    for definition in applied.definitions:
        for read in _defined(definition, reader):
            statements.append(read)
            if isinstance(made := read.action, actions.CreateTable):
                if (given := applied.tables[made.table.name]).rows:
                    reader.filled.add(made.table.location)
                statements += _inserts(made.table, given, reader) if with_rows else ()
    # PostgreSQL has spelt the definitions for a path of `public` alone.
    reader.catalog = replace(reader.catalog, searched=applied.searched)
    steps = (Statement(each.source.text, each.source.location) for each in statements)
    return _finished(Script("schema.sql", tuple(steps)), statements, reader)


def _limits(targets: Collection[TargetDef]) -> list[Limit]:
    return [(Translator(t.dialect, t.rules), t.table_writer) for t in targets if t.table_writer]


def _defined(definition: Definition, reader: Reader) -> Iterator[Analysed]:
    name = definition.subject
    if isinstance(reader.catalog.relations.get(name), RefusalError):
        return
    earlier, place = len(reader.notes), definition.statement.location
    try:
        yield read_one(definition.statement, reader)
    except RefusalError as error:
        error.location = error.location or place
        reader.leave_out(f"'{name}'", error)
        reader.catalog = reader.catalog.with_entry(name, error)
    reader.notes[earlier:] = [Note(n.message, n.location or place) for n in reader.notes[earlier:]]


def _inserts(table: TableDef, given: AppliedTable, reader: Reader) -> Iterator[Analysed]:
    """The rows are as triggers and identities left them, so neither acts again."""
    columns = (
        replace(c, counter=c.counter and replace(c.counter, always=False)) for c in table.columns
    )
    reader.put(
        replace(table, columns=tuple(columns), triggers=frozenset(), trigger_defs=(), policies=None)
    )
    name = ".".join(map(quoted_name, parts_of(table.name)))
    insert = f"INSERT INTO {name} ({', '.join(map(quoted_name, given.columns))}) VALUES "
    for start in range(0, len(given.rows), _ROWS_PER_INSERT):
        rows = (
            f"({', '.join('NULL' if cell is None else quoted(cell) for cell in row)})"
            for row in given.rows[start : start + _ROWS_PER_INSERT]
        )
        yield read_one(Statement(insert + ", ".join(rows), table.location), reader)
    reader.put(table)


def _completed(
    table: TableDef, reader: Reader, applied: Applied, targets: Collection[TargetDef]
) -> TableDef:
    """Give a new table what its definitions leave unsaid."""
    if table.name in reader.catalog.relations:
        return table
    facts, limits = applied.tables[table.name], _limits(targets)
    if facts.triggers and not any(note.message.startswith(NO_TRIGGERS) for note in reader.notes):
        reader.notes += _trigger_notes(applied)
    table = holding(table, facts.columns, facts.rows, [each.dialect for each, _ in limits])
    return replace(
        fitted(table, reader.catalog, limits),
        trigger_defs=facts.triggers,
        has_partitions=facts.has_partitions,
        triggers=frozenset(e for each in facts.triggers if each.enabled for e in each.events),
        absent=(*table.absent, *(Absent("", what) for what in facts.unported)),
        policies=Policies(facts.policies, facts.binds_owner) if facts.policies else None,
    )


def _unusable_notes(applied: Applied) -> Iterator[Note]:
    for name, why in applied.unusable.items():
        if name not in applied.partitions:
            yield Note(f"'{name}' is left out: {why.message}", why.location)


def _trigger_notes(applied: Applied) -> Iterator[Note]:
    found = [each for table in applied.tables.values() for each in table.triggers if each.enabled]
    if found:
        message = (
            f"{NO_TRIGGERS} (the schema has {len(found)}): a compiled write"
            " does its work or is refused, and a hand-written port must do that work itself"
        )
        yield Note(message, found[0].location)


def _table_notes(applied: Applied) -> Iterator[Note]:
    for name, table in applied.tables.items():
        if table.unported:
            first, *others = table.unported
            what = f"{first} and {len(others)} more" if others else first
            yield Note(f"as one table, a port of '{name}' goes without {what}", table.location)
        if table.policies:
            effect = "are refused" if table.binds_owner else "run as its owner, who sees every row"
            message = f"the row-level security of '{name}' is left out: its queries {effect}"
            yield Note(message, table.policies)


def _finished(script: Script, statements: Sequence[Analysed], reader: Reader) -> Schema:
    """Only at the end is it known which sequences no column draws on."""
    alone = sequences_alone(reader.catalog)
    reader.catalog = replace(reader.catalog, sequences={**reader.catalog.sequences, **alone})
    settled, waiting = [], dict(alone)
    for each in statements:
        may_make = isinstance(each.action, actions.PostgresOnly)
        names = [name for name in waiting if name in each.catalog.sequences] if may_make else []
        made = list(map(waiting.pop, names))
        settled.append(replace(each, action=actions.CreateSequence(*made)) if made else each)
    inserts_rows = any(each.bound and not each.query for each in statements)
    catalog = replace(reader.catalog, notes=tuple(reader.notes), inserts_rows=inserts_rows)
    return Schema(**vars(catalog), origin=analysis_of(script, tuple(settled), reader))
