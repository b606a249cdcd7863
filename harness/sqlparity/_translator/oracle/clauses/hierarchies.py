"""CONNECT BY, as a recursive common table. Joins come before it, and the rest of WHERE after."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._core.types import Kind
from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.forms import Query, SortKey, common_table, filter_clause, read
from sqlparity._translator.common.layout import indented
from sqlparity._translator.common.names import port_name, spelt
from sqlparity._translator.common.nodes import bare
from sqlparity._translator.common.scopes import Scope, embedded
from sqlparity._translator.common.standard.expressions import conditions
from sqlparity._translator.common.standard.sets import cast
from sqlparity._translator.common.standard.windows import sort_keys
from sqlparity._translator.common.text import Sql, call, case, sql
from sqlparity._translator.common.values import NULL, TEXT, Value, raising
from sqlparity._translator.oracle.assumptions import PLAIN_PATHS
from sqlparity._translator.oracle.clauses.links import Links, inherited, priors_in, sibling_order
from sqlparity._translator.oracle.clauses.row_numbers import bound_of, count_within
from sqlparity._translator.oracle.clauses.rows import (
    Carried,
    Rows,
    counted,
    keywords,
    put_conditions,
    ranked,
    substitute,
    substitute_keyword,
    tables_read,
    take_conditions,
)

_OWN_COLUMNS = ("level", "ancestors", "sibling", "place")
_ONE = ranked(Sql("1"))
_LEVEL = Column("", "level", _ONE)


def series(node: exp.Expr, scope: Scope) -> Rows | None:
    """Translate `FROM dual CONNECT BY LEVEL <= n`, whose first row is there whatever `n` is."""
    connect = node.args["connect"]
    found = bound_of(bare(connect.args["connect"]), ["LEVEL", "ROWNUM"])
    has_more = connect.args.get("start") or node.args.get("sort") or inherited(node)
    if not found or found[0] not in (exp.LT, exp.LTE):
        return None
    if has_more or keywords(node, "CONNECT_BY_ISLEAF"):
        return None
    count, alias = count_within(*found, scope, least=1) or _ONE, scope.alias("levels")
    last = count if count.text.isdigit() else sql("CAST({} AS integer)", count)
    del node.args["connect"]
    for word in ("LEVEL",) if node.args.get("where") else ("LEVEL", "ROWNUM"):
        substitute_keyword(node, word, read(_LEVEL))
    return Rows(f"generate_series(1, {last}) AS {spelt(alias)} (level)", scope)


class Hierarchy:
    """`_added` has each column of our own, with its value for a root and that for a child."""

    def __init__(self, node: exp.Expr, rows: Rows, *, is_sorted: bool) -> None:
        scope, self._node = rows.scope, node
        self._carried = Carried(node, scope, _OWN_COLUMNS)
        self._links = Links(node.args.pop("connect"), scope)
        self._name, self._parent = scope.table_port(scope.alias("tree")), scope.alias("parent")
        self._tables: list[str] = []
        self._added = {"level": (_ONE, _below(read(_LEVEL, self._parent)))}
        self._from, self._child, self._children = rows.from_, scope, self._carried.qualified
        self._order: list[SortKey] = []
        siblings, priors = sibling_order(node), self._links.priors
        is_sorted = bool(siblings or (is_sorted and priors))
        is_key = len(priors) == 1 and self._links.is_key(priors[0])
        sorts_by_key = is_sorted and is_key and not siblings and _is_number(scope.value(priors[0]))
        is_ranked = is_sorted and not sorts_by_key
        if is_ranked or scope.sources[1:] or not scope.sources[0].relation:
            self._compute_once(rows, _rank(siblings, scope) if is_ranked else None)
        self._identity = self._identified() if sorts_by_key or self._links.may_loop else None
        if self._identity:
            self._add_ancestors(self._identity)
        if sorts_by_key:
            self._order = [SortKey(self._read("ancestors").wrapped('{} COLLATE "C"'), "")]

    def rows(self) -> Rows:
        node = self._node
        for each in inherited(node):
            substitute(each, self._inherit(each))
        substitute_keyword(node, "LEVEL", self._read("level"))
        if keywords(node, "CONNECT_BY_ISLEAF"):
            children = Query((Column("", "", _ONE),), self._from, self._tests(self._name))
            is_leaf = case([(Sql(f"EXISTS {children.subquery}"), Sql("0"))], _ONE)
            substitute_keyword(node, "CONNECT_BY_ISLEAF", counted(is_leaf))
        self._tables.append(common_table(spelt(self._name), [self._recursion().text]))
        scope = self._carried.seen_in(self._name)
        return Rows(spelt(self._name), scope, self._order, tuple(self._tables))

    def _compute_once(self, rows: Rows, rank: Column | None) -> None:
        """Make a common table of the joined rows, with the rank that orders siblings."""
        scope, tests = rows.scope, take_conditions(self._node)
        joins = [each for each in tests if len(tables_read(each, scope)) > 1]
        put_conditions(self._node, [each for each in tests if each not in joins])
        columns = (*self._carried.columns, *([rank] if rank else ())) or (Column("", "", _ONE),)
        query = Query(columns, rows.from_, tuple(map(scope.condition, joins)))
        name = scope.table_port(scope.alias("nodes"))
        self._tables.append(common_table(spelt(name), [query.text]))
        self._from, self._child = spelt(name), self._carried.seen_in(name)
        self._children = tuple(replace(it, value=read(it, name)) for it in self._carried.columns)
        if rank:
            own = read(rank, name).wrapped("lpad(CAST({} AS text), 10, '0')")
            self._added["place"] = own, self._of_parent("place", own).wrapped("{} || {}", own)
            self._order = [SortKey(self._read("place"), "")]

    def _recursion(self) -> Query:
        start = self._links.start and self._with_level(self._links.start, _ONE)
        roots = (Column("", port, root) for port, (root, _) in self._added.items())
        first = Query((*self._children, *roots), self._from, conditions(start, self._child))
        values = (*(it.value for it in self._children), *(it for _, it in self._added.values()))
        join = f"JOIN {spelt(self._name)} AS {spelt(self._parent)}"
        on = indented(filter_clause("ON", self._tests(self._parent) or [Sql("true")]))
        step = Query(tuple(Column("", "", it) for it in values), f"{self._from}\n{join}\n{on}")
        return Query(first.columns, operator="UNION ALL", branches=(first, step))

    def _tests(self, parent: str) -> tuple[Sql, ...]:
        """Translate CONNECT BY for a parent that has this alias."""
        above, level = self._carried.seen_in(parent), read(_LEVEL, parent)
        tests: list[Sql] = []
        for test in (exp.Paren(this=each.copy()) for each in self._links.tests):
            for prior in priors_in(test):
                substitute(prior, above.value(self._with_level(prior.this, level)))
            tests.append(self._beside(parent).condition(self._with_level(test, _below(level))))
        if self._identity and self._links.skips_loops:
            tests.append(sql("{} IS NOT TRUE", _loops(self._identity, parent)))
        return tuple(tests)

    def _identified(self) -> Value:
        """Oracle tells a loop by all that PRIOR reads. Numbers can be kept as a path of text."""
        first, *rest = map(self._beside(self._parent).value, self._links.priors)
        if all(map(_is_number, [first, *rest])):
            return first.written(call("concat_ws", [Sql("','"), first, *rest])) if rest else first
        return cast(first.written(call("ROW", [first, *rest])) if rest else first, TEXT)

    def _add_ancestors(self, identity: Value) -> None:
        above = self._of_parent("ancestors", identity)
        root, child = identity.wrapped("ARRAY[{}]"), above.wrapped("{} || {}", identity)
        if _is_number(identity):
            root, child = _in_path(identity), above.wrapped("concat({}, {}, '/')", identity)
        if self._links.may_loop and not self._links.skips_loops:
            child = raising(child, _loops(identity, self._parent), "CONNECT BY loop")
        self._added["ancestors"] = root, child

    def _inherit(self, node: exp.Expr) -> Value:
        """Add a column for PRIOR, CONNECT_BY_ROOT or SYS_CONNECT_BY_PATH."""
        kind = {"prior": "prior", "connectbyroot": "root"}.get(node.key, "path")
        if kind == "path" and len(node.expressions) != 2:
            raise self._child.context.invalid(node, "SYS_CONNECT_BY_PATH takes 2 arguments")
        operand = node.expressions[0] if kind == "path" else node.this
        stem = f"{kind}_{operand.name}" if isinstance(operand, exp.Column) else kind
        port = port_name(stem, {*self._added, *(each.port for each in self._children)})
        scope = self._beside(self._parent)
        root, child = (scope.value(self._with_level(operand, it)) for it in self._added["level"])
        if kind == "path":
            if not _is_number(child):
                scope.context.assume(PLAIN_PATHS, node, child)
            root = _path(node.expressions[-1].copy(), root, scope)
            above = embedded(self._of_parent(port, root))
            child = _path(
                exp.DPipe(this=above, expression=node.expressions[-1].copy()), child, scope
            )
        elif kind == "root":
            root = scope.rules.values.settled(root, node, scope)
            child = self._of_parent(port, root)
        else:
            operand = self._with_level(operand, read(_LEVEL, self._parent))
            child = self._carried.seen_in(self._parent).value(operand)
            root = replace(cast(child.written(NULL), child.held.bare), nullable=True)
        self._added[port] = root, child
        return self._read(port)

    def _beside(self, parent: str) -> Scope:
        """Return the child's scope, in which a name must not be taken for the parent's."""
        return replace(self._child, sources=[*self._child.sources, self._carried.rival(parent)])

    def _with_level(self, node: exp.Expr, level: Value) -> exp.Expr:
        holder = exp.Paren(this=node.copy())
        substitute_keyword(holder, "LEVEL", level)
        return holder

    def _of_parent(self, port: str, value: Value) -> Value:
        return read(Column("", port, value), self._parent)

    def _read(self, port: str) -> Value:
        return read(Column("", port, self._added[port][0]), self._name)


def _below(level: Value) -> Value:
    return level.wrapped("{} + 1")


def _is_number(value: Value) -> bool:
    return value.held.is_integer or value.held.kind is Kind.DECIMAL


def _rank(siblings: exp.Expr | None, scope: Scope) -> Column:
    order = f"ORDER BY {', '.join(sort_keys(siblings, scope))}" if siblings else ""
    return Column("", "sibling", ranked(Sql(f"row_number() OVER ({order})"), Kind.BIGINT))


def _in_path(number: Value) -> Value:
    return number.wrapped("concat('/', {}, '/')")


def _loops(identity: Value, parent: str) -> Sql:
    ancestors = Sql(spelt(parent, "ancestors"))
    if _is_number(identity):
        return sql("strpos({}, {}) > 0", ancestors, _in_path(identity))
    return sql("{} = ANY({})", identity, ancestors)


def _path(start: exp.Expr, last: Value, scope: Scope) -> Value:
    path = scope.value(exp.DPipe(this=start, expression=embedded(last)))
    text = path if path.held == TEXT else cast(path, TEXT)
    return replace(text, type=replace(path.type, name="varchar2", length=4000))
