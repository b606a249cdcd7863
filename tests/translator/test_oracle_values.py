"""Oracle's values, on its simulator and, translated, on PostgreSQL."""

from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import pytest

from sqlparity._core.errors import EngineError, InvalidSqlError
from sqlparity._core.targets import DEFAULT_SETTINGS, Target
from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.api import Translator
from sqlparity._translator.breaches import is_broken
from sqlparity._translator.results import PortColumn, PortRelation
from tests.translator.support import script

SCHEMA = r"""
CREATE TABLE loads (
  id NUMBER(4) PRIMARY KEY, qty NUMBER(9), step NUMBER(4), serial NUMBER(18), price NUMBER(8, 2),
  ratio NUMBER, code CHAR(5), flag CHAR(1), tag VARCHAR2(12), note VARCHAR2(20),
  digits VARCHAR2(10), day_text VARCHAR2(10), sent DATE, due DATE, seen TIMESTAMP,
  weight BINARY_DOUBLE, delay INTERVAL DAY(3) TO SECOND
);
CREATE TABLE slots (
  n NUMBER(2), tens NUMBER(2, -1), label VARCHAR2(4), wide VARCHAR2(4 CHAR),
  held DATE, zoned TIMESTAMP WITH TIME ZONE, title VARCHAR2(30) AS (label || '#' || n),
  stamped TIMESTAMP DEFAULT SYSTIMESTAMP, mark RAW(2),
  scan BLOB, essay CLOB, gauge FLOAT(5)
);
CREATE SEQUENCE tickets;
INSERT INTO loads VALUES (1, 7, 2, 999999999999999999, 1.5, 0.25, 'ab', 'Y', 'ab', 'a,b,,c',
  ' 12.50', '2024-03-01', TIMESTAMP '2024-01-31 12:00:00', TIMESTAMP '2024-01-31 04:00:00',
  TIMESTAMP '2024-02-01 10:00:00.7', 1.5, INTERVAL '1 12:00:00' DAY TO SECOND);
INSERT INTO loads VALUES (2, 999999999, 9999, -5, -0.5, -100, 'abcde', ' ', 'ab   ', '  Tall Ship ',
  '-3', '1999-12-31', DATE '2024-02-29', TIMESTAMP '2023-11-30 23:59:59',
  TIMESTAMP '2023-12-31 23:59:59.999999', -2.25, INTERVAL '-2 03:04:05.5' DAY TO SECOND);
INSERT INTO loads VALUES (3, -8, 0, 0, 0, 0, ' a', 'N', ' ', 'a\b_c%',
  '1e2', '2000-02-29', TIMESTAMP '2023-05-16 18:30:29', TIMESTAMP '2024-12-29 11:59:30',
  DATE '2024-03-10', 0, INTERVAL '1' SECOND);
INSERT INTO loads (id, tag) VALUES (4, '');
INSERT INTO loads VALUES (5, 100, -3, 12, 123456.78, 1234.5678, 'X', 'Y', 'abcabc', 'x1y22z333',
  '.5', '1960-01-05', TIMESTAMP '2021-01-03 00:00:01', DATE '2020-07-01',
  TIMESTAMP '2021-08-15 13:05:09.012', 100, INTERVAL '23:59:59' HOUR TO SECOND);
"""
# Each has expressions with a semicolon between them.
VALUES = {
    "arithmetic": """
        qty + 1; qty * qty; step * step; serial * 10; 2 * qty * step * serial; qty / 3; 7 / 2;
        qty / NULLIF(step, 0); - -qty; price * price - ratio; digits + 1; '5' * 2; qty + NULL;
        weight * 2 + qty; 1.5f * step; ABS(qty); SIGN(price) / 2; 1e3 * qty""",
    "numbers": """
        ROUND(qty); ROUND(qty, -1); ROUND(price); ROUND(ratio, id); TRUNC(ratio, 2); CEIL(price);
        FLOOR(qty / 7); ROUND(qty / 3) / 4; MOD(qty, step); MOD(price, 0); MOD(ratio, 1);
        POWER(step, 2); POWER(2, -id); SQRT(ABS(qty)); LN(id); LOG(2, id); ROUND(SIN(id), 8);
        BITAND(qty, 6); WIDTH_BUCKET(price, 0, 100, 4); TO_BINARY_DOUBLE(qty);
        TRUNC(DBMS_RANDOM.VALUE(id, id + 1)); DECODE(id, 0, 1 / 0); CAST(price AS FLOAT(5))""",
    "joining": """
        tag || note; tag || '-' || note; code || '|'; id || id; qty || price; 'n' || ratio;
        'x' || NULL; NULL || NULL; 'd' || sent; 't' || seen; CONCAT(tag, flag); -0.50 || 'x';
        TO_CHAR(qty / 2); 'a' || CHR(10) || 'b'; 's' || EXTRACT(SECOND FROM seen)""",
    "choices": """
        NVL(tag, 0); NVL(qty, '5'); NVL(code, 'z'); NVL(flag, 'N'); NVL(sent, '01-JAN-00');
        NVL(qty, 0) / 2; NVL2(tag, qty, 0.5); NVL2(qty, 'y', 5); COALESCE(code, tag);
        NULLIF(code, 'ab'); DECODE(qty, NULL, 'n', 7, 's'); DECODE(tag, note, 1, 0);
        DECODE(code, 'ab', 1, 0); DECODE(qty, 7, NULL, price); DECODE(digits, 100, 'h', 'o');
        DECODE(sent, NULL, 'n', TRUNC(sent), 'same'); CASE WHEN qty > 7 THEN code ELSE 'x' END;
        GREATEST(qty, step); LEAST(id, NULL); GREATEST('10', 9); LEAST(sent, due)""",
    "parts of text": """
        SUBSTR(tag, 3); SUBSTR(tag, 0, 2); SUBSTR(tag, -1); SUBSTR(tag, -3, 2); SUBSTR(code, 4);
        SUBSTR(note, step, id - 1); SUBSTR(tag, 1.9, 1.9); SUBSTR(note, 1, INSTR(note, ',') - 1);
        SUBSTR(note, INSTR(note, 'b')); INSTR(tag, 'b', 3); INSTR(tag, 'b', -1); INSTR(code, ' ');
        INSTR(tag, 'bc', -3); INSTR(tag, 'b', 1, 2); INSTR(note, ',', -1, 2); INSTR(tag, '');
        INSTR(note, 'b', step); DBMS_LOB.SUBSTR(TO_CLOB(tag), 2, 2)""",
    "other text": """
        LENGTH(code); LENGTH(flag); LENGTH(price); LENGTHB(tag); LENGTH(TRIM(tag)); LTRIM(code);
        RTRIM(tag, 'abc'); TRIM(LEADING 'a' FROM tag); LPAD(qty, 5, '0'); RPAD(code, 7, '*');
        LPAD(' ', 2 * (id - 1)); LPAD(tag, 5, ''); REPLACE(tag, 'ab'); REPLACE(note, tag, 'x');
        REPLACE(note, 'b', tag); TRANSLATE(tag, 'xab', 'x'); TRANSLATE(tag, 'ab', ''); UPPER(code);
        INITCAP(note); ASCII(tag); CHR(64 + id); REVERSE(tag); RAWTOHEX(HEXTORAW('0aF'));
        RAWTOHEX(code); UPPER(tag || 'é'); NLS_LOWER('Ö' || code); NCHR(8364); UNISTR('\\00e9');
        CASE WHEN LOWER(tag || 'É') < 'abf' THEN 1 END""",
    "date arithmetic": """
        sent + 1; sent - 0.5; sent - 30 / 1440; sent + price; sent + step / 24; sent + step / 7;
        1 + sent; seen + 1; sent - due; TRUNC((sent - due) * 24); 24 * 60 * (sent - due);
        (sent - due) * 7; (qty - step) * 24 * 2; TRUNC(sent) - TRUNC(due); seen - sent;
        TRUNC(SYSDATE) - sent; sent + INTERVAL '0.7' SECOND; sent + delay; 2 * delay; -delay;
        TRUNC(sent, 'MM') + INTERVAL '1-2' YEAR TO MONTH; sent + NUMTODSINTERVAL(step, 'HOUR');
        seen + TO_DSINTERVAL('1 02:00:00'); (sent - due) DAY(4) TO SECOND""",
    "units of dates": "; ".join(
        f"{function}({column}, '{unit}')"
        for function, units in (("TRUNC", "WW W"), ("ROUND", ""))
        for unit in f"YYYY Q MM IW DAY DD HH24 MI {units}".split()
        for column in ("sent", "due")
    ),
    "calendars": """
        ADD_MONTHS(sent, 1); ADD_MONTHS(due, -id); ADD_MONTHS(seen, 1.9); LAST_DAY(sent);
        LAST_DAY(TRUNC(sent)); NEXT_DAY(sent, 'Sunday'); MONTHS_BETWEEN(sent, due); SYSDATE;
        EXTRACT(YEAR FROM sent) / 100; EXTRACT(HOUR FROM delay * 2); EXTRACT(DAY FROM seen - sent);
        CAST(FROM_TZ(seen, 'UTC') AT TIME ZONE 'Europe/Berlin' AS TIMESTAMP);
        TO_CHAR(FROM_TZ(seen, '+02:00') AT TIME ZONE 'UTC', 'HH24:MI');
        SYS_EXTRACT_UTC(SYSTIMESTAMP); CAST(TIMESTAMP '2024-01-01 10:00:00 +02:00' AS DATE)""",
    "formats of dates": """
        TO_CHAR(sent, 'Day, Month DD'); TO_CHAR(sent, 'fmDay, Month DD fmMM'); TO_CHAR(sent);
        TO_CHAR(sent, 'D IW IYYY WW W Q DDD J'); TO_CHAR(sent, 'dd-mon-rr hh:mi am');
        TO_CHAR(sent, 'YYYY"Q"Q'); TO_CHAR(seen, 'FF3 FF FF1 FF9'); TO_CHAR(sent, 'SSSSS');
        TO_CHAR(sent, 'fmDDth "of" Mon'); TO_DATE('1-jan-60', 'DD-MON-RR'); TO_DATE(sent);
        TO_DATE('1-jan-60', 'DD-MON-YY'); TO_DATE('3/1/2024 12:30 am', 'MM/DD/YYYY HH:MI AM');
        TO_DATE(20240301, 'YYYY-MM-DD'); TO_DATE(day_text, 'YYYY-MM-DD');
        TO_DATE(SUBSTR(day_text, 3), 'RR-MM-DD'); TO_DATE(SUBSTR(day_text, 3), 'YY-MM-DD');
        TO_DATE(id || '-JAN-9999'); TO_DATE(id || '-JAN-2055'); TO_DATE(id || '-JAN-55');
        TO_DATE(id || '/1/24', 'MM/DD/RRRR'); TO_DATE(id || '/1/1999', 'MM/DD/YY');
        TO_DATE('55010' || id, 'RRMMDD'); TO_DATE('75010' || id, 'YYMMDD');
        TO_TIMESTAMP('2024-01-01 10:00:00.12', 'YYYY-MM-DD HH24:MI:SS.FF')""",
    "formats of numbers": """
        TO_CHAR(price, '999,999.99'); TO_CHAR(price, '$999,999.00'); TO_CHAR(id, 'FM000');
        TO_CHAR(price, 'FM$999G990D00'); TO_CHAR(ratio, 'FM9999.999'); TO_CHAR(step, 'S9999');
        TO_CHAR(step, '9999MI'); TO_CHAR(step, '9999PR'); TO_NUMBER(digits);
        TO_CHAR(qty, '99'); TO_CHAR(price, 'FM$9.9'); TO_CHAR(qty, 'S9'); TO_CHAR(qty, '9MI');
        TO_CHAR(qty, '9PR'); TO_CHAR(qty, 'FML9'); TO_CHAR(99.5, '99'); TO_CHAR(99.49, '99');
        TO_NUMBER('$1,234.50', '$9,999.99'); CASE WHEN id = 0 THEN TO_NUMBER('x') END;
        TO_NUMBER(tag DEFAULT -1 ON CONVERSION ERROR); SUBSTRB(tag, 2, 2);
        CAST(digits AS NUMBER DEFAULT NULL ON CONVERSION ERROR)""",
    "casts": """
        CAST(price AS INTEGER); CAST(ratio AS NUMBER(6, 1)); CAST(price AS NUMBER(6)) / 4;
        CAST(tag AS VARCHAR2(2)); CAST(tag AS CHAR(8)); CAST(price AS VARCHAR2(20));
        CAST(seen AS DATE); CAST(seen AS TIMESTAMP(0)); CAST(NULL AS DATE); CAST(weight AS NUMBER);
        CAST(ratio AS NUMBER(4, -1))""",
    "patterns": r"""
        REGEXP_SUBSTR(note, '[^,]+', 1, 3); REGEXP_SUBSTR(note, '\d+', 1, 2);
        REGEXP_SUBSTR(note, '([a-z])(\d+)'); REGEXP_SUBSTR(note, '([^,]*)(,|$)', 1, 3, NULL, 1);
        REGEXP_SUBSTR(note, '[a-z]', 3); REGEXP_COUNT(note, 't', 1, 'i'); REGEXP_INSTR(note, '\d');
        REGEXP_REPLACE(note, '[^0-9]'); REGEXP_REPLACE(note, '(\w)(\d)', '\2\1');
        REGEXP_REPLACE(note, 'l', 'L', 1, 1); REGEXP_SUBSTR(tag || CHR(10) || 'z', '.+')""",
    "windows": """
        LISTAGG(tag, ',') WITHIN GROUP (ORDER BY id) OVER (PARTITION BY flag);
        MAX(price) KEEP (DENSE_RANK FIRST ORDER BY step) OVER (PARTITION BY flag);
        RATIO_TO_REPORT(step) OVER (PARTITION BY flag); COUNT(DISTINCT flag) OVER ();
        LAST_VALUE(tag IGNORE NULLS) OVER (ORDER BY id); LAG(tag) IGNORE NULLS OVER (ORDER BY id);
        LEAD(qty, 2, 0) IGNORE NULLS OVER (ORDER BY id); STDDEV(qty) OVER (ORDER BY id);
        LAG(tag, 1, 0) OVER (ORDER BY id);
        MEDIAN(qty) OVER (); ROW_NUMBER() OVER (ORDER BY id) / 2;
        ROUND(CUME_DIST() OVER (ORDER BY qty), 2)""",
}
CONDITIONS = r"""
    code = 'ab'; code = tag; tag = 'ab'; 'a' = 'a '; code IN ('ab', 'X '); flag = ' '; tag <> '';
    UPPER(code) = 'AB'; code || '' = 'ab'; NVL(code, 'x') = 'ab'; code LIKE 'ab'; code > tag;
    note LIKE 'a\b%'; note LIKE '%\_%' ESCAPE '\'; note NOT LIKE note; qty LIKE '1%'; digits > 1;
    qty IN ('7', 100); sent > '01-JAN-24'; delay > INTERVAL '20' HOUR; LNNVL(qty > 7);
    REGEXP_LIKE(note, 'tall', 'i'); REGEXP_LIKE(note, '[\]'); code IN (SELECT tag FROM loads);
    flag IN (SELECT ' ' FROM dual); DECODE(' ', flag, 1) = 1"""
AGGREGATES = """
    SUM(serial); SUM(qty) * SUM(qty); SUM(qty) / COUNT(*); AVG(DISTINCT qty); SUM(digits);
    STDDEV(qty); VARIANCE(price); STDDEV_SAMP(step); MEDIAN(price);
    PERCENTILE_CONT(0.25) WITHIN GROUP (ORDER BY step DESC);
    PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY sent);
    LISTAGG(price, '/') WITHIN GROUP (ORDER BY price); LISTAGG(code) WITHIN GROUP (ORDER BY id);
    LISTAGG(DISTINCT qty, ',') WITHIN GROUP (ORDER BY qty);
    MAX(tag) KEEP (DENSE_RANK FIRST ORDER BY flag DESC NULLS LAST);
    SUM(qty) KEEP (DENSE_RANK LAST ORDER BY flag NULLS FIRST); MEDIAN(serial);
    COUNT(*) KEEP (DENSE_RANK FIRST ORDER BY flag DESC NULLS LAST, SIGN(qty));
    MIN(price) KEEP (DENSE_RANK LAST ORDER BY flag NULLS FIRST)"""


@pytest.fixture
def pair(oracle_pair):
    return oracle_pair.using(SCHEMA)


@pytest.mark.parametrize("topic", VALUES)
def test_values_agree(pair, topic):
    pair.same(f"SELECT id, {VALUES[topic].replace(';', ',')} FROM loads")


def test_conditions_agree(pair):
    tests = (f"CASE WHEN {each} THEN 1 ELSE 0 END" for each in CONDITIONS.split(";"))
    pair.same(f"SELECT id, {', '.join(tests)} FROM loads")


@pytest.mark.parametrize("groups", ["", "GROUP BY flag", "WHERE id = 0"])
def test_aggregates_agree(pair, groups):
    pair.same(f"SELECT {AGGREGATES.replace(';', ',')} FROM loads {groups}")


@pytest.mark.parametrize(
    "query",
    [
        "SELECT tag || note || 'x' FROM loads GROUP BY tag || note",
        "SELECT (sent - due) * 24, SYSDATE + step / 24 FROM loads GROUP BY sent - due, step / 24",
        "SELECT TO_CHAR(tickets.NEXTVAL, 'FM000') FROM dual",
        "SELECT TO_CHAR(tickets.NEXTVAL + 100, '9.9') FROM dual",
        "SELECT MEDIAN(serial) FROM loads WHERE id < 3",
        "SELECT COUNT(*) FROM dual WHERE dummy = 'X '",
        "SELECT code FROM loads UNION SELECT tag FROM loads",
        "SELECT id FROM loads, (SELECT 'ab ' AS wanted FROM dual) WHERE code = wanted",
        "WITH r (n, product) AS (SELECT 1, 1 FROM dual UNION ALL"
        " SELECT n + 1, product * (n + 1) FROM r WHERE n < 25) SELECT MAX(product) FROM r",
        "SELECT tickets.NEXTVAL, 'T' || tickets.CURRVAL, tickets.NEXTVAL FROM loads",
    ],
)
def test_queries_agree(pair, query):
    pair.same(query)


def test_a_missing_year_or_month_is_the_clocks(pair):
    found = pair.rows("SELECT TO_DATE('2021', 'YYYY'), TO_DATE('10:30', 'HH24:MI') FROM dual")
    assert found == [(datetime(2021, 3, 1), datetime(2024, 3, 1, 10, 30))]


def test_a_scale_above_the_precision_leaves_zeros_after_the_point(pair):
    assert pair.rows("SELECT CAST(0.0126 AS NUMBER(2, 3)) FROM dual") == [(Decimal("0.013"),)]
    with pytest.raises(EngineError, match="too large"):
        pair.rows("SELECT CAST(0.0995 AS NUMBER(2, 3)) FROM dual")


def test_parameters_are_read_as_oracle_reads_them(pair):
    found = pair.same(
        "SELECT NVL(:param_name, 'none'), :param_n * :param_n / 2, TRUNC(:param_day, 'MM') + 0.5"
        " FROM dual",
        name=(SqlType(Kind.TEXT), ""),
        n=(SqlType(Kind.INT), 100_001),
        day=(SqlType(Kind.DATE), date(2024, 5, 9)),
    )
    assert found == [("none", Decimal("5000100000.5"), datetime(2024, 5, 1, 12))]


def test_a_char_is_padded_though_a_hand_written_table_has_varchar():
    columns = (PortColumn("code", SqlType(Kind.TEXT, 4)),)
    schema = script(Target.ORACLE, "CREATE TABLE bays (code CHAR(4 CHAR));")
    fitted = Translator(
        Target.ORACLE, schema, DEFAULT_SETTINGS, [PortRelation("", "bays", columns)]
    )
    made = fitted.query(script(Target.ORACLE, "SELECT LENGTH(code) FROM bays"))
    assert "length(rpad(code::char(4), 4))" in made.text


def test_stored_values_are_converted(pair):
    pair.changed()
    found = pair.same(
        """
        INSERT INTO slots (n, tens, label, wide, held)
        SELECT price, 44 + id, ratio, 'éééé', seen FROM loads WHERE id = 1;
        SELECT n, tens, label, wide, held, title FROM slots;
        """
    )
    assert found == [(2, 50, ".25", "éééé", datetime(2024, 2, 1, 10), ".25#2")]


def test_large_objects_and_floats_are_stored(pair):
    pair.changed()
    found = pair.same(
        """
        INSERT INTO slots (mark, scan, essay, gauge)
        VALUES ('0A', HEXTORAW('0A0B0C'), EMPTY_CLOB(), 123.4);
        SELECT LENGTH(mark), LENGTH(scan), LENGTH(essay), TO_CHAR(essay), gauge FROM slots;
        """
    )
    assert found == [(2, 3, 0, None, 120)]


@pytest.mark.parametrize(
    "statement",
    [
        "INSERT INTO slots (n) VALUES (100)",
        "INSERT INTO slots (n) VALUES (99.5)",
        "INSERT INTO slots (n) SELECT qty FROM loads WHERE id = 5",
        "INSERT INTO slots (tens) VALUES (995)",
        "INSERT INTO slots (label) VALUES ('ééé')",
        "INSERT INTO slots (wide) VALUES ('abcd ')",
        "INSERT INTO slots (mark) VALUES ('010203')",
        "SELECT CAST(price AS NUMBER(4, 2)) FROM loads",
        "SELECT CAST(qty AS VARCHAR2(2)) FROM loads",
        "SELECT qty / step FROM loads",
        "SELECT id FROM loads WHERE tag = 1",
        "SELECT INSTR(tag, 'a', 1, step) FROM loads",
    ],
)
def test_errors_are_kept(pair, statement):
    pair.both_raise(statement)


@pytest.mark.parametrize(
    ("source", "port"),
    [
        ("qty + 1", "qty + 1"),
        ("qty / 12", "qty / 12.0"),
        ("'No. ' || id", "'No. ' || id"),
        ("NVL(flag, 'N')", "COALESCE(flag, 'N')"),
        ("SUBSTR(tag, 1, 3)", "substr(tag, 1, 3)"),
        ("TRUNC(SYSDATE) - 7", "date_trunc('day', LOCALTIMESTAMP) - INTERVAL '7 days'"),
        ("sent + 1 / 24", "sent + INTERVAL '1 hour'"),
        ("LPAD(id, 5, '0')", "lpad(id::text, 5, '0')"),
        ("TO_CHAR(id, 'FM0000')", "to_char(id, 'FM0000')"),
        ("TO_DATE('17.06.2003', 'dd.mm.yyyy')", "TIMESTAMP '2003-06-17'"),
    ],
)
def test_plain_source_stays_plain(pair, source, port):
    made = pair.translate(f"SELECT {source} FROM loads")
    assert " ".join(made.statements[0].text.split()) == f"SELECT {port} FROM loads"
    assert not made.assumptions


@pytest.mark.parametrize(
    ("source", "name", "kept", "breach"),
    [
        ("INITCAP(tag)", "ASCII letters", "5 €", "été"),
        ("UPPER(tag)", "plain letters", "été", "Fuß"),
        ("RPAD(tag, 9)", "narrow characters", "été", "港"),
        ("BITAND(ratio, 1)", "64 bits", -(2**63), 2**63),
        ("sent - due", "Gregorian dates", datetime(1582, 10, 15), datetime(1, 1, 1)),
        ("LENGTH(code)", "single bytes", "ab", "é"),
        ("CHR(qty)", "ASCII codes", 65, 200),
        ("digits + 1", "plain numbers", " 1e3", "NaN"),
        ("REGEXP_SUBSTR(tag, 'a$')", "searched text", "a\nb", "a\n"),
        (
            "(SELECT TO_CHAR(zoned, 'HH24') FROM slots)",
            "UTC offsets",
            datetime(2024, 1, 1, tzinfo=timezone(timedelta(0))),
            datetime(2024, 1, 1, tzinfo=timezone(timedelta(hours=2))),
        ),
    ],
)
def test_a_value_can_break_an_assumption(pair, source, name, kept, breach):
    (assumption,) = pair.translate(f"SELECT {source} FROM loads").assumptions
    assert assumption.name == name
    assert assumption.columns
    assert (is_broken(assumption, [kept]), is_broken(assumption, [breach])) == (False, True)


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("SELECT sent + INTERVAL '1' MONTH FROM loads", "month ends"),
        ("INSERT INTO slots (label) SELECT tag FROM loads WHERE id = 2", "stored text"),
        ("SELECT TO_DATE(day_text || ' 10', 'YYYY-MM-DD') FROM loads", "date formats"),
        ("SELECT TO_DATE('2024010' || (id - 1), 'YYYYMMDD') FROM loads", "date formats"),
        ("SELECT RPAD(tag, 3000) || RPAD(tag, 3000) FROM loads", "short text"),
    ],
)
def test_an_error_of_oracle_alone_breaks_an_assumption(pair, statement, name):
    with pytest.raises(EngineError) as caught:
        pair.original.respond(statement)
    assumptions = pair.translate(statement).assumptions
    assert [each.name for each in assumptions if each.is_broken_by(caught.value)] == [name]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("TO_CHAR(sent, tag)", "a format that is not a constant"),
        ("TO_CHAR(sent, 'DDSP')", "the date format from 'SP' on"),
        ("TO_CHAR(qty, '9.9EEEE')", "the number format"),
        ("TO_CHAR(sent, 'Day', 'NLS_DATE_LANGUAGE = FRENCH')", "a format under"),
        ("NVL(sent, '2024-01-01')", "Oracle rejects under the format DD-MON-RR"),
        ("TO_DATE(tag DEFAULT NULL ON CONVERSION ERROR)", "ON CONVERSION ERROR"),
        ("'w' || weight", "BINARY_DOUBLE as text"),
        ("REGEXP_SUBSTR(tag, 'a|ab')", "not translated"),
        (r"REGEXP_SUBSTR(tag, '\bab')", r"\b in a pattern"),
        ("INSTR(tag, 'aa', 1, 2)", "may overlap itself"),
        ("SUBSTR(tickets.NEXTVAL, -2)", "computed twice"),
        ("SUM(qty) KEEP (DENSE_RANK FIRST ORDER BY id) OVER ()", "SUM with KEEP"),
        ("CAST(tag AS ROWID)", "no type like ROWID"),
    ],
)
def test_refusals_name_the_place_and_the_cause(pair, source, reason):
    message = pair.refusal(f"SELECT\n  {source} FROM loads")
    assert reason in message
    assert message.startswith("query.sql:2:")


@pytest.mark.parametrize(
    "source",
    [
        "SUBSTR(tag)",
        "sent * 2",
        "TO_DATE(tag, 'SS.FF')",
        "PERCENTILE_CONT(0.5)",
        "TO_CHAR(sent, 'SS.FF')",
        "EXTRACT(HOUR FROM sent)",
        "CAST(tag AS VARCHAR2)",
        "CASE WHEN id = 1 THEN tag ELSE 0 END",
        "gone.NEXTVAL",
    ],
)
def test_what_oracle_rejects_is_invalid(pair, source):
    with pytest.raises(InvalidSqlError):
        pair.translate(f"SELECT {source} FROM loads")
