"""Dates and timestamps on Oracle. All are in UTC."""

from sqlglot import exp

from sqlparity._compiler.dialect.facts import DateSpelling
from sqlparity._compiler.rewrite.rules import amending
from sqlparity._compiler.rewrite.templates import cast, nest, templates
from sqlparity._compiler.rewrite.values.time import intervals
from sqlparity._compiler.rewrite.values.time.dates import CLOCKS

_WEEKDAY = "TRUNC(:x) - TRUNC(:x, 'IW')"
FIELDS = {
    "year": "EXTRACT(YEAR FROM :x)",
    "quarter": "CEIL(EXTRACT(MONTH FROM :x) / 3)",
    "month": "EXTRACT(MONTH FROM :x)",
    "week": "TO_NUMBER(TO_CHAR(:x, 'IW'))",
    "day": "EXTRACT(DAY FROM :x)",
    "doy": "TO_NUMBER(TO_CHAR(:x, 'DDD'))",
    "dow": f"MOD({_WEEKDAY} + 1, 7)",
    "isodow": f"{_WEEKDAY} + 1",
    "isoyear": "TO_NUMBER(TO_CHAR(:x, 'IYYY'))",
    "decade": "FLOOR(EXTRACT(YEAR FROM :x) / 10)",
    "century": "CEIL(EXTRACT(YEAR FROM :x) / 100)",
    "millennium": "CEIL(EXTRACT(YEAR FROM :x) / 1000)",
    "hour": "EXTRACT(HOUR FROM :x)",
    "minute": "EXTRACT(MINUTE FROM :x)",
    "microsecond": "EXTRACT(SECOND FROM :x) * 1000000",
}
_TRUNCATIONS = {
    "century": "TRUNC(:x, 'CC')",
    "decade": "ADD_MONTHS(TRUNC(:x, 'YYYY'), -12 * MOD(EXTRACT(YEAR FROM :x), 10))",
    "year": "TRUNC(:x, 'YYYY')",
    "quarter": "TRUNC(:x, 'Q')",
    "month": "TRUNC(:x, 'MM')",
    "week": "TRUNC(:x, 'IW')",
    "day": "TRUNC(:x)",
    "hour": "TRUNC(:x, 'HH24')",
    "minute": "TRUNC(:x, 'MI')",
    "second": ":x - NUMTODSINTERVAL(MOD(EXTRACT(SECOND FROM :x), 1), 'SECOND')",
    "millisecond": ":x - NUMTODSINTERVAL(MOD(EXTRACT(SECOND FROM :x), 0.001), 'SECOND')",
}
# ADD_MONTHS keeps the last day of a month last, and drops fractions of a second.
_MONTHS = (
    "LEAST(ADD_MONTHS(TRUNC(:x), :n), ADD_MONTHS(TRUNC(:x, 'MM'), :n) + EXTRACT(DAY FROM :x) - 1)"
)
_ADDITIONS = {
    "month": f":x + NUMTODSINTERVAL({_MONTHS} - TRUNC(:x), 'DAY')",
    "day": ":x + NUMTODSINTERVAL(:n, 'DAY')",
    "hour": ":x + NUMTODSINTERVAL(:n, 'HOUR')",
    "minute": ":x + NUMTODSINTERVAL(:n, 'MINUTE')",
    "second": ":x + NUMTODSINTERVAL(:n, 'SECOND')",
    "millisecond": ":x + NUMTODSINTERVAL(:n / 1000, 'SECOND')",
    "microsecond": ":x + NUMTODSINTERVAL(:n / 1000000, 'SECOND')",
}
_CLOCK = "({hour} * 60 + {minute}) * 60000000 + {microsecond}".format_map(FIELDS)
_NOW = "SYS_EXTRACT_UTC(SYSTIMESTAMP)"
FROM_PARTS = "TO_DATE(TO_CHAR(:a * 10000 + :b * 100 + :c, 'FM00000000'), 'YYYYMMDD')"

DATES = DateSpelling(
    timestamp_type="TIMESTAMP(6)",
    as_date="TRUNC(:x)",
    fields=FIELDS,
    truncations={unit: f"CAST({day} AS TIMESTAMP(6))" for unit, day in _TRUNCATIONS.items()},
    additions=_ADDITIONS,
    days_in_month="EXTRACT(DAY FROM LAST_DAY(:x))",
    microseconds_of_day=_CLOCK,
    microseconds_between="(TRUNC(:a) - TRUNC(:b)) * 86400000000"
    f" + ({nest(_CLOCK, x=':a')}) - ({nest(_CLOCK, x=':b')})",
    whole_quotient="TRUNC(:a / :b)",
)


@amending(intervals.add_interval)
def add_interval(_: exp.Expr, moment: exp.Expr) -> exp.Expr:
    """A timestamp plus an interval has nine decimals."""
    return moment if isinstance(moment, exp.Cast) else cast(moment, DATES.timestamp_type)


functions = templates(
    "date-functions",
    "the function is missing, or uses the session's time zone",
    {
        **dict.fromkeys(CLOCKS, _NOW),
        exp.CurrentDate: f"TRUNC({_NOW})",
        "make_date": FROM_PARTS,
        "make_timestamp": f"CAST(CAST({FROM_PARTS} AS TIMESTAMP(6)) + NUMTODSINTERVAL("
        "(:d * 60 + :e) * 60 + ROUND(CAST(:f AS NUMBER), 6), 'SECOND') AS TIMESTAMP(6))",
    },
)
