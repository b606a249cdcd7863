"""Oracle's spelling, and what SQL*Plus needs of a script."""

import re
from dataclasses import replace
from functools import lru_cache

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
access add all alter and any as asc audit between by char check cluster column column_value comment
compress connect create current date decimal default delete desc distinct drop else exclusive exists
file float for from grant group having identified immediate in increment index initial insert
integer intersect into is level like lock long maxextents minus mlslabel mode modify
nested_table_id noaudit nocompress not nowait null number of offline on online option or order
pctfree prior public raw rename resource revoke row rowid rownum rows select session set share size
smallint start successful synonym sysdate table then to trigger uid union unique update user
validate values varchar varchar2 view whenever where with
"""
# Not reserved, but read as a keyword or a pseudocolumn in some of the places where we put a name.
_IN_CONTEXT = """
apply case connect_by_iscycle connect_by_isleaf connect_by_root constraint cross current_date
current_timestamp currval cycle dbtimezone end except false fetch foreign full inner join lateral
left localtimestamp log model natural nextval offset ora_rowscn outer partition pivot primary
returning right sample search sessiontimezone some systimestamp true unpivot using when window
"""
_IN_BLOCKS = """
at begin clusters colauth columns crash cursor declare exception function goto if indexes overlaps
procedure sql subtype tabauth type views
"""
RESERVED_IN_BLOCKS = frozenset(_IN_BLOCKS.split())
_RESERVED_FOR_BINDS = frozenset(_RESERVED_WORDS.split())
_RESERVED = _RESERVED_FOR_BINDS.union(_IN_CONTEXT.split())
# In upper case these would be Oracle's own, even in quotes.
_ORACLES_OWN = frozenset({"rowid", "dual"})
_AWKWARD_START = re.compile(r"-|\((?!\s*SELECT)")
_LOWER_CASE = re.compile(r"[a-z_][a-z0-9_$]*")

_COMMAND = re.compile(r"(?<=\n)(?=[ \t]*(?:[#@]|[/.][ \t\r]*\n))")
# Our `--` comments stand between statements or in PL/SQL, where a semicolon ends nothing.
_CLOSING_SEMICOLON = re.compile(r"^(?![ \t]*--).*;(?=[ \t\r]*\n)", re.MULTILINE)
_LIKE_A_SLASH = re.compile(r"^[ \t]*/\*(?=\S)", re.MULTILINE)


def _harmless_comments(comments: str) -> str:
    comments = _CLOSING_SEMICOLON.sub(r"\g<0>~", _COMMAND.sub("~", comments))
    return _LIKE_A_SLASH.sub(r"\g<0> ", comments)


_SQL_PLUS = Client(
    "SET DEFINE OFF;\nSET SQLBLANKLINES ON;",
    # It reads line by line, knows nothing of quotes, and acts on how a line starts or ends.
    hazard=re.compile(r"(?=[\r\n])"),
    comments=_harmless_comments,
    joint=" || ",
    # Like a literal, the sum must be a CHAR to equal the padded text of a CHAR column.
    character="CAST(CHR({}) AS CHAR(1))",
    longest_sum=2000,
    widened="CAST({} AS VARCHAR2(4000))",
    has_short_lines=True,
)


@lru_cache(maxsize=4096)
def _name(name: str) -> str:
    """A lower-case name is the upper-case one."""
    if name in _ORACLES_OWN:
        return f'"{name}"'
    if name == "ROWID":
        # The manual forbids this name for a column, and a derived table may pass a ROWID on.
        return '"Rowid"'
    if ORDINARY_NAME.fullmatch(name) and name not in _RESERVED:
        return name
    return '"' + (name.upper() if _LOWER_CASE.fullmatch(name) else name.replace('"', "''")) + '"'


def _accepts_bind_name(name: str) -> bool:
    return name.lower() not in _RESERVED_FOR_BINDS and not name.startswith("_")


def _with_own_clauses(select: exp.Select, printer: Printer) -> exp.Expr:
    if not select.args.get("from_"):
        select.set("from_", exp.From(this=exp.Var(this="dual")))
    if locks := select.args.pop("locks", None):
        sql = printer.generator.sql
        return exp.Var(this=sql(select) + printer.generator.seg(sql(locks[0])))
    return select


def _without_dual(select: exp.Select, printer: Printer) -> exp.Expr:
    clauses = {clause for clause, held in select.args.items() if held}
    is_bare = clauses <= {"expressions", "into", "where", "with_"}
    return select if is_bare else _with_own_clauses(select, printer)


def _table_of_values(values: exp.Values, printer: Printer) -> exp.Expr:
    """The generator would put AS before the alias."""
    if not values.alias:
        return values
    sql, alias = printer.generator.sql, values.args.pop("alias")
    joins = "".join(map(sql, values.args.pop("joins", None) or ()))
    values.parent = None
    return exp.Var(this=f"({sql(values)}) {sql(alias)}{joins}")


def _enclose_condition(when: exp.If, printer: Printer) -> exp.Expr:
    """Oracle's SQLcl cannot parse `WHEN (a OR b) AND c` or `WHEN -a < t.c` unless enclosed."""
    first = when.this
    while isinstance(first, exp.Binary | exp.Between | exp.In):
        first = first.this
    is_searched = when.parent is not None and not when.parent.this
    if is_searched and _AWKWARD_START.match(printer.generator.sql(first)):
        when.set("this", printer.enclosed(when.this))
    return when


def _enclose_match(merge: exp.Merge, printer: Printer) -> exp.Expr:
    merge.set("on", printer.enclosed(merge.args["on"]))
    return merge


def _with_cycle(cte: exp.CTE, printer: Printer) -> exp.Expr:
    if not cte.args.get("cycle"):
        return cte
    columns = ", ".join(column.name for column in cte.args["cycle"])
    clause = f"CYCLE {columns} SET is_cycle_ TO 'Y' DEFAULT 'N'"
    return exp.Var(this=f"{printer.generator.sql(cte)} {clause}")


def _minus(operation: exp.Except, printer: Printer) -> exp.Expr:
    """The generator takes the keyword from the node's class, so this joins the operands itself."""
    if operation.args.get("distinct") is False:
        # MINUS drops duplicates.
        return operation
    generator = printer.generator
    keyword = printer.stand_in("EXCEPT", "MINUS")
    keyword = generator.maybe_comment(keyword, comments=operation.comments, separated=True)
    left, right = generator.sql(operation, "this"), generator.sql(operation, "expression")
    text = generator.query_modifiers(operation, generator.sep().join([left, keyword, right]))
    return exp.Var(this=generator.prepend_ctes(operation, text))


SPELLING = Spelling(
    _name,
    _RESERVED,
    keeps_source_names=False,
    accepts_bind_name=_accepts_bind_name,
    says_with_recursive=False,
    says_as_before_table_alias=False,
    next_value="{}.NEXTVAL",
    clauses={
        exp.Select: _with_own_clauses,
        exp.If: _enclose_condition,
        exp.Merge: _enclose_match,
        exp.CTE: _with_cycle,
        exp.Except: _minus,
    },
    terminators={StatementKind.BLOCK: "{text}\n/"},
    client=_SQL_PLUS,
)
SPELLING_23 = replace(
    SPELLING,
    clauses={
        **SPELLING.clauses,
        exp.Select: _without_dual,
        exp.Values: _table_of_values,
        exp.Except: lambda each, _: each,
    },
)
