"""Gives a script's comments to the statements, columns and constraints that they are about."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._core.errors import Location
from sqlparity._core.scripts import Statement
from sqlparity._syntax.clients.steps import Call, ClientScript
from sqlparity._translator.common.comments import attach, comments_in, kept
from sqlparity._translator.common.schema.replay import Replay


class Remarks:
    """Those of a statement that is left out go with it."""

    def __init__(self, script: ClientScript, replay: Replay) -> None:
        self._comments = [
            # What ends a call is about that call, though a semicolon comes before it.
            replace(each, is_between=False) if isinstance(piece, Call) and not each.before else each
            for piece in (*script.calls, *script.unsent)
            for each in comments_in([piece], replay.target)
        ]
        tables = replay.of_kind("table")
        places = [
            *replay.places,
            *(column.span.place for table in tables for column in table.columns),
            *(rule.node.place for table in tables for rule in table.rules),
        ]
        # What follows a table's closing parenthesis is about the table, not its last column.
        owners = {it.origin.end: it.place for it in tables} | {place: place for place in places}
        self._above: dict[Location, str] = {}
        for mark in kept([Statement("", place) for place in owners], self._comments):
            if mark.text:
                owner = owners[mark.location]
                self._above[owner] = self._above.get(owner, "") + mark.text

    def attach(self, query: exp.Expr, place: Location) -> None:
        if place in self._above:
            attach(query, (each for each in self._comments if each.location.path == place.path))

    def above(self, text: str, place: Location) -> str:
        """Put the lines that belong to a place above a text, unless it has them."""
        own = {line.strip() for line in text.splitlines()} if place in self._above else set()
        lines = self._above.get(place, "").splitlines()
        return "".join(f"{line}\n" for line in lines if line not in own) + text
