"""Implicit and explicit conversion, from "CAST and CONVERT"."""

from dataclasses import dataclass, replace

from sqlparity._simulator.common.nodes import Node, not_modelled, quoted
from sqlparity._simulator.tsql import types
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.types import MAX, Column, Family, Type, Value, styles, variants
from sqlparity._simulator.tsql.types.moments import from_seconds, local_seconds, local_time, settled

_DAY_ZERO = "timestamp '1900-01-01'"
_LARGEST_REAL = "3.4028235e38"
_MONEY_RANGES = {
    "smallmoney": ("-214748.3648", "214748.3647"),
    "money": ("-922337203685477.5808", "922337203685477.5807"),
}


@dataclass(frozen=True)
class Conversion:
    """How a conversion was asked for. A `lenient` one gives NULL for a value that does not fit."""

    node: Node
    explicit: bool = False
    lenient: bool = False
    style: int | None = None

    def clash(self, source: Type, target: Type) -> Exception:
        if self.explicit:
            return reject(529, f"{source.name} cannot be converted to {target.name}", self.node)
        return reject(206, f"{source.name} is incompatible with {target.name}", self.node)

    def require_explicit(self, source: Type, target: Type) -> None:
        if not self.explicit:
            raise reject(257, f"{source.name} needs CONVERT to become {target.name}", self.node)

    def unknown(self, source: Type, target: Type) -> Exception:
        return not_modelled(f"this conversion of {source.name} to {target.name}", self.node)


def implicitly(value: Value, target: Type, node: Node) -> Value:
    """Convert as an operator or a function does with its operand."""
    return value if value.type is target else convert(value, target, Conversion(node))


def convert(value: Value, target: Type, how: Conversion) -> Value:
    """Convert a value to `target`."""
    if value.type == target and how.style is None:
        return value
    if value.type.family is Family.NULL:
        return Value(f"NULL::{target.storage}", target)
    if Family.VARIANT in (value.type.family, target.family):
        return _of_variants(value, target, how)
    if not (value.type.is_comparable and target.is_comparable):
        return Value(_of_large_types(value, target, how), target)
    builders = {
        Family.TEXT: _to_text,
        Family.TEMPORAL: _to_temporal,
        Family.GUID: _to_guid,
        Family.BINARY: _to_binary,
    }
    build = _to_number if target.is_number else builders[target.family]
    return Value(build(value, target, how), target)


def _of_variants(value: Value, target: Type, how: Conversion) -> Value:
    if target == types.ANY_VARIANT:
        if not variants.can_hold(value.type):
            raise reject(206, f"sql_variant cannot hold this {value.type.name}", how.node)
        return variants.tagged(value)
    if target.base or value.type.family is not Family.VARIANT:
        raise not_modelled("sql_variant beside a value of another type", how.node)
    how.require_explicit(value.type, target)
    if not value.type.base:
        return variants.untagged(value, target, lambda held: convert(held, target, how))
    return convert(Value(value.sql, value.type.base), target, how)


def _of_large_types(value: Value, target: Type, how: Conversion) -> str:
    """Convert from or to `text`, `ntext`, `image` or `xml`."""
    source = value.type
    plain, wanted = Value(value.sql, source.modern), target.modern
    families = {plain.type.family, wanted.family}
    if families == {Family.XML, Family.BINARY} or (Family.XML in families and how.style):
        raise how.unknown(source, target)
    if families == {Family.XML, Family.TEXT} and target == types.XML:
        return f"tsql.text_to_xml({value.sql}, {how.lenient})"
    if source == types.XML and target.is_text:
        how.require_explicit(source, target)
        whole = f"tsql.whole_text({value.sql}, {target.size}, 6354, {how.lenient})"
        return convert(Value(whole, Type("nvarchar", MAX)), target, how).sql
    if target == types.IMAGE and source.name in ("char", "varchar"):
        return styles.text_as_bytes(value, None, how.node)
    if len(families) > 1:
        raise how.clash(source, target)
    return convert(plain, wanted, how).sql


def assign(value: Value, column: Column, node: Node) -> str:
    """Convert for storing, where to lose anything but trailing spaces is an error."""
    target = column.type
    if value.type.family is Family.LARGE and target.family is value.type.modern.family:
        value = replace(value, type=value.type.modern)
    is_longer = value.type.family is target.family and value.type.size > target.size
    if is_longer and target.family in (Family.TEXT, Family.BINARY):
        name = f", {quoted(column.name)}" if target.is_text else ""
        value = Value(f"tsql.stored({value.sql}, {target.size}{name})", value.type)
    return implicitly(value, target, node).sql


def _to_number(value: Value, target: Type, how: Conversion) -> str:
    source, sql = value.type, value.sql
    if source.is_text:
        return _text_to_number(value, target, how)
    if source.counts_days:
        how.require_explicit(source, target)
        days = f"(extract(epoch FROM {sql} - {_DAY_ZERO}) / 86400)"
        sql = f"round({days})" if target.family is Family.INTEGER else days
        source = Type("decimal", types.MAX_PRECISION, 20)
    elif source.family is Family.BINARY:
        return _binary_to_number(value, target, how)
    elif not source.is_number:
        raise how.clash(source, target)
    if target.family is Family.BIT:
        return f"({sql} <> 0)::integer::smallint"
    if target.family is Family.INTEGER:
        return _to_integer(sql, source, target, how)
    if target.family is Family.FLOAT:
        return _to_float(sql, source, target, how)
    return _to_exact(sql, source, target, how)


def _binary_to_number(value: Value, target: Type, how: Conversion) -> str:
    whole = f"tsql.binary_to_integer({value.sql}, {target.fixed_bytes})"
    match target.family:
        case Family.INTEGER:
            return f"{whole}::{target.storage}"
        case Family.MONEY:
            return f"({whole} * 0.0001)"
        case Family.BIT if value.type.size == 1:
            return f"sign({whole})::smallint"
        case Family.FLOAT:
            raise how.clash(value.type, target)
    raise how.unknown(value.type, target)


def _to_integer(sql: str, source: Type, target: Type, how: Conversion) -> str:
    if source.family in (Family.BIT, Family.INTEGER):
        if source.rank <= target.rank:
            return f"{sql}::{target.storage}"
        overflow = 8115 if source.name == "bigint" else 220
    else:
        sql = f"{'round' if source.family is Family.MONEY else 'trunc'}({sql})"
        overflow = 232 if source.family is Family.FLOAT and target.name != "bigint" else 8115
        if source.name == "money" and target.name != "bigint":
            overflow = 232 if target == types.TINYINT else 237
    if how.lenient or overflow != 8115 or target.name == "tinyint":
        low, high = types.INTEGER_RANGES[target.name]
        told = f", 'Arithmetic overflow error for data type {target.name}, value = %s.'"
        ending = f"{how.lenient}{told if overflow == 220 else ''}"
        sql = f"tsql.within({sql}, {low}, {high}, {overflow}, {ending})"
    return f"{sql}::{target.storage}"


def _to_exact(sql: str, source: Type, target: Type, how: Conversion) -> str:
    # The range of money does not fill its first digit.
    room = target.size - target.scale - (target.family is Family.MONEY)
    if source.family is Family.FLOAT:
        sql = f"tsql.exact({sql})"
    elif source.scale <= target.scale and source.size - source.scale <= room:
        return sql if source.storage == "numeric" else f"{sql}::numeric"
    if target.family is Family.MONEY:
        low, high = _MONEY_RANGES[target.name]
        return f"tsql.within(round({sql}, {target.scale}), {low}, {high}, 8115, {how.lenient})"
    if how.lenient or source.name in ("int", "decimal", "numeric"):
        high = f"{'9' * target.size}e-{target.scale}"
        kind = "int" if source.name == "int" else "numeric"
        told = f"Arithmetic overflow error converting {kind} to data type numeric."
        ending = f"{how.lenient}, '{told}'"
        sql = f"tsql.within(round({sql}, {target.scale}), -{high}, {high}, 8115, {ending})"
    return f"{sql}::numeric({target.size}, {target.scale})"


def _text_to_number(text: Value, target: Type, how: Conversion) -> str:
    sql = f"{text.sql}, '{text.type.varying().name}'"
    match target.family:
        case Family.BIT:
            return f"tsql.text_to_bit({sql}, {how.lenient})"
        case Family.INTEGER:
            low, high = types.INTEGER_RANGES[target.name]
            arguments = f"{sql}, '{target.name}', {low}, {high}, {how.lenient}"
            return f"tsql.text_to_integer({arguments})::{target.storage}"
        case Family.FLOAT:
            return _to_float(f"tsql.text_to_float({sql}, {how.lenient})", types.FLOAT, target, how)
    is_small = target.name == "smallmoney"
    read = f"money({text.sql}, {is_small}" if target.family is Family.MONEY else f"decimal({sql}"
    unbounded = replace(text.type.varying(), size=MAX, scale=types.MAX_PRECISION + 1)
    return _to_exact(f"tsql.text_to_{read}, {how.lenient})", unbounded, target, how)


def _to_float(sql: str, source: Type, target: Type, how: Conversion) -> str:
    if how.lenient and source.rank > target.rank:
        sql = f"tsql.within({sql}, -{_LARGEST_REAL}, {_LARGEST_REAL}, 232, true)"
    return f"{sql}::{target.storage}"


def _to_text(value: Value, target: Type, how: Conversion) -> str:
    source = value.type
    sql, length = styles.as_text(value, target, how.style, how.node, lenient=how.lenient)
    if source.is_unicode and not target.is_unicode:
        sql = f"tsql.to_code_page({sql})"
    if length > target.size:
        sql = _shortened(sql, source, target, how)
    is_full = source.is_text and source.is_padded and source.size >= target.size
    return f"rpad({sql}, {target.size})" if target.is_padded and not is_full else sql


def _shortened(sql: str, source: Type, target: Type, how: Conversion) -> str:
    if source.family is Family.INTEGER and source.name != "bigint" and not target.is_unicode:
        return f"tsql.starred({sql}, {target.size})"
    if source.family is Family.BINARY and how.style:
        return f"left({sql}, {target.size - target.size % 2})"
    if not source.is_number and source.family is not Family.GUID:
        return f"left({sql}, {target.size})"
    narrow = {Family.FLOAT: 232, Family.MONEY: 234, Family.GUID: 8170}
    number = 8115 if target.is_unicode else narrow.get(source.family, 8115)
    return f"tsql.whole_text({sql}, {target.size}, {number}, {how.lenient})"


def _to_temporal(value: Value, target: Type, how: Conversion) -> str:
    if target.name != "datetimeoffset":
        return _to_local_time(value, target, how)
    if value.type.family is Family.BINARY:
        raise how.unknown(value.type, target)
    local = Type("datetime2", scale=target.scale)
    shown = local_seconds(Value(_to_local_time(value, local, how), local))
    if value.type.is_text:
        return f"tsql.from_local({shown}, tsql.written_offset({value.sql}), 8114, {how.lenient})"
    minutes = f"tsql.offset_of({value.sql})" if value.type.name == "datetimeoffset" else "0"
    return f"tsql.from_local({shown}, {minutes}, 242, {how.lenient})"


def _to_local_time(value: Value, target: Type, how: Conversion) -> str:
    source = value.type
    if source.is_number and target.counts_days:
        moment = f"tsql.days_to_moment({value.sql}::float8, {how.lenient})"
        return settled(moment, target, 242, lenient=how.lenient)
    if source.family is not Family.TEMPORAL:
        return from_seconds(_read_seconds(value, target, how), target, 242, lenient=how.lenient)
    if {source.name, target.name} == {"date", "time"}:
        raise how.clash(source, target)
    if source.name == "datetimeoffset" and how.style:
        raise how.unknown(source, target)
    if target.name == "date":
        return f"{local_time(value)}::date"
    is_exact = source.scale <= target.scale and source != types.DATETIME
    if is_exact and not (target.counts_days or target.counts_seconds):
        return f"{local_time(value)}::{target.storage}"
    seconds = local_seconds(value)
    if source.scale > target.scale and target != types.SMALLDATETIME:
        step = "1 / 300.0" if target.counts_days else f"1e-{target.scale}"
        is_known = target.name in (source.name, "datetime2")
        seconds = f"tsql.with_room_to_round({seconds}, {step}, {target.name == 'time'}, {is_known})"
    return from_seconds(seconds, target, 242, lenient=how.lenient)


def _read_seconds(value: Value, target: Type, how: Conversion) -> str:
    source, sql = value.type, value.sql
    if source.is_text:
        style = styles.reading_style(how.style, how.node)
        names = f"'{source.varying().name}', '{target.name}'"
        return f"tsql.text_to_seconds({sql}, {names}, {target.scale}, {style}, {how.lenient})"
    if source.family is not Family.BINARY:
        raise how.clash(source, target)
    if not target.counts_days:
        how.require_explicit(source, target)
    return f"tsql.binary_to_seconds({sql}, '{target.name}')"


def _to_guid(value: Value, target: Type, how: Conversion) -> str:
    if value.type.is_text:
        return f"tsql.text_to_guid({value.sql}, {how.lenient})"
    if value.type.family is Family.BINARY:
        return f"tsql.binary_to_guid({value.sql})"
    raise how.clash(value.type, target)


def _to_binary(value: Value, target: Type, how: Conversion) -> str:
    source, sql = value.type, value.sql
    if source.is_text:
        how.require_explicit(source, target)
        sql = styles.text_as_bytes(value, how.style, how.node, lenient=how.lenient)
    elif source.family is Family.GUID:
        sql = f"tsql.guid_bytes(uuid_send({sql}))"
    elif source.family in (Family.BIT, Family.INTEGER, Family.MONEY) or source.counts_days:
        if source.counts_days:
            how.require_explicit(source, target)
            sql = f"tsql.{source.name}_bits({sql})"
        sql = f"({sql} * 10000)::bigint" if source.family is Family.MONEY else sql
        width = target.size if target.is_padded else min(target.size, source.fixed_bytes)
        return f"tsql.integer_to_binary({sql}, {source.fixed_bytes}, {width})"
    elif source.family is not Family.BINARY:
        raise how.unknown(source, target)
    if target.is_padded:
        sql = f"({sql} || decode(repeat('00', {target.size}), 'hex'))"
    return sql if target.size == MAX else f"substr({sql}, 1, {target.size})"


def to_any_text(value: Value, node: Node, *, unicode: bool = False) -> Value:
    """Convert an operand of a string function to text that is just long enough."""
    if value.type.modern.is_text:
        return replace(value, type=value.type.modern)
    if value.type.base or not value.type.is_comparable:
        number = 206 if value.type == types.IMAGE else 257
        raise reject(number, f"{value.type.name} does not become text by itself", node)
    target = Type("nvarchar" if unicode else "varchar", MAX)
    if value.type.family is Family.NULL:
        return implicitly(value, replace(target, size=1), node)
    sql, length = styles.as_text(value, target, None, node)
    return Value(sql, target.varying(length))
