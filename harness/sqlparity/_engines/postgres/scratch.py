"""Scratch spaces on PostgreSQL: a database where the login may create one, else a schema."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from sqlparity._core.applied import Applied, Migrations
from sqlparity._core.errors import CannotRunError, EngineError
from sqlparity._core.sessions import Answer, Destination, ServerInfo
from sqlparity._core.targets import LOCALES, Evidence, Target
from sqlparity._core.types import Row
from sqlparity._engines.endpoints import Endpoint
from sqlparity._engines.postgres.applying.surroundings import search_path, searched_schemas
from sqlparity._engines.postgres.wire import PostgresWire
from sqlparity._engines.scratch import ApplyingHost, Link, ScratchSpaceError, new_password

if TYPE_CHECKING:
    from sqlparity._engines.postgres.applying.databases import SchemaDatabases

_OLDEST_VERSION = 14
_FIRST_WITH_OWN_LOCALES = 17
_NO_SUCH_LOCALE = "42809"
_UNICODE = re.compile(r"C\.UTF-?8", re.IGNORECASE)
# What knows the same letters on a system without C.UTF-8, such as Windows or an older macOS.
_OTHER_UNICODE = "en_US.UTF-8"
_SYSTEM_LOCALES = "SELECT collctype::text FROM pg_collation WHERE collprovider = 'c'"
_FACTS = """
SELECT version(), current_setting('server_version_num')::int / 10000,
       rolsuper OR rolcreatedb, rolsuper OR rolcreaterole
FROM pg_roles WHERE rolname = current_user
"""
# The provider's columns are new in PostgreSQL 15 and 17, so they are read by way of JSON.
_LOCALE = """
SELECT datcollate, datctype, pg_encoding_to_char(encoding),
       coalesce(to_jsonb(d) ->> 'datlocprovider', 'c'), to_jsonb(d) ->> 'datlocale'
FROM pg_database d WHERE datname = current_database()
"""
_NAMES = """
SELECT datname FROM pg_database WHERE datname LIKE 'sqlparity%'
UNION SELECT nspname FROM pg_namespace WHERE nspname LIKE 'sqlparity%'
UNION SELECT rolname FROM pg_roles WHERE rolname LIKE 'sqlparity%'
"""
_LATER_TABLES = """
SELECT oid::regclass::text FROM pg_class
WHERE relnamespace = to_regnamespace('{}') AND relkind = 'r' ORDER BY pg_class.oid OFFSET 100
"""


def _thin_out(run: Callable[[str], Sequence[Row]], schema: str) -> None:
    """Drop many tables singly. At once, they take too many locks, and the square of the time."""
    for (table,) in reversed(run(_LATER_TABLES.format(schema))):
        run(f"DROP TABLE IF EXISTS {table!s} CASCADE")


class PostgresLink(Link[PostgresWire]):
    """Work in one schema."""

    def __init__(self, endpoint: Endpoint, schema: str, role: str = "") -> None:
        self._schema = schema
        self._role = role
        self._answer: Answer | None = None
        super().__init__(endpoint)

    def load(self, destination: Destination, rows: Sequence[Row]) -> None:
        columns = ", ".join(destination.columns)
        self._wire.copy_in(f"COPY {destination.table} ({columns}) FROM STDIN", rows)
        if destination.needs_statistics:
            self.rows(f"ANALYZE {destination.table}")

    def empty(self) -> None:
        self._wire.roll_back()
        self._wire.pin_settings()
        self.rows("CLOSE ALL; DEALLOCATE ALL; DISCARD TEMP")
        _thin_out(self.rows, self._schema)
        self.rows(f"DROP SCHEMA {self._schema} CASCADE; CREATE SCHEMA {self._schema}")

    def answer_calls(self, answer: Answer) -> None:
        """Say who answers when a statement calls Python."""
        self._answer = answer
        self._wire.answer_calls(answer)

    def twin(self) -> "PostgresLink":
        """Connect to the same schema again."""
        return PostgresLink(self._endpoint, self._schema, self._role)

    def _connect(self) -> PostgresWire:
        wire = PostgresWire(self._endpoint, self._schema, self._role)
        if self._answer:
            wire.answer_calls(self._answer)
        return wire


class PostgresHost(ApplyingHost):
    """Its claim is its application name, which every login on the server can see."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._wire = PostgresLink(endpoint, "pg_catalog")
        [(version, major, may_create_database, may_create_role)] = self._wire.rows(_FACTS)
        self.info = ServerInfo(Target.POSTGRES, Evidence.EXECUTED, "PostgreSQL", str(version))
        self._major = int(str(major))
        self._may_apply = bool(may_create_database and may_create_role)
        self._databases: dict[str, SchemaDatabases] = {}
        has_locale = endpoint.private and endpoint.locale == "C"
        self._uses_database = bool(may_create_database) and not has_locale
        self._uses_role = bool(may_create_role) and not endpoint.private

    def claim(self, name: str) -> None:
        self._wire.rows(f"SET application_name = '{name}'")

    def is_claimed(self, name: str) -> bool:
        claims = f"SELECT 1 FROM pg_stat_activity WHERE application_name = '{name}'"
        return bool(self._wire.rows(claims))

    def create(self, name: str) -> PostgresLink:
        if self._major < _OLDEST_VERSION:
            raise CannotRunError(
                f"the server is PostgreSQL {self._major}; {_OLDEST_VERSION} or later is needed"
            )
        if self._uses_database:
            link = self._create_database(name)
            link.rows(f"CREATE SCHEMA {name}")
            return link
        self._require_locale()
        self._wire.rows(f"CREATE SCHEMA {name}")
        return PostgresLink(self._endpoint, name)

    def read(self, name: str, migrations: Migrations) -> Applied:
        return self._databases_of(name).read(migrations)

    def prepare(self, name: str, migrations: Migrations) -> None:
        self._databases_of(name).build(migrations)

    def install(self, name: str, migrations: Migrations) -> PostgresLink:
        path = search_path(searched_schemas(migrations))
        return PostgresLink(self._databases_of(name).fresh_copy(migrations), path)

    def admit_scripts(self, name: str) -> None:
        if not (self._endpoint.private or self._may_apply):
            raise CannotRunError(
                f"a script would run with all the rights of {self._endpoint}, so it is not sent;"
                " grant CREATEDB and CREATEROLE to that login"
            )

    def drop(self, name: str) -> None:
        if self._endpoint.is_short_lived:
            return
        # On a private server, nobody clears up after another.
        if name in self._databases or (self._may_apply and not self._endpoint.private):
            self._databases_of(name).drop()
        if self._uses_database:
            self._wire.rows(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
        # A statement that is still running would hold its locks against the drop.
        self._wire.rows(
            "SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_class c ON c.oid = relation"
            f" WHERE relnamespace = to_regnamespace('{name}') AND pid <> pg_backend_pid()"
            " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
        )
        _thin_out(self._wire.rows, name)
        self._wire.rows(f"DROP SCHEMA IF EXISTS {name} CASCADE")
        if self._uses_role:
            self._wire.rows(f"DROP ROLE IF EXISTS {name}")

    def names(self) -> list[str]:
        return [str(name) for (name,) in self._wire.rows(_NAMES)]

    def _databases_of(self, name: str) -> "SchemaDatabases":
        # Most schemas are not applied, and need none of the code that reads a catalog.
        from sqlparity._engines.postgres.applying.databases import SchemaDatabases

        if not self._may_apply:
            raise CannotRunError(
                "this schema's files are applied only in a database of their own, by a login of "
                f"their own; grant CREATEDB and CREATEROLE to the login at {self._endpoint}"
            )
        options = self._database_options
        databases = SchemaDatabases(self._endpoint, name, self._run, self._major, options)
        return self._databases.setdefault(name, databases)

    def _create_database(self, name: str) -> PostgresLink:
        create = f"CREATE DATABASE {name} {self._database_options}"
        given_login = replace(self._endpoint, database=name)
        password = new_password()
        if not (self._uses_role and self._create_role(name, password)):
            self._run(create)
            return PostgresLink(given_login, name)
        self._run(f"{create} OWNER {name}")
        # The server's pg_hba.conf may admit only the logins that it lists.
        with suppress(CannotRunError):
            return PostgresLink(replace(given_login, user=name, password=password), name)
        return PostgresLink(given_login, name, role=name)

    @cached_property
    def _database_options(self) -> str:
        """Under either locale, text sorts by code point."""
        options, locale = "TEMPLATE template0 ENCODING 'UTF8'", self._endpoint.locale
        if self._endpoint.private and self._major >= 15:
            # It takes checkpoints, which cost little only where nothing is flushed to the disk.
            options += " STRATEGY FILE_COPY"
        if locale == "C":
            options += " LOCALE 'C'"
        elif self._major >= _FIRST_WITH_OWN_LOCALES:
            return f"{options} LOCALE 'C' LOCALE_PROVIDER builtin BUILTIN_LOCALE '{locale}'"
        else:
            known = {_usual_name(str(name)) for (name,) in self._wire.rows(_SYSTEM_LOCALES)}
            options += f" LC_COLLATE 'C' LC_CTYPE '{locale if locale in known else _OTHER_UNICODE}'"
        return options + " LOCALE_PROVIDER libc" * (self._major >= 15)

    def _run(self, statement: str) -> Sequence[Row]:
        """Run a statement that may create a database."""
        try:
            return self._wire.rows(statement)
        except EngineError as error:
            if error.code != _NO_SUCH_LOCALE or not statement.startswith("CREATE DATABASE"):
                raise
            raise ScratchSpaceError(
                f"the system of the server at {self._endpoint} lacks the locale"
                f" {self._endpoint.locale} ({error.message}); use PostgreSQL"
                f' {_FIRST_WITH_OWN_LOCALES} or later, which has its own, or set locale = "C"'
            ) from None

    def _create_role(self, name: str, password: str) -> bool:
        create = f"CREATE ROLE {name} LOGIN PASSWORD '{password}'; GRANT {name} TO CURRENT_USER"
        try:
            self._wire.rows(create)
        except EngineError:
            return False
        return True

    def _require_locale(self) -> None:
        collation, ctype, encoding, provider, own = map(str, self._wire.rows(_LOCALE)[0])
        if provider != "c":
            collation = ctype = own if provider == "b" else "from ICU"
        order, letters = (_usual_name(each) for each in (collation, ctype))
        wanted = self._endpoint.locale
        letters = LOCALES[1] if letters == _OTHER_UNICODE else letters
        if order in LOCALES and (letters, encoding) == (wanted, "UTF8"):
            return
        found = ctype if order in LOCALES else collation
        raise ScratchSpaceError(
            f"the database at {self._endpoint} has locale {found} and encoding {encoding}, but "
            f"source SQL is defined under locale {wanted} and UTF8; grant the login CREATEDB, or "
            f"name a database created with {self._database_options}"
        )


def _usual_name(locale: str) -> str:
    return "C.UTF-8" if _UNICODE.fullmatch(locale) else locale.replace("POSIX", "C")
