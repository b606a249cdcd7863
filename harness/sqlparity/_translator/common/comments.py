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
_DIRECTIVE = re.compile(
    r"[-\s]*(param|repeat|end[\s_-]*repeat|include|name\s*:|:name\b|sqlc)", re.I
)
_PARTS = (exp.CTE, exp.From, exp.Join, exp.Group, exp.Order, exp.If, exp.When)
_LISTS = (exp.Select, exp.Update, exp.Values)
_CLOSERS = (")", ",", ";", "END")


@dataclass(frozen=True)
class Comment:
    """`text` is whole lines of PostgreSQL. It `trails` code on its line, or comes `before` some.

    Nothing of a statement is open at one that `is_between`. `follows` and `precedes` are the
    tokens of code beside it, in upper case.
    """

    text: str
    location: Location
    trails: bool
    is_between: bool
    follows: str
    before: Location | None = None
    precedes: str = ""


@dataclass(frozen=True)
class _Part:
    """A node that can have comments above it, with the places of its first and last names."""

    start: _Spot
    end: _Spot
    node: exp.Expr


def comments_in(pieces: Iterable[Statement], target: Target) -> list[Comment]:
    """Find the comments of calls, and of the text between them, in order of their lines."""
    found = (each for piece in pieces for each in _comments(piece, target))
    return sorted(found, key=lambda each: _spot(each.location))


def attach(tree: exp.Expr, comments: Iterable[Comment], start: Location | None = None) -> None:
    """Give each comment within a query or write to an output, a join, a condition or the like.

    Unless told its `start`, the tree is taken to start at its first name.
    """
    first, last = _extent(tree)
    known, edges = list(comments), (_spot(start) if start else first, (last[0] + 1, 0))
    low, high = (bisect_left(known, it, key=lambda each: _spot(each.location)) for it in edges)
    spans = {id(it): _Part(*_extent(it), it) for it in tree.dfs() if low < high and _is_part(it)}
    parts = sorted((each for each in spans.values() if each.start[0]), key=lambda it: it.start)
    for comment in known[low:high]:
        index = bisect_left(parts, _spot(comment.location), key=lambda it: it.start)
        begun = _with_ancestors(parts[index - 1].node) if index else ()
        earlier = [spans[id(each)] for each in begun if id(each) in spans]
        if node := _subject(comment, earlier, parts[index] if index < len(parts) else None):
            node.meta["remark"] = remark(node) + comment.text


def _subject(comment: Comment, earlier: list[_Part], later: _Part | None) -> exp.Expr | None:
    """Choose from the part that began last, those around that, and the part that begins next."""
    spot = _spot(comment.location)
    ended = [each for each in earlier if each.end < spot]
    around = next((each for each in earlier if each.end > spot), None)
    ends_here = [each for each in ended if each.end == ended[-1].end and each.end[0] == spot[0]]
    if comment.trails and ends_here:
        whole = [each for each in ends_here if each.start[0] == spot[0]]
        return (whole[-1] if whole else ends_here[0]).node
    is_next = later and (not around or later.start <= around.end)
    if later and is_next and not (comment.trails and comment.follows in _CLOSERS):
        # Keywords have no places, so a SELECT or a CASE starts just where its first part does.
        if comment.precedes == "SELECT" and later.node.arg_key == "expressions":
            return later.node.parent
        return later.node.find(exp.If, exp.When) if comment.precedes == "WHEN" else later.node
    found = ended[-1] if ended and comment.trails else around
    return found.node if found else None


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
        is_inside = _key(comment.location) > _key(statements[number].location)
        if not (is_inside and comment.text.partition("\n")[0] + "\n" in statements[number].text):
            above[number] += comment.text
    return [replace(it, text=lines + it.text) for lines, it in zip(above, statements, strict=True)]


def closing(statements: Sequence[Statement], comments: Iterable[Comment]) -> list[Comment]:
    """Return the comments that stand below all the statements."""
    last = max((_key(each.location) for each in statements), default=("", 0, 0))
    return [it for it in comments if it.is_between and not it.trails and _key(it.location) > last]


def _comments(piece: Statement, target: Target) -> Iterator[Comment]:
    source = piece.source
    waiting: list[Comment] = []
    code = None
    for token in scan(piece.text, target) if re.search(r"--|/\*", piece.text) else ():
        if token.kind is not TokenKind.COMMENT:
            for each in waiting:
                yield replace(each, before=source.locate(token.start), precedes=token.text.upper())
            waiting, code = [], token
        elif not _PARAMETER.match(token.text) and (text := _lines(token.text)):
            place = source.locate(token.start)
            is_after = piece.text.find("\n", code.end if code else 0, token.start) < 0
            trails = is_after and (code is not None or piece.location.column > 1)
            follows = code.text.upper() if code else ""
            waiting.append(Comment(text, place, trails, follows in ("", ";"), follows))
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
    if isinstance(node, _PARTS):
        return not isinstance(parent, exp.Window | exp.WithinGroup)
    if isinstance(parent, _LISTS) and node.arg_key == "expressions":
        return True
    if isinstance(parent, exp.Case):
        return node.arg_key == "default"
    return _is_condition(node)


def _is_condition(node: exp.Expr) -> bool:
    """Tell an operand of the ANDs and ORs in WHERE, HAVING or ON that may get a line."""
    if isinstance(node, exp.Paren):
        return False
    for each in _with_ancestors(node):
        if isinstance(each.parent, exp.Where | exp.Having) or each.arg_key == "on":
            return not isinstance(node, exp.And)
        if not isinstance(each.parent, exp.Connector | exp.Paren):
            return False
        if type(each.parent) is type(node):
            return False
    return False


def _with_ancestors(node: exp.Expr | None) -> Iterator[exp.Expr]:
    while node is not None:
        yield node
        node = node.parent


def _extent(node: exp.Expr) -> tuple[_Spot, _Spot]:
    spots = [(it.meta["line"], it.meta["col"]) for it in node.walk() if it.meta_get("line")]
    return min(spots, default=(0, 0)), max(spots, default=(0, 0))


def _spot(place: Location) -> _Spot:
    return place.line, place.column


def _key(place: Location) -> tuple[str, int, int]:
    return place.path, place.line, place.column
