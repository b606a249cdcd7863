"""What a CONNECT BY says of parents and children."""

from sqlglot import exp

from sqlparity._syntax.queries.walks import own_nodes
from sqlparity._translator.common.nodes import bare, operands
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.oracle.clauses.rows import own_parts


class Links:
    """`tests` join a child to its parent, of which they read the `priors`."""

    def __init__(self, connect: exp.Expr, scope: Scope) -> None:
        given = list(operands(connect.args["connect"], exp.And))
        self.start: exp.Expr | None = connect.args.get("start")
        self.skips_loops = bool(connect.args.get("nocycle"))
        self.tests = [each for each in given if not _hides_loops(each)]
        self.priors = [it.this for each in self.tests for it in priors_in(each)]
        self._scope, self._hides_loops = scope, len(self.tests) < len(given)

    @property
    def may_loop(self) -> bool:
        """No loop is reached from rows that have no parent, if a key says which each parent is."""
        if not self.priors or self._hides_loops:
            return False
        starts = operands(self.start, exp.And) if self.start else ()
        nulls = [it for it in starts if isinstance(it, exp.Is) and it.expression == exp.Null()]
        orphans = {self._column(each.this) for each in nulls} - {""}
        return not any(
            isinstance(prior, exp.Prior) and self.is_key(prior.this) and self._column(it) in orphans
            for test in self.tests
            if isinstance(test, exp.EQ)
            for prior, it in ((test.this, test.expression), (test.expression, test.this))
        )

    def is_key(self, node: exp.Expr) -> bool:
        table, *others = (each.relation for each in self._scope.sources)
        return bool(table and not others and (self._column(node),) in table.keys)

    def _column(self, node: exp.Expr) -> str:
        found = self._scope.find(node) if isinstance(node := bare(node), exp.Column) else None
        return found[1].name if found and found[0] is self._scope.sources[0] else ""


def priors_in(node: exp.Expr) -> list[exp.Expr]:
    return [each for each in own_nodes(node) if isinstance(each, exp.Prior)]


def inherited(select: exp.Expr) -> list[exp.Expr]:
    """List the values, outside CONNECT BY itself, that a row has from its ancestors."""
    return [
        each
        for part in own_parts(select)
        if part.arg_key != "connect" and not isinstance(part, exp.Query)
        for each in own_nodes(part)
        if isinstance(each, exp.Prior | exp.ConnectByRoot)
        or (isinstance(each, exp.Anonymous) and each.name.upper() == "SYS_CONNECT_BY_PATH")
    ]


def sibling_order(select: exp.Expr) -> exp.Expr | None:
    """Take ORDER SIBLINGS BY away, and return it with values for the names of outputs."""
    order: exp.Expr | None = select.args.pop("sort", None)
    outputs = {each.alias.upper(): each.this for each in select.expressions if each.alias}
    outputs |= {str(number): it.unalias() for number, it in enumerate(select.expressions, 1)}
    for key in order.expressions if order else ():
        is_name = key.this.is_int or (isinstance(key.this, exp.Column) and not key.this.table)
        if is_name and (value := outputs.get(key.this.name.upper())):
            key.set("this", value.copy())
    return order and exp.Order(expressions=order.expressions)


def _hides_loops(test: exp.Expr) -> bool:
    """`PRIOR SYS_GUID() IS NOT NULL` is always true, and only keeps Oracle from seeing a loop."""
    prior = test.this.this if isinstance(test, exp.Not) and isinstance(test.this, exp.Is) else None
    names = prior.find_all(exp.Anonymous, exp.Identifier) if isinstance(prior, exp.Prior) else ()
    return any(each.name.upper() in ("SYS_GUID", "DBMS_RANDOM") for each in names)
