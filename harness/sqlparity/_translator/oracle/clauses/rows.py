"""The rows of a SELECT before its list is computed, which Oracle's own clauses rearrange."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from sqlglot import exp

from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.expressions import operands
from sqlparity._translator.common.forms import SortKey, read
from sqlparity._translator.common.names import port_names
from sqlparity._translator.common.scopes import Scope, Source, embedded
from sqlparity._translator.common.text import Sql
from sqlparity._translator.common.values import Value
from sqlparity._translator.oracle.values.types import COUNT

_AGGREGATES = {
    *("AVG", "COUNT", "LISTAGG", "MAX", "MEDIAN", "MIN", "STDDEV", "STDDEV_POP", "STDDEV_SAMP"),
    *("SUM", "VARIANCE", "VAR_POP", "VAR_SAMP", "ANY_VALUE", "CORR", "COVAR_POP", "COVAR_SAMP"),
}


@dataclass
class Rows:
    """`order` is that in which Oracle would meet them, where it is known."""

    from_: str
    scope: Scope
    order: list[SortKey] = field(default_factory=list)
    with_: tuple[str, ...] = ()
    ending: tuple[str, ...] = ()


class Carried:
    """The columns of a FROM that a SELECT names, as the outputs of a query of our own."""

    def __init__(self, node: exp.Expr, scope: Scope, reserved: Sequence[str]) -> None:
        dialect, self._scope = scope.context.dialect, scope
        parts = [
            it for it in node.iter_expressions() if it.arg_key not in ("from_", "joins", "with_")
        ]
        names = {dialect.name(it.this) for part in parts for it in part.find_all(exp.Column)}
        takes_all = any(each.is_star for each in node.expressions)
        self._pairs = [
            (source, column)
            for source in scope.sources
            for column in source.columns
            if takes_all or column.name in names
        ]
        ports = port_names((column.port for _, column in self._pairs), reserved)
        self.columns = tuple(
            Column(column.name, port, scope.used(source, column, node, qualified=False))
            for (source, column), port in zip(self._pairs, ports, strict=True)
        )

    def seen_in(self, alias: str) -> Scope:
        """Return a scope in which the source's names read those outputs."""
        sources = []
        for source in self._scope.sources:
            columns = tuple(
                replace(column, value=read(carried, alias))
                for (owner, column), carried in zip(self._pairs, self.columns, strict=True)
                if owner is source
            )
            sources.append(replace(source, port="", columns=columns, relation=None))
        # No subquery may take that alias, or leave a name of its own to be found there.
        sources.append(Source("", alias, ()))
        return replace(self._scope, sources=sources)


def counted(expression: Sql, kind: Kind = Kind.INT) -> Value:
    return Value(
        expression.text, expression.binding, type=COUNT, held=SqlType(kind), nullable=False
    )


def own_nodes(node: exp.Expr) -> Iterator[exp.Expr]:
    """Yield a node and all within it, but nothing of a subquery or of FROM's items."""
    return node.walk(prune=lambda it: it is not node and isinstance(it, exp.Query))


def keywords(node: exp.Expr, word: str) -> list[exp.Expr]:
    """List the uses of a pseudocolumn that belong to this level."""
    found = (it for it in own_nodes(node) if isinstance(it, exp.Var))
    return [it for it in found if it.name == word and not it.meta_get("value")]


def substitute(node: exp.Expr, value: Value) -> None:
    stand_in = node.replace(embedded(value))
    stand_in.meta.update(node.meta)


def take_conditions(node: exp.Expr) -> list[exp.Expr]:
    """Remove a WHERE, and return the conditions that it joins with AND."""
    where = node.args.pop("where", None)
    return list(operands(where.this, exp.And)) if where else []


def put_conditions(node: exp.Expr, tests: Sequence[exp.Expr]) -> None:
    if tests:
        node.set("where", exp.Where(this=exp.and_(*tests, copy=False)))


def is_aggregate(node: exp.Expr) -> bool:
    is_call = isinstance(node, exp.Anonymous) and node.name.upper() in _AGGREGATES
    is_whole = isinstance(node, exp.WithinGroup) or (
        is_call and not _is_subject(node, exp.WithinGroup)
    )
    return is_whole and not _is_subject(node, exp.Window)


def _is_subject(node: exp.Expr, kind: type[exp.Expr]) -> bool:
    return isinstance(node.parent, kind) and node.arg_key == "this"
