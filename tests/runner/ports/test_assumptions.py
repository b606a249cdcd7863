"""A translation that fails on a computed value names the assumption that this breaks."""


def test_a_failure_names_the_assumption_that_it_shows(prove):
    schema = """
    CREATE TABLE fares (cents NUMBER(6), day VARCHAR2(10));
    INSERT INTO fares VALUES (100000, '20240301');
    """
    checks = [
        ("SELECT TO_CHAR(-1 / cents, '0.0') FROM fares", None, "fail negative zero"),
        ("SELECT 'each ' || cents / 3 FROM fares", None, "fail quotient digits"),
        ("SELECT TO_DATE(day, 'YYYY-MM-DD') FROM fares", None, "fail date formats"),
        ("SELECT TO_CHAR(ROUND(cents / 3), '99999') FROM fares", None, "pass"),
    ]
    report = prove("oracle", schema, None, checks)
    named = [result.broken_assumptions for result in report.results]
    assert named == [("negative zero",), ("quotient digits",), ("date formats",), ()]


def test_an_empty_string_on_oracle_is_a_breach_and_no_flaw_of_the_copy(prove):
    schema = """
    CREATE TABLE flats (id int, annex varchar(5)) INSERT flats VALUES (1, '')
    CREATE TABLE floors (name varchar(5) NOT NULL) INSERT floors VALUES ('')
    """
    checks = [
        ("SELECT id FROM flats", None, "pass"),
        ("SELECT id FROM flats WHERE annex IS NULL OR id = 1", None, 'pass "empty string"'),
        ("SELECT annex FROM flats", None, 'fail "empty string"'),
        ("SELECT 1 FROM floors", None, 'fail rejects.*"empty string"'),
    ]
    prove("tsql", schema, None, checks, target="oracle")
