"""A script as sqlcmd reads it, and SSMS in SQLCMD mode ("sqlcmd utility", "Sqlcmd commands")."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from sqlparity._core.errors import Location, RefusalError
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import Target
from sqlparity._syntax.clients.client import (
    Client,
    Opener,
    host_command,
    line_end,
    never_closed,
    no_files,
    starts_line,
)
from sqlparity._syntax.clients.steps import Call, OnError
from sqlparity._syntax.lexer import scan
from sqlparity._syntax.tokens import Token, TokenKind

MAX_TIMES = 100_000

_REMARK = r"[ \t]*(?:/\*.*?\*/[ \t]*)?(?:--.*)?"
_COMMAND = re.compile(
    rf"(?P<go>go)(?:[ \t]+(?P<times>\d+|\$\(\w+\)))?[ \t]*;?{_REMARK}"
    rf"|:?(?P<exit>exit(?:\([ \t]*\))?|quit){_REMARK}"
    r"|(?P<exit_with_query>exit)[ \t]*\(.*"
    r"|:?(?P<host>!!).*"
    r"|:(?P<name>setvar|r|on[ \t]+error|connect|out|error|perftrace|xml|list|listvar|serverlist"
    r"|help|reset|ed|exit)\b[ \t]*(?P<rest>.*)",
    re.IGNORECASE,
)
_OPENINGS = frozenset({"GO", "EXIT", "QUIT", ":", "!"})
_ARGUMENT = r'(?P<value>(?:"(?:[^"]|"")*"|[^\s"])*)'
_SETVAR = re.compile(rf"(?P<name>[\w-]+)[ \t]*{_ARGUMENT}{_REMARK}")
_FILE = re.compile(rf"{_ARGUMENT}{_REMARK}")
_USE = re.compile(r"\$\(([\w-]+)\)")
_ONLY_SHOWN = ("out", "error", "perftrace", "xml", "list", "listvar", "serverlist", "help")
_AFTER_ERRORS = {"exit": OnError.STOP, "ignore": OnError.GO_ON}
_PROSE = (TokenKind.STRING, TokenKind.COMMENT)


@dataclass
class _Batch:
    """The parts of files that wait for `GO`, each with its place."""

    parts: list[tuple[str, Location]] = field(default_factory=list)
    has_code: bool = False

    def as_call(self, times: int, on_error: OnError) -> Call:
        text, anchors = "", []
        for part, place in self.parts:
            anchors.append((len(text), place))
            text += part
        return Call(text, anchors[0][1], times, on_error, anchors=tuple(anchors[1:]))


class Sqlcmd(Client):
    def __init__(self, open_file: Opener = no_files) -> None:
        super().__init__(open_file)
        self._batch = _Batch()
        # SSMS leaves `$(name)` alone except in SQLCMD mode, which a script with commands needs.
        self._is_in_sqlcmd_mode = False

    def _read_file(self, source: SourceText) -> None:
        text, start = source.text, 0
        while not self._has_left:
            command = self._next_command(source, start)
            self._take(source, start, command.start() if command else len(text))
            if command is None:
                return
            self._obey(command, source)
            start = command.end() + 1

    def _finish(self, source: SourceText) -> None:
        self._send()

    def _next_command(self, source: SourceText, start: int) -> re.Match[str] | None:
        text = source.text
        for token in scan(text, Target.TSQL, start=start):
            if token.kind is TokenKind.UNCLOSED:
                raise never_closed(token, source)
            is_first = token.word in _OPENINGS and starts_line(text, token.start)
            end = line_end(text, token.start) if is_first else token.start
            if command := is_first and _COMMAND.fullmatch(text, token.start, end):
                return command
            self._batch.has_code |= token.kind is not TokenKind.COMMENT
        return None

    def _take(self, source: SourceText, start: int, end: int) -> None:
        if part := source.text[start:end]:
            place = source.locate(start)
            part = "".join(self._with_values(SourceText(part, place))) if "$(" in part else part
            # An included file need not end its last line.
            self._batch.parts.append((part if part.endswith("\n") else f"{part}\n", place))

    def _with_values(self, source: SourceText) -> Iterator[str]:
        text, copied = source.text, 0
        found = scan(text, Target.TSQL)
        token: Token | None = None
        for use in _USE.finditer(text):
            while token is None or token.end <= use.start():
                token = next(found)
            if (value := self._values.get(use[1].upper())) is not None:
                yield from (text[copied : use.start()], value)
                copied = use.end()
            elif token.kind is not TokenKind.COMMENT:
                place = source.locate(use.start())
                if self._is_in_sqlcmd_mode or token.kind not in _PROSE:
                    raise _undefined(use[1], place)
                self._note(f"{use[0]} has no :setvar, so it is left as text, as SSMS does", place)
        yield text[copied:]

    def _obey(self, command: re.Match[str], source: SourceText) -> None:
        place = source.locate(command.start())
        if command["go"]:
            self._send(self._times(command["times"] or "1", place))
        elif command["host"]:
            raise host_command("!!", place)
        elif command["exit_with_query"]:
            self._obey_named("exit", "", place)
        elif leaving := command["exit"]:
            # Only with brackets does it send what is waiting.
            if "(" not in leaving and self._batch.has_code:
                raise RefusalError(f"{leaving} would drop the batch above it; add GO", place)
            self._leave(leaving.upper(), source.text[command.end() :], place)
        else:
            self._is_in_sqlcmd_mode = True
            self._obey_named(" ".join(command["name"].lower().split()), command["rest"], place)

    def _obey_named(self, name: str, rest: str, place: Location) -> None:
        choice = rest.partition("--")[0].strip().lower()
        if name == "setvar" and (setting := _SETVAR.fullmatch(rest)):
            self._values.pop(setting["name"].upper(), None)
            if setting["value"]:
                self._define(setting["name"], self._argument(setting["value"], place), place)
        elif name == "r" and (file := _FILE.fullmatch(rest)) and file["value"]:
            self._include(self._argument(file["value"], place), place, False)
        elif name == "on error" and choice in _AFTER_ERRORS:
            self._on_error = _AFTER_ERRORS[choice]
        elif name == "reset":
            self._batch = _Batch()
        elif name == "connect":
            raise RefusalError(":connect is not followed, as --engine names the server", place)
        elif name in ("setvar", "r", "on error"):
            raise RefusalError(f"cannot read this :{name}; quote a value that has spaces", place)
        elif name not in _ONLY_SHOWN:
            raise RefusalError(f"this form of sqlcmd's :{name} is not read; remove it", place)

    def _argument(self, written: str, place: Location) -> str:
        def value(use: re.Match[str]) -> str:
            if use[1].upper() not in self._values:
                raise _undefined(use[1], place)
            return self._values[use[1].upper()]

        unquoted = re.sub(r'"((?:[^"]|"")*)"', lambda part: part[1].replace('""', '"'), written)
        return _USE.sub(value, unquoted)

    def _times(self, written: str, place: Location) -> int:
        count = self._argument(written, place)
        if not (re.fullmatch(r"[0-9]{1,9}", count) and 0 < int(count) <= MAX_TIMES):
            raise RefusalError(f"GO takes a count from 1 to {MAX_TIMES:,}", place)
        return int(count)

    def _send(self, times: int = 1) -> None:
        batch, self._batch = self._batch, _Batch()
        if batch.has_code:
            self._steps.append(batch.as_call(times, self._on_error))
        elif batch.parts:
            self._unsent.append(batch.as_call(times, self._on_error))


def _undefined(name: str, place: Location) -> RefusalError:
    return RefusalError(f"$({name}) has no value; put ':setvar {name} VALUE' before it", place)
