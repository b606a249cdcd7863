"""What each construct makes of a long operand (adlob/SQL-semantics-and-LOBs.html).

It takes it whole, or compares its beginning under the assumption `long keys`, or narrows it to a
VARCHAR2 or a RAW under `text length`. The rules and the finder of assumptions both ask here.
"""

from sqlglot import exp

from sqlparity._compiler.analysis.constructs import EXTREMES, ORDERINGS, compared, usual_name
from sqlparity._compiler.catalog import TABLE, TableDef
from sqlparity._compiler.facts import facts, has_facts, type_of
from sqlparity._compiler.frontend.types.calls import arguments, call_name
from sqlparity._compiler.frontend.types.constants import text_of
from sqlparity._compiler.frontend.types.derived import longest_text
from sqlparity._compiler.frontend.types.predicates import compared_query
from sqlparity._compiler.frontend.types.sizes import is_long
from sqlparity._compiler.trees import from_items
from sqlparity._core.types import SHORT_CHARACTERS, Kind
from sqlparity._syntax.queries.walks import nodes_of, own_nodes

# These take a CLOB as their first operand, and give one if they give text.
TAKE_LONG = frozenset(
    {"length", "substr", "left", "right", "strpos", "starts_with", "split_part", "overlay"}
    | {"replace", "lower", "upper", "btrim", "ltrim", "rtrim", "lpad", "rpad", exp.Like}
    | {"regexp_like", "regexp_count", "regexp_instr", "regexp_substr", "regexp_replace"}
)
_TAKE_SHORT = frozenset(
    {*ORDERINGS, *EXTREMES, "string_agg", "lag", "lead", "first_value", "last_value", "nth_value"}
    | {"md5", "translate", "reverse", "initcap", "ascii", "repeat", "octet_length"}
)


def is_long_scalar(value: exp.Expr) -> bool:
    """Tell a long text or bytea from JSON and arrays, which have rules of their own."""
    return is_long(value) and not type_of(value).is_carried


def is_joined_whole(node: exp.Expr) -> bool:
    """Tell a `string_agg` that can be written for a CLOB."""
    if call_name(node) != "string_agg" or _is_windowed(node):
        return False
    return text_of(arguments(node)[1]) is not None


def is_picked_whole(node: exp.Expr) -> bool:
    """Tell a `min` or `max` that can be written for a CLOB."""
    is_extreme = call_name(node) in ("min", "max") and not _is_windowed(node)
    return is_extreme and _is_worth_keeping_whole(arguments(node)[0])


def cut_operands(node: exp.Expr) -> list[exp.Expr]:
    """List the operands of which `<` or one of its kin compares only the beginning."""
    given = compared(node) if isinstance(node, ORDERINGS) and not compared_query(node) else []
    if not any(is_long_scalar(each) and not _is_from_document(each) for each in given):
        return []
    # A character may take two of a CLOB's units.
    return [it for it in given if 2 * _most_characters(it) >= SHORT_CHARACTERS]


def is_grouped_whole(key: exp.Expr) -> bool:
    """Tell a key of GROUP BY for which `min` can stand once the groups are made."""
    group = key.parent
    if not (isinstance(group, exp.Group) and group.parent and _is_worth_keeping_whole(key)):
        return False
    return "grouping" not in map(call_name, own_nodes(group.parent))


def deciding_table(key: exp.Expr, select: exp.Expr) -> TableDef | None:
    """Find the table of a column that is grouped together with that table's primary key."""
    if not (isinstance(key, exp.Column) and isinstance(key.parent, exp.Group)):
        return None
    items = (each for each in from_items(select) if each.alias == key.table)
    table = next(map(TABLE.get, items), None)
    grouped = {each.name for each in key.parent.expressions if each.text("table") == key.table}
    return table if table and table.primary_key and grouped >= set(table.primary_key) else None


def narrowed_operands(node: exp.Expr) -> list[exp.Expr]:
    """List the long operands that a call or an operator takes as short ones."""
    given = arguments(node) if call_name(node) else list(filter(has_facts, node.iter_expressions()))
    long = list(filter(is_long_scalar, given))
    if not long or is_joined_whole(node) or is_picked_whole(node) or cut_operands(node):
        return []
    construct = usual_name(node) or type(node)
    if type_of(long[0]).kind is Kind.BYTEA:
        is_taken = construct in (*_TAKE_SHORT, exp.DPipe) and construct != "octet_length"
        return long if is_taken else []
    if construct in (*TAKE_LONG, exp.ILike):
        return [each for each in long if each is not given[0]]
    is_padded = construct is exp.Cast and type_of(node).kind is Kind.CHAR
    return long if is_padded or construct in _TAKE_SHORT else []


def can_be_generated(formula: exp.Expr) -> bool:
    """A virtual column is no LOB, calls no package to compare one, and must not raise for one."""
    uses = (each for node in formula.walk() for each in (*narrowed_operands(node), *compared(node)))
    return not is_long(formula) and not any(map(is_long, uses))


def _most_characters(value: exp.Expr) -> int:
    return longest_text(facts(value)) or SHORT_CHARACTERS


def _is_windowed(call: exp.Expr) -> bool:
    whole = call.parent if isinstance(call.parent, exp.Filter) else call
    return isinstance(whole.parent, exp.Window) and whole.arg_key == "this"


def _is_worth_keeping_whole(value: exp.Expr) -> bool:
    return is_long(value) and type_of(value).is_text and not _is_from_document(value)


def _is_from_document(value: exp.Expr) -> bool:
    """Tell a text that is long only because its JSON or array is. Most are short."""
    tables = filter(None, map(TABLE.get, nodes_of(value.root(), exp.Table)))
    origins = [
        column.type
        for table in tables
        for column in table.columns
        if (table.name, column.name) in facts(value).columns and column.type.is_long
    ]
    return bool(origins) and all(each.is_carried for each in origins)
