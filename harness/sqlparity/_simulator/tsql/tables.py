"""`PIVOT`, `UNPIVOT` and `STRING_SPLIT`, from "Using PIVOT and UNPIVOT" and "STRING_SPLIT"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._simulator.common import expressions, sources
from sqlparity._simulator.common.catalog import Column
from sqlparity._simulator.common.scopes import Source
from sqlparity._simulator.common.syntax import Node, not_modelled, only, quoted
from sqlparity._simulator.tsql.collations import resolved
from sqlparity._simulator.tsql.comparisons import comparable, equality_key
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.functions import aggregates
from sqlparity._simulator.tsql.functions.calls import Call
from sqlparity._simulator.tsql.types import Query, Scope, Type, Value

_NAME = Type("nvarchar", 128)
_UNMODELLED_FUNCTIONS = ("OPENJSON",)


def special_table(node: Node, scope: Scope) -> tuple[str, Query] | None:
    """Translate a `FROM` item that is neither a table nor a subquery."""
    if node.args.get("pivots"):
        return _pivoted(node, scope)
    if isinstance(node, exp.Table | exp.Lateral) and isinstance(node.this, exp.Anonymous):
        return _function(node, scope)
    if isinstance(node, exp.Table) and node.name.startswith("@"):
        raise reject(1087, f"the table variable {node.name} is not declared", node)
    return None


def _function(node: Node, scope: Scope) -> tuple[str, Query]:
    only(node, "this", "alias", "cross_apply")
    call = Call(node.this.name.upper(), node.this, list(node.this.expressions), scope.inner())
    if call.name in _UNMODELLED_FUNCTIONS:
        raise not_modelled(f"the function {call.name}", node)
    if call.name != "STRING_SPLIT":
        raise reject(208, f"there is no table function '{node.this.name}'", node)
    if len(call.arguments) != 2:
        raise reject(8144 if call.has(2) else 313, "STRING_SPLIT takes 2 arguments", node)
    text, separator = call.strict_text(0), call.strict_text(1)
    mode = resolved((text.type.collation, separator.type.collation), node).mode
    piece = replace(text.type, name="nvarchar") if separator.type.is_unicode else text.type
    sql = f"SELECT unnest(tsql.string_split({text.sql}, {separator.sql}, {mode})) AS c1"
    alias = node.args.get("alias")
    if alias and alias.columns:
        raise reject(317, "a table function takes no column aliases", alias)
    rows = Query(sql, (Column("value", piece.varying(), "c1"),))
    key = scope.key_of(alias.this) if alias else "string_split"
    return key, sources.as_table(rows, None, scope)


def _pivoted(node: Node, scope: Scope) -> tuple[str, Query]:
    *earlier, pivot = node.args["pivots"]
    if not pivot.alias or len(pivot.args["fields"]) != 1 or len(pivot.expressions) != 1:
        raise reject(102, "incorrect syntax in PIVOT or UNPIVOT", pivot)
    if pivot.args.get("include_nulls") is not None or pivot.args["alias"].columns:
        raise reject(102, "incorrect syntax in PIVOT or UNPIVOT", pivot)
    if isinstance(node.parent, exp.Join) and node.parent.kind:
        raise not_modelled("PIVOT or UNPIVOT of a join", pivot)
    plain = node.copy()
    plain.set("pivots", [step.copy() for step in earlier])
    source = sources.read_source(plain, scope)
    inner = scope.inner()
    scope.rules.check_source(source, node, inner)
    inner.sources.append(source)
    names = pivot.args["fields"][0].expressions
    if not names or not all(isinstance(name, exp.Column) for name in names):
        raise reject(102, "incorrect syntax: the list after IN holds names", pivot)
    build = _unpivot if pivot.args.get("unpivot") else _pivot
    outputs, rows = build(pivot, names, source, inner)
    if len({name.lower() for name, _ in outputs}) < len(outputs):
        raise reject(265, "PIVOT or UNPIVOT makes a column whose name is taken", pivot)
    columns = tuple(Column(name, v.type, f"c{n}") for n, (name, v) in enumerate(outputs, 1))
    cells = ", ".join(f"{value.sql} AS c{n}" for n, (_, value) in enumerate(outputs, 1))
    sql = f"SELECT {cells} FROM {source.relation.sql} {source.alias}{rows}"
    return scope.key_of(pivot.args["alias"].this), Query(sql, columns)


def _others(source: Source[Type], used: Sequence[Value]) -> list[tuple[str, Value]]:
    columns = [(column.name, source.value_of(column)) for column in source.relation.columns]
    return [(name, value) for name, value in columns if value not in used]


def _pivot(
    pivot: exp.Pivot, names: Sequence[Node], source: Source[Type], scope: Scope
) -> tuple[list[tuple[str, Value]], str]:
    call = pivot.expressions[0]
    arguments = call.expressions
    if not aggregates.is_aggregate(call) or [type(node) for node in arguments] != [exp.Column]:
        raise reject(102, "incorrect syntax: PIVOT takes an aggregate of one column", pivot)
    measure = expressions.value(arguments[0], scope)
    label = expressions.value(pivot.args["fields"][0].this, scope)
    outputs, keys = [], []
    for name, value in _others(source, [measure, label]):
        keys.append(equality_key(value, pivot))
        outputs.append(
            (name, Value(f"min({value.sql})", value.type) if value.type.is_text else value)
        )
    for heading in names:
        test = " = ".join(comparable(label, Value(f"{quoted(heading.name)}::text", _NAME), pivot))

        def gather(function: str, argument: str, test: str = test) -> str:
            return f"{function}({argument}) FILTER (WHERE {test})"

        outputs.append(
            (heading.name, aggregates.summarise(call.name.upper(), measure, gather, call))
        )
    return outputs, f" GROUP BY {', '.join(keys)}" if keys else " HAVING count(*) > 0"


def _unpivot(
    pivot: exp.Pivot, names: Sequence[Node], source: Source[Type], scope: Scope
) -> tuple[list[tuple[str, Value]], str]:
    cells = [expressions.value(name, scope) for name in names]
    if len({cell.type for cell in cells}) > 1:
        raise reject(8167, "the columns of UNPIVOT must be of exactly one type", pivot)
    if len(set(cells)) < len(cells):
        raise reject(277, "UNPIVOT names one column twice", pivot)
    stored = {source.value_of(column).sql: column.name for column in source.relation.columns}
    pairs = ", ".join(f"({cell.sql}, {quoted(stored[cell.sql])}::text)" for cell in cells)
    outputs = [
        *_others(source, cells),
        (pivot.expressions[0].name, Value("u.cell", cells[0].type)),
        (pivot.args["fields"][0].this.name, Value("u.heading", _NAME)),
    ]
    return outputs, f", LATERAL (VALUES {pairs}) u (cell, heading) WHERE u.cell IS NOT NULL"
