"""The rules that lower JSON, for a target that has a `JsonWriter`."""

from collections.abc import Callable

from sqlglot import exp

from sqlparity._compiler.analysis.constructs import EQUALITIES
from sqlparity._compiler.facts import type_of
from sqlparity._compiler.frontend.json import operations
from sqlparity._compiler.frontend.json.operations import Operation
from sqlparity._compiler.frontend.json.rows import EXPANSIONS
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.sizes import is_long
from sqlparity._compiler.rewrite.conditions import only_filters
from sqlparity._compiler.rewrite.json import building, editing, reading
from sqlparity._compiler.rewrite.json.writer import TEXT_OF, JsonWriter, Value
from sqlparity._compiler.rewrite.queries.row_functions import NativeRows, SpellRows
from sqlparity._compiler.rewrite.queries.scopes import repoint
from sqlparity._compiler.rewrite.rules import Context, Rule
from sqlparity._syntax.queries.walks import nodes_of

# Takes a writer and the lowered operands, and gives a template or what it has made of one.
_Lower = Callable[..., str | exp.Expr]

_RULES: dict[tuple[str, str], dict[Operation | str, _Lower]] = {
    ("json-part", "the target's own paths mistake some types for others"): {
        Operation.EXTRACT: reading.extract,
        Operation.EXTRACT_TEXT: reading.extract_text,
        Operation.TYPE: reading.type_name,
        Operation.LENGTH: reading.length,
        building.OF_TYPE: reading.of_type,
    },
    ("json-test", "the target has no operator for keys or containment"): {
        Operation.HAS_ANY_KEY: reading.has_any_key,
        Operation.HAS_ALL_KEYS: reading.has_all_keys,
        Operation.CONTAINS: reading.contains,
        Operation.IS_CONTAINED: reading.is_contained,
    },
    ("json-change", "the target's own functions take a JSON null for a deletion"): {
        Operation.SET: editing.set_path,
        Operation.INSERT: editing.insert,
        Operation.DELETE: editing.delete,
        Operation.DELETE_PATH: editing.delete_path,
        Operation.CONCATENATE: editing.concatenate,
    },
    ("json-building", "JSON is made as text"): {
        Operation.CONVERT: building.convert,
        Operation.BUILD_ARRAY: building.build_array,
        Operation.BUILD_OBJECT: building.build_object,
        Operation.STRIP_NULLS: building.strip_nulls,
        building.BARE: building.bare,
        building.MOMENT: building.moment,
        building.ELEMENT: building.element,
        building.MEMBER: building.member,
        building.ENCLOSED: building.enclosed,
    },
}


def lowering(writer: type[JsonWriter]) -> list[Rule]:
    """Make the rules. They come before any that would take JSON for plain text."""

    def table_rule(name: str, why: str, table: dict[Operation | str, _Lower]) -> Rule:
        def lower(node: exp.Expr, context: Context) -> exp.Expr | None:
            function = table.get(operations.operation_of(node) or call_name(node))
            if function is None:
                return None
            sql = writer(node, context)
            result = function(sql, *operations.operands_of(node))
            return sql.computed(result) if isinstance(result, str) else result

        written = (each for each, it in operations.SIGNATURES.items() if it.operation in table)
        return Rule(name, why, (*written, *(it for it in table if isinstance(it, str))), lower)

    def compare(node: exp.Expr, context: Context) -> exp.Expr | None:
        if operations.compared_json(node):
            sql = writer(node, context)
            return sql.computed(reading.compare(sql))
        is_plain = isinstance(node.expression, exp.Literal | exp.Placeholder | exp.Column)
        is_filter = isinstance(node, exp.EQ) and TEXT_OF.is_on(node.this) and only_filters(node)
        if not (is_plain and is_filter) or is_long(node.this) or is_long(node.expression):
            return None
        sql = writer(node, context)
        return sql.computed(reading.filter_by_text(sql, node.this, node.expression))

    def parse(node: exp.Cast, context: Context) -> exp.Expr | None:
        if not (type_of(node).is_json and type_of(node.this).is_text):
            return None
        sql = writer(node, context)
        return sql.computed(building.parse(sql, node.this))

    return [
        *(table_rule(name, why, table) for (name, why), table in _RULES.items()),
        Rule("json-equality", "equal JSON may differ as text", (*EQUALITIES, "nullif"), compare),
        Rule("json-cast", "text must be checked to be JSON", (exp.Cast,), parse),
    ]


def row_sources(writer: type[JsonWriter]) -> dict[str, SpellRows]:
    """Spell each function that makes rows of JSON, whose argument has been checked."""

    def spell(table: exp.Table, context: Context) -> NativeRows:
        sql, (kind, parts) = writer(table, context), EXPANSIONS[table.name]
        each = sql.rows(Value(sql.operand(table.expressions[0])), kind)
        numbered = {(table.alias, name) for name in table.alias_column_names[len(parts) :]}
        reads = {(it.table, it.name) for it in nodes_of(table.root(), exp.Column)}
        if kind == "object" and numbered & reads:
            sql.refuse("number the members of a JSON object", "sort them by key")
        spelt = {"key": each.key, "json": sql.json(each.value), "text": sql.text(each.value)}
        templates = [*map(spelt.__getitem__, parts), f"{each.index} + 1"]
        columns = [repoint(sql.computed(it), each.value.row, table.alias) for it in templates]
        return NativeRows(sql.computed(each.source), columns)

    return dict.fromkeys(EXPANSIONS, spell)
