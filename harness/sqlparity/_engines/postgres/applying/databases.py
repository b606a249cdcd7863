"""The databases in which a schema's files are applied, by a login that can do nothing else."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace

from sqlparity._core.applied import Applied, Migrations
from sqlparity._core.errors import CannotRunError, EngineError, InvalidSqlError
from sqlparity._engines.endpoints import Endpoint
from sqlparity._engines.postgres.applying import behaviour
from sqlparity._engines.postgres.applying.catalog import Catalog
from sqlparity._engines.postgres.applying.origins import Origins
from sqlparity._engines.postgres.applying.reading import Reading, lift_policies
from sqlparity._engines.postgres.applying.replay import Replay
from sqlparity._engines.postgres.applying.surroundings import OWN_SCHEMA, REPLICATION_ROLE
from sqlparity._engines.postgres.wire import PostgresWire
from sqlparity._engines.scratch import new_password

_PREPARATION = f"""
CREATE SCHEMA {OWN_SCHEMA}; GRANT ALL ON SCHEMA {OWN_SCHEMA} TO PUBLIC;
CREATE FUNCTION {REPLICATION_ROLE}(text) RETURNS text LANGUAGE sql SECURITY DEFINER
RETURN pg_catalog.set_config('session_replication_role', $1, false);
DO $$ BEGIN ALTER SCHEMA public OWNER TO {{owner}};
EXCEPTION WHEN insufficient_privilege THEN NULL; END $$
"""


class SchemaDatabases:
    """Those of one scratch space: a model that the files make, and a copy of it to work in.

    `run` runs a statement as the given login, and `options` are those of CREATE DATABASE.
    """

    def __init__(
        self,
        endpoint: Endpoint,
        space: str,
        run: Callable[[str], object],
        version: int,
        options: str,
    ) -> None:
        self._endpoint = endpoint
        self._run = run
        self._version = version
        self._options = options
        self._owner, self._model, self._copy = (f"{space}_{n}" for n in ("owner", "model", "copy"))
        self._login: Endpoint | None = None
        self._modelled: Migrations | None = None
        self._has_rows = False

    def read(self, migrations: Migrations) -> Applied:
        """Apply the files, and say what they have made."""
        with closing(self._new_model()) as wire:
            origins = Origins(wire)
            replay = Replay(wire, self._version, self._in_model, origins.record)
            replay.apply(migrations)
            self._modelled = migrations
            return Reading(wire, replay, origins).applied()

    def fresh_copy(self, migrations: Migrations) -> Endpoint:
        """Return the login to a database with all that the files make, but for tables' rows."""
        self.build(migrations)
        self._run(f"DROP DATABASE IF EXISTS {self._copy} WITH (FORCE)")
        self._run(f"CREATE DATABASE {self._copy} TEMPLATE {self._model} OWNER {self._owner}")
        return replace(self._owning_login(), database=self._copy)

    def drop(self) -> None:
        """Remove whatever exists of them."""
        for database in (self._copy, self._model):
            self._run(f"DROP DATABASE IF EXISTS {database} WITH (FORCE)")
        self._run(f"DROP ROLE IF EXISTS {self._owner}")

    def build(self, migrations: Migrations) -> None:
        """Make the model that of these files, which are not applied again after a `read`."""
        if migrations != self._modelled:
            with closing(self._new_model()) as wire:
                try:
                    Replay(wire, self._version, self._in_model).apply(migrations)
                except InvalidSqlError as error:
                    raise CannotRunError(f"this server cannot apply the schema: {error}") from None
            self._modelled = migrations
        if self._has_rows:
            self._empty_tables()

    def _empty_tables(self) -> None:
        """Every target is given the rows of one reading, since a default may be random."""
        with closing(self._as_owner()) as wire:
            catalog = Catalog(wire)
            lift_policies(wire, catalog)
            names = (each.spelt for each in catalog.tables.values())
            if tables := ", ".join(n for n in names if wire.rows(f"SELECT 1 FROM {n} LIMIT 1")):
                wire.rows(behaviour.quietly(f"TRUNCATE {tables} CASCADE", catalog))
        self._has_rows = False

    def _new_model(self) -> PostgresWire:
        self._owning_login()
        self._modelled, self._has_rows = None, True
        self._run(f"DROP DATABASE IF EXISTS {self._model} WITH (FORCE)")
        self._run(f"CREATE DATABASE {self._model} {self._options} OWNER {self._owner}")
        self._in_model(_PREPARATION.format(owner=self._owner))
        return self._as_owner()

    def _as_owner(self) -> PostgresWire:
        return PostgresWire(replace(self._owning_login(), database=self._model), "public", "")

    def _in_model(self, sql: str) -> None:
        given = replace(self._endpoint, database=self._model)
        with closing(PostgresWire(given, "pg_catalog", "")) as wire:
            wire.rows(sql)

    def _owning_login(self) -> Endpoint:
        if self._login is None:
            owner, password = self._owner, new_password()
            try:
                self._run(f"CREATE ROLE {owner} LOGIN PASSWORD '{password}' ROLE CURRENT_USER")
            except EngineError as error:
                raise CannotRunError(f"cannot make a login for the schema: {error}") from None
            # Files are written for a superuser, whom no policy stops. Only one can grant this.
            with suppress(EngineError):
                self._run(f"ALTER ROLE {owner} BYPASSRLS")
            self._login = replace(self._endpoint, user=owner, password=password)
        return self._login
