"""What only PostgreSQL has of an applied schema runs there, and is refused by name elsewhere."""

import json
import re

import pytest

from sqlparity import RefusalError, transpile
from sqlparity._core.results import Status
from tests.support.suites import cli, write_files

SCHEMA = """
CREATE EXTENSION citext; CREATE EXTENSION pgcrypto; CREATE EXTENSION pg_trgm;
CREATE EXTENSION hstore; CREATE EXTENSION tablefunc;
CREATE DOMAIN address AS citext CHECK (VALUE LIKE '%@%');
CREATE TYPE pair AS (a INT, b INT);
CREATE TABLE users (id INT PRIMARY KEY, email citext UNIQUE DEFAULT 'No',
  other address, at pair, extra hstore);
CREATE VIEW emails AS SELECT email FROM users;
CREATE TABLE codes (code citext PRIMARY KEY);
CREATE TABLE posts (
  id INT PRIMARY KEY, title TEXT NOT NULL,
  words tsvector GENERATED ALWAYS AS (setweight(to_tsvector('english', title), 'A')) STORED,
  quoted TEXT GENERATED ALWAYS AS (pg_size_pretty(id::bigint)) STORED);
CREATE TABLE invites (
  id INT, token TEXT DEFAULT encode(gen_random_bytes(4), 'hex'), port INT DEFAULT pg_backend_pid());
CREATE MATERIALIZED VIEW totals AS SELECT count(*) AS n FROM posts WITH NO DATA;
CREATE MATERIALIZED VIEW broken AS SELECT 1 / (id - 1) AS n FROM posts;
INSERT INTO users VALUES (1, 'Ann@x', 'a@b', '(1,2)', 'k=>v');
INSERT INTO posts VALUES (1, 'Cats');
"""
UPSERT = "INSERT INTO users (id, email) VALUES (2, 'ANN@X') ON CONFLICT"


COLLATED = """
CREATE COLLATION nocase (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
CREATE TABLE tags (id INT, name TEXT);
ALTER TABLE tags ALTER name TYPE VARCHAR(9) COLLATE nocase;
CREATE VIEW reds AS SELECT id FROM tags WHERE name = 'RED' AND name COLLATE "C" <> 'red';
CREATE FUNCTION is_red(t TEXT) RETURNS BOOLEAN LANGUAGE sql RETURN t = 'RED';
CREATE FUNCTION blank() RETURNS trigger LANGUAGE plpgsql
  AS $$ BEGIN IF NEW.name = 'none' THEN NEW.id := 0; END IF; RETURN NEW; END $$;
CREATE TRIGGER blank BEFORE INSERT ON tags FOR EACH ROW EXECUTE FUNCTION blank();
INSERT INTO tags VALUES (1, 'Red'), (2, 'red');
"""


@pytest.mark.parametrize(
    ("sql", "rows"),
    [("SELECT id FROM reds", [(1,)]), ("INSERT INTO tags VALUES (3, 'NONE') RETURNING id", [(0,)])],
)
def test_an_applied_collation_that_ignores_case_is_ported(verdicts, sql, rows):
    for result in verdicts(sql, COLLATED, rows):
        assert result.status is Status.PASS, result.message


def test_a_function_of_text_under_it_runs_on_postgres_alone(verdicts):
    source, *others = verdicts("SELECT id FROM tags WHERE is_red(name)", COLLATED, [])
    assert source.status is Status.PASS, source.message
    assert all("ICU collation" in each.message for each in others)


@pytest.mark.parametrize(
    ("sql", "rows", "reason"),
    [
        ("SELECT * FROM posts", [(1, "Cats", "'cat':1A", "1 bytes")], "'words' .* type, tsvector"),
        ("SELECT quoted FROM posts", [("1 bytes",)], "'quoted' .* its formula"),
        ("SELECT id FROM users WHERE email = 'ANN@X'", [(1,)], "'email' is citext"),
        ("SELECT email FROM users ORDER BY 1", [("Ann@x",)], "'email' is citext"),
        ("SELECT DISTINCT email FROM users", [("Ann@x",)], "'email' is citext"),
        ("SELECT email FROM users GROUP BY 1", [("Ann@x",)], "'email' is citext"),
        ("SELECT email FROM users UNION SELECT 'ANN@x' LIMIT 0", [], "'email' is citext"),
        ("SELECT a.id FROM users a JOIN users b USING (email)", [(1,)], "'email' is citext"),
        ("SELECT e = 'ann@x' FROM (SELECT email AS e FROM users) s", [(True,)], "is citext"),
        ("SELECT email = 'ann@x' FROM emails", [(True,)], "is citext"),
        ("SELECT code FROM codes", [], "'code' .* type, citext"),
        (
            "INSERT INTO users (id, email) VALUES (1, 'B') ON CONFLICT (id) DO UPDATE SET id = 1"
            " WHERE excluded.email = 'b' RETURNING id",
            [(1,)],
            "'email' is citext",
        ),
        ("SELECT other FROM users", [("a@b",)], "'other' .* type, address"),
        ("SELECT at::text FROM users", [("(1,2)",)], "'at' .* type, pair"),
        ("SELECT to_tsvector('simple'::regconfig, 'A')", [("'a':1",)], ""),
        ("SELECT 'a'::citext = 'A'", [(True,)], "type citext"),
        ("SELECT 'k=>v'::hstore::text", [('"k"=>"v"',)], "type hstore"),
        (f"{UPSERT} (email) DO NOTHING RETURNING id", [], "'email'"),
        (f"{UPSERT} DO NOTHING RETURNING id", [], "'email'"),
        ("INSERT INTO invites (id) VALUES (1) RETURNING length(token)", [(8,)], "default of"),
        ("SELECT n FROM totals", [(1,)], "a materialized view"),
        ("SELECT 1 FROM (SELECT pg_notify('jobs', 'x')) AS s", [(1,)], r"pg_notify\(\)"),
        ("SELECT pg_try_advisory_xact_lock(1)", [(True,)], r"xact_lock\(\)"),
        ("SELECT length(crypt('a', gen_salt('md5')))", [(34,)], r"crypt\(\)"),
        ("SELECT similarity('a', 'a') = 1", [(True,)], r"similarity\(\)"),
        ("SELECT version() LIKE 'PostgreSQL%'", [(True,)], r"version\(\)"),
        ("SELECT current_schema, current_schema()", [("public", "public")], "current_schema"),
    ],
)
def test_it_runs_on_postgres_alone(verdicts, sql, rows, reason):
    source, *others = verdicts(sql, SCHEMA, rows)
    assert source.status is Status.PASS, source.message
    for result in others:
        assert result.status is Status.REFUSED
        assert re.search(reason, result.message), result.message


@pytest.mark.parametrize(
    ("sql", "schema", "reason"),
    [
        ("SELECT pg_advisory_lock(1)", SCHEMA, "outlasts the query"),
        ("SELECT set_limit(0.5)", SCHEMA, "touch only their arguments"),
        ("SELECT crosstab2('SELECT 1')", SCHEMA, "touch only their arguments"),
        ("SELECT pg_sleep(1)", SCHEMA, "touch only their arguments"),
        ("SELECT current_user", SCHEMA, "names a login"),
        ("SELECT pg_notify('a', 'b')", "", "a scratch database of its own"),
        ("SELECT pg_advisory_xact_lock(1)", "", "a scratch database of its own"),
        ("SELECT v FROM t", "CREATE EXTENSION no_such; CREATE TABLE t (v its_type)", "t.v"),
        ("SELECT '[1]'::vector(1)", "", "type 'vector' is not known"),
    ],
)
def test_what_could_reach_further_runs_nowhere(sql, schema, reason):
    with pytest.raises(RefusalError, match=reason):
        transpile(sql, "postgres", schema=schema)


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("SELECT id, email FROM users WHERE email IS NOT NULL GROUP BY id", [(1, "Ann@x")]),
        ("SELECT id FROM users WHERE lower(email::text) = 'ann@x'", [(1,)]),
        ("INSERT INTO users (id, email) VALUES (2, 'Bo'::citext) RETURNING email", [("Bo",)]),
        ("INSERT INTO users (id) VALUES (2) RETURNING email", [("No",)]),
        ("UPDATE users SET email = 'Bo'::citext RETURNING email", [("Bo",)]),
        (
            "INSERT INTO users (id, email) VALUES (1, 'Bo') ON CONFLICT (id)"
            " DO UPDATE SET email = excluded.email RETURNING email",
            [("Bo",)],
        ),
    ],
)
def test_citext_is_stored_and_returned_everywhere(verdicts, sql, rows):
    for result in verdicts(sql, SCHEMA, rows):
        assert result.status is Status.PASS, result.message


def test_a_key_on_citext_is_named_where_only_postgres_raises(verdicts):
    sql = "INSERT INTO users (id, email) VALUES (2, 'ANN@X')"
    source, *others = verdicts(sql, SCHEMA, raises=True)
    assert source.status is Status.PASS
    assert [each.broken_assumptions for each in others] == [("constraints",)] * 2


def test_a_hand_written_port_is_checked_with_a_parameter_of_an_extensions_type(tmp_path):
    files = {
        "sqlparity.toml": '[topics.a]\nschema = ["1.sql"]\nqueries = ["q.sql"]\n',
        "1.sql": SCHEMA,
        "q.sql": "SELECT id FROM users WHERE email = :email",
        "queries/a/q.tsql.sql": "SELECT id FROM users WHERE LOWER(email) = LOWER(@email)",
        "fixtures/a/c/case.toml": '[params]\nemail = "aNN@x"\n',
    }
    done = cli("run", write_files(tmp_path, files), "-j1", "--json", tmp_path / "report.json")
    results = json.loads((tmp_path / "report.json").read_text())["results"]
    assert [each["status"] for each in results] == ["pass", "pass", "refused"], done.stdout
