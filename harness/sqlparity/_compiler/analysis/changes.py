"""What a script may do to the schema's tables, as far as comparing them afterwards goes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlglot import exp

from sqlparity._compiler.analysis.carried import is_carried
from sqlparity._compiler.analysis.collections import is_in_any_order
from sqlparity._compiler.analysis.dependencies import Dependencies
from sqlparity._compiler.analysis.origins import Origins, given_columns
from sqlparity._compiler.catalog import Bound, Catalog, TableDef
from sqlparity._compiler.facts import facts, has_facts
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.trees import items_in, names_output
from sqlparity._compiler.writes import assignments_of, inserts_of, writes_in, written_table
from sqlparity._core.shapes import Changes, TableColumn
from sqlparity._syntax.queries.walks import nodes_of


def has_side_effects(query: Bound) -> bool:
    """Say whether a query writes in its `WITH`, or moves a sequence."""
    return bool(writes_in(query.tree)) or not _calls(query).isdisjoint({"nextval", "setval"})


def may_change_tables(statement: Bound, catalog: Catalog) -> bool:
    """Say whether a statement writes to a table of a schema, or calls a function that may."""
    tables = {table.name for table in catalog.definitions}
    if any(written_table(write).name in tables for write in writes_in(statement.tree)):
        return True
    # Whatever its own volatility, a function that was not inlined can call one that writes.
    return bool(catalog.functions) and not _calls(statement).isdisjoint(catalog.functions)


def _calls(statement: Bound) -> set[str]:
    return {call_name(call) for tree in statement.trees for call in nodes_of(tree, exp.Anonymous)}


def changes_of(statements: Sequence[exp.Expr], before: Catalog, after: Catalog) -> Changes:
    """Describe the bound statements of a script, and what it made of the catalog."""
    writes = [write for statement in statements for write in writes_in(statement)]
    assigned = [
        ((written_table(write).name, column), value)
        for write in writes
        for column, value in assignments(write)
    ]
    origins = Origins()
    copies = ((column, origins.copied_column(value)) for column, value in assigned)
    random = {column for column, value in assigned if origins.is_random(value)}
    given = {c for c, value in assigned if not (origins.is_random(value) or _is_next(value))}
    return Changes(
        given=frozenset(given),
        random=frozenset(random - given),
        numbered=frozenset(column for column, value in assigned if _is_next(value)),
        blurred=frozenset(c for c, value in assigned if c in random - given and _uses_data(value)),
        inexact=frozenset(c for c, value in assigned if has_facts(value) and facts(value).inexact),
        in_any_order=_collected(assigned, origins),
        copies=tuple((to, origin) for to, origin in copies if origin and origin != to),
        unordered=frozenset(written_table(w).name for w in writes if _inserts_in_any_order(w)),
        replaced=frozenset(t.name for t in before.definitions if not _survives(t, after)),
    )


def assignments(write: exp.Expr) -> Iterator[tuple[str, exp.Expr]]:
    """Yield each column that a write sets or inserts, with each value that it gives it."""
    yield from ((each.this.name, each.expression) for each in assignments_of(write))
    for insert in inserts_of(write):
        columns = zip(insert.this.expressions, given_columns(insert.expression), strict=True)
        yield from ((name.name, value) for name, values in columns for value in values)


def _collected(
    assigned: Sequence[tuple[TableColumn, exp.Expr]], origins: Origins
) -> frozenset[TableColumn]:
    taken = defaultdict(list)
    for column, value in assigned:
        taken[column].append(value)
    return frozenset(
        column
        for column, values in taken.items()
        if is_carried(values[0]) and is_in_any_order(values, origins)
    )


def _uses_data(value: exp.Expr) -> bool:
    return bool(facts(value).columns or facts(value).parameters)


def _is_next(value: exp.Expr) -> bool:
    value = value.unalias()
    return call_name(value.this if isinstance(value, exp.Cast) else value) == "nextval"


def _inserts_in_any_order(write: exp.Expr) -> bool:
    if not isinstance(write, exp.Insert):
        return bool(inserts_of(write))
    query = write.expression
    if not isinstance(query, exp.Query):
        return False
    keys = [ordered.this for ordered in items_in(query, "order")]
    dependencies = Dependencies(write.root())
    if isinstance(query, exp.Select):
        return not dependencies.decide(query, keys, query.expressions)
    return not dependencies.decide_outputs(
        query, frozenset(k.name for k in keys if names_output(k))
    )


def _survives(table: TableDef, after: Catalog) -> bool:
    left = after.relations.get(table.name)
    if not isinstance(left, TableDef) or left.temporary != table.temporary:
        return False
    return left.by_name.keys() >= table.by_name.keys()
