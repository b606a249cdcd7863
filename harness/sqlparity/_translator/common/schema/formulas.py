"""What PostgreSQL will store or index: only a value that no setting and no clock can change."""

from sqlglot import exp

from sqlparity._core.errors import RefusalError
from sqlparity._core.types import Kind
from sqlparity._syntax.tokens import words
from sqlparity._translator.common.schema.drafts import Draft
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.values import Value

# The source's functions whose translations are immutable, unless they convert an argument.
_OF_TEXT = words("""
    LEN LENGTH CHARINDEX PATINDEX INSTR UNICODE UPPER LOWER INITCAP TRIM LTRIM RTRIM LEFT RIGHT
    SUBSTR SUBSTRING LPAD RPAD STUFF CONCAT REPLACE TRANSLATE REVERSE REPLICATE SPACE CHAR CHR
    REGEXP_REPLACE JSON_VALUE TO_CHAR
""")
_OF_DATES = words("""
    YEAR MONTH DAY DATEPART DATEADD DATEDIFF DATETRUNC EOMONTH DATEFROMPARTS ADD_MONTHS LAST_DAY
    MONTHS_BETWEEN
""")
_OTHERS = words("""
    COALESCE NULLIF ISNULL IIF CHOOSE NVL NVL2 DECODE GREATEST LEAST TO_NUMBER
    ABS SIGN CEIL CEILING FLOOR ROUND TRUNC MOD POWER SQRT SQUARE EXP LN LOG LOG10 PI BITAND
    SIN COS TAN ASIN ACOS ATAN ATN2 ATAN2 DEGREES RADIANS
""")
_FUNCTIONS = _OF_TEXT | _OF_DATES | _OTHERS
_MOST_ARGUMENTS = {"TO_CHAR": 1, "TO_NUMBER": 1, "INSTR": 3}
# In a formula, PostgreSQL finds no collation to change the case of a constant by.
_FOLDED_ARGUMENT = {"UPPER": 0, "LOWER": 0, "INITCAP": 0, "CHARINDEX": 1}
_PLAIN_KINDS = (Kind.BOOLEAN, Kind.SMALLINT, Kind.INT, Kind.BIGINT, Kind.UUID, Kind.UNKNOWN)


def storable(node: exp.Expr, draft: Draft, what: str) -> Value:
    """Translate the formula of a column or an index."""
    value = draft.scope.value(node)
    if not _is_storable(node, draft.scratch_scope):
        reason = f"PostgreSQL may not store {what} that reads the clock or converts by a format"
        raise draft.context.refuse(node, reason, "compute it in a view")
    return value


def _is_storable(node: exp.Expr, scope: Scope) -> bool:
    own = _value(node, scope)
    name, parts = node.name.upper() * isinstance(node, exp.Anonymous), [*node.iter_expressions()]
    if name and (name not in _FUNCTIONS or len(parts) > _MOST_ARGUMENTS.get(name, len(parts))):
        return False
    if own and (isinstance(node, exp.Column) or not parts):
        is_given = bool(own.columns) or own.constant is not None or own.is_null
        return is_given and own.held.kind is not Kind.TIMESTAMPTZ
    operands = [each for each in (_value(it, scope) for it in parts) if each]
    folded = operands[_FOLDED_ARGUMENT.get(name, len(operands)) :][:1]
    if _converts(node, name, own, operands) or any(each.constant is not None for each in folded):
        return False
    return all(_is_storable(each, scope) for each in parts)


def _converts(node: exp.Expr, name: str, own: Value | None, operands: list[Value]) -> bool:
    """Whether it goes through text by a mask or a setting, as rounding a float does too."""
    values = [*operands, own] if own else operands
    has_text = any(each.held.is_text and each.constant is None for each in values)
    if has_text and (name in _OF_DATES or isinstance(node, exp.Extract)):
        return True
    takes_text = has_text or name in _OF_TEXT or isinstance(node, exp.Like)
    if takes_text and any(map(_is_formatted, values)):
        return True
    if not own:
        return False
    from_float = name == "POWER" or any(each.held.is_float for each in operands)
    is_rounded = name == "ROUND" or own.held.kind is Kind.DECIMAL
    return (from_float and is_rounded) or own.held.kind is Kind.TIMESTAMPTZ


def _value(node: exp.Expr, scope: Scope) -> Value | None:
    """A condition has none, nor has a type or a word such as DATEPART's first argument."""
    if isinstance(node, exp.Predicate | exp.Connector | exp.Not | exp.Identifier | exp.DataType):
        return None
    try:
        return scope.value(node)
    except RefusalError:
        return None


def _is_formatted(value: Value) -> bool:
    """Whether it takes a setting or a mask to turn it into text, or text into it."""
    if value.held.kind is Kind.DECIMAL:
        return bool(value.type.scale or value.held.scale)
    return not value.held.is_text and value.held.kind not in _PLAIN_KINDS
