"""Variables. A simple value is written where it is read, and any other is kept in a table."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._syntax import statements as tree
from sqlparity._syntax.tsql.statements import walk
from sqlparity._translator.common.catalog import Column, Relation
from sqlparity._translator.common.clauses.batches import Batch
from sqlparity._translator.common.forms import Query, SortKey, read
from sqlparity._translator.common.names import port_name, spelt
from sqlparity._translator.common.scopes import embedded
from sqlparity._translator.common.text import Sql, case
from sqlparity._translator.common.values import Value, derived
from sqlparity._translator.tsql.values.collations import as_stored
from sqlparity._translator.tsql.values.functions.dates import CLOCKS, FIRST_WEEKDAY
from sqlparity._translator.tsql.values.types import SIZED

_LONGEST_INLINED = 120
_VOLATILE = {"NEWID", "RAND"}


class Variables:
    """Those of one batch. `tables` end with it."""

    def __init__(self, batch: Batch) -> None:
        self._batch, self._context = batch, batch.context
        self._around = dict(batch.context.variables)
        self._types: dict[str, exp.Expr] = {}
        self._unset: set[str] = set()
        self.tables: list[Relation] = []

    def end(self) -> None:
        lasting = {
            name: it for name, it in self._context.variables.items() if name == FIRST_WEEKDAY
        }
        self._context.variables = self._around | lasting
        for table in self.tables:
            self._batch.emit_drop(table)

    def declare(self, variable: tree.Variable, given: exp.Expr) -> None:
        kind = variable.type.read().copy()
        if kind.args["kind"] in SIZED and not kind.expressions:
            kind.set("expressions", [exp.Literal.number(1)])  # In a CAST it would be 30.
        self._types[_name(variable.name.text)] = kind
        self.assign(variable.name.text, given)

    def assign(self, variable: str, node: exp.Expr) -> None:
        name = _name(variable)
        value = self._batch.scope.value(self._converted(name, node))
        if self._may_change(node) or len(value.text) > _LONGEST_INLINED:
            value = self.kept(Query((Column(name, port_name(name), value),)))[0]
        self._context.variables[name] = value
        self._unset = self._unset | {name} if isinstance(node, exp.Null) else self._unset - {name}

    def select(self, node: exp.Select) -> None:
        """Translate `SELECT @a = x`. No row sets nothing, and of several the last counts."""
        context = self._context
        names = [_name(each.this.name) for each in node.expressions]
        if not node.args.get("from_") and not node.args.get("where"):
            for name, item in zip(names, node.expressions, strict=True):
                self.assign(name, item.expression)
            return
        values = [item.expression for item in node.expressions]
        for each in (it for value in values for it in value.find_all(exp.Parameter)):
            if each.name.lower() in names:
                reason = "a SELECT that builds a variable row by row is not translated"
                raise context.refuse(each, reason, "use an aggregate, such as STRING_AGG or SUM")
        node.set("expressions", values)
        query = self._batch.scope.query(node)
        if query.order and query.ending and query.ending != ("LIMIT 1",):
            raise context.refuse(node, "this SELECT of variables is not translated", "use TOP 1")
        if not query.ending:
            query = replace(query, order=tuple(map(_reversed, query.order)))
        query = replace(query, ending=query.ending or ("LIMIT 1",)).converted(
            lambda n, it: self._batch.scope.value(self._converted(names[n], embedded(it)))
        )
        for name, value in zip(names, self.kept(query.renamed(names)), strict=True):
            old = context.variables[name]
            found = Sql(f"EXISTS (SELECT 1 FROM {spelt(self.tables[-1].port)})")
            is_unset = name in self._unset
            self._unset.discard(name)
            either = derived(case([(found, value)], old), [value, old], value.type, value.held.bare)
            context.variables[name] = value if is_unset else as_stored(either)

    def _may_change(self, node: exp.Expr) -> bool:
        """Tell whether a value might be another by the time that it is read."""
        names = {each.name.upper() for each in node.find_all(exp.Anonymous)}
        is_late = names & CLOCKS.keys() or node.find(exp.CurrentTimestamp)
        is_embedded = any(each.meta_get("value") for each in node.find_all(exp.Var))
        is_drawn = names & _VOLATILE or node.find(exp.Query, exp.NextValueFor)
        return bool(is_drawn or is_embedded or (is_late and self._query_count() > 1))

    def _query_count(self) -> int:
        return sum(isinstance(it, tree.QueryOrWrite) for it in walk(self._batch.statements))

    def _converted(self, name: str, node: exp.Expr) -> exp.Expr:
        if name not in self._types:
            reason = f"'@{name}' is set, but not declared"
            raise self._context.refuse(node, reason, "declare a variable to hold the new value")
        return exp.Cast(this=node.copy(), to=self._types[name].copy())

    def kept(self, query: Query) -> Sequence[Value]:
        """Store a row, and return what reads each of its values."""
        port = self._batch.scope.table_port(f"var_{query.columns[0].port}")
        rules, scope = self._batch.scope.rules.values, self._batch.scope
        query = query.converted(lambda _, it: rules.settled(it, exp.Null(), scope))
        self._batch.emit(f"CREATE TEMPORARY TABLE {spelt(port)} AS\n{query.text}")
        self.tables.append(Relation(port, port))
        self._context.catalog.relations["", f" {port}"] = self.tables[-1]
        reads = (Query((replace(it, value=read(it)),), spelt(port)) for it in query.columns)
        return [replace(it.values[0].written(it.subquery), nullable=True) for it in reads]


def _name(variable: str) -> str:
    return variable.removeprefix("@").lower()


def _reversed(key: SortKey) -> SortKey:
    """T-SQL's NULL is always the least value."""
    return replace(key, direction=" NULLS FIRST" if "DESC" in key.direction else " DESC NULLS LAST")
