"""What a native query may do, as far as its words show, and those of all that it names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlparity._core.targets import Target
from sqlparity._engines.native import phrase, string_content
from sqlparity._suite.names import loosely
from sqlparity._syntax.clients.steps import Call
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.tokens import Token, TokenKind, words

Code = Sequence[Token]

_DEFINITION = re.compile(
    r"(?:CREATE|ALTER) (?:OR \S+ )?(?:(?:NO ?)?FORCE |(?:NON)?EDITIONABLE |PUBLIC )*"
    r"(?P<kind>PROC|PROCEDURE|FUNCTION|VIEW|PACKAGE|TYPE|SYNONYM) (?:BODY )?(?:IF NOT EXISTS )?"
    r"(?:\S+ \. )?\S+"
)
_TRIGGER = re.compile(r"\b(?:CREATE|ALTER) (?:\w+ ){0,3}TRIGGER .*? ON (?:\S+ \. )?\S+")
_LONGEST_OPENING = 14
_MAY_ONLY_READ = words("SELECT WITH ( ; EXEC EXECUTE DECLARE BEGIN SET IF PRINT RAISERROR CALL")
_LEAVES_TRACES = re.compile(
    r"\b(?:INSERT|UPDATE|DELETE|MERGE|INTO(?! @)|CREATE|ALTER|DROP|TRUNCATE|NEXTVAL|NEXT VALUE"
    r"|TRAN|TRANSACTION|SAVEPOINT|CURSOR|PACKAGE|USE|DBCC|ENABLE|DISABLE|GRANT|DENY|REVOKE"
    r"|IMMEDIATE|(?:UPDATE|WRITE)TEXT|RAND|SET (?!@|NOCOUNT O)\w+|DBMS_(?!OUTPUT)\w+|SP_\w+)\b"
)
_BUILDS_A_ROUTINE = re.compile(
    r"\b(?:CREATE|ALTER)\s(?:\s*\w+\s){0,3}?\s*(?:PROC|PROCEDURE|FUNCTION|PACKAGE|TYPE|SYNONYM)\b",
    re.IGNORECASE,
)
_STAR = re.compile(r"(?<!\( )\* (?:,|FROM|INTO)|(?:INSERTED|DELETED) \. \*|% ROWTYPE")
_CALLING = words("EXEC EXECUTE CALL BEGIN")
RANDOM = words("NEWID NEWSEQUENTIALID RAND CRYPT_GEN_RANDOM SYS_GUID DBMS_RANDOM ROWVERSION")


@dataclass(frozen=True)
class Reached:
    """The `code` of a query, and of all the views, routines and triggers that it may run."""

    code: Code

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(token.word for token in self.code)

    @cached_property
    def strings(self) -> list[str]:
        return [string_content(each) for each in self.code if each.kind is TokenKind.STRING]

    @cached_property
    def names(self) -> frozenset[str]:
        """All that may be a name, loosely spelt. A string may be run as SQL."""
        built = (name for text in self.strings for name in re.findall(r"\[.*?]|[\w$#]+", text))
        return frozenset(map(loosely, {*map(_key, self.code), *built}))

    @cached_property
    def has_star(self) -> bool:
        """Whether it may take all of a table's columns without naming them."""
        return bool(_STAR.search(phrase(self.code)))


class Reach:
    """Knows the routines, views and synonyms that some scripts define."""

    def __init__(self, calls: Iterable[Call], target: Target) -> None:
        self._target = target
        self._bodies: defaultdict[str, list[Code]] = defaultdict(list)
        self._procedures: set[str] = set()
        self._definitions: dict[str, Code] = {}
        self._of: dict[tuple[Call, ...], Reached] = {}
        # A string may hold only the start of a routine, and not even its name.
        self._has_built_routines = False
        self._texts = [call.text for call in calls]
        for text in self._texts:
            if re.search(r"\b(?:PROC|PROCEDURE|FUNCTION|VIEW|PACKAGE|TYPE|SYNONYM)\b", text, re.I):
                self._learn(self._definitions.setdefault(text, self.code_of(text)))

    def code_of(self, text: str) -> Code:
        return list(tokens(text, self._target))

    def may_write(self, call: Call) -> bool:
        """Say whether a call may leave anything behind, in tables or in its session."""
        if call.is_implied:
            return False
        code = self.code_of(call.text)
        if phrase(code[:1]) not in _MAY_ONLY_READ:
            return True
        if self._has_built_routines and any(token.word in _CALLING for token in code):
            return True
        return any(
            _LEAVES_TRACES.search(phrase(each)) or self._runs_the_unknown(each)
            for each in self._reached(code)
        )

    def of(self, calls: Sequence[Call]) -> Reached:
        """Gather what some calls may run."""
        if (key := tuple(calls)) not in self._of:
            code = [token for call in calls for token in self.code_of(call.text)]
            waiting = list(self._triggers) if any(map(self.may_write, calls)) else []
            while True:
                reached = Reached([token for each in self._reached(code) for token in each])
                fired = [each for each in waiting if each[0] in reached.names]
                if not fired:
                    break
                code += [token for _, body in fired for token in body]
                waiting = [each for each in waiting if each not in fired]
            self._of[key] = reached
        return self._of[key]

    @cached_property
    def _triggers(self) -> list[tuple[str, Code]]:
        """Each trigger's table, loosely spelt, and its code."""
        found = []
        for code in (self.code_of(text) for text in self._texts if "TRIGGER" in text.upper()):
            if start := _TRIGGER.search(text := phrase(code)):
                found.append((loosely(code[text.count(" ", 0, start.end())].name), code))
        return found

    def may_draw(self, calls: Iterable[Call]) -> bool:
        """Say whether these calls, or the scripts before them, may make a random value."""
        pattern = re.compile(rf"\b(?:{'|'.join(RANDOM)})\b", re.IGNORECASE)
        return any(map(pattern.search, [*self._texts, *(call.text for call in calls)]))

    def procedure(self, name: Token) -> Sequence[Code]:
        """Return the definitions of what has this name, if that can send rows to the client."""
        return self._bodies[_key(name)] if _key(name) in self._procedures else ()

    def body(self, name: Token) -> Code:
        """Return what follows the name in the latest definition of a view or a routine."""
        return self._bodies.get(_key(name), [()])[-1]

    def text_with(self, token: Token) -> str:
        """Return the call that has this very token of a definition, unless a string has it."""
        found = self._definitions.items()
        return next((text for text, code in found if any(each is token for each in code)), "")

    def _learn(self, code: Code) -> None:
        for index, token in enumerate(code):
            if content := string_content(token):
                self._learn_from_string(content)
            elif token.word in ("CREATE", "ALTER") and (
                found := _DEFINITION.match(phrase(code[index : index + _LONGEST_OPENING]))
            ):
                name = index + found[0].count(" ")
                if phrase(code[name + 1 : name + 2]) == "FROM":
                    # An alias of a type has no code, and other statements follow it in its batch.
                    continue
                # A package keeps its word, since its variables outlast a call.
                start = index + 1 if found["kind"] == "PACKAGE" else name + 1
                self._bodies[_key(code[name])].append(code[start:])
                has_cursor = any(each.word == "SYS_REFCURSOR" for each in code[start:])
                if has_cursor or found["kind"] in ("PROC", "PROCEDURE", "PACKAGE"):
                    self._procedures.add(_key(code[name]))

    def _learn_from_string(self, content: str) -> None:
        self._has_built_routines |= bool(_BUILDS_A_ROUTINE.search(content))
        if re.match(r"\s*(?:CREATE|ALTER)\s", content, re.IGNORECASE):
            self._learn(self.code_of(content))

    def _reached(self, code: Code) -> Iterator[Code]:
        waiting, seen = [code], set[str]()
        while waiting:
            yield (current := waiting.pop())
            names = {_key(token) for token in current}.intersection(self._bodies) - seen
            seen |= names
            waiting += [body for name in names for body in self._bodies[name]]

    def _runs_the_unknown(self, code: Code) -> bool:
        for index, token in enumerate(code):
            if token.word in ("EXEC", "EXECUTE", "CALL"):
                at = index + (3 if phrase(code[index + 2 : index + 3]) == "=" else 1)
                at += 2 if phrase(code[at + 1 : at + 2]) == "." else 0
                if not any(map(self.procedure, code[at : at + 1])):
                    return True
        return False


def _key(token: Token) -> str:
    return token.name.upper() if token.kind in (TokenKind.WORD, TokenKind.QUOTED) else ""
