"""What each vendor's folder tells the shared code about its server. Reading it needs no driver."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlparity._core.errors import EngineError

# For `Boundary.forbidden`: the start of a statement, and DDL for what belongs to the whole server.
STATEMENT_START = r"(?:(?<=; )|(?<=begin )|(?<=then )|(?<=else )|(?<=loop ))"
SERVER_OBJECTS = (
    r"(?:create|alter|drop)(?: or replace)? (?:database|schema|role|user|group|login|system|"
    r"tablespace|server|extension|public|directory|credential|endpoint|assembly|authorization|"
    r"owned|publication|subscription|event|foreign|language|profile|pluggable|library|java)"
)


@dataclass(frozen=True)
class UrlForm:
    """How a server's URL is written. Messages show the first of the `schemes`.

    `options` are those that the driver may be given, or `None` if it judges them itself.
    """

    schemes: tuple[str, ...]
    options: tuple[str, ...] | None
    needs_host: bool = True
    before_password: str = ":"


@dataclass(frozen=True)
class Recipe:
    """How the vendor's image is configured and reached.

    `ready_line` is what the log must say before the first attempt to log in. `licence` asks the
    user to accept one, where the image needs that. `newer_images` are for the versions that `image`
    is too old for.
    """

    image: str
    user: str
    database: str
    password_variable: str
    environment: Mapping[str, str] = field(default_factory=dict)
    options: tuple[tuple[str, str], ...] = ()
    ready_line: bytes = b""
    platform: str | None = None
    licence: str = ""
    newer_images: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Boundary:
    """Patterns for what lies outside the scratch space.

    `forbidden` and `runs_text` are matched against a statement's tokens in lower case, with a space
    after each and `; ` at both ends. A string is `''`, or `'.'` if it holds a full stop.
    `runs_text` ends just before text that will be run as SQL. `own_names` are the dotted names
    that are always allowed, and `catalogs` the system tables that need no schema's name.
    A string that names an object in one of the own `schemas` counts as having no full stop.
    """

    forbidden: tuple[str, ...]
    runs_text: str
    own_names: str
    catalogs: str
    schemas: frozenset[str] = frozenset()


@dataclass(frozen=True)
class ErrorCodes:
    """Patterns for how errors start, as `CODE: message`, by what is to blame.

    `data` are those that other rows or parameters would avoid, and `server` those that another
    day or login would. An error in neither is the SQL's own, and is taken for no outcome.
    """

    data: tuple[str, ...]
    server: tuple[str, ...]

    def blames_data(self, error: EngineError) -> bool:
        return _starts_with_any(error, self.data)

    def blames_server(self, error: EngineError) -> bool:
        return _starts_with_any(error, self.server)


def _starts_with_any(error: EngineError, patterns: tuple[str, ...]) -> bool:
    text = error.coded_message
    return bool(error.code) and any(re.match(rf"(?:{each})\b", text) for each in patterns)


@dataclass(frozen=True)
class Clock:
    """How SQL reads the time, and what to write there to stop it.

    `calls` take no arguments, and may have their `schema` before them. `words` may take a number
    of `{digits}`. Functions with `first_arguments` take the time for that one if it is left out.
    In each text `{now}` is the instant, `{second}` the same without its fraction, and `{call}`
    what was written. A server `names_columns` after their functions. `literals` are the strings
    that can mean the time, each with its distance in days if it means a whole day, and `literal`
    is a pattern for where such a `{word}` does. `before_code` is one for the words before a string
    that is SQL. `definitions` is a query for the statements that would make a schema's objects
    again.
    """

    calls: Mapping[str, str]
    words: Mapping[str, str]
    before_code: str
    schema: str = ""
    first_arguments: Mapping[str, str] = field(default_factory=dict)
    literals: Mapping[str, int | None] = field(default_factory=dict)
    literal: str = ""
    names_columns: bool = False
    definitions: str = ""


@dataclass(frozen=True)
class ServerFacts:
    """One vendor's server. `host` names its `Host`, whose module imports the driver.

    One that `is_modelled` has a simulator, which stands in when no server is given. A parameter
    `:name` of hand-written SQL is sent as `bind_sigil`, `bind_prefix` and the name. One that
    `takes_batches` runs several statements in one call. Where nothing `begins_transactions`, we
    commit each call as it ends.
    """

    host: str
    port: int
    url: UrlForm
    recipe: Recipe
    boundary: Boundary
    errors: ErrorCodes
    clock: Clock
    is_modelled: bool
    takes_batches: bool = True
    begins_transactions: bool = True
    bind_sigil: str = ":"
    bind_prefix: str = ""
