"""Runs a source on its simulator, and our translation of it on PostgreSQL."""

from collections import Counter
from datetime import UTC, date, datetime, time
from decimal import Decimal

import pytest

from sqlparity._core.errors import DataError, EngineError, Location, RefusalError
from sqlparity._core.scripts import Parameter
from sqlparity._core.sessions import Bind
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import DEFAULT_SETTINGS
from sqlparity._syntax.clients.registry import CLIENTS
from sqlparity._translator.api import Translator

NOW = datetime(2024, 3, 14, 12, 30, 45, tzinfo=UTC)
HERE = Location("query.sql", 1, 1)
# PostgreSQL's classes of errors for a statement that is wrong whatever the data.
MISTAKES = ("42", "0A")


def script(source, text):
    return CLIENTS[source]().read(SourceText(text, HERE))


def plain(value):
    """Spell a value as the other type system would hold it too."""
    if isinstance(value, bool | int | float | Decimal):
        return Decimal(f"{Decimal(value):.13e}" if value % 1 else int(value))
    if isinstance(value, date) and not isinstance(value, datetime):
        return datetime.combine(value, time())
    return value


class Pair:
    """One session on each side. `using` a schema costs nothing if it is the one in place."""

    def __init__(self, source, original, port):
        self.source, self.original, self.port = source, original, port
        self.schema = self.translator = None

    def using(self, schema=""):
        """Have a script's tables and rows on both sides."""
        if schema != self.schema:
            self.schema = None
            self.translator = Translator(self.source, script(self.source, schema), DEFAULT_SETTINGS)
            for session in (self.original, self.port):
                session.reset()
                session.freeze(NOW)
            self._on_original(schema, ())
            for statement in self.translator.whole().statements:
                self.port.respond(statement.text)
            self.schema = schema
        return self

    def translate(self, text, **parameters):
        """A parameter is its type and value. The source calls `x` `@param_x` or `:param_x`."""
        declared = [Parameter(name, type_, HERE) for name, (type_, _) in parameters.items()]
        return self.translator.query(script(self.source, text), declared)

    def same(self, text, *, ordered=False, **parameters):
        """Insist that every set of rows agrees, and return the last. Writes are not undone."""
        made = self.translate(text, **parameters)
        expected = self._on_original(text, _binds(parameters, "param_"))
        found = self._on_port(made, _binds(parameters))
        arrange = list if ordered else Counter
        assert expected, "the source gave no set of rows to compare"
        assert [*map(arrange, found)] == [*map(arrange, expected)], f"{expected}\n{made.text}"
        return found[-1]

    def rows(self, text, **parameters):
        """Return the translation's last rows alone, for what the simulator does not model."""
        return self._on_port(self.translate(text, **parameters), _binds(parameters))[-1]

    def both_raise(self, text, **parameters):
        made = self.translate(text, **parameters)
        with pytest.raises(EngineError):
            self._on_original(text, _binds(parameters, "param_"))
        with pytest.raises(EngineError) as caught:
            self._on_port(made, _binds(parameters))
        error = caught.value
        assert isinstance(error, DataError) or not error.code.startswith(MISTAKES), made.text

    def refusal(self, text, **parameters):
        """Return the message, with its place."""
        with pytest.raises(RefusalError) as caught:
            self.translate(text, **parameters)
        return str(caught.value)

    def changed(self):
        """Say that a test has written, so that the next `using` starts afresh."""
        self.schema = None

    def _on_original(self, text, binds):
        calls = script(self.source, text).calls
        return _sets(self.original.respond(call.text, binds) for call in calls)

    def _on_port(self, made, binds):
        try:
            return _sets(self.port.respond(each.text, binds) for each in made.statements)
        except EngineError as error:
            error.add_note(made.text)
            raise


def _binds(parameters, prefix=""):
    return [Bind(prefix + name, *given) for name, given in parameters.items()]


def _sets(responses):
    results = (result for response in responses for result in response.results)
    return [[tuple(map(plain, row)) for row in result.rows] for result in results]
