"""Breaks PostgreSQL text into lines. A line break is always layout: constants escape theirs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, pairwise

_WIDTH = 80
# The rank of a break between the items of a list, or the branches of a CASE.
ITEM = 0


@dataclass(frozen=True)
class Piece:
    """A word or an operand, with the space before it. `nests` is 1 for `(`, and -1 for `)`.

    A line may break before one that has a `rank`, and breaks at the lowest rank first.
    """

    text: str
    nests: int = 0
    rank: int | None = None


def fits(text: str) -> bool:
    """Tell whether text can stand on one line, with room for what comes before it."""
    return len(text) <= _WIDTH and "\n" not in text


def indented(text: str) -> str:
    return "  " + hanging(text)


def hanging(text: str) -> str:
    """Indent all lines but the first."""
    return text.replace("\n", "\n  ")


def continued(text: str, more: str) -> str:
    """Go on with a text: on its last line if that has room and is not indented, or else below."""
    last = text.rpartition("\n")[2]
    has_room = not last.startswith(" ") and fits(last + " " + more.partition("\n")[0])
    return f"{text} {more}" if has_room else f"{text}\n{indented(more)}"


def broken(pieces: Sequence[Piece]) -> str:
    """Join pieces, with line breaks at the outermost places if they do not fit on one line."""
    text = "".join(each.text for each in pieces).strip()
    if fits(text):
        return text
    depths = accumulate((each.nests for each in pieces), initial=0)
    outer = [index for index, depth in enumerate(depths) if depth == 0]
    ranks = {at: rank for at in outer[1:-1] if (rank := pieces[at].rank) is not None}
    if not ranks:
        return _opened(pieces, outer) or text
    lowest = min(ranks.values())
    cuts = [0, *(at for at, rank in ranks.items() if rank == lowest), len(pieces)]
    parts = [broken(pieces[start:end]) for start, end in pairwise(cuts)]
    return "\n".join(parts) if lowest == ITEM else reduce(continued, parts)


def _opened(pieces: Sequence[Piece], outer: Sequence[int]) -> str:
    """Give the inside of the longest parentheses, or CASE, lines of its own."""
    groups = [(start + 1, end - 1) for start, end in pairwise(outer) if end - start > 2]
    if not groups:
        return ""
    start, end = max(groups, key=lambda span: sum(len(it.text) for it in pieces[slice(*span)]))
    before, after = ("".join(it.text for it in each) for each in (pieces[:start], pieces[end:]))
    return f"{before.strip()}\n{indented(broken(pieces[start:end]))}\n{after.strip()}"
