"""One statement of the source: the text that is parsed, and the text that PostgreSQL runs."""

import string
from collections.abc import Collection

from sqlparity._compiler.frontend.parsing.prefixes import Prefixes
from sqlparity._compiler.identifiers import QualifiedName
from sqlparity._core.errors import InvalidSqlError, RefusalError
from sqlparity._core.scripts import Statement
from sqlparity._syntax.postgres.sqlglot_text import SqlglotText
from sqlparity._syntax.statements import Name, Node, Span

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_NAME_BYTES = 63


def stored_name(text: str, quoted: bool) -> str:
    """Fold and shorten a name as PostgreSQL does."""
    name = text if quoted else text.translate(_ASCII_LOWER)
    return name.encode()[:_NAME_BYTES].decode(errors="ignore")


def name_of(name: Name, schemas: Collection[str] = ()) -> str:
    """Return the name that PostgreSQL stores. One in a schema that is not listed is refused."""
    if name.owner and (schema := name_of(name.owner)) in schemas:
        return QualifiedName.of(schema, stored_name(name.text, name.quoted))
    if name.owner:
        reason = f"schema '{name_of(name.owner)}' is outside the scratch space; drop the prefix"
        raise RefusalError(reason, name.place)
    return stored_name(name.text, name.quoted)


def names_of(names: tuple[Name, ...]) -> tuple[str, ...]:
    """Return the names that PostgreSQL stores."""
    return tuple(map(name_of, names))


class Source:
    """One statement. What is `parsed` has blanks for its `prefixes`."""

    def __init__(self, statement: Statement, schemas: Collection[str] = ()) -> None:
        self.text = statement.text
        self.schemas = schemas
        self.prefixes = Prefixes(self.text)
        self.parsed = SqlglotText(
            _edited(self.text, self.prefixes.blanks), statement.location, statement.anchors
        )
        # PostgreSQL 14 reads neither `1_000` nor `0xFF`.
        self._edits = list(self.parsed.plain_numbers)
        self.tokens = self.parsed.tokens
        self.start = self.tokens[0].start
        self.location = self.parsed.locate(self.start)

    @property
    def heading(self) -> str:
        """The comments before the statement."""
        return "\n".join(line.rstrip() for line in self.text[: self.start].strip().splitlines())

    def error_at(self, node: Node, hint: str = "") -> InvalidSqlError:
        """Make the syntax error for a part that cannot be where it is."""
        return self.parsed.error_at(node.span.start, node.span.end, hint)

    def edit(self, start: int, end: int, replacement: str) -> None:
        """Have PostgreSQL see `replacement` for the characters from `start` up to `end`."""
        self._edits.append((start, end, replacement))

    def replace(self, span: Span, replacement: str = "") -> None:
        """Have PostgreSQL see `replacement` for a part of the statement."""
        self.edit(span.start, span.end, replacement)

    def postgres_text(self, start: int | None = None, end: int | None = None) -> str:
        """Return the statement, or a stretch of it, with the edits made."""
        edits = [*self._edits, *self.prefixes.removals]
        return _edited(self.text, edits, self.start if start is None else start, end).rstrip()

    def text_of(self, span: Span) -> str:
        """Return a part of the statement as PostgreSQL sees it."""
        return self.postgres_text(span.start, span.end)


def _edited(
    text: str, edits: list[tuple[int, int, str]], start: int = 0, end: int | None = None
) -> str:
    """Of edits that overlap, the outermost counts."""
    end = len(text) if end is None else end
    parts = []
    for first, last, replacement in sorted(
        dict.fromkeys(edits), key=lambda edit: (edit[0], -edit[1])
    ):
        if first >= start and last <= end:
            parts += [text[start:first], replacement]
            start = last
    return "".join([*parts, text[start:end]])
