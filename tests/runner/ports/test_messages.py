"""What a port's result tells its author."""

from tests.runner.ports.test_commands import SCHEMA

PORT = """
CREATE TABLE kilns (code text PRIMARY KEY, lit date, heat int);
CREATE VIEW cold AS SELECT code FROM kilns WHERE heat < 99;
CREATE FUNCTION same() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
CREATE TRIGGER kept BEFORE UPDATE ON kilns FOR EACH ROW EXECUTE FUNCTION same();
CREATE PROCEDURE cool() LANGUAGE plpgsql AS $$
BEGIN
  UPDATE kilns SET heat = haet;
END $$;
CREATE FUNCTION half(n int) RETURNS int LANGUAGE sql AS 'SELECT n / 2';
"""
VIEWS = """GO
CREATE VIEW Cold AS SELECT Code FROM Kilns WHERE Heat < 99
GO
CREATE VIEW Hot AS SELECT Heat FROM Kilns WHERE Heat > 99
"""


def test_results_name_what_the_author_must_see_to(prove):
    checks = [
        ("SELECT Code FROM Cold", None, "pass"),
        ("SELECT Heat FROM Hot", None, "pass schema has no 'hot', so our translation"),
        ("EXEC Cool", "CALL cool()", r"error does not exist \(in cool, line 3\)"),
        ("SELECT @n / 2", "SELECT half(:n)", "pass"),
        ("SELECT @n / 2", "SELECT half(@n)", "error write @n as :n"),
    ]
    case = {"case.toml": "params = [{ n = -2147483648 }]"}
    report = prove("tsql", SCHEMA + VIEWS, PORT, checks, case)
    assert not [note for note in report.notes if "trigger" in str(note)]


def test_a_variable_with_no_value_is_offered_as_a_parameter(run_files, port_files):
    files = port_files("tsql", SCHEMA, None, [("SELECT Code FROM Kilns WHERE Heat = @Peak", None)])
    (result,) = run_files(files, "tsql").results
    assert "give 'Peak' a value under `params`" in result.message


def test_a_port_beside_a_schema_file_is_the_ports_schema(run_files, port_files):
    files = port_files("tsql", None, None, [("SELECT 4 / 2", "SELECT half(4)")])
    files["sqlparity.toml"] += '\nschema = ["db/works.sql"]'
    files |= {"db/works.sql": SCHEMA, "db/works.postgres.sql": PORT}
    assert [result.status for result in run_files(files, "postgres").results] == ["pass"]
