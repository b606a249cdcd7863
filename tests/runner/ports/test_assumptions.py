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
