"""SQL Server's spelling, and what sqlcmd needs of a script."""

import re
from functools import lru_cache, partial

from sqlglot import exp

from sqlparity._compiler.dialect.spelling import (
    ORDINARY_NAME,
    Client,
    Printer,
    Spelling,
    StatementKind,
)

# The simulator's parser has a list of its own, so that one omission cannot hide in both.
_RESERVED_WORDS = """
add all alter and any as asc authorization backup begin between break browse bulk by cascade case
check checkpoint close clustered coalesce collate column commit compute constraint contains
containstable continue convert create cross current current_date current_time current_timestamp
current_user cursor database dbcc deallocate declare default delete deny desc disk distinct
distributed double drop dump else end errlvl escape except exec execute exists exit external fetch
file fillfactor for foreign freetext freetexttable from full function goto grant group having
holdlock identity identity_insert identitycol if in index inner insert intersect into is join key
kill left like lineno load merge national nocheck nonclustered not null nullif of off offsets on
open opendatasource openquery openrowset openxml option or order outer over percent pivot plan
precision primary print proc procedure public raiserror read readtext reconfigure references
replication restore restrict return revert revoke right rollback rowcount rowguidcol rule save
schema securityaudit select semantickeyphrasetable semanticsimilaritydetailstable
semanticsimilaritytable session_user set setuser shutdown some statistics system_user table
tablesample textsize then to top tran transaction trigger truncate try_convert tsequal union unique
unpivot update updatetext use user values varying view waitfor when where while with within
writetext
"""
# Not reserved, but read as a keyword in some of the places where we put a name.
_IN_CONTEXT = "apply go offset output using window"
_RESERVED = frozenset(f"{_RESERVED_WORDS} {_IN_CONTEXT}".split())

# Filtered indexes and those on computed columns need all of these, to be made and to be written to.
# sqlcmd starts with QUOTED_IDENTIFIER off, and a routine keeps the setting that it was made under.
_SETTINGS = """\
SET ANSI_NULLS ON;
SET ANSI_PADDING ON;
SET ANSI_WARNINGS ON;
SET ARITHABORT ON;
SET CONCAT_NULL_YIELDS_NULL ON;
SET NUMERIC_ROUNDABORT OFF;
SET QUOTED_IDENTIFIER ON;
GO"""
_VARIABLE_OR_COMMAND = r"(?<=\$)(?=\()|(?<=\n)(?=[ \t]*(?:[:!]|(?i:GO|RESET|ED|EXIT|QUIT)\b))"

SQLCMD = Client(
    _SETTINGS,
    hazard=re.compile(rf"{_VARIABLE_OR_COMMAND}|(?=\r)"),
    comments=partial(re.compile(_VARIABLE_OR_COMMAND).sub, "~"),
    joint=" + ",
    character="NCHAR({})",
    longest_sum=4000,
    widened="CAST({} AS NVARCHAR(MAX))",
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


def _with_hints(table: exp.Table, printer: Printer) -> exp.Expr:
    """They follow the alias, but in a MERGE's target they come before it."""
    if not (hints := table.args.pop("hints", None)):
        return table
    sql, listed = printer.generator.sql, ", ".join(hint.name for hint in hints)
    is_target = isinstance(table.parent, exp.Merge) and table.arg_key == "this"
    alias = None if is_target else table.args.pop("alias", None)
    named = f"{sql(table, 'this')} AS {sql(alias)}" if alias else sql(table, "this")
    table.set("this", exp.Var(this=f"{named} WITH ({listed})"))
    return table


def _with_top(select: exp.Select, printer: Printer) -> exp.Expr:
    """The generator would put TOP on a line of its own."""
    if isinstance(select.args.get("limit"), exp.Limit) and not select.args.get("offset"):
        top = printer.generator.limit_sql(select.args.pop("limit"), top=True)
        select.set("hint", f" {top.lstrip()}")
    return _with_options(select, printer)


def _with_options(statement: exp.Expr, printer: Printer) -> exp.Expr:
    if (
        isinstance(statement, exp.Delete)
        and not statement.args.get("tables")
        and (output := statement.args.pop("returning", None))
    ):
        # The generator puts OUTPUT before FROM, where it may stand only after the table's name.
        sql = printer.generator.sql
        statement.set("this", exp.Var(this=sql(statement, "this") + sql(output)))
    if isinstance(statement, exp.Delete) and (tables := statement.args.pop("tables", None)):
        # The generator would indent them in the middle of the line.
        statement.set("hint", f" {', '.join(map(printer.generator.sql, tables))}")
    if not (options := statement.args.pop("options", None)):
        return statement
    listed = ", ".join(map(printer.generator.sql, options))
    return exp.Var(this=f"{printer.generator.sql(statement)}\nOPTION ({listed})")


SPELLING = Spelling(
    _name,
    _RESERVED,
    temporary_name=_temporary_name,
    keeps_source_names=False,
    bind_sign="@",
    says_with_recursive=False,
    merge_needs_semicolon=True,
    next_value="NEXT VALUE FOR {}",
    create_or_replace="CREATE OR ALTER",
    clauses={
        exp.Table: _with_hints,
        exp.Ordered: _own_null_order,
        **dict.fromkeys((exp.Insert, exp.Update, exp.Delete, exp.Merge), _with_options),
        exp.Select: _with_top,
        **dict.fromkeys((exp.Union, exp.Except, exp.Intersect), _with_options),
    },
    terminators={
        # CREATE VIEW must be alone in its batch.
        StatementKind.VIEW: "GO\n{text}{semicolon}\nGO",
        # A batch that creates a temporary table twice does not compile.
        StatementKind.RECREATION: "GO\n{text}{semicolon}",
        StatementKind.BLOCK: "{text}\nGO",
    },
    client=SQLCMD,
)
