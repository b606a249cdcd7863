"""Keeps the source's comments: above the part that they are about, or else above its statement."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from textwrap import dedent

from sqlglot import exp

from sqlparity._core.errors import Location
from sqlparity._core.scripts import Statement
from sqlparity._core.targets import Target
from sqlparity._syntax.lexer import scan
from sqlparity._syntax.tokens import TokenKind

_Spot = tuple[int, int]
_PARAMETER = re.compile(r"--\s*param:?\s+\S+\s+\S", re.IGNORECASE)
# In a file of PostgreSQL, our own runner would obey such a line.
_DIRECTIVE = re.compile(r"[-\s]*(param|repeat|end[\s_-]*repeat|include|:?name\b|sqlc)", re.I)
_PARTS = (exp.CTE, exp.From, exp.Join, exp.Group, exp.Order)


@dataclass(frozen=True)
class Comment:
    """`text` is whole lines of PostgreSQL. It `trails` code on its line, or comes `before` some.

    Nothing of a statement is open at one that `is_between`.
    """

    text: str
    location: Location
    trails: bool
    is_between: bool
    before: Location | None


def comments_in(pieces: Iterable[Statement], target: Target) -> list[Comment]:
    """Find the comments of calls, and of the text between them, in order of their lines."""
    found = (each for piece in pieces for each in _comments(piece, target))
    return sorted(found, key=lambda each: _spot(each.location))


def attach(tree: exp.Expr, comments: Iterable[Comment]) -> None:
    """Give each comment within a query or write to an output, a join, a condition or the like."""
    first, last = _extent(tree)
    known, edges = list(comments), (first, (last[0] + 1, 0))
    low, high = (bisect_left(known, it, key=lambda each: _spot(each.location)) for it in edges)
    inner = known[low:high]
    spans = [(*_extent(it), it) for it in tree.dfs() if _is_part(it)] if inner else []
    parts = sorted((span for span in spans if span[0][0]), key=lambda span: span[0])
    for comment in inner if parts else ():
        spot = _spot(comment.location)
        index = bisect_left(parts, spot, key=lambda span: span[0])
        if comment.trails or index == len(parts) or (index and parts[index - 1][1] > spot):
            start = parts[max(index - 1, 0)][0]
            index = bisect_left(parts, start, key=lambda span: span[0])
        part = parts[index][2]
        part.meta["remark"] = remark(part) + comment.text


def remark(node: exp.Expr | None) -> str:
    """Return the lines that belong above a node."""
    return (node and node.meta_get("remark")) or ""


def kept(statements: Sequence[Statement], comments: Iterable[Comment]) -> list[Statement]:
    """Put each comment that its statement does not yet hold above that statement."""
    starts = sorted((_key(each.location), number) for number, each in enumerate(statements))
    places = [place for place, _ in starts]
    above = [""] * len(statements)
    for comment in sorted(comments, key=lambda each: _key(each.location)) if statements else ():
        index = bisect_right(places, _key(comment.location))
        opens = comment.before and places[index : index + 1] == [_key(comment.before)]
        if comment.trails or not (comment.is_between or opens):
            index = bisect_left(places, places[max(index - 1, 0)])
        number = starts[min(index, len(starts) - 1)][1]
        if comment.text.partition("\n")[0] + "\n" not in statements[number].text:
            above[number] += comment.text
    return [replace(it, text=lines + it.text) for lines, it in zip(above, statements, strict=True)]


def _comments(piece: Statement, target: Target) -> Iterator[Comment]:
    source = piece.source
    waiting: list[Comment] = []
    code = None
    for token in scan(piece.text, target) if re.search(r"--|/\*", piece.text) else ():
        if token.kind is not TokenKind.COMMENT:
            yield from (replace(each, before=source.locate(token.start)) for each in waiting)
            waiting, code = [], token
        elif not _PARAMETER.match(token.text) and (text := _lines(token.text)):
            place = source.locate(token.start)
            is_after = piece.text.find("\n", code.end if code else 0, token.start) < 0
            trails = is_after and (code is not None or piece.location.column > 1)
            waiting.append(Comment(text, place, trails, not code or code.text == ";", None))
    yield from (replace(each, is_between=True) for each in waiting)


def _lines(comment: str) -> str:
    if comment.startswith("--"):
        lines = comment[2:].splitlines() or [""]
    else:
        first, *rest = comment[2:-2].strip("*").splitlines() or [""]
        block = "\n".join([first.strip(), dedent("\n".join(rest))]).strip()
        lines = [f" {line}" for line in block.splitlines()]
    marked = (f"-- > {it.strip()}" if _DIRECTIVE.match(it) else f"--{it}" for it in lines)
    return "".join(line.rstrip().replace("\0", "") + "\n" for line in marked)


def _is_part(node: exp.Expr) -> bool:
    parent = node.parent
    if isinstance(parent, exp.Select) and node.arg_key == "expressions":
        return True
    if isinstance(node, _PARTS):
        return not isinstance(parent, exp.Window | exp.WithinGroup)
    while isinstance(parent, exp.And | exp.Or | exp.Paren):
        parent = parent.parent
    is_leaf = not isinstance(node, exp.And | exp.Or | exp.Paren)
    return is_leaf and isinstance(parent, exp.Where | exp.Having)


def _extent(node: exp.Expr) -> tuple[_Spot, _Spot]:
    spots = [(it.meta["line"], it.meta["col"]) for it in node.walk() if it.meta_get("line")]
    return min(spots, default=(0, 0)), max(spots, default=(0, 0))


def _spot(place: Location) -> _Spot:
    return place.line, place.column


def _key(place: Location) -> tuple[str, int, int]:
    return place.path, place.line, place.column
