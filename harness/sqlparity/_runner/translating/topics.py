"""A native topic's files, read and handed to the translator."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap
from typing import TYPE_CHECKING

from sqlparity._core.applied import Traced
from sqlparity._core.compiled import Assumption
from sqlparity._core.scripts import Parameter, SchemaFile, Script, Statement
from sqlparity._core.targets import PortSettings
from sqlparity._suite.model import Query, Topic
from sqlparity._suite.native.queries import read_native_query
from sqlparity._suite.native.scripts import read_schema
from sqlparity._translator.results import PortRelation, Translation

if TYPE_CHECKING:
    from sqlparity._translator.api import Translator


@dataclass(frozen=True)
class TranslatedQuery:
    """A query's `text` in PostgreSQL, and the same as a `script` for the compiler."""

    text: str
    script: Script
    assumptions: tuple[Assumption, ...]


@dataclass(frozen=True, eq=False)
class TranslatedTopic:
    """`relations` are those of the topic's hand-written schema, if it has one."""

    topic: Topic
    settings: PortSettings
    relations: Sequence[PortRelation] | None = None

    @cached_property
    def translator(self) -> "Translator":
        # It is slow to import, and most runs have no native topic.
        from sqlparity._translator.api import Translator

        schema = read_schema(self.topic)
        return Translator(self.topic.source, schema, self.settings, self.relations)

    @property
    def structure(self) -> SchemaFile:
        """The translated schema with no rows. It is in no file, and its path says so."""
        return SchemaFile(f"<{self.topic.name} translated>", self.translator.schema.structure.text)

    def query(self, query: Query, parameters: Sequence[Parameter]) -> TranslatedQuery:
        """Raise `RefusalError` if there is no translation."""
        made = self.translator.query(read_native_query(self.topic, query).script, parameters)
        script = Script(str(query.path), steps_of(made), (*parameters,), query.topic, query.name)
        return TranslatedQuery(made.text, script, made.assumptions)


def steps_of(translation: Translation) -> tuple[Statement, ...]:
    return tuple(starmap(_pinned, enumerate(translation.statements)))


def _pinned(number: int, statement: Statement) -> Statement:
    """Its text is in no file, so every place in it is that of the statement that it stands for."""
    origin = statement.location
    return replace(statement, location=Traced(origin.path, origin.line, origin.column, number))
