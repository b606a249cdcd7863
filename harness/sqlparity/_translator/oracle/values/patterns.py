"""Oracle's regular expressions in PostgreSQL's syntax (sqlrf, appendix D)."""

import re
from dataclasses import dataclass

from sqlparity._compiler.regexps.agreement import require_same_match
from sqlparity._compiler.regexps.nodes import Group, UnportedError
from sqlparity._compiler.regexps.parsing import Parser

_PIECE = re.compile(r"\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|\(\??|.", re.DOTALL)
_CLASS = re.compile(r"\\[dswDSW]|\[.*\[:\w+:\].*", re.DOTALL)
_ESCAPES = {r"\z": r"\Z", r"\Z": "$", r"\A": r"\A"}


@dataclass(frozen=True)
class Pattern:
    """`needs_plain_text` if the two may differ beyond ASCII, or before a last line break."""

    pieces: tuple[str, ...]
    ignores_case: bool
    needs_plain_text: bool

    @property
    def tree(self) -> Group:
        return Parser("".join(self.pieces), "i" * self.ignores_case, is_unicode=False).pattern()

    def require_one_match(self, compares_groups: bool) -> None:
        """Oracle takes the first match that works, and PostgreSQL the longest."""
        require_same_match(self.tree, compares_groups)

    def capturing(self, wanted: int) -> str:
        """Spell it so that it captures one group; or, for 0, none."""
        opened, spelt = 0, "(?i)" * self.ignores_case
        for piece in self.pieces:
            opened += piece == "("
            spelt += "(?:" if piece == "(" and opened != wanted else piece
        return spelt


def read_pattern(text: str, flags: str) -> Pattern:
    """Read a pattern and its `match_param`, or raise `UnportedError`."""
    if unknown := set(flags) - set("icn"):
        raise UnportedError(f"the flag '{min(unknown)}' of a pattern")
    ignores_case = flags.rfind("i") > flags.rfind("c")
    pieces = tuple(_piece(each, "n" in flags) for each in _PIECE.findall(text))
    varies = ignores_case or any(each == "$" or _CLASS.fullmatch(each) for each in pieces)
    pattern = Pattern(pieces, ignores_case, varies)
    Parser("".join(pieces), "", is_unicode=False).pattern()
    return pattern


def _piece(piece: str, dot_takes_all: bool) -> str:
    if piece == ".":
        return piece if dot_takes_all else r"[^\n]"
    if piece.startswith("["):
        # In Oracle's brackets a backslash stands for itself.
        return piece.replace("\\", "\\\\")
    is_escape = piece.startswith("\\") and piece[1:].isalnum() and not _CLASS.fullmatch(piece)
    if piece == "(?" or (is_escape and piece not in _ESCAPES):
        raise UnportedError(f"{piece} in a pattern")
    return _ESCAPES.get(piece, piece)
