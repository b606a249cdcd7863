"""What a statement costs if it cannot be followed: the objects that its text may touch."""

import re
from typing import ClassVar

from sqlglot import exp

from sqlparity._core.errors import Location, RefusalError
from sqlparity._core.targets import Target
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.statements import Name, Span
from sqlparity._syntax.tokens import TokenKind
from sqlparity._translator.common.schema.definitions import RELATIONS, Definition
from sqlparity._translator.common.schema.objects import BY_HAND, Objects

_PART = r"""(?:\[[^\]']+\]|"[^"']+"|[\w#$]++)"""
# A name that a string only begins is no name.
NAME = rf"({_PART}(?:\s*\.\s*{_PART})*+(?!\.|'\s*(?:\+|\|\|)))?"
_DEFINING = re.compile(
    r"\b(CREATE|ALTER|DROP)\s+((?:(?!CREATE|DROP)\w+\s+){0,5}?)"
    r"(TABLE|MATERIALIZED\s+VIEW|VIEW|INDEX|SEQUENCE|SYNONYM|TRIGGER|TYPE|FUNCTION|PROCEDURE)\s+"
    rf"(?:IF\s+(?:NOT\s+)?EXISTS\s+)?{NAME}",
    re.IGNORECASE,
)
_NEXT_NAME = re.compile(rf"\s*,\s*{NAME}")
# Dynamic SQL that does not say what kind of object it changes, or what it does at all.
_VAGUE = re.compile(r"(?i)\b(DROP|ALTER)\s*'")
_VERBS = re.compile(
    r"(?i)\b(CREATE|ALTER|DROP|GRANT|REVOKE|SELECT|EXEC\w*|USE|KILL|ANALYZE|DBCC)\s"
)
WRITING = re.compile(r"(?i)\b(INSERT|UPDATE|DELETE|MERGE|TRUNCATE)\s")
_MOVING = re.compile(r"(?i)sp_rename|(^|')\s*(RENAME|ALTER\s+SCHEMA)\b")
# The names that dynamic SQL is built from are spelt out, in a filter or as a call's argument.
_NAMES_GIVEN = re.compile(
    r"(?i)(\b(table|view|object|sequence)_name\s*(=|IN\s*\()|^\s*(BEGIN|EXEC\w*|CALL)\s+[\w.]+)"
    r"\s*(UPPER)?\(?\s*N?'[\w.]+'"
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

    def name_of(self, node: exp.Expr) -> Name:
        """Return the name of a query's table, column or alias."""
        span, name = self.origin.statement.span, None
        for part in node.parts if isinstance(node, exp.Table | exp.Column) else [node]:
            name = Name(span, part.name, bool(part.args.get("quoted")), name)
        return name or Name(span, "")

    def unfollowed(self, what: str, place: Location | None = None) -> RefusalError:
        message = f"{what} may change it, and is not followed; use plain statements, or {BY_HAND}"
        return RefusalError(message, place or self.origin.statement.place)

    def lose_named(self, text: str, what: str) -> None:
        """Refuse each table and view that a text mentions."""
        for each in self.of_kind(*RELATIONS):
            if mentions(text, each):
                each.refusal = each.refusal or self.unfollowed(what)

    def lose(self, text: str, what: str, place: Location) -> bool:
        """Refuse what a text may define or change, and say whether it seems to define anything."""
        refusal, found = self.unfollowed(what, place), [*_DEFINING.finditer(text)]
        for each in found:
            verb, kind = each[1].upper(), " ".join(each[3].lower().split())
            if kind in ("index", "trigger"):
                self._lose_guarantee(each, refusal)
            elif verb != "CREATE":
                self._lose_changed(each, kind, refusal)
            elif each[4] and "#" not in each[4][:2]:
                why = f"it is made by {what}" * (kind != "materialized view")
                made = self.create_refused(kind, self.name_in(each[4]), why)
                made.written = each[4]
        if is_moving := bool(_MOVING.search(text)):
            self.lose_named(text, what)
        return bool(found) or is_moving

    def lose_strings(self, text: str, what: str) -> str:
        """Refuse what the strings of a text may change if they are run, and return them."""
        strings = [each for each in tokens(text, self.target) if each.kind is TokenKind.STRING]
        hidden = " ".join(text[each.start : each.end + 4] for each in strings)
        self.lose(hidden, what, self.origin.statement.place)
        if _VAGUE.search(hidden) or not (_VERBS.search(hidden) or WRITING.search(hidden)):
            for each in self._touched((*RELATIONS, "sequence"), None):
                each.refusal = each.refusal or self.unfollowed(what)
        return hidden

    def _lose_changed(self, found: re.Match[str], kind: str, refusal: RefusalError) -> None:
        touched, end = self._touched((kind,), found[4]), found.end()
        while (more := _NEXT_NAME.match(found.string, end)) and more[1]:
            touched, end = touched + self._touched((kind,), more[1]), more.end()
        for each in touched:
            if kind == "table" and found[1].upper() == "ALTER" and _only_rules(found.string, end):
                each.left_out.append(refusal)
            else:
                each.refusal = each.refusal or refusal

    def _lose_guarantee(self, found: re.Match[str], refusal: RefusalError) -> None:
        """Only a trigger or a unique index bears on any outcome, and only on a write's."""
        is_trigger, tables = found[3].upper() == "TRIGGER", []
        if found[1].upper() == "CREATE":
            if is_trigger and found[4]:
                self.create_refused("trigger", self.name_in(found[4]))
            if is_trigger or "UNIQUE" in found[2].upper():
                on = _ON.search(found.string, found.end())
                tables = self._touched(("table", "view"), on[1] if on else None)
        elif is_trigger:
            for trigger in self._touched(("trigger",), found[4]):
                trigger.is_enabled = True
        else:
            key = self.folded(self.name_in(found[4] or "all")).lower()
            uniques = ((it, r) for it in self.of_kind("table") for r in it.rules if r.is_unique)
            tables = [table for table, rule in uniques if key in (rule.key.lower(), "all")]
        for table in dict.fromkeys(tables):
            table.left_out.append(refusal)

    def _touched(self, kinds: tuple[str, ...], name: str | None) -> list[Definition]:
        """With no name, it is any that the call at hand mentions, or else any at all."""
        if name:
            return [*filter(None, [self.find(self.name_in(name), kinds[0])])]
        candidates, text = self.of_kind(*kinds), self.origin.source.text
        named = [each for each in candidates if mentions(text, each)]
        return named if named or _NAMES_GIVEN.search(text) else candidates


def mentions(text: str, found: Definition) -> bool:
    return bool(re.search(rf"(?i)(?<!\w){re.escape(found.name)}(?!\w)", text))


def _only_rules(text: str, start: int) -> bool:
    """Whether an ALTER TABLE, whose name may be built from strings, is about constraints alone."""
    rest = re.sub(r"^(?:[\s'\]\"|+.\[]|(?<=[|+]) *[\w@.()]+)*", " ", text[start : start + 200])
    return bool(_ONLY_RULES.match(rest))
