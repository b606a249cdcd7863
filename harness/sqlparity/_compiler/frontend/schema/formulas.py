"""Reads the types, checks and defaults in a definition."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.catalog import Catalog, ColumnDef, Counter, Formula, TableDef, TypeDef
from sqlparity._compiler.collations import BINARY_COLLATIONS, Collation
from sqlparity._compiler.facts import UNKNOWN
from sqlparity._compiler.frontend.names.bind import bind_check, bind_column_value
from sqlparity._compiler.frontend.names.expressions import resolve_type
from sqlparity._compiler.frontend.parsing.parse import tree_of
from sqlparity._compiler.frontend.parsing.source import Source, name_of, stored_name
from sqlparity._compiler.frontend.schema.actions import Reader, unsupported
from sqlparity._compiler.frontend.schema.naming import sequence_name
from sqlparity._compiler.frontend.types.datatypes import TEXT, sql_type
from sqlparity._compiler.frontend.types.digits import outsizes_bare
from sqlparity._compiler.identifiers import quoted_name
from sqlparity._core.errors import InvalidSqlError, Location, RefusalError
from sqlparity._core.scripts import Statement
from sqlparity._core.targets import Target
from sqlparity._core.types import INTEGER_BITS, Kind, SqlType
from sqlparity._syntax import statements as syntax
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.postgres.parser import parse_value
from sqlparity._syntax.postgres.types import SERIALS
from sqlparity._syntax.statements import Expression

_SEQUENCE_OPTIONS = (
    *("START", "INCREMENT", "MINVALUE", "MAXVALUE", "CYCLE", "AS", "SEQUENCE", "OWNED"),
)
_SEQUENCE_BITS = {"smallint": 16, "int2": 16, "integer": 32, "int": 32, "int4": 32}
_NEXTVAL = re.compile(r"NEXTVAL\s*\(\s*('(?:[^']|'')*')\s*(?:::\s*REGCLASS\s*)?\)", re.IGNORECASE)


def read_type(reader: Reader, source: Source, written: Expression) -> TypeDef:
    """Read the name of a type. A built-in one comes back as a domain without constraints."""
    base, definition = resolve_type(tree_of(source, written), reader.catalog)
    return definition or TypeDef(base)


def type_under(definition: TypeDef) -> SqlType:
    """Return the built-in type of a domain or enum."""
    return sql_type(definition.base) if isinstance(definition.base, exp.DataType) else UNKNOWN


def read_column_type(
    reader: Reader, source: Source, written: Expression, table: TableDef, column: ColumnDef
) -> ColumnDef:
    """Give a column its type."""
    column = replace(column, type_name=source.text_of(written.span))
    try:
        definition = read_type(reader, source, written)
        base = type_under(definition)
    except RefusalError as error:
        reader.leave_out(f"the type of '{table.name}.{column.name}'", error)
        source.replace(written.span, "text")
        problem = RefusalError(f"'{table.name}.{column.name}' cannot be read: {error.message}")
        return replace(column, problem=problem)
    column = replace(
        column,
        type=base,
        nullable=definition.nullable,
        default=definition.default,
        labels=definition.labels,
        domain=definition if definition.checks or not definition.nullable else None,
    )
    extras = reader.catalog.extras if reader.is_schema else None
    if extras and (table.name, column.name) in extras.caseless:
        column = replace(column, type=TEXT, is_caseless=True)
    if outsizes_bare(base):
        column = replace(column, type=base.bare, declared=base)
    if column.type_name.lower() in SERIALS:
        column = replace(column, nullable=False, counter=own_counter(reader.catalog, table, column))
    return column


def own_counter(
    catalog: Catalog, table: TableDef, column: ColumnDef, options: Iterable[syntax.Unparsed] = ()
) -> Counter:
    """Make the sequence that a serial or identity column brings with it."""
    name = sequence_name(catalog, table, column.name)
    return counter_of(name, column.type.kind, options, catalog.schemas)


def counter_of(
    name: str, kind: Kind, options: Iterable[syntax.Unparsed], schemas: Collection[str] = ()
) -> Counter:
    """Make a sequence of some integer type, by those of its options that decide its numbers."""
    numbers: dict[str, int] = {}
    bits, cycles = INTEGER_BITS.get(kind, 64), False
    for option in options:
        match option.starts(*_SEQUENCE_OPTIONS), option.value:
            case str(word), int(number):
                numbers[word] = number
            case "CYCLE", _:
                cycles = True
            case "AS", syntax.Name() as written:
                bits = _SEQUENCE_BITS.get(written.text.lower(), 64)
            case "SEQUENCE", syntax.Name() as written:
                name = name_of(written, schemas)
            case "OWNED", syntax.Name(owner=syntax.Name()):
                reason = "a sequence cannot be tied to a table here"
                raise unsupported(option, reason, "remove OWNED BY")
    step, limit = numbers.get("INCREMENT", 1), 2 ** (bits - 1)
    lowest = numbers.get("MINVALUE", 1 if step > 0 else -limit)
    highest = numbers.get("MAXVALUE", limit - 1 if step > 0 else -1)
    start = numbers.get("START", lowest if step > 0 else highest)
    return Counter(name, start, step, lowest=lowest, highest=highest, cycles=cycles)


def read_collation(
    reader: Reader, source: Source, collation: syntax.Collation, column: ColumnDef
) -> ColumnDef:
    """Give a column its collation. One whose rules we do not know cannot be read."""
    place, name = collation.name.place, name_of(collation.name)
    if (rules := reader.catalog.collations.get(name)) and (
        column.type.is_text or name in BINARY_COLLATIONS
    ):
        return replace(column, collation=Collation(rules))
    error = RefusalError(f"'{column.name}' has the collation {name}; use COLLATE \"C\"", place)
    reader.leave_out("a collation", error)
    source.replace(collation.span)
    return replace(column, problem=error)


def read_default(
    reader: Reader, source: Source, written: Expression, column: ColumnDef
) -> ColumnDef:
    """Give a column its default."""
    if counter := _drawn_from(reader, source, written.span):
        return replace(column, counter=counter, default=None)
    formula = read_value(reader, source, written, column.type, None)
    return replace(column, counter=None, default=formula)


def read_value(
    reader: Reader, source: Source, written: Expression, wanted: SqlType, table: TableDef | None
) -> Formula:
    """Read a default, or a value that is generated from a row of `table`."""
    try:
        bound = bind_column_value(tree_of(source, written), wanted, table, reader.binder(source))
    except RefusalError as error:
        reader.leave_out("a default or generated value", error)
        source.replace(written.span, "NULL")
        return Formula("NULL", error)
    return Formula(source.text_of(written.span), bound)


def read_check(
    reader: Reader, source: Source, written: Expression, table: TableDef, what: str
) -> Formula:
    """Read a predicate on the rows of a table. `what` names it, should it be left out."""
    try:
        bound = bind_check(tree_of(source, written), table, reader.binder(source))
    except RefusalError as error:
        reader.leave_out(what, error)
        source.replace(written.span, "true")
        return Formula("true", error)
    return Formula(source.text_of(written.span), bound)


def checks_of_type(definition: TypeDef, column: str) -> list[tuple[Source, Expression]]:
    """Write out a domain's or enum's checks for a column."""
    return [value_of(quoted_name(column).join(parts), at) for at, parts in definition.checks]


def value_of(text: str, place: Location) -> tuple[Source, Expression]:
    """Parse a value that the source implies at `place`."""
    source = Source(Statement(text, place))
    return source, parse_value(source.parsed)


def around_value(source: Source, span: syntax.Span) -> tuple[Location, tuple[str, ...]]:
    """Cut the text of a domain's check at each `VALUE`."""
    text, parts, start = source.text[span.start : span.end], [], 0
    for token in tokens(text, Target.POSTGRES):
        if token.word == "VALUE":
            parts.append(text[start : token.start])
            start = token.end
    return span.place, (*parts, text[start:])


def _drawn_from(reader: Reader, source: Source, span: syntax.Span) -> Counter | None:
    """Return the sequence of a default that is `nextval('name')` and nothing more."""
    if not (call := _NEXTVAL.fullmatch(source.parsed.text, span.start, span.end)):
        return None
    literal = call[1][1:-1].removeprefix("public.")
    name = sequence_named(literal.replace("''", "'"))
    if name not in reader.catalog.sequences:
        raise InvalidSqlError(f"unknown sequence '{name}'", source.parsed.locate(call.start(1)))
    source.edit(*call.span(1), f"'{literal}'")
    return replace(reader.catalog.sequences[name], stored="")


def sequence_named(text: str) -> str:
    """Return the catalog's name for the sequence that `nextval` is given the text of."""
    parts = (stored_name(t.name, t.text.startswith('"')) for t in tokens(text, Target.POSTGRES))
    return "".join(parts).removeprefix("public.")
