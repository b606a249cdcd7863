"""Reads CREATE COLLATION. Only ICU's root order at strength 2, which ignores case, is known."""

import re
from dataclasses import replace

from sqlparity._compiler.collations import Rules
from sqlparity._compiler.frontend.parsing.source import name_of
from sqlparity._compiler.frontend.schema.actions import (
    Action,
    PassOver,
    PostgresOnly,
    Reader,
    unsupported,
)
from sqlparity._core.errors import InvalidSqlError
from sqlparity._syntax import statements as syntax

# English has no rules of its own.
_STRENGTH_2 = re.compile(
    r"icu (false|off|0) ((und|en|en[-_]us)-u-ks-level2|(und|en|en[-_]us|)@colstrength=secondary)"
)
_OPTIONS = ("provider", "deterministic", "locale")
_KNOWN = "(provider = icu, locale = 'und-u-ks-level2', deterministic = false)"


def create_collation(reader: Reader, written: syntax.CreateCollation) -> Action:
    """Add a collation to the catalog. A schema may have others, whose columns cannot be read."""
    options, known = dict(written.options), reader.catalog.collations
    said = " ".join(options.pop(each, "") for each in _OPTIONS)
    is_known = _STRENGTH_2.fullmatch(said) and not options and not written.name.owner
    if not (is_known or reader.is_schema):
        raise unsupported(written.name, "this collation is not supported", f"use {_KNOWN}")
    name = "" if written.name.owner else name_of(written.name)
    if name not in known:
        rules = Rules.CASELESS if is_known else None
        reader.catalog = replace(reader.catalog, collations={**known, name: rules})
    elif is_known and not written.if_absent:
        raise InvalidSqlError(f"collation '{name}' already exists", written.name.place)
    return PostgresOnly() if is_known else PassOver("CREATE COLLATION")
