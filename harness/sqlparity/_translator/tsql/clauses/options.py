"""SET and OPTION. What changes no outcome is left out, and the rest is refused."""

from sqlglot import exp

from sqlparity._syntax.tokens import words
from sqlparity._syntax.tsql.statements import SetOptions
from sqlparity._translator.common.assumptions import ONE_SESSION
from sqlparity._translator.common.context import Context
from sqlparity._translator.tsql.values import constants
from sqlparity._translator.tsql.values.functions.dates import FIRST_WEEKDAY

_IDLE = words("NOCOUNT XACT_ABORT ARITHABORT DEADLOCK_PRIORITY LOCK_TIMEOUT STATISTICS")
# The value that the translation takes each option to have.
_USUAL = {
    "ON": words("""
        ANSI_NULLS ANSI_NULL_DFLT_ON ANSI_PADDING ANSI_WARNINGS CONCAT_NULL_YIELDS_NULL
        QUOTED_IDENTIFIER
    """),
    "OFF": words("FMTONLY IMPLICIT_TRANSACTIONS NOEXEC NUMERIC_ROUNDABORT"),
    "MDY": words("DATEFORMAT"),
    **dict.fromkeys(("US_ENGLISH", "ENGLISH"), words("LANGUAGE")),
    "0": words("ROWCOUNT"),
}
_USUAL_LEVELS = 100
_PLAN_HINTS = words("""
    CONCAT DISABLE EXPAND FAST FORCE HASH KEEP KEEPFIXED LABEL LOOP MAXDOP MAX_GRANT_PERCENT MERGE
    MIN_GRANT_PERCENT NO_PERFORMANCE_SPOOL OPTIMIZE ORDER PARAMETERIZATION QUERYTRACEON RECOMPILE
    ROBUST USE
""")


def check_set(statement: SetOptions, context: Context) -> None:
    value = statement.value if isinstance(statement.value, str) else "to a variable"
    for name in statement.names:
        if name == "DATEFIRST" and value in list("1234567"):
            context.variables[FIRST_WEEKDAY] = constants.number(int(value))
        elif name == "ISOLATION":
            if not value.startswith("READ"):
                context.assume(ONE_SESSION, statement)
        elif name.split()[0] not in _IDLE and name not in _USUAL.get(value, ()):
            raise context.refuse(statement, f"SET {name} {value} is not translated")


def take_hints(node: exp.Expr, context: Context) -> None:
    context.most_levels = _USUAL_LEVELS
    for option in node.args.pop("options", None) or ():
        if option.name == "MAXRECURSION":
            context.most_levels = int(option.expression.name)
        elif option.name not in _PLAN_HINTS:
            raise context.refuse(option, f"the hint {option.name} is not translated")
