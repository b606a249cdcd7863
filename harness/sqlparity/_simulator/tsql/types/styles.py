"""How values are written as text, from the style tables of "CAST and CONVERT"."""

from sqlparity._simulator.common.nodes import Node, not_modelled
from sqlparity._simulator.tsql.types import MAX, Family, Type, Value

# PostgreSQL's `to_char` patterns for the date and the time, with the century.
_DATE_STYLES = {
    101: ("MM/DD/YYYY", ""),
    102: ("YYYY.MM.DD", ""),
    103: ("DD/MM/YYYY", ""),
    104: ("DD.MM.YYYY", ""),
    105: ("DD-MM-YYYY", ""),
    106: ("DD Mon YYYY", ""),
    107: ("Mon DD, YYYY", ""),
    108: ("", "HH24:MI:SS"),
    110: ("MM-DD-YYYY", ""),
    111: ("YYYY/MM/DD", ""),
    112: ("YYYYMMDD", ""),
    120: ("YYYY-MM-DD", "HH24:MI:SS"),
    121: ("YYYY-MM-DD", "HH24:MI:SS"),
    123: ("YYYY-MM-DD", ""),
    126: ("YYYY-MM-DD", "HH24:MI:SS"),
}
_ALIASES = {8: 108, 24: 108, 20: 120, 21: 121, 25: 121, 23: 123}
_SHORT_YEARS = (1, 2, 3, 4, 5, 6, 7, 10, 11, 12)
_DATE_ORDERS = {
    "''": (None, 0, 100, 20, 21, 23, 25, 120, 121, 126, 127, 102, 111, 112, 8, 24, 108),
    "'MDY'": (101, 110),
    "'DMY'": (103, 104, 105),
}
_INTEGER_WIDTHS = {"bit": 1, "tinyint": 4, "smallint": 6, "int": 12, "bigint": 24}
_FLOAT_DIGITS = {1: 8, 2: 16, 3: 17}
_MONEY_PATTERNS = {
    0: "FM999999999999990.00",
    1: "FM999,999,999,999,990.00",
    2: "FM999999999999990.0000",
}


def as_text(value: Value, target: Type, style: int | None, node: Node) -> tuple[str, int]:
    """Return a value as uncut text, and how long that may be."""
    source, sql = value.type, value.sql
    match source.family:
        case Family.TEXT:
            return sql, source.size
        case Family.BIT | Family.INTEGER:
            return f"{sql}::text", _INTEGER_WIDTHS[source.name]
        case Family.DECIMAL:
            return f"round({sql}, {source.scale})::text", 41
        case Family.GUID:
            return f"upper({sql}::text)", 36
        case Family.TEMPORAL:
            return _moment_as_text(value, style, node), 40
        case Family.MONEY if (style or 0) in _MONEY_PATTERNS:
            return f"to_char({sql}, '{_MONEY_PATTERNS[style or 0]}')", 40
        case Family.FLOAT if not style:
            return f"tsql.float_to_text({sql})", 23
        case Family.FLOAT if style in _FLOAT_DIGITS:
            return f"tsql.scientific({sql}, {_FLOAT_DIGITS[style]})", 24
        case Family.BINARY if style in (1, 2):
            prefix = "'0x' || " if style == 1 else ""
            return f"({prefix}upper(encode({sql}, 'hex')))", min(2 * source.size + 2, MAX)
        case Family.BINARY if not style and not target.is_unicode:
            return f"convert_from({sql}, 'WIN1252')", source.size
    raise not_modelled(f"{source.name} as {target.name} in style {style or 0}", node)


def _moment_as_text(value: Value, style: int | None, node: Node) -> str:
    source = value.type
    if style is None:
        style = 0 if source.counts_days else 121
    if style in (0, 100) and source.name not in ("date", "time", "datetimeoffset"):
        return f"tsql.moment_in_style_0({value.sql})"
    full_style = style + 100 if style in _SHORT_YEARS else _ALIASES.get(style, style)
    if full_style not in _DATE_STYLES or style == 123:
        raise not_modelled(f"{source.name} as text in style {style}", node)
    day, time = _DATE_STYLES[full_style]
    day = "" if source.name == "time" else day.replace("YYYY", "YY" if style < 20 else "YYYY")
    time = "" if source.name == "date" else time
    if not day and not time:
        raise not_modelled(f"{source.name} as text in style {style}", node)
    pattern = ('"T"' if style == 126 else " ").join(part for part in (day, time) if part)
    moment = f"(date '1900-01-01' + {value.sql})" if source.name == "time" else value.sql
    digits = 3 if source.counts_days else source.scale
    digits = digits if time and full_style in (121, 126) else 0
    sql = f"tsql.moment_to_text({moment}::timestamp, '{pattern}', {digits}, {style == 126})"
    if source.name == "datetimeoffset" and time:
        return f"({sql} || '{'' if style == 126 else ' '}+00:00')"
    return sql


def date_order(style: int | None, node: Node) -> str:
    """Return the order in which a style reads a date that ends in its year, as a SQL constant."""
    if not style:
        return "'MDY'"
    for order, styles in _DATE_ORDERS.items():
        if style in styles:
            return order
    raise not_modelled(f"reading a date in style {style}", node)


def text_as_bytes(value: Value, style: int | None, node: Node) -> str:
    """Return the bytes that text holds or, in styles 1 and 2, spells."""
    if style in (1, 2):
        return f"tsql.hex_to_binary({value.sql}, '{'0x' if style == 1 else ''}')"
    if style:
        raise not_modelled(f"text as binary in style {style}", node)
    if value.type.is_unicode:
        return f"tsql.utf16({value.sql})"
    return f"convert_to({value.sql}, 'WIN1252')"
