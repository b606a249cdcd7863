"""Reads a pattern as PostgreSQL does. What is invalid there is unported here."""

import re
import sys
from dataclasses import dataclass, field

from sqlparity._compiler.breaches import REGULAR_LETTERS, has_irregular_case
from sqlparity._compiler.regexps.nodes import (
    SURROGATES,
    WORD,
    Anchor,
    Chars,
    Group,
    InvalidSearchError,
    Node,
    Repeat,
    UnportedError,
    has_word_at,
    nested_count,
)

_LONGEST = 2000
_DEEPEST = 50
_MOST_REPEATS = 255
_MOST_NESTED_REPEATS = 1000  # SQL Server's limit, which also keeps our own analyses quick.
_MOST_FOLDED = 2000
_NEWLINE = Chars.between("\n\n")
# As under locale C.
_CLASSES = {
    "alnum": Chars.between("09AZaz"),
    "alpha": Chars.between("AZaz"),
    "ascii": Chars.between("\x01\x7f"),
    "blank": Chars.between("\t\t  "),
    "cntrl": Chars.between("\x01\x1f\x7f\x9f"),
    "digit": Chars.between("09"),
    "graph": Chars.between("!~"),
    "lower": Chars.between("az"),
    "print": Chars.between(" ~"),
    "punct": Chars.between("!/:@[`{~"),
    "space": Chars.between("\t\r  "),
    "upper": Chars.between("AZ"),
    "word": WORD,
    "xdigit": Chars.between("09AFaf"),
}
# Under Unicode these have the regular letters too. Other classes stay as they are.
OF_LETTERS = frozenset({"alnum", "alpha", "word"})
_LETTERS = Chars.of((ord(r[0]), ord(r[-1])) for r in re.findall(".(?:-.)?", REGULAR_LETTERS))
_SAME_IN_EVERY_LOCALE = ("ascii", "blank", "cntrl", "digit", "xdigit")
_SHORTHANDS = {"d": "digit", "s": "space", "w": "word"}
_ESCAPED = dict(zip("abBefnrtv", "\a\b\\\x1b\f\n\r\t\v", strict=True))
_QUANTIFIERS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_SIMILAR = {"%": ".*", "_": ".", "(": "(?:", **{sign: f"\\{sign}" for sign in "\\.^$"}}


@dataclass
class Parser:
    """Reads one pattern. `classes` are those that it used, and that have more beyond ASCII."""

    text: str
    flags: str
    is_unicode: bool
    classes: set[str] = field(default_factory=set)
    _at: int = 0
    _groups: int = 0

    def pattern(self) -> Group:
        if len(self.text) > _LONGEST:
            raise UnportedError(f"a pattern of over {_LONGEST} characters", "split it")
        if options := self._take(r"\(\?([a-z]+)\)"):
            self.flags += options[1]
        if unknown := set(self.flags) - set("cimnpstw"):
            raise UnportedError(f"the flag '{min(unknown)}' of a pattern")
        whole = self._group(0, depth=0)
        if self._at < len(self.text):
            raise self._invalid()
        if nested_count(whole) > _MOST_NESTED_REPEATS:
            raise UnportedError(f"repeating over {_MOST_NESTED_REPEATS} times", "repeat less")
        return whole

    def _last_flag(self, among: str) -> str:
        return next((flag for flag in reversed(self.flags) if flag in among), among[0])

    def _take(self, token: str) -> re.Match[str] | None:
        found = re.compile(token, re.DOTALL).match(self.text, self._at)
        self._at = found.end() if found else self._at
        return found

    def _need(self, token: str) -> re.Match[str]:
        if found := self._take(token):
            return found
        raise self._invalid()

    def _invalid(self) -> UnportedError:
        return InvalidSearchError(f"the pattern is invalid at its character {self._at + 1}")

    def _group(self, number: int | None, depth: int) -> Group:
        if depth > _DEEPEST:
            raise UnportedError(f"a pattern with groups nested over {_DEEPEST} deep")
        branches = [self._branch(depth)]
        while self._take(r"\|"):
            branches.append(self._branch(depth))
        return Group(tuple(branches), number)

    def _branch(self, depth: int) -> tuple[Node, ...]:
        items: tuple[Node, ...] = ()
        while not self._take(r"(?=[|)]|\Z)"):
            items += (self._anchor() or self._repeated(self._atom(depth)),)
        return tuple(
            _as_boundary(item, items[:at], items[at + 1 :]) for at, item in enumerate(items)
        )

    def _anchor(self) -> Anchor | None:
        if not (found := self._take(r"[$^]|\\[AZmMy]")):
            return None
        sign = found[0][-1]
        if sign in "^$" and self._last_flag("smnpw") in "mnw":
            raise UnportedError(f"{sign} at each line", "search one line at a time")
        if sign in "mMy":
            # A target's boundary knows no letter beyond ASCII.
            self.classes |= {"word", "lower", "upper"}
        return Anchor({"A": "^", "Z": "$"}.get(sign, sign))

    def _repeated(self, atom: Node) -> Node:
        if sign := self._take("[*+?]"):
            return Repeat(atom, *_QUANTIFIERS[sign[0]], bool(self._take(r"\?")))
        if not self._take(r"\{(?=[0-9])"):
            return atom
        low, comma, high, lazy = self._need(r"([0-9]+)(,?)([0-9]*)\}(\??)").groups()
        most = int(high) if high else None if comma else int(low)
        if not int(low) <= (_MOST_REPEATS if most is None else most) <= _MOST_REPEATS:
            raise self._invalid()
        return Repeat(atom, int(low), most, bool(lazy) if comma else None)

    def _atom(self, depth: int) -> Node:
        if self._take(r"\(\?<?[=!]"):
            raise UnportedError("a lookahead or lookbehind", "test a second pattern with AND")
        if opening := self._take(r"\((\?:)?"):
            self._groups += not opening[1]
            group = self._group(None if opening[1] else self._groups, depth + 1)
            self._need(r"\)")
            return group
        if self._take(r"\["):
            return self._brackets()
        if self._take(r"\."):
            return self._all_but(Chars(()))
        self._need(r"(?![*+?]|\{[0-9])")
        return self._shorthand() or self._folded(code := self._character(), code)

    def _all_but(self, chars: Chars) -> Chars:
        return ~(chars | _NEWLINE if self._last_flag("smnpw") in "mnp" else chars)

    def _brackets(self) -> Chars:
        is_negated, chars = self._take(r"\^"), self._member()
        while not self._take(r"\]"):
            self._need(r"(?!-[^\]])")
            chars |= self._member()
        chars = self._all_but(chars) if is_negated else chars
        if not chars.ranges:
            raise UnportedError("brackets that match no character")
        return chars

    def _member(self) -> Chars:
        if named := self._take(rf"\[:({'|'.join(_CLASSES)}):\]"):
            return self._class(named[1])
        if shorthand := self._shorthand():
            return shorthand
        low = self._end_of_range()
        high = self._end_of_range() if self._take(r"-(?!\])") else low
        if low > high:
            raise self._invalid()
        return self._folded(low, high)

    def _end_of_range(self) -> int:
        if found := self._take(r"\[[.=:]"):
            raise UnportedError(f"this use of {found[0]} in a pattern")
        return self._character()

    def _shorthand(self) -> Chars | None:
        if not (found := self._take(r"\\([dswDSW])")):
            return None
        chars = self._class(_SHORTHANDS[found[1].lower()])
        return ~chars if found[1].isupper() else chars

    def _class(self, name: str) -> Chars:
        if name in ("lower", "upper") and self._last_flag("ci") == "i":
            name = "alpha"
        if name not in _SAME_IN_EVERY_LOCALE:
            self.classes.add(name)
        return (
            _CLASSES[name] | _LETTERS if self.is_unicode and name in OF_LETTERS else _CLASSES[name]
        )

    def _character(self) -> int:
        if not self._take(r"\\"):
            return ord(self._need(".")[0])
        if found := self._take("u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|x[0-9a-fA-F]+"):
            code = int(found[0][1:], 16)
            if not is_character(code):
                raise UnportedError(f"the character \\{found[0]}")
            return code
        sign = self._need(".")[0]
        if sign.isalnum() and sign not in _ESCAPED:
            kind = "back-reference" if sign in "123456789" else "escape"
            raise UnportedError(f"the {kind} \\{sign} in a pattern")
        return ord(_ESCAPED.get(sign, sign))

    def _folded(self, low: int, high: int) -> Chars:
        """Return a range, with the other case of each of its letters if case is ignored."""
        if not high:
            raise UnportedError("the character U+0000, which no text has,")
        low = max(low, 1)
        ranges = [(low, high)]
        if self._last_flag("ci") == "i":
            last = min(high, low + _MOST_FOLDED if self.is_unicode else ord("z"))
            letters = "".join(map(chr, range(low, last + 1)))
            if self.is_unicode and (last < high or has_irregular_case(letters)):
                raise UnportedError("ignoring the case of such letters", "list both cases")
            others = map(str.swapcase, letters)
            ranges += [(ord(other), ord(other)) for other in others if len(other) == 1]
        return Chars.of(ranges)


def is_character(code: int) -> bool:
    return 0 <= code <= sys.maxunicode and code not in SURROGATES


def _as_boundary(item: Node, before: tuple[Node, ...], after: tuple[Node, ...]) -> Node:
    """Beside a word's character, there is only one kind of boundary."""
    if item not in (Anchor.WORD_START, Anchor.WORD_END):
        return item
    if has_word_at(after, 0) if item is Anchor.WORD_START else has_word_at(before, -1):
        return Anchor.BOUNDARY
    raise UnportedError(r"\m or \M that is not beside a letter or digit", r"write \y")


def from_similar(pattern: str, escape: str) -> str:
    """Return the regular expression that a pattern of SIMILAR TO stands for."""
    escaped = f"{re.escape(escape)}.?|" if escape else ""
    spelt = ""
    for piece in re.findall(rf"{escaped}\[\^?\]?[^\]]*\]|.", pattern, re.DOTALL):
        if escape and piece[0] == escape and piece[1:] not in ("", '"'):
            spelt += f"\\{piece[1]}"
        # Versions of PostgreSQL differ on where some brackets end.
        elif (escape and escape in piece) or re.search(r".[\[\\]|^\[\^?\]", piece):
            raise UnportedError(f"{piece} in a pattern of SIMILAR TO", "use the operator ~")
        else:
            spelt += _SIMILAR.get(piece, piece)
    return f"^(?:{spelt})$"
