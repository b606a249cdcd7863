"""A table that a schema's script makes of a query."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._syntax.statements import Name
from sqlparity._translator.common.schema.definitions import Definition, Field
from sqlparity._translator.common.schema.losses import Losses

_PLAIN_CLAUSES = {"expressions", "into", "from_", "where", "order", "limit"}


def copied_columns(query: exp.Expr, known: Losses) -> list[Field]:
    """Return copies of the columns that a query lists, or none if it does more than that."""
    clauses = {name for name, given in query.args.items() if given}
    if not {"from_"} <= clauses <= _PLAIN_CLAUSES:
        return []
    source = query.args["from_"].this
    table = known.relation(known.name_of(source)) if isinstance(source, exp.Table) else None
    if not table or table.refusal or table.kind != "table":
        return []
    columns = []
    for item in query.expressions:
        if item.is_star:
            columns += table.columns
            continue
        own = item.unalias()
        found = isinstance(own, exp.Column) and table.column(known.folded(known.name_of(own)))
        if not found:
            return []
        name = known.name_of(item.args.get("alias") or own)
        columns.append(replace(found, name=known.spelt(name), key=known.folded(name)))
    has_twins = len({it.key for it in columns}) < len(columns)
    has_twins |= sum(bool(it.identity) for it in columns) > 1
    if has_twins or any(it.formula for it in columns):
        return []
    span = known.origin.statement.span
    return [replace(it, span=span, default=None, default_key="", required_key="") for it in columns]


def filling(name: Name, table: Definition, query: exp.Expr) -> exp.Insert:
    """Return the INSERT that gives the table its rows."""
    rows = query.copy()
    rows.set("into", None)
    this, owner = (it and exp.to_identifier(it.text, it.quoted) for it in (name, name.owner))
    columns = [
        exp.to_identifier(it.name, True) for it in table.columns if it.made_at <= table.made_at
    ]
    return exp.Insert(
        this=exp.Schema(this=exp.Table(this=this, db=owner), expressions=columns), expression=rows
    )
