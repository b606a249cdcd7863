"""T-SQL's values. Each line is computed for every row, on the simulator and by its translation."""

from datetime import datetime
from decimal import Decimal

import pytest

from sqlparity._core.errors import InvalidSqlError
from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.breaches import is_broken

SCHEMA = r"""
CREATE TABLE t (
  id int NOT NULL PRIMARY KEY, n int, big bigint, tiny tinyint, small smallint, flag bit,
  d decimal(9, 2), wide decimal(30, 10), m money, r real, f float,
  v varchar(20), nv nvarchar(20), c char(6), nc nchar(4), digits varchar(12), odd varchar(30),
  cs varchar(10) COLLATE Latin1_General_CS_AS, dt datetime, dt2 datetime2(6), day date,
  sdt smalldatetime, tm time(3), stamp varchar(30), g uniqueidentifier
);
INSERT INTO t VALUES
  (1, 7, 3000000000, 200, 300, 1, 19.99, 12345678901234.0000009, 17.45, 0.15, 2.675,
   'Ab c', N'Élan vital', 'ab', N'xy', ' 12 ', '1.5', 'Ab', '20231231 23:59:59.997',
   '2024-02-29 09:05:03.123456', '2024-01-31', '20240105 10:30', '09:05:03.120',
   '2024-02-03 10:00:00', '00000001-0000-0000-0000-000000000002'),
  (2, -7, -5, 3, -30, 0, -4.75, -2.5, -2.5, 0.05, 1234567,
   'ab  ', N'ab ', 'AB  c', N'ab', '', '2024-02-30', 'ab', '20240107', '2024-01-06 23:59:59.9999',
   '2023-12-31', '20231231 23:59', '23:59:59.999', '20240203',
   '00000002-0000-0000-0000-000000000001'),
  (3, 2, 1, 1, 2, 1, 0.5, 3, 900000000000.0001, 12345.678, -0.00001234,
   '5%_[a]\', N'', '', N'', '-3', '99999999999', 'B', '19691231 12:00:00.010',
   '1969-07-20 20:17:40.005', '2024-12-31', '20240630', '00:00', '',
   '00000100-0000-0000-0000-000000000001');
INSERT INTO t (id) VALUES (4);
"""

VALUES = {
    "integers": """
        n / 2; n % 3; -n * small; tiny + 100; big * n; -tiny; ~tiny; n & 3 | 8 ^ 1; flag + n
        flag & flag; ~flag; '5' + n; n + digits; 2147483648 / n; NULL + n; 1 - -1; n - (small - 1)
        ~(-7)
    """,
    "decimals": """
        d / 3; d / CAST(3 AS int); d / ISNULL(3, 4); n / 3.0; d / wide; wide / d; wide * wide / 1e0
        wide * 1.0000000001; d % 2; 1.0 * n / 7; d + '1.005'; CAST(n AS decimal) / 3
        CAST(wide AS decimal(38, 10)) + 0.00000000005; 5. / 3; flag * 1.5
        CAST(2 AS decimal(5, 0)) / n; COALESCE(d, 0) / 3; CAST(wide / 7 AS varchar(50))
        ROUND(d / wide, 2); CAST((d / n) AS decimal(9, 1)); ROUND(d / 3, 1, 1)
    """,
    "money": """
        m / 3; m / CAST(0.7 AS money); CAST(d AS money) * $0.3333; m * 0.3333; m + n; m / 7.0
        CONVERT(money, CAST(d AS money) * small * (1 - r) / 100) * 100; CAST(d AS smallmoney) / n
        CAST(m / 7 AS varchar(30)); CONVERT(varchar, m, 1); CONVERT(varchar, m, 2)
    """,
    "floats": """
        CAST(r * n AS float); CAST(r * 1.1 AS float); f / 3; r + f; CAST(f AS decimal(12, 2))
        CAST(r AS decimal(20, 9)); CAST(r AS money); CAST(f AS int); CAST(f AS varchar)
        CAST(r AS varchar); ROUND(f, 2); ROUND(r, 1); 1e2 + n
    """,
    "casts of numbers": """
        CAST(d AS int); CAST(m AS bigint); CAST(d AS bit); CAST(digits AS int); CAST(digits AS bit)
        CAST(digits AS float); CAST(digits AS money); CAST(small AS varchar(2)); CAST(n AS char(4))
        CAST(d AS varchar); CAST(d * 2 AS nvarchar(12)); CAST(flag AS varchar); CAST('' AS int)
        CAST(10.6496 AS int); CAST($2.5 AS int); CAST('TRUE' AS bit); CAST(1.005 AS decimal(5, 2))
        CAST(1 AS bigint) * 2000000000 * 2; CAST(flag AS bigint) * 2000000000 * 2
        CAST(NULL AS date)
    """,
    "casts that may fail": """
        TRY_CAST(odd AS int); TRY_CAST(digits AS tinyint); TRY_CAST(odd AS decimal(5, 0))
        TRY_CAST(odd AS float); TRY_CAST(odd AS money); TRY_CAST(v AS bit); TRY_CAST(big AS int)
        TRY_CAST(f AS decimal(4, 1)); TRY_CAST(d AS varchar(4)); TRY_CAST('x' AS int); ISDATE(odd)
        TRY_CAST(odd AS date); TRY_CONVERT(datetime, stamp); TRY_CAST(v AS uniqueidentifier)
        TRY_CONVERT(date, '31/01/2024', 103); TRY_CAST('20240230' AS date); ISDATE(stamp)
        TRY_CONVERT(date, CONVERT(varchar, day, 104), 104)
        TRY_CAST(CONVERT(varchar, day, 103) AS datetime); ISNUMERIC(odd); ISNUMERIC(digits)
        ISNUMERIC(v); ISNUMERIC(n); ISNUMERIC('$'); ISDATE('x'); TRY_CONVERT(date, stamp, 101)
        TRY_CONVERT(date, '2024-01-05', 103); TRY_CONVERT(datetime, '2024-01-05', 101)
    """,
    "casts of text": """
        CAST(v AS varchar(2)); CAST(c AS varchar(9)); CAST(v AS char(6)) + '|'; CAST(g AS char(36))
        CONVERT(char(32), HASHBYTES('MD5', c), 2); CAST(REPLICATE('x', 40) AS varchar)
        CAST('abc' AS nchar(5)); CONVERT(varchar, 0x0A1, 1); c + '|' + nc + v
        IIF(id = 1, c, c + c) + '|'; CONCAT(c, n, d, m, flag, dt, NULL); CONCAT_WS('-', v, NULL, c)
        v + NULL; CAST(v AS varbinary(3)); CAST(c AS varbinary(max))
    """,
    "choices": """
        ISNULL(n, 1.9); ISNULL(c, 'abcdefgh'); ISNULL(nc, 'a') + '|'; ISNULL(flag, 5)
        ISNULL(dt, ''); ISNULL(d, 1.005); ISNULL(LEFT(v, 1), 'none'); ISNULL(NULL, n)
        ISNULL(day, dt2); ISNULL(dt, 0); COALESCE(n, 1.9); COALESCE(c, v, 'x') + '|'
        COALESCE(flag, 5); COALESCE(nc, c) + '|'; COALESCE(digits, nc) + '|'; COALESCE(day, dt)
        COALESCE(digits, 0); NULLIF(v, 'AB'); NULLIF(n, 7.0) / 2; NULLIF(c, ''); IIF(n > 0, '1', 2)
        CHOOSE(n, 'a', 'b'); CASE v WHEN 'AB' THEN 1 ELSE 0.5 END
        CASE WHEN n > 0 THEN 1 ELSE 0.5 END / 3; CASE flag WHEN 1 THEN 'y' WHEN 0 THEN 'n' END
    """,
    "parts of text": """
        LEN(v); LEN(c); LEN(d); DATALENGTH(v); DATALENGTH(nc); DATALENGTH(n); LEFT(c, 4); LEFT(n, 1)
        RIGHT(c, 5); RIGHT(v, id); LEFT(v, id); SUBSTRING(v, n, 9); SUBSTRING(c, 0, 4); REVERSE(c)
        STUFF(v, 1, 2, ''); STUFF(nv, n, 1, v); STUFF(v, 2, 0, NULL); STUFF(nv, 1, 1, 'x')
        LTRIM(digits); LTRIM(c); RTRIM(c); TRIM(digits); TRIM('a ' FROM v); UPPER(nv); LOWER(c)
        LOWER(N'É'); UPPER(cs); REPLICATE(c, n); SPACE(n); RIGHT('000' + CAST(id AS varchar), 3)
        ASCII(v); UNICODE(nv); CHAR(64 + id); CHAR(128) + NCHAR(233) + CHAR(10); QUOTENAME(v)
    """,
    "searches": r"""
        CHARINDEX('B', v); CHARINDEX(N'é', nv); CHARINDEX(' ', c); CHARINDEX('', v)
        CHARINDEX('a', nv, 4); CHARINDEX(RTRIM(c), v); CHARINDEX('b', v, n); CHARINDEX('a', cs)
        CHARINDEX(' ', nv, CHARINDEX('l', nv) + 1); PATINDEX('%[0-9]%', odd); PATINDEX('%B', v)
        PATINDEX('a%', v); PATINDEX('%[^a-z]%', v); REPLACE(v, 'A', '\1'); REPLACE(c, ' ', '.')
        REPLACE(nv, RTRIM(c), v); REPLACE(REPLACE(v, '[A]', '-'), '-', '+'); REPLACE(cs, 'a', 'x')
        REPLACE(d, '.', ','); JSON_VALUE('{"a": [1.50]}', '$.a[0]'); JSON_VALUE('{"a": []}', '$.a')
        PARSENAME(odd, 1); PARSENAME('a..c.d', id); PARSENAME('a.b.c.d.e', 1); PARSENAME(odd, n)
        REPLACE(c, CHAR(0), ''); TRIM(CHAR(9) + ' ' FROM v)
        TRANSLATE(v, 'ab', 'xy'); UPPER(REPLACE(nv, ' ', '')) + LOWER(c)
    """,
    "numbers as text": """
        STR(d); STR(d, 5, 2); STR(f, 6, 2); STR(n, 1); STR(m, 8, 1); FORMAT(d, 'N'); FORMAT(m, 'C')
        FORMAT(n, 'D3'); FORMAT(d, 'P1'); FORMAT(f, 'F2'); FORMAT(big, '#,###'); FORMAT(d, '0.#')
        FORMAT(d, '#.##'); FORMAT(0.5, '#.##'); FORMAT(small, '0000'); FORMAT(d, 'N0', 'en-US')
        FORMAT(m, '$#,##0.00')
    """,
    "dates as text": """
        CAST(dt AS varchar); CAST(dt2 AS varchar); CAST(day AS varchar); CAST(tm AS varchar)
        CONVERT(varchar(10), dt, 120); CONVERT(char(7), day, 121); CONVERT(varchar, dt, 101)
        CONVERT(varchar, dt2, 3); CONVERT(varchar(11), dt); CONVERT(varchar, dt, 109)
        CONVERT(varchar, dt, 113); CONVERT(varchar, dt, 126); CONVERT(varchar(5), tm, 108)
        CONVERT(varchar, sdt, 22); CONVERT(varchar(6), dt, 112); CONVERT(varchar(12), dt, 107)
        CONVERT(varchar(3), dt, 101); CONVERT(varchar(30), dt2, 126); FORMAT(dt, 'yyyyMMdd')
        FORMAT(dt2, 'dddd, MMM d ''at'' h:mm tt'); FORMAT(day, 'd'); FORMAT(dt2, 'HH:mm:ss.fff')
        CONVERT(varchar(15), tm, 100); CONVERT(varchar(5), tm, 100); CONVERT(varchar, tm, 22)
    """,
    "casts of dates": """
        CAST(dt2 AS datetime); CAST(dt2 AS datetime2(0)); CAST(dt AS date); CAST(day AS datetime)
        CAST(dt AS smalldatetime); CAST(dt2 AS smalldatetime); CAST(tm AS time(0)); CAST(dt AS int)
        CAST(tm AS datetime); CAST(n AS datetime); CAST(stamp AS datetime); CAST(stamp AS date)
        CAST(FLOOR(CAST(dt AS float)) AS datetime); CAST('' AS date)
        CONVERT(date, CONVERT(varchar, day, 103), 103); CONVERT(datetime, '5/1/2024', 103)
        CAST('1/5/24' AS date); CAST('January 5, 2024 3pm' AS datetime); CAST(1.5 AS datetime)
        CAST('20240105 23:59:59.999' AS datetime); CAST('20240105 10:00:29.999' AS smalldatetime)
    """,
    "arithmetic of dates": """
        dt + 1; n + dt; dt - 0.5; dt - sdt; sdt + id; DATEADD(month, 1, day); DATEADD(dd, n, day)
        DATEADD(week, -1, day); DATEADD(qq, n, dt); DATEADD(ms, -3, sdt); DATEADD(hour, d, dt2)
        DATEADD(ms, -3, CAST(day AS datetime)); DATEADD(second, 30, sdt); DATEADD(minute, 90, tm)
        DATEADD(day, 1, '20240228'); DATEADD(month, DATEDIFF(month, 0, dt2), 0); EOMONTH(dt)
        DATEADD(week, DATEDIFF(week, 0, day), 0); DATEADD(day, DATEDIFF(day, 0, GETDATE()), 1)
        EOMONTH(day, n); DATEFROMPARTS(2024, id, 29); DATETIMEFROMPARTS(2024, 1, id, 1, 2, 3, 999)
        DATETIME2FROMPARTS(2024, 1, 2, 3, 4, id, 5, 1); TIMEFROMPARTS(id, 2, 3, 0, 0); GETUTCDATE()
    """,
    "parts of dates": """
        DATEDIFF(year, dt, dt2); DATEDIFF(quarter, day, dt2); DATEDIFF(month, dt, day); YEAR(0)
        DATEDIFF(week, dt2, dt); DATEDIFF(day, dt, dt2); DATEDIFF(hour, dt2, day); MONTH(stamp)
        DATEDIFF(minute, dt, sdt); DATEDIFF(second, tm, '10:00'); DATEDIFF_BIG(ms, sdt, dt2)
        DATEDIFF(day, n, day); DAY(dt); DATEPART(week, day); DATEPART(isowk, day); DATEPART(dw, dt)
        DATEPART(dy, dt2); DATEPART(second, dt); DATEPART(ms, dt2); DATEPART(mcs, dt2) / 7
        DATENAME(month, day); DATENAME(weekday, dt); DATENAME(year, dt) + CAST(YEAR(dt) AS char(4))
    """,
    "time zones": """
        CAST(sdt AT TIME ZONE 'UTC' AT TIME ZONE 'Pacific Standard Time' AS datetime)
        CAST(SWITCHOFFSET(sdt, 90) AS time)
        DATEPART(hour, SWITCHOFFSET(TODATETIMEOFFSET(dt2, '-05:00'), '+01:30'))
        sdt AT TIME ZONE 'Tokyo Standard Time'
    """,
    "mathematics": """
        ROUND(d, 1); ROUND(d, 0, 1); ROUND(small, -2); ROUND(m, n); CEILING(d) / 3; FLOOR(m)
        CEILING(n / 2); CEILING(f); ABS(small) * small * small; SIGN(d); SIGN(n) / 2; POWER(n, 2)
        POWER(2, -n); POWER(1.05, id); POWER(f, 2); SQRT(ABS(n)); SQUARE(d); LOG(id); LOG(id, 2)
        LOG10(id); EXP(id); DEGREES(id); RADIANS(f); PI(); ATN2(n, 2); SIN(d)
    """,
    "windows": """
        SUM(n) OVER (ORDER BY id) / 2; AVG(n) OVER (ORDER BY id DESC); AVG(d) OVER (ORDER BY id)
        AVG(m) OVER (); LAG(n, 1, 2.9) OVER (ORDER BY id); LEAD(c, 1, 'abcdefgh') OVER (ORDER BY id)
        ROW_NUMBER() OVER (ORDER BY g); RANK() OVER (ORDER BY cs); COUNT_BIG(*) OVER ()
        PERCENTILE_CONT(0.3) WITHIN GROUP (ORDER BY n DESC) OVER ()
        PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY m) OVER (PARTITION BY flag)
        DENSE_RANK() OVER (ORDER BY CASE WHEN id < 3 THEN 'a' WHEN id = 3 THEN 'B' ELSE 'A' END)
        FIRST_VALUE(N'x') OVER (ORDER BY id); COUNT(*) OVER (PARTITION BY LEFT('ab  ', id))
        RANK() OVER (ORDER BY LEFT('ab  ', id)); ROW_NUMBER() OVER (ORDER BY SPACE(5 - id), id)
    """,
}
CONDITIONS = {
    "comparisons": """
        v = 'AB'; CAST('1' AS char(3)) + '' = '1'; v = c; nv = nc; 'a' = 'A '; v IN ('AB', 'x')
        'AB' IN (cs, 'x'); v > 'AB'; cs = 'ab'; v BETWEEN 'a' AND 'AB'
        v COLLATE Latin1_General_BIN = 'AB'; cs < 'b'; v = ''; digits = 12
        cs = 'AB' COLLATE Latin1_General_CI_AS; REPLACE(v, ' ', '') = UPPER(c) + ''; flag = 1
        flag = 'true'; flag <> 2; flag IN (0, 1); r = 0.15; r > 0; r = f; d = '19.985'; n = '7'
        dt = '20231231 23:59:59.998'; dt <= '2024-01-06 23:59:59.999'; day = '20240131 10:00'
        day < dt; dt > 0; sdt = '20240105 10:30:20'; stamp < dt; tm > '9:00'; n = NULL
        g = '00000001-0000-0000-0000-000000000002'; g > '00000009-0000-0000-0000-000000000001'
        CONVERT(varchar(11), dt, 120) = '2024-01-07'; DATENAME(month, day) = 'JANUARY'
        nv COLLATE Latin1_General_CI_AI = 'elan vital'; N'Àb' COLLATE Latin1_General_CS_AI = cs
        CASE c COLLATE Latin1_General_BIN2 WHEN v THEN 1 ELSE 0 END = 1
        'ab' BETWEEN v COLLATE Latin1_General_BIN2 AND nv; 'AB' IN (cs, v)
        cs BETWEEN UPPER(cs) AND 'z'
    """,
    "patterns": r"""
        v LIKE 'ab'; nv LIKE 'ab'; v LIKE 'A%'; v NOT LIKE '%C'; c LIKE 'ab_'; nc LIKE 'ab'
        v LIKE '%\'; v LIKE '5[%][_][[]%'; v LIKE '5!%%' ESCAPE '!'; v LIKE '[a-c]_ [^d]'
        v LIKE '%['; digits NOT LIKE '%[^0-9 ]%'; nv LIKE N'é%'; cs LIKE 'a%'; n LIKE '-%'
        v LIKE ''; v LIKE RTRIM(c) + '%'; v LIKE RTRIM(c); v NOT LIKE '%' + RTRIM(c); v LIKE 'ab '
        nv LIKE '%'; odd LIKE '%[-.]%'; REPLACE(v, ' ', '') LIKE UPPER(RTRIM(c)) + '%'
        v LIKE REPLICATE('[a-z]', 2); digits LIKE '[ -]' + '%'
        nv COLLATE Latin1_General_CI_AI LIKE 'el%'; nv LIKE '[a-f]%'; nv LIKE '[A-E]%'
        nv LIKE '%[^a-z ]%'
    """,
}
AGGREGATES = """
    SUM(n) / 4; AVG(n); AVG(tiny); AVG(d); AVG(wide); AVG(m); AVG(r); SUM(r); SUM(big); AVG(n * 1.0)
    AVG(DISTINCT small); SUM(d) / COUNT(*); 100.0 * COUNT(n) / COUNT(*); STDEV(n); VARP(d); MAX(cs)
    SUM(d) / SUM(wide); COUNT(DISTINCT REPLACE(v, 'c', '')); MAX(v); TRY_CAST(MAX(stamp) AS date)
    LEFT(MAX(nv), COUNT(*)); STRING_AGG(c, ',') WITHIN GROUP (ORDER BY n DESC)
    STRING_AGG(m, '+') WITHIN GROUP (ORDER BY n DESC)
"""
ERRORS = """
    tiny + tiny; tiny - CAST(9 AS tinyint); small * small; CAST(n AS tinyint); n / 0
    CAST(big AS int); CAST(odd AS int); CAST(digits AS decimal); CAST('1.0' AS int)
    CAST(d AS varchar(3)); v + 1; CAST(small AS nvarchar(2)); CAST(d AS decimal(2, 1))
    LEFT(v, CHARINDEX('z', v) - 1); RIGHT(v, n); CAST('20240230' AS date)
    CAST('17000101' AS datetime); CAST(odd AS date); AVG(id + 2000000000); SUM(id + 2000000000)
    COUNT(*) * 2000000000; DATEDIFF(ms, dt, dt2); ROUND(9.99, 1); SQRT(n); POWER(n, 20)
    DATEFROMPARTS(2023, 2, 27 + id)
"""


def items(text):
    return [item.strip() for line in text.strip().splitlines() for item in line.split(";")]


@pytest.fixture
def pair(tsql_pair):
    return tsql_pair.using(SCHEMA)


@pytest.mark.parametrize("subject", VALUES)
def test_values_agree(pair, subject):
    assert len(pair.same(f"SELECT id, {', '.join(items(VALUES[subject]))} FROM t")) == 4


@pytest.mark.parametrize("subject", CONDITIONS)
def test_conditions_agree(pair, subject):
    cases = (
        f"CASE WHEN {it} THEN 1 WHEN NOT ({it}) THEN 0 END" for it in items(CONDITIONS[subject])
    )
    assert len(pair.same(f"SELECT id, {', '.join(cases)} FROM t")) == 4


def test_aggregates_agree(pair):
    assert len(pair.same(f"SELECT {', '.join(items(AGGREGATES))} FROM t")) == 1


@pytest.mark.parametrize(
    "query",
    [
        "SELECT MIN(id), COUNT(*) FROM (SELECT id, LEFT('ab  ', id) AS s FROM t) q GROUP BY s",
        "SELECT RTRIM(s), COUNT(*) FROM (SELECT LEFT('ab  ', id) AS s FROM t) q GROUP BY s",
        "SELECT UPPER(v COLLATE Latin1_General_BIN) FROM t GROUP BY v COLLATE Latin1_General_BIN",
        "SELECT LEFT(c COLLATE Latin1_General_BIN, 4) FROM t GROUP BY c COLLATE Latin1_General_BIN",
        "SELECT COUNT(*) FROM t GROUP BY DATENAME(m, day) HAVING DATENAME(m, day) LIKE 'de%'",
        "SELECT id FROM (SELECT id, c, LOWER(v COLLATE Latin1_General_BIN) AS s FROM t) q "
        "WHERE s COLLATE Latin1_General_CI_AS > c",
    ],
)
def test_text_keeps_its_collation_in_groups_and_subqueries(pair, query):
    assert pair.same(query)


def test_trailing_spaces_leave_a_tie_for_the_next_sort_key(pair):
    rows = pair.same("SELECT id FROM t ORDER BY LEFT('ab  ', id), id DESC", ordered=True)
    assert rows == [(1,), (4,), (3,), (2,)]


@pytest.mark.parametrize("expression", items(ERRORS))
def test_an_error_is_kept(pair, expression):
    pair.both_raise(f"SELECT {expression} FROM t")


def test_a_constant_that_raises_does_so_only_if_it_is_reached(pair):
    query = "SELECT COALESCE(n, 'none'), IIF(n = 9, 1 / 0, n) FROM t WHERE id = 1"
    assert pair.rows(query) == [(7, 7)]


def test_a_date_may_be_given_as_its_stored_bytes(pair):
    casts = "CAST(0x0000B0EA00000002 AS datetime), CAST(0xFFFFFFFF0000012C AS datetime)"
    (row,) = pair.rows(f"SELECT {casts}, CAST(0xB0EA003D AS smalldatetime)")
    assert [str(each) for each in row] == [
        "2024-01-01 00:00:00.007000",
        "1899-12-31 00:00:01",
        "2024-01-01 01:01:00",
    ]


def test_a_parameter_has_the_type_with_which_it_reaches_the_source(pair):
    rows = pair.same(
        "SELECT id, d * @param_rate, LEFT(@param_name, @param_size), dt + @param_size FROM t "
        "WHERE (v = @param_name OR v LIKE @param_name + '%') AND dt < @param_until "
        "AND flag <> @param_on",
        rate=(SqlType(Kind.DECIMAL), Decimal("1.075")),
        name=(SqlType(Kind.TEXT), "AB"),
        size=(SqlType(Kind.BIGINT), 1),
        until=(SqlType(Kind.TIMESTAMP), datetime(2024, 6, 1)),
        on=(SqlType(Kind.BOOLEAN), True),
    )
    assert [row[:3] for row in rows] == [(2, Decimal("-5.10625"), "A")]


def test_an_assignment_converts(pair):
    pair.changed()
    pair.same(
        "UPDATE t SET n = d, big = m, flag = d, d = f, tiny = '7', v = c, c = n, nv = dt, "
        "dt = dt2, day = stamp, sdt = dt, m = digits, odd = flag; "
        "SELECT id, n, big, flag, d, tiny, v, c, nv, dt, day, sdt, m, odd FROM t"
    )


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("n / 2 + d * 1.5 - m", "n / 2 + d * 1.5 - m"),
        ("ISNULL(d, 0)", "COALESCE(d, 0)"),
        ("CAST(d AS int)", "trunc(d)::integer"),
        ("n / 3.0", "trunc(n / 3.0, 6)"),
        ("m / n", "trunc(m::numeric(29,14) / n, 4)"),
        ("ROUND(100.0 * n / small, 1)", "round(100.0 * n / small, 1)"),
        ("CAST(d AS varchar(10))", "d::text"),
        ("v + ' ' + CAST(id AS varchar)", "v || ' ' || id::text"),
        ("DATEDIFF(day, day, dt)", "dt::date - day"),
        ("DATEADD(month, DATEDIFF(month, 0, dt), 0)", "date_trunc('month', dt)"),
        ("CONVERT(varchar(7), dt, 120)", "to_char(dt, 'YYYY-MM')"),
    ],
)
def test_everyday_values_stay_plain(pair, source, translation):
    made = pair.translate(f"SELECT {source} FROM t")
    assert made.statements[0].text == f"SELECT {translation}\nFROM t"


@pytest.mark.parametrize(
    ("condition", "name", "harmless", "breach"),
    [
        ("v < 'x'", "sort order", "Élan 2", "co-op"),
        ("v LIKE '[a-z]%'", "letters in a range", "é", "ø"),
        ("ASCII(v) = 1", "ASCII characters", "e", "é"),
        ("nv = 'Strasse'", "ligatures", "é", "Straße"),
        ("nv = 'e' COLLATE Latin1_General_CI_AI", "plain accents", "é", "ø"),
        ("PARSENAME(v, 1) = 'x'", "dotted name", "a..b", "[a.b]"),
        ("HASHBYTES('MD5', v) = 0x01", "zero bytes", b"\0\1", b"\1\0"),
        ("ROUND(wide / d, 2) = 1", "large quotient", 5, 10**12),
        ("UPPER(v) = 'X'", "simple case", "é", "ß"),
        ("LEN(nv) = 1", "surrogate pairs", "€", "😀"),
        ("CAST(nv AS varchar) = 'x'", "code page", "€", "Ж"),
        ("REPLICATE(v, 900) = 'x'", "8000 bytes", "x", "x" * 4001),
        ("v LIKE odd", "computed pattern", "a_%", "[ab]"),
        ("v = 1", "number text", " -12 ", "-"),
        ("day = v", "date text", "2024-01-05 10:00", "5 Jan 24"),
        ("JSON_VALUE(v, '$.a') = 'x'", "JSON text", "{}", "1"),
        ("dt = dt2", "datetime thirds", datetime(2024, 1, 1), datetime(2024, 1, 1, 0, 0, 0, 3000)),
    ],
)
def test_an_assumption_knows_its_breach(pair, condition, name, harmless, breach):
    (assumption,) = pair.translate(f"SELECT id FROM t WHERE {condition}").assumptions
    assert assumption.name == name
    assert not is_broken(assumption, [harmless, None])
    assert is_broken(assumption, [breach])


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("SOUNDEX(v)", "SOUNDEX is not translated"),
        ("CONVERT(varchar, dt, 130)", "the style 130"),
        ("FORMAT(d, 'N', 'de-DE')", "only the culture en-US"),
        ("CAST('5 2024 Jan' AS date)", "the form of the date"),
        ("YEAR(CAST(dt AS datetimeoffset))", "does not keep the offset"),
        ("'Ж'", "write N before it"),
        ("v + cs", "different collations"),
        ("IIF(v = 'a' COLLATE Turkish_CI_AS, 1, 0)", "the collation turkish_ci_as"),
        ("IIF(cs LIKE '[a-z]', 1, 0)", "the range a-z"),
        ("IIF(v LIKE c + '[0-9]', 1, 0)", "only if it is constant"),
        ("CAST(CAST(RAND() * 300 AS int) AS tinyint)", "more than once"),
    ],
)
def test_what_has_no_translation_is_refused_in_its_place(pair, expression, reason):
    message = pair.refusal(f"SELECT id,\n{expression} FROM t")
    assert message.startswith("query.sql:2:")
    assert reason in message


@pytest.mark.parametrize(
    "expression",
    items(
        "v - v; SUM(flag); SUM(DISTINCT n, id); DATEADD(hour, 1, day); LEN(v, 1); SUBSTRING(v, 1)"
    ),
)
def test_a_mistake_is_invalid(pair, expression):
    with pytest.raises(InvalidSqlError):
        pair.translate(f"SELECT {expression} FROM t")


@pytest.mark.parametrize("first", [1, 3, 7])
def test_the_first_weekday_lasts_into_the_next_batch(pair, first):
    pair.changed()
    fields = "DATEPART(dw, dt), DATEPART(week, day), DATEDIFF(week, dt, day), @@DATEFIRST"
    pair.same(f"SET DATEFIRST {first}\nGO\nSELECT {fields} FROM t")
