"""Where JSON and arrays stand among the keys of DISTINCT, GROUP BY or UNION, and decide nothing.

Rows that agree on their other keys then have the value from one stored row, and so in one spelling.
"""

from sqlglot import exp

from sqlparity._compiler.analysis.dependencies import Dependencies
from sqlparity._compiler.analysis.origins import Origins, given_columns
from sqlparity._compiler.annotations import WRITTEN_ROW
from sqlparity._compiler.catalog import TABLE, TableDef
from sqlparity._compiler.facts import has_facts, type_of
from sqlparity._compiler.trees import GROUPING_SETS, items_in
from sqlparity._compiler.writes import changed_columns, writes_in, written_table
from sqlparity._syntax.queries.walks import nodes_of

# The aliases by which a stored row is reached, and the name of one of its columns.
_Origin = tuple[tuple[str, ...], str]


def decided_keys(query: exp.Expr) -> list[exp.Expr]:
    """List the carried values by which a query drops or groups rows, that others decide."""
    if isinstance(query, exp.SetOperation):
        return _of_set_operation(query)
    distinct = query.args.get("distinct")
    selected = query.expressions if distinct and not distinct.args.get("on") else []
    grouped = [key for key in items_in(query, "group") if not isinstance(key, GROUPING_SETS)]
    lists = [
        keys for keys in ([e.unalias() for e in selected], grouped) if any(map(_is_carried, keys))
    ]
    if not lists or _joins_on_carried(query.root()):
        return []
    dependencies = Dependencies(query.root())
    return [
        key
        for keys in lists
        for key in filter(_is_carried, keys)
        if dependencies.decide(query, [each for each in keys if not _is_carried(each)], [key])
    ]


def _is_carried(node: exp.Expr) -> bool:
    return has_facts(node) and type_of(node).is_carried


def _joins_on_carried(statement: exp.Expr) -> bool:
    """One of two equal values would be taken to decide the other, whatever its spelling."""
    sides = (
        (each.this, each.expression) for each in nodes_of(statement, exp.EQ) if has_facts(each)
    )
    return any(all(_is_carried(it) and isinstance(it, exp.Column) for it in two) for two in sides)


def _of_set_operation(query: exp.SetOperation) -> list[exp.Expr]:
    columns = [[each.unalias() for each in values] for values in given_columns(query)]
    if not any(_is_carried(value) for values in columns for value in values):
        return []
    origins = Origins()
    found = [[_origin(value, origins) for value in values] for values in columns]
    return [
        value
        for values, own in zip(columns, found, strict=True)
        if any(map(_is_carried, values)) and _is_of_one_row(own, found, query.root())
        for value in values
    ]


def _is_of_one_row(own: list[_Origin], columns: list[list[_Origin]], statement: exp.Expr) -> bool:
    """Tell whether each branch takes a column from one table, beside the key of that row."""
    tables = _stored_tables(statement)
    found = [tables.get(path[-1]) for path, _ in own]
    table, name = found[0], own[0][1]
    if not table or any(each is not table for each in found) or {n for _, n in own} != {name}:
        return False
    writes = (each for each in writes_in(statement) if written_table(each).name == table.name)
    if any(changed_columns(each) & {name, *table.primary_key} for each in writes):
        return False
    wanted = ([(path, key) for path, _ in own] for key in table.primary_key)
    return bool(table.primary_key) and all(each in columns for each in wanted)


def _origin(value: exp.Expr, origins: Origins) -> _Origin:
    path: tuple[str, ...] = ()
    while isinstance(value, exp.Column) and value.table not in path:
        path += (value.table,)
        if not (definitions := origins.definitions_of(value)):
            return path, value.name
        value = exp.Null() if definitions[1:] else definitions[0].unalias()
    return ("",), ""


def _stored_tables(statement: exp.Expr) -> dict[str, TableDef]:
    tables = {
        each.alias: TABLE.of(each)
        for each in nodes_of(statement, exp.Table)
        if TABLE.is_on(each) and each.alias
    }
    for write in writes_in(statement):
        if returning := write.args.get("returning"):
            tables[WRITTEN_ROW.of(returning)] = written_table(write)
    return tables
