"""Lists in strings: STRING_SPLIT takes one apart, and FOR XML PATH('') joins one."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common import sources
from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.clauses.limits import spelt_keys, with_sort_keys
from sqlparity._translator.common.expressions import bare
from sqlparity._translator.common.names import port_names, spelt
from sqlparity._translator.common.scopes import Scope, Source, embedded
from sqlparity._translator.common.text import Sql, call, case, sql, string
from sqlparity._translator.common.values import SourceType, Value, derived

_TEXT = SqlType(Kind.TEXT)
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#x0D;"}
_ORDINAL = Value("", type=SourceType("bigint"), held=SqlType(Kind.BIGINT), nullable=False)
_INSTEAD = "use STRING_AGG"


def split(node: exp.Expr, outer: Scope) -> Source:
    context, arguments = outer.context, node.this.expressions
    context.only(node, "this", "alias", "cross_apply", "joins")
    scope = outer if isinstance(node, exp.Lateral) else replace(outer, sources=[])
    if len(arguments) not in (2, 3):
        raise context.invalid(node, "STRING_SPLIT takes a string and a separator")
    given, separator, *numbered = map(scope.value, arguments)
    if not isinstance(mark := separator.constant, str) or len(mark) != 1 or mark.isalpha():
        reason = "STRING_SPLIT is translated only for a constant separator that is no letter"
        raise context.refuse(arguments[1], reason)
    text = _searchable(_as_text(embedded(given), scope))
    pieces = call("string_to_array", [text, string(mark)])
    if not given.constant:
        # PostgreSQL finds no piece in the empty string.
        pieces = case([(sql("{} = ''", text), Sql("ARRAY['']"))], pieces)
    kind = "nvarchar" if given.type.name.startswith("n") else "varchar"
    values = [derived(pieces, [text], replace(given.type, name=kind), _TEXT, nullable=False)]
    values += [_ORDINAL] * any(each.constant == 1 for each in numbered)
    alias, names = sources.alias_of(node, outer)
    names = names or ["value", "ordinal"][: len(values)]
    ports, port = port_names(names), outer.alias(alias or "pieces")
    ordinality = " WITH ORDINALITY" * (len(values) - 1)
    item = f"unnest({pieces}){ordinality} AS {spelt(port)} ({', '.join(map(spelt, ports))})"
    lateral = "LATERAL " * isinstance(node, exp.Lateral)
    return Source(alias, port, tuple(map(Column, names, ports, values)), lateral + item)


def joined(node: exp.Expr, scope: Scope) -> Value | None:
    """Translate a subquery with FOR XML, or the `.value('.', ...)` of one."""
    if isinstance(node, exp.ForClause):
        kind = node.args["kind"]
        raise scope.context.refuse(node, f"this use of FOR {kind} is not translated")
    if clause := _for_clause(node):
        if any(each.name == "TYPE" for each in clause.expressions):
            raise scope.context.refuse(clause, "a value of the type xml is not translated")
        return _concatenated(clause, scope, escapes=True)
    is_method = isinstance(node, exp.Anonymous) and node.name == ".VALUE"
    if not is_method or not (clause := _for_clause(bare(node.expressions[0]))):
        return None
    path, kind = (each.name.lower().replace(" ", "") for each in node.expressions[1:3])
    name, _, length = kind.rstrip(")").partition("(")
    is_whole = path in (".", ".[1]", "text()[1]", "./text()[1]", "(./text())[1]", "(text())[1]")
    if (
        not is_whole
        or name not in ("varchar", "nvarchar")
        or not (length.isdigit() or length == "max")
    ):
        raise scope.context.refuse(node, "this use of the method value is not translated", _INSTEAD)
    text = _concatenated(clause, scope, escapes=False)
    if "text()" in path:
        text = text.wrapped("NULLIF({}, '')")
    return _as_text(embedded(text), scope, name, length)


def _for_clause(node: exp.Expr) -> exp.Expr | None:
    is_query = isinstance(node, exp.Subquery) and isinstance(node.this, exp.Select)
    first: exp.Expr | None = node.this.expressions[0] if is_query else None
    return first if isinstance(first, exp.ForClause) else None


def _concatenated(clause: exp.Expr, scope: Scope, *, escapes: bool) -> Value:
    mode, *options = clause.expressions
    is_bare = mode.name == "PATH" and mode.args.get("value") and not mode.args["value"].name
    if clause.args["kind"] != "XML" or not is_bare or any(it.name != "TYPE" for it in options):
        reason = f"FOR {clause.args['kind']} is translated only as FOR XML PATH('')"
        raise scope.context.refuse(clause, reason)
    query = scope.query(clause.this)
    if any(each.name not in ("", "*", "text()") for each in query.columns):
        raise scope.context.refuse(clause, "a named column of FOR XML is not translated", _INSTEAD)
    width, keys = len(query.columns), list(query.order)
    is_aggregated = any(
        each.name.upper() in _AGGREGATES for each in clause.this.find_all(exp.Anonymous)
    )
    if query.distinct or query.group or query.ending or query.branches or is_aggregated:
        query = replace(
            query, columns=tuple(replace(it, name="", port="item") for it in query.columns)
        )
        query, keys = with_sort_keys(query, "q")
        query = (query if query.ending else replace(query, order=())).nested()
    items = [_item(each, clause, scope) for each in query.values[:width]]
    piece = call("concat", items) if items[1:] or items[0].nullable else items[0]
    text = sql("string_agg({}, ''{})", piece, spelt_keys(keys) and f" {spelt_keys(keys)}")
    whole = derived(text, items, _as_text(exp.National(this=""), scope).type, _TEXT, nullable=True)
    for character, entity in _ENTITIES.items() if escapes else ():
        whole = _searchable(whole).wrapped("replace({}, {}, {})", string(character), string(entity))
    query = replace(query, columns=(Column("", "", whole),), order=())
    return whole.written(query.subquery)


_AGGREGATES = (
    "AVG",
    "COUNT",
    "COUNT_BIG",
    "MAX",
    "MIN",
    "STRING_AGG",
    "SUM",
    "ROW_NUMBER",
    "RANK",
    "DENSE_RANK",
)


def _item(value: Value, clause: exp.Expr, scope: Scope) -> Value:
    if not (value.held.is_text or value.held.is_integer or value.held.kind is Kind.UNKNOWN):
        reason = f"the XML spelling of {value.type.name} is not translated"
        raise scope.context.refuse(clause, reason, "convert it to text first")
    return _as_text(embedded(value), scope)


def _as_text(node: exp.Expr, scope: Scope, name: str = "nvarchar", length: str = "max") -> Value:
    size = exp.Var(this="MAX") if length == "max" else exp.Literal.number(length)
    kind = exp.DataType(this=exp.DType.USERDEFINED, kind=name, expressions=[size])
    return scope.value(exp.Cast(this=node, to=kind))


def _searchable(text: Value) -> Value:
    """PostgreSQL searches no text whose collation ignores case."""
    plain = text.wrapped('{} COLLATE "default"') if text.ignores_case else text
    return replace(plain, ignores_case=False)
