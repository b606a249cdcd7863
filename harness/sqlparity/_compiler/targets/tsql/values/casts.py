"""Casts on SQL Server: those of the source, and those that give a result its type."""

from sqlglot import exp

from sqlparity._compiler.facts import facts, has_facts, type_of, with_facts_of
from sqlparity._compiler.frontend.types.digits import covering, digits_of
from sqlparity._compiler.frontend.types.overloads import MOMENTS
from sqlparity._compiler.rewrite.build import wrap
from sqlparity._compiler.rewrite.rules import Context, needing_node, rule
from sqlparity._compiler.rewrite.templates import cast, render
from sqlparity._compiler.rewrite.values import casts
from sqlparity._compiler.rewrite.values.bytes import bytes_of_text
from sqlparity._compiler.targets.tsql.types import (
    BINARY_COLLATION,
    column_type,
    decimal_type,
    numeric_type,
)
from sqlparity._compiler.targets.tsql.values.numbers import fixed_point
from sqlparity._compiler.trees import branches
from sqlparity._core.types import INTEGER_BITS, Kind


def _trimmed(text: str) -> str:
    """Trim the zeros after a decimal point, and then the point. `#` shields the front."""
    return f"SUBSTRING(TRIM(N'.', TRIM(N'0', N'#' + {text})), 2, 50)"


_FRACTION = _trimmed("N'.' + RIGHT(CAST(1000000 + DATEPART(microsecond, :x) AS NVARCHAR(7)), 6)")
_TIMESTAMP = f"CONVERT(NVARCHAR(19), :x, 120) + {_FRACTION}"
_PRINTED = {
    Kind.BOOLEAN: "CASE :x WHEN 1 THEN N'true' WHEN 0 THEN N'false' END",
    Kind.SMALLINT: "CAST(:x AS NVARCHAR(6))",
    Kind.INT: "CAST(:x AS NVARCHAR(11))",
    Kind.BIGINT: "CAST(:x AS NVARCHAR(20))",
    Kind.DATE: "CONVERT(NVARCHAR(10), :x, 23)",
    Kind.TIME: f"CONVERT(NVARCHAR(8), :x, 108) + {_FRACTION}",
    Kind.TIMESTAMP: _TIMESTAMP,
    Kind.TIMESTAMPTZ: f"{_TIMESTAMP} + N'+00'",
    Kind.UUID: "LOWER(CAST(:x AS NVARCHAR(36)))",
}


def _printed(value: exp.Expr) -> exp.Expr | None:
    kind = type_of(value).kind
    if kind is not Kind.DECIMAL:
        return render(_PRINTED[kind], x=value) if kind in _PRINTED else None
    digits, text = digits_of(facts(value)), "CAST(:x AS NVARCHAR(41))"
    exact = value if isinstance(value, exp.Column) else cast(value, decimal_type(digits))
    return render(text if digits.fixed or not digits.scale else _trimmed(text), x=exact)


to_text = casts.to_text(_printed, "LEFT(:x, :n)")

# SQL Server reads a text without digits as 0 or the year 1900, and ignores what follows a UUID.
_NO_DIGIT = ":x NOT LIKE N'%[0-9]%'"
_MISREAD = {
    **dict.fromkeys(INTEGER_BITS, f"{_NO_DIGIT} OR :x LIKE N'%[-+] %'"),
    **dict.fromkeys((Kind.REAL, Kind.DOUBLE), f"{_NO_DIGIT} OR :x LIKE N'%[dD]%'"),
    **dict.fromkeys((*MOMENTS, Kind.TIME), _NO_DIGIT),
    Kind.UUID: "LEN(:x + N'.') > 37 AND :x + N'.' NOT LIKE N'{%}.'",
}


@casts.from_text
def from_text(text: exp.Expr, node: exp.Cast, context: Context) -> exp.Expr:
    is_misread = _MISREAD.get(type_of(node).kind)
    if is_misread and not facts(text).volatile:
        text = render(f"CASE WHEN {is_misread} THEN N'invalid: ' + :x ELSE :x END", x=text)
    return casts.converted(text, node, context)


to_bytes = bytes_of_text(
    "CAST(CAST(CAST(:x AS NVARCHAR(MAX)) COLLATE Latin1_General_100_BIN2_UTF8"
    " AS VARCHAR(MAX)) AS VARBINARY(MAX))",
    rf"LEFT(:x, 2) COLLATE {BINARY_COLLATION} = N'\x'",
    "CONVERT(VARBINARY(MAX), STUFF(:x, 1, 2, N''), 2)",
    takes_long=True,
)


@casts.to_number
def to_number(value: exp.Expr, node: exp.Cast, context: Context) -> exp.Expr:
    given, wanted = type_of(node.this), type_of(node)
    if given.is_float and wanted.kind is Kind.DECIMAL:
        value = with_facts_of(_significant(value), value, floating=True)
    if given.kind is Kind.DECIMAL and wanted.is_integer:
        value = cast(fixed_point(value, 0), "NUMERIC(38, 0)")
    elif wanted.precision is not None:
        value = fixed_point(value, wanted.scale or 0)
    return casts.converted(value, node, context)


def _significant(value: exp.Expr) -> exp.Expr:
    if type_of(value).kind is not Kind.REAL:
        return value
    places = f"{casts.SIGNIFICANT_DIGITS[Kind.REAL] - 1} - CAST(FLOOR(LOG10(ABS(:x))) AS INT)"
    return render(f"CASE WHEN :x = 0 THEN 0 ELSE ROUND(CAST(:x AS FLOAT), {places}) END", x=value)


def as_type_of(node: exp.Expr, value: exp.Expr) -> exp.Expr:
    """Cast a lowered value to the type of a source node, where SQL Server would find another."""
    known = facts(node)
    spelling = numeric_type(known) if known.type.kind is Kind.DECIMAL else column_type(known.type)
    return cast(value, spelling) if spelling else value


def _is_decimal(node: exp.Expr) -> bool:
    return has_facts(node) and type_of(node).kind is Kind.DECIMAL


@needing_node(_is_decimal)
@rule("result-scale", "Babelfish guesses the scale of a computed decimal, and cuts off the rest")
def state_result_scales(tree: exp.Expr, _: Context) -> exp.Expr | None:
    """Cast each computed decimal of the output to the type that SQL Server gives it anyway."""
    if not isinstance(tree, exp.Select | exp.SetOperation):
        return None
    changed = False
    for outputs in zip(*(select.expressions for select in branches(tree)), strict=False):
        values = [each.unalias() for each in outputs]
        if all(map(has_facts, values)) and _is_computed_decimal(values):
            spelling = decimal_type(covering([digits_of(facts(each)) for each in values]))
            for value in values:
                changed |= _cast_unless_it_is(value, spelling)
    return tree if changed else None


def _is_computed_decimal(values: list[exp.Expr]) -> bool:
    known = [facts(each) for each in values]
    if any(each.floating for each in known):
        return False
    is_plain = len(values) == 1 and (known[0].digits is None or values[0].is_number)
    return not is_plain and any(map(_is_decimal, values))


def _cast_unless_it_is(value: exp.Expr, spelling: str) -> bool:
    if isinstance(value, exp.Cast) and value.to.args.get("kind") == spelling:
        return False
    wrap(value, lambda each: with_facts_of(cast(each, spelling), each))
    return True
