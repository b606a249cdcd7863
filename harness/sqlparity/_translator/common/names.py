"""What the source's names are called in PostgreSQL."""

import re
from collections.abc import Container, Iterable
from functools import lru_cache
from itertools import count

from sqlparity._compiler.api import source_name

_MOST_BYTES = 63
SYSTEM_COLUMNS = frozenset(("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"))


def port_name(name: str, taken: Container[str] = ()) -> str:
    """Return the name as PostgreSQL is to store it, numbered if it would be one of `taken`."""
    stem = re.sub(r"[\s\x00-\x1f]+", "_", name.strip().lower()) or "_"
    suffixes = ("" if number == 1 else f"_{number}" for number in count(1))
    return next(it for suffix in suffixes if (it := _fitted(stem, suffix)) not in taken)


def port_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Name things that must differ from each other, such as the columns of a table."""
    used, ports = set(taken), []
    for name in names:
        ports.append(port_name(name, used))
        used.add(ports[-1])
    return ports


@lru_cache(maxsize=4096)
def spelt(*parts: str) -> str:
    """Write a stored name, with those of its owners that are not empty, quoted where need be."""
    return ".".join(source_name(part) for part in parts if part)


def loose(name: str) -> str:
    """Return what a name shares with its match in a hand-written schema."""
    return re.sub(r"[\s_]", "", name.casefold())


def _fitted(stem: str, suffix: str) -> str:
    return stem.encode()[: _MOST_BYTES - len(suffix)].decode(errors="ignore") + suffix
