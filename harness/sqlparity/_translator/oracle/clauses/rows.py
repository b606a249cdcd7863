"""The rows of a SELECT before its list is computed, which Oracle's own clauses rearrange."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sqlglot import exp

from sqlparity._core.types import Kind, SqlType
from sqlparity._syntax.queries.walks import own_nodes
from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.forms import SortKey, read
from sqlparity._translator.common.names import port_names
from sqlparity._translator.common.nodes import is_aggregate, operands
from sqlparity._translator.common.scopes import Scope, Source, embedded
from sqlparity._translator.common.text import Sql
from sqlparity._translator.common.values import NULL, Value, derived
from sqlparity._translator.oracle.values.types import COUNT, RANK


@dataclass
class Rows:
    """`order` is that in which Oracle would meet them, where it is known."""

    from_: str
    scope: Scope
    order: list[SortKey] = field(default_factory=list)
    with_: tuple[str, ...] = ()
    ending: tuple[str, ...] = ()


class Carried:
    """The columns of a FROM that a SELECT names, as outputs of a query with `reserved` ones."""

    def __init__(self, node: exp.Expr, scope: Scope, reserved: Sequence[str]) -> None:
        name, self._scope = scope.context.dialect.name, scope
        names = {name(it.this) for part in own_parts(node) for it in part.find_all(exp.Column)}
        takes_all = any(each.is_star for each in node.expressions)
        pairs = ((source, column) for source in scope.sources for column in source.columns)
        self._pairs = [each for each in pairs if takes_all or each[1].name in names]
        ports = port_names((column.port for _, column in self._pairs), reserved)
        self._ports = [*ports, *reserved]
        self.columns, self.qualified = (
            tuple(
                Column("", port, scope.used(source, column, node, qualified=qualified))
                for (source, column), port in zip(self._pairs, ports, strict=True)
            )
            for qualified in (False, True)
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
        return replace(self._scope, sources=[*sources, self.rival(alias)])

    def rival(self, alias: str) -> Source:
        """Make a source that no name finds, but whose alias and columns others must avoid."""
        columns = tuple(Column("", port, NULL) for port in self._ports)
        return Source("", alias, columns, merged=frozenset([""]))


def counted(expression: Sql) -> Value:
    return derived(expression, (), COUNT, SqlType(Kind.INT))


def ranked(expression: Sql, kind: Kind = Kind.INT) -> Value:
    """The same for a number that is at least 1."""
    return derived(expression, (), RANK, SqlType(kind))


def own_parts(select: exp.Expr) -> list[exp.Expr]:
    """List the outputs and clauses that read what FROM gives."""
    return [it for it in select.iter_expressions() if it.arg_key not in ("from_", "joins", "with_")]


def tables_read(node: exp.Expr, scope: Scope) -> set[int]:
    """Return the places in FROM of the tables that a condition reads, outside its subqueries."""
    found = (scope.find(each) for each in own_nodes(node) if isinstance(each, exp.Column))
    owners = [id(each[0]) for each in found if each]
    return {place for place, source in enumerate(scope.sources) if id(source) in owners}


def keywords(node: exp.Expr, word: str) -> list[exp.Expr]:
    """List the uses of a pseudocolumn that belong to this level."""
    found = (it for it in own_nodes(node) if isinstance(it, exp.Var))
    return [it for it in found if it.name == word and not it.meta_get("value")]


def substitute(node: exp.Expr, value: Value) -> None:
    node.replace(embedded(value)).meta.update(node.meta)


def substitute_keyword(node: exp.Expr, word: str, value: Value) -> None:
    for each in keywords(node, word):
        substitute(each, value)


def take_conditions(node: exp.Expr) -> list[exp.Expr]:
    """Remove a WHERE, and return the conditions that it joins with AND."""
    where = node.args.pop("where", None)
    return list(operands(where.this, exp.And)) if where else []


def put_conditions(node: exp.Expr, tests: Sequence[exp.Expr]) -> None:
    if tests:
        node.set("where", exp.Where(this=exp.and_(*tests, copy=False)))


def aggregates(node: exp.Expr) -> list[exp.Expr]:
    """List the aggregates of this level, outermost first. A window's function is none."""
    return list(filter(is_aggregate, own_nodes(node)))


def keeps_order(select: exp.Expr) -> bool:
    """Tell whether a SELECT gives its rows in the order in which it meets them."""
    return not (any(map(select.args.get, ("distinct", "group", "order"))) or aggregates(select))
