"""What shared code may ask about a target. Each target answers in its own folder."""

from collections.abc import Callable
from dataclasses import dataclass, field

from sqlparity._compiler.dialect.facts import QueryFacts, StorageFacts, ValueFacts
from sqlparity._compiler.dialect.spelling import Spelling
from sqlparity._core.targets import Target
from sqlparity._core.types import SqlType


@dataclass(frozen=True, eq=False)
class Dialect:
    """The facts about one database at one version. A fact's default is true of PostgreSQL.

    `product` is its name in a sentence, and `version` the oldest that the output must fit.
    `column_type` spells a source type, or gives None if the database has nothing that holds it.
    """

    target: Target
    product: str
    version: int
    column_type: Callable[[SqlType], str | None]
    spelling: Spelling
    storage: StorageFacts = field(default_factory=StorageFacts)
    queries: QueryFacts = field(default_factory=QueryFacts)
    values: ValueFacts = field(default_factory=ValueFacts)
