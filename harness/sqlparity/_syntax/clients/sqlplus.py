"""A script as SQL*Plus reads it (its User's Guide and Reference).

Where SQL*Plus is stricter than SQL Developer, this is not: a statement may have blank lines, may
share a line with another, and needs no terminator at the end of a file.
"""

import re
from dataclasses import replace

from sqlparity._core.errors import Location, RefusalError
from sqlparity._core.scripts import Statement
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import Target
from sqlparity._syntax.clients import sqlplus_words as words
from sqlparity._syntax.clients.client import (
    Client,
    Opener,
    host_command,
    line_end,
    never_closed,
    no_files,
    starts_line,
)
from sqlparity._syntax.clients.sqlplus_settings import Settings, arguments_of
from sqlparity._syntax.clients.sqlplus_variables import declared, with_variables
from sqlparity._syntax.clients.steps import Call, Exit, OnError, Show, Variable
from sqlparity._syntax.lexer import first_word, scan, tokens
from sqlparity._syntax.oracle.boundaries import OracleStatement, UnitEnd
from sqlparity._syntax.tokens import Token, TokenKind

_SIGNS = {"@": "START", "!": "HOST", "$": "HOST"}
_BLOCKS = ("BEGIN", "DECLARE", "<<")
# To send anything else twice changes nothing, or fails and is passed over.
_REPEATABLE = (*_BLOCKS, "INSERT", "UPDATE", "DELETE", "MERGE", "CALL", "SELECT", "WITH", "(")
_CONTINUED = re.compile(r"(?<!-)-[ \t]*$")
_DEFINITION = re.compile(r"(\w+)\s*=\s*(.*)", re.DOTALL)
_LOGIN = re.compile(r'[^\W\d][\w#$]*|"[^"]+"')
_NEXT_STATEMENT = re.compile(r"(?:COMMENT\s+ON|CREATE)\b", re.IGNORECASE)
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_ADMINISTRATORS = ("SYS", "SYSTEM")
_NO_SLASH = "the PL/SQL above has ended, but would swallow this; put a line with only / after it"


class SqlPlus(Client):
    """Nothing is committed until the script says so, or ends."""

    def __init__(self, open_file: Opener = no_files) -> None:
        super().__init__(open_file)
        self._settings = Settings()
        self._variables: dict[str, Variable] = {}
        # The last statement, which `/` sends, and whether it has been sent already.
        self._buffer: SourceText | None = None
        self._is_sent = False

    def _read_file(self, source: SourceText) -> None:
        position = 0
        while not self._has_left and (first := _next_code(source, position)):
            self._pass_over(source, position, first.start)
            if name := _command_at(first, source.text):
                position = self._read_command(name, first, source)
            else:
                position = self._read_statement(first.start, source)
        if not self._has_left:
            self._pass_over(source, position, len(source.text))

    def _pass_over(self, source: SourceText, start: int, end: int, sign: str = "") -> None:
        if (text := source.text[start:end]).strip():
            self._unsent.append(Statement(sign + text, source.locate(start)))

    def _finish(self, source: SourceText) -> None:
        if not self._has_left:
            self._end_session("", source.locate(len(source.text.rstrip())))

    def _read_statement(self, start: int, source: SourceText) -> int:
        """Take the statement that starts here, and return the offset after its terminator."""
        text, statement, end = source.text, OracleStatement(), start
        terminator = Token(TokenKind.SYMBOL, "", len(text))
        unit_end = UnitEnd()
        for token in scan(text, Target.ORACLE, start=start):
            if token.kind is TokenKind.UNCLOSED:
                raise never_closed(token, source)
            is_line = (
                token.text in ("/", ".") and not statement.parentheses and _is_alone(token, text)
            )
            if is_line or (token.text == ";" and not statement.runs_to_batch_end):
                terminator = token
                break
            if _abandons(statement, text, end, token):
                remark = "this statement has no ; before a blank line, so SQL*Plus never sends it"
                self._note(remark, source.locate(start))
                return token.start
            if token.kind is not TokenKind.COMMENT:
                if unit_end.is_overrun_by(token.word) and statement.opening[0] != "WITH":
                    raise RefusalError(_NO_SLASH, source.locate(token.start))
                if not statement.parentheses:
                    unit_end.feed(token.word)
                statement.feed(token.word)
                end = token.end
        self._pass_over(source, end, terminator.start)
        if statement.has_code:
            self._buffer, self._is_sent = SourceText(text[start:end], source.locate(start)), False
        if terminator.text == "/" or (statement.has_code and terminator.text != "."):
            self._send_buffer(source.locate(terminator.start))
        return terminator.end

    def _send_buffer(self, place: Location) -> None:
        if self._buffer is None:
            return
        is_echo, self._is_sent = self._is_sent, True
        if is_echo and _verb_of(self._buffer.text) not in _REPEATABLE:
            return
        if is_echo:
            self._note("this sends the statement above it again, as it does in SQL*Plus", place)
        text = self._substituted(self._buffer)
        self._send(Call(text, self._buffer.origin, is_echo=is_echo))

    def _send(self, call: Call) -> None:
        call = replace(call, on_error=self._on_error)
        verb = _verb_of(call.text)
        if self._variables and verb in _REPEATABLE:
            call = with_variables(call, self._variables, is_block=verb in _BLOCKS)
        self._steps.append(call)
        if self._settings.is_on("AUTOPRINT") and call.sets_them:
            self._steps += (Show(each, call.location) for each in call.variables)
        if self._settings.is_on("AUTOCOMMIT"):
            self._steps.append(Call("COMMIT", call.location, is_implied=True))

    def _read_command(self, name: str, first: Token, source: SourceText) -> int:
        """Obey a command, and return the offset after it."""
        text, end = source.text, line_end(source.text, first.start)
        while name != "REMARK" and end < len(text) and _CONTINUED.search(text, first.end, end):
            end = line_end(text, text.index("\n", end) + 1)
        if name == "REMARK":
            self._pass_over(source, first.end, end, "\n--")
        if name == "REMARK" or name in words.FOR_DISPLAY:
            return end
        whole = re.sub(r"-(?=[ \t\r]*\n)", " ", text[first.end : end])
        rest, place = SourceText(whole, source.locate(first.end)), source.locate(first.start)
        if name in ("EXIT", "QUIT"):
            self._exit(self._substituted(SourceText(_without_remark(whole), place)), place)
            self._leave(name, text[end:], place)
        else:
            self._obey(name, rest, place)
        return end

    def _obey(self, name: str, rest: SourceText, place: Location) -> None:
        line = _without_remark(rest.text)
        match name:
            case "SET":
                self._settings.change(line, place)
            case "EXECUTE":
                self._execute(self._substituted(rest), rest.origin, place)
            case "START":
                self._start(self._substituted(SourceText(line, place)), place)
            case "CONNECT" | "DISCONNECT":
                self._connect(line, place)
            case "DEFINE" | "UNDEFINE" | "ACCEPT" | "COLUMN":
                self._assign(name, line, place)
            case "VARIABLE" if len(line.split()) > 1:
                variable, value = declared(line, place)
                self._variables[variable.name] = variable
                if value:
                    self._execute(f":{variable.name} := {value}", place, place)
            case "PRINT":
                self._print(line.upper().replace(":", " ").split(), place)
            case "WHENEVER" if line.upper().startswith("SQLERROR"):
                self._on_error = _after_errors(line.upper(), place)
            case "RUN":
                self._send_buffer(place)
            case "HOST":
                raise host_command(name, place)
            case _ if name in words.REFUSED:
                raise RefusalError(f"SQL*Plus's {name} is not read; remove it", place)

    def _execute(self, code: str, start: Location, place: Location) -> None:
        last = [token for token in tokens(code, Target.ORACLE) if token.text != ";"][-1:]
        if not last:
            raise RefusalError("EXECUTE needs a statement on its own line", place)
        block = f"BEGIN {code[: last[0].end]}; END;"
        self._send(Call(block, place, anchors=((len("BEGIN "), start),)))

    def _start(self, line: str, place: Location) -> None:
        name, *given = arguments_of(line.removeprefix("@")) or [""]
        for number, value in enumerate(given, 1):
            self._define(str(number), value, place)
        has_suffix = re.search(r"\.\w+$", name)
        self._include(name if has_suffix else f"{name}.sql", place, line.startswith("@"))

    def _connect(self, line: str, place: Location) -> None:
        """There is one schema, which takes the name of the user. No password is ever read."""
        self._steps.append(Call("COMMIT", place, is_implied=True))
        login = self._substituted(SourceText(re.split(r"[/@\s]", line)[0], place))
        user = _LOGIN.match(login)
        if user and user[0].upper() not in _ADMINISTRATORS:
            self._steps.append(Call(f"ALTER SESSION SET CURRENT_SCHEMA = {user[0]}", place))

    def _assign(self, name: str, line: str, place: Location) -> None:
        """A value that only a person or a running query could give is refused where it is used."""
        given = arguments_of(line)
        keywords = [each.upper() for each in given]
        if name == "DEFINE" and (definition := _DEFINITION.fullmatch(line)):
            self._define_if_known(definition[1], (arguments_of(definition[2]) or [""])[0], place)
        elif name == "ACCEPT" and given and keywords[0] not in self._values:
            if default := next(
                (n for n, k in enumerate(keywords[:-1]) if k in ("DEF", "DEFAULT")), 0
            ):
                self._define_if_known(given[0], given[default + 1], place)
        elif name in ("UNDEFINE", "COLUMN"):
            for before, variable in zip(["", *keywords], keywords, strict=False):
                if name == "UNDEFINE" or before.startswith(("NEW_V", "OLD_V")):
                    self._values.pop(variable, None)

    def _define_if_known(self, name: str, written: str, place: Location) -> None:
        try:
            value = self._substituted(SourceText(written, place))
        except RefusalError:
            self._values.pop(name.upper(), None)
        else:
            self._define(name, value, place)

    def _print(self, names: list[str], place: Location) -> None:
        for name in names or self._variables:
            if name not in self._variables:
                raise RefusalError(f"no VARIABLE {name} has been declared", place)
            self._steps.append(Show(self._variables[name], place))

    def _exit(self, how: str, place: Location) -> None:
        """A status that SQL*Plus cannot read is a failure too."""
        self._end_session(how, place)
        status = " ".join(w for w in how.upper().split() if w not in ("COMMIT", "ROLLBACK"))
        status = self._values.get(status, status)
        if variable := status.startswith(":") and self._variables.get(status[1:]):
            self._steps.append(Exit(variable, place))
        elif status.strip("0") and status != "SUCCESS":
            self._steps.append(Exit(status, place))

    def _end_session(self, how: str, place: Location) -> None:
        said = how.upper()
        commits = "COMMIT" in said or (
            "ROLLBACK" not in said and self._settings.is_on("EXITCOMMIT")
        )
        self._steps.append(Call("COMMIT" if commits else "ROLLBACK", place, is_implied=True))

    def _substituted(self, source: SourceText) -> str:
        return self._settings.substituted(source, self._values, self._note)


def _verb_of(text: str) -> str:
    return first_word(text, Target.ORACLE)


def _next_code(source: SourceText, position: int) -> Token | None:
    found = scan(source.text, Target.ORACLE, start=position)
    return next((token for token in found if token.kind is not TokenKind.COMMENT), None)


def _command_at(first: Token, text: str) -> str | None:
    """Name the command that a token opens, if it does not open a statement."""
    name = _SIGNS.get(first.text) or words.COMMANDS.get(first.word.partition("#")[0])
    if name == "SET":
        rest = text[first.end : line_end(text, first.end)]
        is_sql = not rest.strip() or _verb_of(rest) in words.SQL_SETTINGS
        return None if is_sql else name
    return name


def _after_errors(whenever: str, place: Location) -> OnError:
    if "CONTINUE" not in whenever:
        return OnError.UNDO_AND_STOP if "ROLLBACK" in whenever else OnError.STOP
    if "ROLLBACK" in whenever or "COMMIT" in whenever:
        raise RefusalError("of WHENEVER SQLERROR CONTINUE, only the form with NONE is read", place)
    return OnError.GO_ON


def _without_remark(line: str) -> str:
    found = scan(line, Target.ORACLE)
    remarks = (t.start for t in found if t.text.startswith("--") and line[t.start - 1] in " \t;")
    return line[: next(remarks, None)].strip().removesuffix(";").rstrip()


def _abandons(statement: OracleStatement, text: str, end: int, token: Token) -> bool:
    """A blank line ends a statement unsent. Here it does only if another clearly follows."""
    is_open = statement.has_code and not (statement.runs_to_batch_end or statement.parentheses)
    is_next = is_open and _NEXT_STATEMENT.match(text, token.start)
    return bool(
        is_next and statement.opening[0] != "GRANT" and _BLANK_LINE.search(text, end, token.start)
    )


def _is_alone(token: Token, text: str) -> bool:
    rest = text[token.end : line_end(text, token.end)]
    return starts_line(text, token.start) and not rest.strip()
