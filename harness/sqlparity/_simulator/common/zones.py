"""Times with an offset. The models hold only UTC, so any other lasts within one expression."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files

from sqlparity._simulator.common.catalog import T
from sqlparity._simulator.common.scopes import Query, Value, Zoned


def zoned(schema: str, utc: str, zone: str, result: T) -> Zoned[T]:
    """Put an instant in a zone, with the helper functions of a model's `schema`."""
    return Zoned(f"{schema}.only_utc({utc}, {zone})", result, None, utc, zone)


def utc_of(value: Value[T]) -> str:
    """Return the instant of a time that has an offset."""
    return value.utc if isinstance(value, Zoned) else value.sql


def current_name(key: str) -> str:
    """Follow a link, such as Asia/Calcutta. Some systems install no old names."""
    return _links().get(key, key)


@cache
def _links() -> dict[str, str]:
    rules = files("tzdata").joinpath("zoneinfo", "tzdata.zi").read_text(encoding="utf-8")
    return {old: new for new, old in re.findall(r"^L (\S+) (\S+)$", rules, re.MULTILINE)}


def selecting_zoned(items: Sequence[tuple[str, Value[T]]], rest: str) -> Query[T]:
    """Select named values, so that a time still has its offset where its column is read."""
    hidden = "".join(
        f", {value.utc} AS c{n}_utc, {value.zone} AS c{n}_zone"
        for n, (_, value) in enumerate(items, 1)
        if isinstance(value, Zoned)
    )
    query = Query.selecting(items, f"{hidden} {rest}".lstrip())
    pairs = zip(query.columns, items, strict=True)
    columns = (replace(each, is_zoned=isinstance(value, Zoned)) for each, (_, value) in pairs)
    return replace(query, columns=tuple(columns))
