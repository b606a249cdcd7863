"""`CREATE SEQUENCE` and `ALTER SEQUENCE`, from the pages of those names."""

from collections.abc import Sequence

from sqlparity._simulator.common.nodes import not_modelled
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.objects import DBO, new_key, object_key
from sqlparity._simulator.tsql.statements.definitions.entries import Generator, unused_storage
from sqlparity._simulator.tsql.statements.definitions.identities import whole_range
from sqlparity._simulator.tsql.statements.trees import declared_type, object_name
from sqlparity._simulator.tsql.types import BIGINT, Action, Family, Scope, Type
from sqlparity._syntax import statements as syntax
from sqlparity._syntax.statements import Unparsed

_NUMBERED = ("START WITH", "RESTART WITH", "INCREMENT BY", "MINVALUE", "MAXVALUE")
_PLAIN = ("CYCLE", "NO CYCLE", "RESTART", "NO MINVALUE", "NO MAXVALUE")


def create_sequence(statement: syntax.CreateSequence, scope: Scope) -> Action:
    name, catalog = object_name(statement.name), scope.context.catalog
    key = new_key(name, catalog, statement.name.place)
    number = declared_type(statement.type, catalog) if statement.type else BIGINT
    if number.family not in (Family.INTEGER, Family.DECIMAL) or number.scale:
        raise reject(11702, "a sequence must be of an integer type", statement.name)
    options = dict(zip(("MINVALUE", "MAXVALUE"), _bounds(number), strict=True))
    options |= _options(statement.options, number)
    low, high, start = options["MINVALUE"], options["MAXVALUE"], options.get("START WITH")
    if low >= high:
        raise reject(11705, "the minimum must be less than the maximum", statement.name)
    if start is not None and not low <= start <= high:
        raise reject(11703, "the start must lie between the minimum and maximum", statement.name)
    if start is None and whole_range(number) != _bounds(number):
        raise not_modelled("a sequence beyond 64 bits", statement)
    sql = unused_storage(f"sequence {key}", catalog)
    entry = Generator(
        key, name=name.name, schema=name.schema or DBO, kind="SO", sql=sql, type=number
    )
    return Action(f"CREATE SEQUENCE {sql} {_spelled(options)}", catalog.with_entry(entry))


def alter_sequence(statement: syntax.Alter, scope: Scope) -> Action:
    name, catalog = object_name(statement.name), scope.context.catalog
    sequence = catalog.find(object_key(name, catalog), Generator)
    if sequence is None:
        raise reject(15151, f"there is no sequence '{name}'", statement.name)
    options = _options(
        [each for each in statement.changes if isinstance(each, Unparsed)], sequence.type
    )
    if "START WITH" in options:
        raise reject(11710, "ALTER SEQUENCE takes no START WITH", statement.name)
    if "RESTART WITH" in options:
        options["START WITH"] = options["RESTART WITH"]
    return Action(f"ALTER SEQUENCE {sequence.sql} CACHE 1 {_spelled(options)}")


def _bounds(number: Type) -> tuple[int, int]:
    (low, high), (least, most) = whole_range(number), whole_range(BIGINT)
    return max(low, least), min(high, most)


def _options(written: Sequence[Unparsed], number: Type) -> dict[str, int]:
    options, (low, high) = {}, _bounds(number)
    for option in written:
        name = option.starts(*_NUMBERED, *_PLAIN)
        value = option.value if isinstance(option.value, int) else 0
        if name == "INCREMENT BY" and not value:
            raise reject(11700, "the increment of a sequence cannot be zero", option)
        if not name or name in options or not (low <= value <= high or name == "INCREMENT BY"):
            raise not_modelled("a sequence with these options", option)
        if name in ("NO MINVALUE", "NO MAXVALUE"):
            name, value = name.removeprefix("NO "), low if "MIN" in name else high
        options[name] = value
    return options


def _spelled(options: dict[str, int]) -> str:
    return " ".join(f"{name} {n}" if name in _NUMBERED else name for name, n in options.items())
