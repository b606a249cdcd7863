"""Finds the table behind a view, a common table or a subquery whose rows a write changes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlglot import exp

from sqlparity._syntax.queries.expressions import is_star
from sqlparity._translator.common.catalog import Column, Relation
from sqlparity._translator.common.forms import read
from sqlparity._translator.common.nodes import bare
from sqlparity._translator.common.scopes import Scope, Source, embedded
from sqlparity._translator.common.standard import sources
from sqlparity._translator.common.standard.selects import outputs
from sqlparity._translator.common.writes import targets

_KEY = "row_key"
_Origin = tuple[Source, Column]


@dataclass(frozen=True)
class Behind:
    """The table, its column for each that is set, and the outputs that now hold its key.

    `shown` has its column for each output, or `None` for one that comes from elsewhere.
    """

    table: Relation
    columns: list[Column]
    key: list[str]
    shown: list[Column | None]


def exposed(holder: exp.Expr, names: Sequence[exp.Expr], scope: Scope) -> Behind:
    """Make the SELECT in a subquery or a common table give the key of its changed table too."""
    context, select, inner = scope.context, holder.this, scope.inner()
    reason = "a write through a query that groups or combines rows is not translated"
    if not isinstance(select, exp.Select) or not select.args.get("from_"):
        raise context.refuse(holder, reason, "write to the table itself")
    if any(map(select.args.get, ("distinct", "group", "having", "connect", "with_"))):
        raise context.refuse(holder, reason, "write to the table itself")
    sources.from_clause(select.args["from_"].this, select.args.get("joins") or [], inner)
    origins = list(_origins(select, inner))
    columns = _outputs(holder, inner) if names else ()
    found = [_origin(name, columns, origins, inner) for name in names]
    owners = [owner for owner, _ in found] or inner.sources
    table = owners[0].relation
    if not table or any(each is not owners[0] for each in owners):
        reason = "a write through a query is translated only if it changes one of its own tables"
        raise context.refuse(holder, reason, "write to the table itself")
    key = targets.row_key(table)
    labels = [f"{_KEY}_{number}" if key[1:] else _KEY for number in range(1, len(key) + 1)]
    for column, label in zip(key, labels, strict=True):
        value = embedded(read(column, owners[0].port))
        select.append("expressions", exp.alias_(value, label, quoted=True, copy=False))
        if holder.alias_column_names:
            holder.args["alias"].append("columns", targets.name_node(label))
    shown = [each[1] if each and each[0] is owners[0] else None for each in origins]
    return Behind(table, [column for _, column in found], labels, shown)


def _origins(select: exp.Expr, scope: Scope) -> Iterator[_Origin | None]:
    """Yield the source and the column that each output is, unless it is computed."""
    for item in select.expressions:
        if is_star(item):
            starred = scope.named(item) if isinstance(item, exp.Column) else scope.sources
            yield from ((source, column) for source in starred for column in source.columns)
        else:
            value = bare(item.unalias())
            yield scope.find(value) if isinstance(value, exp.Column) else None


def _outputs(holder: exp.Expr, scope: Scope) -> Sequence[Column]:
    """Translate the select list, under the names that its holder may give."""
    columns, _ = outputs(holder.this.expressions, scope)
    if names := sources.alias_of(holder, scope)[1]:
        return [Column(new, "", old.value) for new, old in zip(names, columns, strict=False)]
    return columns


def _origin(
    name: exp.Expr, columns: Sequence[Column], origins: Sequence[_Origin | None], scope: Scope
) -> _Origin:
    if origin := origins[columns.index(targets.column_named(columns, name, scope))]:
        return origin
    raise scope.context.invalid(name, f"'{name.name}' is computed, so it cannot be set")
