"""What our translation makes of each object and query of a native topic."""

from collections.abc import Iterator
from enum import StrEnum

from sqlparity._core.errors import RefusalError, SuiteError
from sqlparity._runner.translating.topics import TranslatedTopic
from sqlparity._suite.model import Query
from sqlparity._suite.native.queries import parameters_of
from sqlparity._translator.results import SchemaObject


class Fate(StrEnum):
    """One that is `ASSUMED` is exact under an assumption, or goes without a part."""

    TRANSLATED = "translated"
    ASSUMED = "assumed"
    REFUSED = "refused"


def fate_of(entry: SchemaObject) -> Fate:
    if entry.refusal:
        return Fate.REFUSED
    return Fate.ASSUMED if entry.assumptions or entry.left_out else Fate.TRANSLATED


def inventory(translated: TranslatedTopic) -> Iterator[SchemaObject]:
    yield from translated.translator.schema.objects
    yield from (_of_query(translated, query) for query in translated.topic.queries)


def _of_query(translated: TranslatedTopic, query: Query) -> SchemaObject:
    try:
        made = translated.query(query, parameters_of(translated.topic, query))
    except RefusalError as refusal:
        return SchemaObject("query", query.name, query.location, refusal=refusal)
    except SuiteError as unread:
        cause = RefusalError(unread.message, unread.location)
        return SchemaObject("query", query.name, query.location, refusal=cause)
    return SchemaObject("query", query.name, query.location, made.assumptions)
