"""Lists in strings: STRING_SPLIT takes one apart, and FOR XML PATH('') joins one."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.clauses.limits import spelt_keys, with_sort_keys
from sqlparity._translator.common.forms import Query, SortKey
from sqlparity._translator.common.names import port_names, spelt
from sqlparity._translator.common.nodes import bare, is_aggregate
from sqlparity._translator.common.scopes import Scope, Source, embedded
from sqlparity._translator.common.standard import sources
from sqlparity._translator.common.text import Sql, call, case, sql, string
from sqlparity._translator.common.values import TEXT, SourceType, Value, derived

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#x0D;"}
_ORDINAL = Value("", type=SourceType("bigint"), held=SqlType(Kind.BIGINT), nullable=False)
_WHOLE_TEXT = (".", ".[1]", "text()[1]", "./text()[1]", "(./text())[1]", "(text())[1]")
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
    values = [derived(pieces, [text], replace(given.type, name=kind), TEXT, nullable=False)]
    values += [_ORDINAL] * any(each.constant == 1 for each in numbered)
    alias, names = sources.alias_of(node, outer)
    names = names or ["value", "ordinal"][: len(values)]
    if len(names) != len(values):
        raise context.invalid(node, f"{len(names)} names are given for {len(values)} columns")
    ports, port = port_names(names), outer.alias(alias or "pieces")
    ordinality = " WITH ORDINALITY" * (len(values) - 1)
    item = f"unnest({pieces}){ordinality} AS {spelt(port)} ({', '.join(map(spelt, ports))})"
    lateral = "LATERAL " * isinstance(node, exp.Lateral)
    return Source(alias, port, tuple(map(Column, names, ports, values)), lateral + item)


def as_xml(select: exp.Expr, scope: Scope) -> Query | None:
    """Translate a subquery with FOR XML, whose text has entities for some characters."""
    if not isinstance(clause := select.expressions[0], exp.ForClause):
        return None
    if any(each.name == "TYPE" for each in clause.expressions):
        raise scope.context.refuse(clause, "a value of the type xml is not translated", _INSTEAD)
    query = _concatenated(clause, scope)
    text = _searchable(query.values[0])
    for character, entity in _ENTITIES.items():
        text = text.written(call("replace", [text, string(character), string(entity)]))
    return query.with_values([text])


def as_plain_text(node: exp.Expr, scope: Scope) -> Value | None:
    """Translate `(SELECT ... FOR XML PATH(''), TYPE).value('.', 'nvarchar(max)')`."""
    is_method = isinstance(node, exp.Anonymous) and node.name == ".VALUE" and node.expressions[2:]
    subject = bare(node.expressions[0]).unnest() if is_method else None
    clause = subject.expressions[0] if isinstance(subject, exp.Select) else None
    if not isinstance(clause, exp.ForClause):
        return None
    path, kind = (each.name.lower().replace(" ", "") for each in node.expressions[1:3])
    name, _, length = kind.rstrip(")").partition("(")
    is_text = name in ("varchar", "nvarchar") and (length.isdigit() or length == "max")
    if path not in _WHOLE_TEXT or not is_text:
        raise scope.context.refuse(node, "this use of the method value is not translated", _INSTEAD)
    query = _concatenated(clause, scope)
    text = query.values[0].written(query.subquery)
    if "text()" in path:
        text = text.wrapped("NULLIF({}, '')")
    return _as_text(embedded(text), scope, name, length)


def _concatenated(clause: exp.Expr, scope: Scope) -> Query:
    mode, *options = clause.expressions
    is_bare = mode.name == "PATH" and mode.args.get("value") and not mode.args["value"].name
    if clause.args["kind"] != "XML" or not is_bare or any(it.name != "TYPE" for it in options):
        reason = f"FOR {clause.args['kind']} is translated only as FOR XML PATH('')"
        raise scope.context.refuse(clause, reason)
    query = scope.query(clause.this)
    if query.distinct and not query.order:
        # No order is promised, but people rely on the sort that SQL Server does for DISTINCT.
        query = replace(query, order=(SortKey(query.values[0], "", 0),))
    if any(each.name not in ("", "*", "text()") for each in query.columns):
        raise scope.context.refuse(clause, "a named column of FOR XML is not translated", _INSTEAD)
    width, keys = len(query.columns), list(query.order)
    is_computed = any(map(is_aggregate, clause.this.walk())) or clause.this.find(exp.Window)
    if query.distinct or query.group or query.ending or query.branches or is_computed:
        query = query.renamed(["item"] * width)
        query, keys = with_sort_keys(query, "q")
        query = (query if query.ending else replace(query, order=())).nested()
    items = [_item(each, clause, scope) for each in query.values[:width]]
    piece = call("concat", items) if items[1:] or items[0].nullable else items[0]
    text = sql("string_agg({}, ''{})", piece, spelt_keys(keys) and f" {spelt_keys(keys)}")
    whole = derived(text, items, _as_text(exp.National(this=""), scope).type, TEXT, nullable=True)
    return replace(query, columns=(Column("", "", whole),), order=())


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
