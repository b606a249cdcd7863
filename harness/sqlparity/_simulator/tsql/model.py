"""The model of SQL Server 2019, as a session and the linter use it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files

from sqlglot import exp

from sqlparity._core.errors import EngineError, SqlParityError
from sqlparity._core.sessions import Destination
from sqlparity._simulator.common import changes
from sqlparity._simulator.common.catalog import Catalog
from sqlparity._simulator.common.model import Action, BindTypes
from sqlparity._simulator.common.scopes import Context
from sqlparity._simulator.common.tokens import tokenize
from sqlparity._simulator.tsql import characters, errors
from sqlparity._simulator.tsql.conversions import assign
from sqlparity._simulator.tsql.driver import received
from sqlparity._simulator.tsql.rules import TsqlRules
from sqlparity._simulator.tsql.statements import translate_batch
from sqlparity._simulator.tsql.types import MAX, Family, Scope, Type
from sqlparity._simulator.tsql.vocabulary import LEXICON

_LIBRARY = ("core", "characters", "text", "conversions", "dates")


class _SqlServer:
    def library(self) -> str:
        folder, tables = files(__package__) / "library", characters.tables()
        text = "\n".join((folder / f"{name}.sql").read_text("utf-8") for name in _LIBRARY)
        return re.sub(r"\{\{(\w+)\}\}", lambda match: tables[match[1]], text)

    def translate(
        self, text: str, binds: BindTypes, catalog: Catalog[Type]
    ) -> Sequence[Action[Type]]:
        folded = text.lower()
        variables = {
            f"@{name.lower()}": received(f":{name}", source)
            for name, source in binds
            if f"@{name.lower()}" in folded
        }
        return translate_batch(text, variables, catalog)

    def plan_load(
        self, destination: Destination, staging: Destination, catalog: Catalog[Type]
    ) -> Sequence[Action[Type]]:
        scope = Scope(Context(TsqlRules(), catalog))
        name = _identifier(destination.table)
        table = changes.target_table(name, scope)
        columns = changes.target_columns(table, list(map(_identifier, destination.columns)), scope)
        row = []
        for column, sql, source in zip(columns, staging.columns, staging.types, strict=True):
            value = received(sql, source)
            if value.type.family in (Family.TEXT, Family.DECIMAL):
                # A loaded value has no declared size, so each is checked against its column.
                value = replace(value, type=replace(value.type, size=MAX))
            row.append((column, assign(value, column, name)))
        insert = changes.insert_row(table, row, f"FROM {staging.table}")
        return Action(insert), Action(f"ANALYZE {table.sql}")

    def explain(self, error: EngineError) -> SqlParityError:
        return errors.explain(error)


def _identifier(spelling: str) -> exp.Identifier:
    return exp.Identifier(this=tokenize(spelling, LEXICON)[-1].text, quoted=True)


MODEL = _SqlServer()
