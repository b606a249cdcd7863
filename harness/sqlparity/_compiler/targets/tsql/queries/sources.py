"""Rows that SQL Server makes from nothing."""

from sqlglot import exp

from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries.series import counting_by
from sqlparity._compiler.rewrite.queries.sorting import no_order
from sqlparity._compiler.rewrite.rules import Context
from sqlparity._compiler.rewrite.templates import cast


def _split_marks(select: exp.Select, count: exp.Expr, context: Context) -> exp.Expr:
    """Split a text of `count` marks. With a negative count it is NULL, and has no parts."""
    text = exp.Literal.string
    marks = build.call("REPLICATE", cast(text("x,"), "VARCHAR(MAX)"), count)
    parts = exp.Table(this=build.call("STRING_SPLIT", marks, text(",")))
    select.set("from_", exp.From(this=parts))
    select.set("where", exp.Where(this=exp.NEQ(this=exp.var("value"), expression=text(""))))
    numbered = exp.Window(this=build.call("ROW_NUMBER"), order=no_order(context), over="OVER")
    return cast(numbered, "INT")


spell_counter = counting_by(_split_marks)
