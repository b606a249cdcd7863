"""What a routine and its working tables are called."""

import hashlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields

from sqlparity._compiler.catalog import Catalog
from sqlparity._compiler.dialect import Dialect
from sqlparity._compiler.frontend.parsing.allowed import FUNCTIONS

# PostgreSQL would cut a name at 63 bytes, and the same name serves every target.
_LONGEST_STEM = 54


def routine_name(topic: str, query: str, catalog: Catalog, dialects: Iterable[Dialect]) -> str:
    """Return `TOPIC_QUERY`, changed only where a database would not take it."""
    name = plain_name(f"{topic}_{query}")
    if len(name.encode()) > _LONGEST_STEM:
        start = name.encode()[: _LONGEST_STEM - 9].decode(errors="ignore").rstrip("_")
        name = f"{start}_{hashlib.sha256(name.encode()).hexdigest()[:8]}"
    relations = {each.casefold() for each in catalog.relations}
    reserved = (dialect.spelling.reserved for dialect in dialects)
    is_taken = any(name in words for words in (relations, FUNCTIONS, *reserved))
    return f"{name}_routine" if is_taken else name


def plain_name(text: str) -> str:
    """Reduce text to lower-case letters and digits, with single underscores between them."""
    name = "_".join(re.findall(r"[^\W_]+", text.lower()))
    return name if name[:1].isalpha() else f"r{name}"


def naming_new_tables(catalog: Catalog, rename: Callable[[str], str]) -> Catalog:
    """Return the catalog, with `rename` choosing where the tables that a script adds are stored."""
    parts = {each.name: getattr(catalog, each.name) for each in fields(Catalog)}
    return _Renaming(**parts, rename=rename)


@dataclass(frozen=True)
class _Renaming(Catalog):
    rename: Callable[[str], str] = str

    def stored_name(self, name: str) -> str:
        return self.rename(super().stored_name(plain_name(name)))
