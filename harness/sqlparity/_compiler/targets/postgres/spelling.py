"""PostgreSQL's spelling."""

from sqlglot import exp

from sqlparity._compiler.dialect.spelling import ORDINARY_NAME, Printer, Spelling

_RESERVED_WORDS = """
all analyse analyze and any array as asc asymmetric authorization binary both case cast check
collate collation column concurrently constraint create cross current_catalog current_date
current_role current_schema current_time current_timestamp current_user default deferrable desc
distinct do else end except false fetch for foreign freeze from full grant group having ilike in
initially inner intersect into is isnull join lateral leading left like limit localtime
localtimestamp natural not notnull null offset on only or order outer overlaps placing primary
references returning right select session_user similar some symmetric system_user table tablesample
then to trailing true union unique user using variadic verbose when where window with
"""
_ARROWS: dict[type[exp.Expr], str] = {exp.JSONExtract: "->", exp.JSONExtractScalar: "->>"}
_RESERVED = frozenset(_RESERVED_WORDS.split())


def _name(name: str) -> str:
    is_plain = ORDINARY_NAME.fullmatch(name) and name not in _RESERVED
    return name if is_plain else '"' + name.replace('"', '""') + '"'


def _arrow(node: exp.Binary, printer: Printer) -> exp.Expr:
    """The generator would call a function that takes only `json`."""
    left, right = (printer.generator.sql(node, key) for key in ("this", "expression"))
    return exp.Var(this=f"{left} {_ARROWS[type(node)]} {right}")


SPELLING = Spelling(_name, _RESERVED, clauses=dict.fromkeys(_ARROWS, _arrow))
