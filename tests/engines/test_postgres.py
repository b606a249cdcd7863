"""What is particular to PostgreSQL, local or given by URL."""

import os
import secrets
import signal
from contextlib import closing
from dataclasses import replace

import pytest

from sqlparity._core.errors import CannotRunError, EngineError, LimitError
from sqlparity._core.sessions import Bind, Destination, Limits
from sqlparity._core.types import Kind, SqlType
from sqlparity._engines.connect import connect
from sqlparity._engines.provisioning.specs import parse_spec
from tests.support.servers import url_of

INT = SqlType(Kind.INT)


def test_only_real_placeholders_are_bound(postgres):
    sql = r"""SELECT :int::int, E'\':int', $q$ ':int $q$, 'a\' AS ":int", /* /* */ ' */ :int -- '
        , 7 % :int"""
    rows = postgres.execute(sql, [Bind("int", INT, 4)]).rows
    assert rows == [(4, "':int", " ':int ", "a\\", 4, 3)]


def test_results_and_null_binds_have_types(postgres):
    sql = (
        "SELECT :x, 1::numeric(5,2), 'a'::varchar(3), 'a'::char(2), now()::timestamp(3), '{}'::json"
    )
    types = postgres.execute(sql, [Bind("x", SqlType(Kind.DATE), None)]).types
    assert ", ".join(map(str, types)) == (
        "date, numeric(5,2), varchar(3), char(2), timestamp(3), json"
    )


@pytest.mark.parametrize(
    ("sql", "value"),
    [
        ("SELECT :x", "a\0b"),
        ("SELECT :x", "\ud800"),
        ("SELECT 1\0 WHERE false", ""),
        ("COPY (SELECT 1) TO STDOUT", ""),
    ],
    ids=ascii,
)
def test_what_the_driver_cannot_carry_is_an_error_and_no_more(postgres, sql, value):
    with pytest.raises(EngineError):
        postgres.execute(sql, [Bind("x", SqlType(Kind.TEXT), value)])
    assert postgres.execute("SELECT 1").rows == [(1,)]


def test_the_planner_knows_the_size_of_a_loaded_table(postgres):
    postgres.execute("CREATE TABLE t (a INT)")
    postgres.load(Destination("t", ("a",), (INT,)), [(1,), (2,), (3,)])
    assert " rows=3 " in postgres.execute("EXPLAIN SELECT a FROM t").rows[0][0]


def test_reset_drops_many_tables_in_several_transactions(postgres):
    postgres.execute("; ".join(f'CREATE TABLE "T {n}" ()' for n in range(110)))
    [(first,)] = postgres.execute("SELECT txid_current()").rows
    postgres.reset()
    left = "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema()"
    assert postgres.execute(f"SELECT ({left}), txid_current() > {first + 10}").rows == [(0, True)]


def test_reset_leaves_other_schemas_alone(postgres):
    postgres.execute("CREATE SCHEMA library; CREATE TABLE library.t (a INT)")
    postgres.reset()
    assert postgres.execute("SELECT a FROM library.t; DROP SCHEMA library CASCADE").rows == []


def test_the_deadline_holds_when_the_server_ignores_the_cancel(postgres):
    [(backend,)] = postgres.execute("SELECT pg_backend_pid()").rows
    os.kill(backend, signal.SIGSTOP)
    try:
        with pytest.raises(LimitError):
            postgres.execute("SELECT 1", limits=Limits(seconds=0.1))
    finally:
        os.kill(backend, signal.SIGCONT)
    assert postgres.execute("SELECT pg_backend_pid()").rows != [(backend,)]


@pytest.fixture
def given(postgres, local_endpoint):
    """Make a login and a database with unhelpful defaults, and return their endpoint."""
    name = f"given_{secrets.token_hex(4)}"

    def make(rights, locale):
        postgres.execute(f"CREATE ROLE {name} LOGIN {rights}")
        postgres.execute(f"ALTER ROLE {name} SET TimeZone = 'Asia/Tokyo'")
        postgres.execute(f"ALTER ROLE {name} SET DateStyle = 'German'")
        postgres.execute(f"CREATE DATABASE {name} OWNER {name} TEMPLATE template0 {locale}")
        return parse_spec(f"postgres={url_of(local_endpoint, name, name)}").address

    yield make
    postgres.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
    postgres.execute(f"DROP ROLE {name}")


@pytest.mark.parametrize(
    ("rights", "locale"),
    [
        ("", "LOCALE 'C'"),
        ("CREATEDB", "LOCALE 'C' ENCODING 'LATIN1'"),
        ("CREATEDB CREATEROLE", "LOCALE 'C' ENCODING 'LATIN1'"),
    ],
)
def test_a_given_server_is_pinned_to_locale_c_and_utc(given, rights, locale):
    with closing(connect(given(rights, locale))) as session:
        sql = "SELECT 'B' < 'a', upper('é日'), '2024-01-02 03:00+01'::timestamptz::text"
        assert session.execute(sql).rows == [(True, "é日", "2024-01-02 02:00:00+00")]


@pytest.mark.parametrize(("rights", "locale"), [("", "LOCALE 'C.UTF-8'"), ("CREATEDB", "")])
def test_a_given_server_has_the_locale_that_knows_unicode(given, rights, locale):
    with closing(connect(replace(given(rights, locale), locale="C.UTF-8"))) as session:
        assert session.execute("SELECT 'B' < 'a', upper('é')").rows == [(True, "É")]


def test_a_login_without_createdb_needs_a_database_of_the_suites_locale(given):
    with pytest.raises(CannotRunError, match=r"has locale C and .* under locale C\.UTF-8"):
        connect(replace(given("", "LOCALE 'C'"), locale="C.UTF-8"))


def test_a_server_that_cannot_be_pinned_does_not_run(given):
    with pytest.raises(CannotRunError, match=r"encoding LATIN1.*grant the login CREATEDB"):
        connect(given("", "LOCALE 'C' ENCODING 'LATIN1'"))
