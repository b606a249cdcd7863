"""Gives a script's comments to the statements, columns and constraints that they are about."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._core.errors import Location
from sqlparity._core.scripts import Statement
from sqlparity._syntax.clients.steps import Call, ClientScript
from sqlparity._translator.common.comments import Comment, attach, comments_in, kept
from sqlparity._translator.common.schema.replay import Replay


class Remarks:
    """Those of a statement that is left out go with it.

    The lines that end a call or a file stay `below` its last statement.
    """

    def __init__(self, script: ClientScript, replay: Replay) -> None:
        self._comments, closing = list[Comment](), []
        ends = {call.location.path: call.location.line for call in script.calls}
        for piece in (*script.calls, *script.unsent):
            is_last = piece.location.line > ends.get(piece.location.path, piece.location.line)
            for each in comments_in([piece], replay.target):
                if each.before or each.trails or not (isinstance(piece, Call) or is_last):
                    self._comments.append(each)
                else:
                    closing.append(replace(each, is_between=False))
        tables = replay.of_kind("table")
        places = [
            *replay.places,
            *(column.span.place for table in tables for column in table.columns),
            *(rule.node.place for table in tables for rule in table.rules),
        ]
        # What follows a table's closing parenthesis is about the table, not its last column.
        owners = {it.origin.end: it.place for it in tables} | {place: place for place in places}
        self._above, self.below = _owned(self._comments, owners), _owned(closing, owners)

    def attach(self, query: exp.Expr, place: Location) -> None:
        if place in self._above:
            attach(query, (each for each in self._comments if each.location.path == place.path))

    def above(self, text: str, place: Location) -> str:
        """Put the lines that belong to a place above a text, unless it has them."""
        own = {line.strip() for line in text.splitlines()} if place in self._above else set()
        lines = self._above.get(place, "").splitlines()
        return "".join(f"{line}\n" for line in lines if line not in own) + text


def _owned(comments: list[Comment], owners: dict[Location, Location]) -> dict[Location, str]:
    lines: dict[Location, str] = {}
    for mark in kept([Statement("", place) for place in owners], comments) if comments else ():
        if mark.text:
            lines[owners[mark.location]] = lines.get(owners[mark.location], "") + mark.text
    return lines
