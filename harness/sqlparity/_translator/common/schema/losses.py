"""What a statement costs if it cannot be followed: the objects that its text may touch."""

import re
from typing import ClassVar

from sqlparity._core.errors import Location, RefusalError
from sqlparity._core.targets import Target
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.statements import Name, Span
from sqlparity._syntax.tokens import TokenKind
from sqlparity._translator.common.schema.definitions import RELATIONS, WRITES, Definition
from sqlparity._translator.common.schema.objects import BY_HAND, Objects

_PART = r"""(?:\[[^\]']+\]|"[^"']+"|[\w#$]++)"""
# A name that a string only begins is no name.
NAME = rf"({_PART}(?:\s*\.\s*{_PART})*+(?!\.|'\s*(?:\+|\|\|)))?"
DEFINING = re.compile(
    r"\b(CREATE|ALTER|DROP)\s+((?:(?!CREATE|DROP)\w+\s+){0,5}?)"
    r"(TABLE|MATERIALIZED\s+VIEW|VIEW|INDEX|SEQUENCE|SYNONYM|TRIGGER|TYPE|FUNCTION|PROCEDURE)\s+"
    rf"(?:IF\s+(?:NOT\s+)?EXISTS\s+)?{NAME}",
    re.IGNORECASE,
)
_ON = re.compile(rf"\bON\s+{NAME}", re.IGNORECASE)
_ONLY_RULES = re.compile(
    r"\s*(WITH\s+\w+\s+)?(ADD|DROP|(NO)?CHECK|ENABLE|DISABLE|MODIFY)\s+(ALL\s+)?"
    r"(CONSTRAINT|TRIGGER|PRIMARY|FOREIGN|UNIQUE|CHECK|DEFAULT)",
    re.IGNORECASE,
)


class Losses(Objects):
    """The text is no statement that a parser takes, so patterns find the names in it."""

    target: ClassVar[Target]

    def name_in(self, text: str) -> Name:
        """Read the name that a string spells."""
        span, name = Span(0, 0, self.origin.statement.place), None
        for part in re.findall(r'\[[^\]]*\]|"[^"]*"|[^.\["]+', text.strip()):
            token = next(tokens(part, self.target), None)
            if token and token.kind is TokenKind.QUOTED:
                name = Name(span, token.name, True, name)
            elif part.strip():
                name = Name(span, part.strip(), False, name)
        return name or Name(span, "")

    def unfollowed(self, what: str, place: Location | None = None) -> RefusalError:
        message = f"{what} may change it, and is not followed; use plain statements, or {BY_HAND}"
        return RefusalError(message, place or self.origin.statement.place)

    def lose_named(self, text: str, what: str) -> None:
        """Refuse each table and view that a text mentions."""
        for each in self.of_kind(*RELATIONS):
            if _mentions(text, each):
                each.refusal = each.refusal or self.unfollowed(what)

    def lose(self, text: str, what: str, place: Location) -> bool:
        """Refuse what a text may define or change, and say whether it seems to define anything."""
        refusal = self.unfollowed(what, place)
        why = refusal.message.partition(";")[0]
        found = [*DEFINING.finditer(text)]
        for each in found:
            verb, kind = each[1].upper(), " ".join(each[3].lower().split())
            if kind in ("index", "trigger"):
                self._lose_guarantee(each, why, place)
            elif verb == "CREATE" and each[4]:
                made = self.create(kind, self.name_in(each[4]), replaces=True)
                made.refusal, made.written = refusal, each[4]
            for touched in self._touched(kind, each[4], text) if verb != "CREATE" else ():
                if kind == "table" and verb == "ALTER" and _only_rules(text, each.end()):
                    self.refuse_writes(touched, why, place)
                else:
                    touched.refusal = touched.refusal or refusal
        return bool(found)

    def _lose_guarantee(self, found: re.Match[str], why: str, place: Location) -> None:
        """Only a trigger or a unique index bears on any outcome."""
        is_new, is_trigger = found[1].upper() == "CREATE", found[3].upper() == "TRIGGER"
        key = self.folded(self.name_in(found[4] or ""))
        if is_new and is_trigger and found[4]:
            self.create_refused("trigger", self.name_in(found[4])).events = WRITES
        if is_new and (is_trigger or "UNIQUE" in found[2].upper()):
            on = _ON.search(found.string, found.end())
            tables = self._touched("table", on[1] if on else None, found.string)
        else:
            uniques = [(t, r) for t in self.of_kind("table") for r in t.rules if r.is_unique]
            tables = [t for t, rule in uniques if not is_new and key in (rule.key, "", "all")]
        for table in dict.fromkeys(tables):
            self.refuse_writes(table, why, place)

    def _touched(self, kind: str, name: str | None, text: str) -> list[Definition]:
        if name:
            found = self.find(self.name_in(name), kind)
            return [found] if found else []
        candidates = self.of_kind(kind)
        return [each for each in candidates if _mentions(text, each)] or candidates


def _mentions(text: str, found: Definition) -> bool:
    return bool(re.search(rf"(?i)(?<!\w){re.escape(found.name)}(?!\w)", text))


def _only_rules(text: str, start: int) -> bool:
    """Whether an ALTER TABLE, whose name may be built from strings, is about constraints alone."""
    rest = re.sub(r"^(?:[\s'\]\"|+.\[]|(?<=[|+]) *[\w@.()]+)*", " ", text[start : start + 200])
    return bool(_ONLY_RULES.match(rest))
