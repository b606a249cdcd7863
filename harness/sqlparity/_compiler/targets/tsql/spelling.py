"""SQL Server's spelling, and what sqlcmd needs of a script."""

import re
from functools import lru_cache

from sqlglot import exp

from sqlparity._compiler.dialect.spelling import ORDINARY_NAME, Client, Spelling, StatementKind
from sqlparity._compiler.printing.printer import Printer
from sqlparity._syntax.tsql.words import RESERVED

# Microsoft lists these too, though servers are reported to accept them as names.
_ALSO_LISTED = "disk dump load precision securityaudit within"
# Not reserved, but read as a keyword in some of the places where we put a name.
_IN_CONTEXT = "apply go offset output using window"
_RESERVED = frozenset([*map(str.lower, RESERVED), *_ALSO_LISTED.split(), *_IN_CONTEXT.split()])

SQLCMD = Client(
    # sqlcmd starts with QUOTED_IDENTIFIER off, and a routine keeps the settings it was made under.
    settings="SET ANSI_NULLS ON;\nSET QUOTED_IDENTIFIER ON;\nGO",
    hazard=re.compile(
        r"(?<=\$)(?=\()|(?<=\n)(?=[ \t]*(?:[:!]|(?:GO|RESET|ED|EXIT|QUIT)\b))", re.IGNORECASE
    ),
    string_joint="' + N'",
    ending="\nGO",
)


@lru_cache(maxsize=4096)
def _name(name: str) -> str:
    return name if ORDINARY_NAME.fullmatch(name) and name not in _RESERVED else _quoted(name)


def _temporary_name(name: str) -> str:
    return f"#{name}" if ORDINARY_NAME.fullmatch(name) else _quoted(f"#{name}")


def _quoted(name: str) -> str:
    return "[" + name.replace("]", "]]") + "]"


def _own_null_order(key: exp.Ordered, printer: Printer) -> exp.Expr:
    """The rules have added the keys that place NULLs, so the generator must add none."""
    key.set("nulls_first", not key.args.get("desc"))
    return key


def _with_options(write: exp.Merge | exp.Insert, printer: Printer) -> exp.Expr:
    if not (options := write.args.pop("options", None)):
        return write
    listed = ", ".join(map(printer.generator.sql, options))
    return exp.Var(this=f"{printer.generator.sql(write)}\nOPTION ({listed})")


SPELLING = Spelling(
    _name,
    _RESERVED,
    temporary_name=_temporary_name,
    keeps_source_names=False,
    bind_sign="@",
    says_with_recursive=False,
    merge_needs_semicolon=True,
    create_or_replace="CREATE OR ALTER",
    clauses={exp.Ordered: _own_null_order, exp.Merge: _with_options, exp.Insert: _with_options},
    terminators={
        # CREATE VIEW must be alone in its batch.
        StatementKind.VIEW: "GO\n{text}{semicolon}\nGO",
        StatementKind.BLOCK: "{text}\nGO",
    },
    client=SQLCMD,
)
