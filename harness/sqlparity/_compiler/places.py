"""Where in the source a node stands, and the errors that point there."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlglot import exp

from sqlparity._compiler.annotations import Node
from sqlparity._core.errors import InvalidSqlError, Location, RefusalError


def own_location(node: exp.Expr) -> Location | None:
    """Return where the source has this very node. Only names, constants and calls know."""
    path = node.meta_get("path")
    return Location(path, node.meta["line"], node.meta["col"]) if path else None


def location(node: exp.Expr) -> Location | None:
    """Return where the node starts in the source, or else the nearest thing around it."""
    around: exp.Expr | None = node
    while around is not None:
        for inner in around.dfs():
            if place := own_location(inner):
                return place
        around = around.parent
    return None


def placed_at(node: Node, place: Location | None) -> Node:
    """Give the node a place in the source, and return it."""
    if place:
        node.meta.update(path=place.path, line=place.line, col=place.column)
    return node


def in_file(node: Node, path: str) -> Node:
    """Complete the line and column that the parser has noted, if it has, and return the node."""
    if node.meta_get("line"):
        node.meta["path"] = path
    return node


def invalid(node: exp.Expr, message: str) -> InvalidSqlError:
    """Make the error for source that PostgreSQL would reject."""
    return InvalidSqlError(message, location(node))


def refusal(node: exp.Expr, reason: str, instead: str) -> RefusalError:
    """Make the error for valid source that we cannot run; `instead` says how to rewrite it."""
    return RefusalError(f"{reason}; {instead}", location(node))


def refused_at(place: Location | None, what: str, error: RefusalError) -> RefusalError:
    """Move the refusal of a part of the schema to where a statement uses that part."""
    return RefusalError(f"{what} cannot be used: {error}", place)


@contextmanager
def used_at(place: Location | None, what: str) -> Iterator[None]:
    """Do the same for any refusal that is raised."""
    try:
        yield
    except RefusalError as error:
        raise refused_at(place, what, error) from None
