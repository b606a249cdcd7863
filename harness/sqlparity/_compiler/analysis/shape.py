"""The columns and order of a query's answer."""

from functools import partial

from sqlglot import exp

from sqlparity._compiler.analysis.collections import is_in_any_order
from sqlparity._compiler.analysis.origins import Origins, given_columns
from sqlparity._compiler.analysis.rounding import roundings_of
from sqlparity._compiler.annotations import NAME
from sqlparity._compiler.facts import facts
from sqlparity._compiler.frontend.parsing.source import Source
from sqlparity._compiler.trees import items_in, names_output, outputs
from sqlparity._compiler.writes import writes_in
from sqlparity._core.shapes import ACCUMULATED, Ordering, ResultColumn, ResultShape, Rounding
from sqlparity._core.targets import SOURCE
from sqlparity._syntax.lexer import nested_tokens
from sqlparity._syntax.postgres.queries import columns_and_sort_keys


def shape_of(statement: exp.Expr, source: Source) -> ResultShape | None:
    """Describe the rows that a bound query or write returns, if it returns any."""
    if isinstance(statement, exp.Query):
        return _shape_of_query(statement, source)
    returned, origins = given_columns(statement), Origins()
    columns = (_column(origins, values[0], ACCUMULATED, values) for values in returned)
    return ResultShape(tuple(columns)) if returned else None


def _shape_of_query(query: exp.Expr, source: Source) -> ResultShape:
    origins = Origins()
    roundings = roundings_of(query, origins)
    columns = tuple(map(partial(_column, origins), outputs(query), roundings, given_columns(query)))
    if not (order := items_in(query, "order")):
        return ResultShape(columns)
    positions = {column.alias: index for index, column in enumerate(outputs(query))}
    keys = [positions[key.this.name] if names_output(key.this) else None for key in order]
    # Texts that differ only in case may be tied.
    forms = ["lower({})" if facts(key.this).collation.is_caseless else "{}" for key in order]
    if None in keys or set(forms) != {"{}"}:
        keyed_sql = _keyed_sql(source, len(columns), keys, forms, bool(writes_in(query)))
        return ResultShape(columns, Ordering(keyed_sql=keyed_sql))
    return ResultShape(columns, Ordering(tuple(key for key in keys if key is not None)))


def _column(
    origins: Origins, output: exp.Expr, rounding: Rounding, values: list[exp.Expr]
) -> ResultColumn:
    known = facts(output)
    copied = set(map(origins.copied_column, values))
    return ResultColumn(
        NAME.of(output),
        known.type,
        known.inexact,
        rounding,
        known.columns,
        known.parameters,
        copy_of=copied.pop() if len(copied) == 1 else None,
        random=all(map(origins.is_random, values)),
        in_any_order=known.type.is_carried and is_in_any_order(values, origins),
    )


def _keyed_sql(
    source: Source, width: int, keys: list[int | None], forms: list[str], writes: bool
) -> str | None:
    """Add the sort keys to the source's own text, as columns after the others."""
    if (parts := columns_and_sort_keys(source.parsed)) is None:
        return None
    columns, written = parts
    hidden = [source.text_of(span) for span, key in zip(written, keys, strict=True) if key is None]
    numbers = iter(range(width, width + len(hidden)))
    picked = [*range(width), *(next(numbers) if key is None else key for key in keys)]
    head, rest = source.postgres_text(end=columns.end), source.postgres_text(columns.end)
    # A WITH that writes cannot stand in a subquery.
    starts = (
        t.start for t, depth in nested_tokens(head, SOURCE) if not depth and t.word == "SELECT"
    )
    start = next(starts, 0) if writes else 0
    inner = ", ".join([head[start:], *hidden])
    names = ", ".join(f"c{number}" for number in range(width + len(hidden)))
    pairs = zip(["{}"] * width + forms, picked, strict=True)
    chosen = ", ".join(form.format(f"c{number}") for form, number in pairs)
    return f"{head[:start]}SELECT {chosen} FROM ({inner} {rest}\n) AS keyed ({names})"
