"""CONNECT BY, as a recursive common table. Joins come before it, and the rest of WHERE after."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.expressions import bare, conditions, operands
from sqlparity._translator.common.forms import Query, SortKey, filter_clause, read
from sqlparity._translator.common.names import port_name, spelt
from sqlparity._translator.common.scopes import Scope, embedded
from sqlparity._translator.common.sets import cast
from sqlparity._translator.common.text import Sql, call, case, indented, sql
from sqlparity._translator.common.values import NULL, Value, raising
from sqlparity._translator.common.windows import sort_keys
from sqlparity._translator.common.writes.statements import common_table, unused_name
from sqlparity._translator.oracle.clauses import rows as shared
from sqlparity._translator.oracle.clauses.outer_joins import tables_read
from sqlparity._translator.oracle.clauses.row_numbers import bound_of, count_within, keeps_order
from sqlparity._translator.oracle.clauses.rows import Carried, Rows, counted, keywords, own_nodes

_OWN_COLUMNS = ("level", "ancestors", "place")
_TEXT = SqlType(Kind.TEXT)


def series(node: exp.Expr, scope: Scope) -> Rows | None:
    """Translate `FROM dual CONNECT BY LEVEL <= n`, whose first row is there whatever `n` is."""
    connect = node.args["connect"]
    found = bound_of(bare(connect.args["connect"]), ["LEVEL", "ROWNUM"])
    is_plain = not connect.args.get("start") and not node.args.get("sort")
    if not found or found[0] not in (exp.LT, exp.LTE) or not is_plain or _extras(node):
        return None
    if keywords(node, "CONNECT_BY_ISLEAF"):
        return None
    count, alias = count_within(*found, scope, least=1), scope.alias("levels")
    last = count if count and count.text.isdigit() else sql("CAST({} AS integer)", count or 1)
    level = read(Column("", "level", counted(Sql(""))))
    del node.args["connect"]
    has_filter = bool(node.args.get("where"))
    for each in keywords(node, "LEVEL") + ([] if has_filter else keywords(node, "ROWNUM")):
        shared.substitute(each, level)
    return Rows(f"generate_series(1, {last}) AS {spelt(alias)} (level)", scope)


class Hierarchy:
    """Each column of the recursion has a value for a root, and one for a child."""

    def __init__(self, node: exp.Expr, rows: Rows) -> None:
        self._node, self._connect, self._context = node, node.args["connect"], rows.scope.context
        self._tables: list[str] = []
        self._name = unused_name(rows.scope.alias("tree"), rows.scope)
        self._from, self._child, self._carried = self._joined(rows)
        self._parent_name = rows.scope.alias("parent")
        self._links = list(operands(self._connect.args["connect"], exp.And))
        self._steps: dict[str, tuple[Value, Value]] = {}
        self._roots = self._child_values(qualified=False)

    def rows(self) -> Rows:
        node, scope = self._node, self._carried.seen_in(self._name)
        start, siblings = self._connect.args.get("start"), node.args.pop("sort", None)
        del node.args["connect"]
        level = counted(Sql("1"))
        self._steps["level"] = level, counted(sql("{} + 1", self._of_parent("level", level)))
        identity = self._identity(start)
        is_sorted = siblings or keeps_order(node, [SortKey(level, "")])
        order = [SortKey(self._place(siblings), "")] if is_sorted else []
        tests = self._tests(self._parent_name, identity)
        if identity:
            self._add_ancestors(identity)
        for each in _extras(node):
            shared.substitute(each, self._extra(each))
        for each in keywords(node, "LEVEL"):
            shared.substitute(each, self._read("level"))
        for each in keywords(node, "CONNECT_BY_ISLEAF"):
            child = Query((Column("", "", level),), self._from, self._tests(self._name, identity))
            has_child = Sql(f"EXISTS {child.subquery}")
            shared.substitute(each, counted(case([(has_child, Sql("0"))], Sql("1"))))
        self._tables.append(common_table(spelt(self._name), [self._recursion(start, tests).text]))
        return Rows(spelt(self._name), scope, order, tuple(self._tables))

    def _joined(self, rows: Rows) -> tuple[str, Scope, Carried]:
        """Anything but one table is computed once, with the conditions that join it."""
        scope, joins, rest = rows.scope, [], []
        carried = Carried(self._node, scope, _OWN_COLUMNS)
        for test in shared.take_conditions(self._node):
            is_join = len(tables_read(list(test.find_all(exp.Column)), scope)) > 1
            (joins if is_join else rest).append(test)
        shared.put_conditions(self._node, rest)
        if len(scope.sources) == 1 and scope.sources[0].relation:
            self._alias = ""
            return rows.from_, scope, carried
        where = tuple(map(scope.condition, joins))
        columns = carried.columns or (Column("", "one", counted(Sql("1"))),)
        self._alias = unused_name(scope.alias("nodes"), scope)
        self._tables.append(
            common_table(spelt(self._alias), [Query(columns, rows.from_, where).text])
        )
        return spelt(self._alias), carried.seen_in(self._alias), carried

    def _child_values(self, *, qualified: bool) -> list[Column]:
        alias = self._alias or self._child.sources[0].port
        return [
            replace(
                it,
                value=read(
                    it if self._alias else replace(it, port=it.value.label), alias * qualified
                ),
            )
            for it in self._carried.columns
        ]

    def _recursion(self, start: exp.Expr | None, tests: tuple[Sql, ...]) -> Query:
        for each in keywords(start, "LEVEL") if start else ():
            shared.substitute(each, self._steps["level"][0])
        roots = (Column("", port, root) for port, (root, _) in self._steps.items())
        first = Query((*self._roots, *roots), self._from, conditions(start, self._child))
        children = (Column("", "", child) for _, child in self._steps.values())
        columns = (replace(it, port="") for it in self._child_values(qualified=True))
        join = f"JOIN {spelt(self._name)} AS {spelt(self._parent_name)}"
        on = filter_clause("ON", tests or [Sql("true")])
        step = Query((*columns, *children), f"{self._from}\n{join}\n{indented(on)}")
        return Query(first.columns, operator="UNION ALL", branches=(first, step))

    def _beside(self, parent: str) -> Scope:
        """Return the child's scope, in which a name must not be taken for the parent's."""
        rival = replace(self._child.sources[0], name="", port=parent, relation=None)
        columns = tuple(replace(it, name="") for it in self._carried.columns)
        return replace(self._child, sources=[*self._child.sources, replace(rival, columns=columns)])

    def _tests(self, parent: str, identity: Value | None) -> tuple[Sql, ...]:
        """Translate CONNECT BY for a parent that has this alias."""
        above, level = (
            self._carried.seen_in(parent),
            read(Column("", "level", counted(Sql(""))), parent),
        )
        tests: list[Sql] = []
        for link in (
            exp.Paren(this=each.copy()) for each in self._links if not _is_loop_guard(each)
        ):
            for prior in [it for it in own_nodes(link) if isinstance(it, exp.Prior)]:
                for each in keywords(prior, "LEVEL"):
                    shared.substitute(each, level)
                shared.substitute(prior, above.value(prior.this))
            for each in keywords(link, "LEVEL"):
                shared.substitute(each, counted(sql("{} + 1", level)))
            tests.append(self._beside(parent).condition(link))
        if identity and self._connect.args.get("nocycle"):
            tests.append(sql("{} IS NOT TRUE", self._loops(identity, parent)))
        return tuple(tests)

    def _identity(self, start: exp.Expr | None) -> Value | None:
        """Return what Oracle tells a loop by, which is all that PRIOR reads, if one can come."""
        priors = [
            it.this for each in self._links for it in own_nodes(each) if isinstance(it, exp.Prior)
        ]
        if not priors or any(map(_is_loop_guard, self._links)) or self._is_a_tree(start):
            return None
        values = [self._beside(self._parent_name).value(each) for each in priors]
        if values[1:]:
            return cast(values[0].written(call("ROW", values)), _TEXT)
        return (
            values[0]
            if values[0].held == values[0].held.bare
            else cast(values[0], values[0].held.bare)
        )

    def _is_a_tree(self, start: exp.Expr | None) -> bool:
        """No loop is reached from rows with no parent, if a key says which each parent is."""
        table = self._child.sources[0].relation
        starts = operands(start, exp.And) if start and table else ()
        orphans = [
            bare(it.this)
            for it in starts
            if isinstance(it, exp.Is) and isinstance(it.expression, exp.Null)
        ]
        for link in (each for each in self._links if isinstance(each, exp.EQ) and table):
            for prior, other in ((link.this, link.expression), (link.expression, link.this)):
                key = prior.this if isinstance(prior, exp.Prior) else None
                if isinstance(key, exp.Column) and isinstance(other, exp.Column) and table:
                    is_key = (self._child.resolve(key)[1].name,) in table.keys
                    if is_key and any(self._is_same(other, each) for each in orphans):
                        return True
        return False

    def _is_same(self, column: exp.Column, other: exp.Expr) -> bool:
        return isinstance(other, exp.Column) and self._child.find(column) == self._child.find(other)

    def _loops(self, identity: Value, parent: str) -> Sql:
        return sql("{} = ANY({})", identity, Sql(spelt(parent, "ancestors")))

    def _add_ancestors(self, identity: Value) -> None:
        longer = identity.written(
            sql("{} || {}", Sql(spelt(self._parent_name, "ancestors")), identity)
        )
        if not self._connect.args.get("nocycle"):
            longer = raising(longer, self._loops(identity, self._parent_name), "CONNECT BY loop")
        self._steps["ancestors"] = identity.wrapped("ARRAY[{}]"), longer

    def _place(self, siblings: exp.Expr | None) -> Value:
        """Add the numbers of a row and its ancestors, which sort it before its children."""
        keys = (
            ", ".join(sort_keys(_by_values(siblings, self._node), self._beside(self._parent_name)))
            if siblings
            else ""
        )
        number = counted(Sql(f"row_number() OVER ({keys and 'ORDER BY '}{keys})"), Kind.BIGINT)
        child = number.written(sql("{} || {}", self._of_parent("place", number), number))
        self._steps["place"] = number.wrapped("ARRAY[{}]"), child
        return self._read("place")

    def _extra(self, node: exp.Expr) -> Value:
        """Add a column for PRIOR, CONNECT_BY_ROOT or SYS_CONNECT_BY_PATH."""
        is_path = isinstance(node, exp.Anonymous)
        operand = node.expressions[0] if is_path else node.this
        kind = "path" if is_path else "prior" if isinstance(node, exp.Prior) else "root"
        stem = f"{kind}_{operand.name}" if isinstance(operand, exp.Column) else kind
        port = port_name(stem, {*self._steps, *(each.port for each in self._roots)})
        root, child = (self._at(operand, level) for level in self._steps["level"])
        if is_path:
            separator = node.expressions[-1]
            root = _as_text(
                self._child.value(exp.DPipe(this=separator.copy(), expression=embedded(root)))
            )
            above = exp.DPipe(
                this=embedded(self._of_parent(port, root)), expression=separator.copy()
            )
            child = _as_text(self._child.value(exp.DPipe(this=above, expression=embedded(child))))
        elif kind == "root":
            root = self._context.dialect.values.settled(root, node, self._child)
            child = self._of_parent(port, root)
        else:
            child = self._carried.seen_in(self._parent_name).value(operand)
            child = child if child.held == child.held.bare else cast(child, child.held.bare)
            root = replace(cast(child.written(NULL), child.held), nullable=True)
        self._steps[port] = root, child
        return self._read(port)

    def _at(self, operand: exp.Expr, level: Value) -> Value:
        holder = exp.Paren(this=operand.copy())
        for each in keywords(holder, "LEVEL"):
            shared.substitute(each, level)
        return self._beside(self._parent_name).value(holder)

    def _of_parent(self, port: str, value: Value) -> Value:
        return read(Column("", port, value), self._parent_name)

    def _read(self, port: str) -> Value:
        return read(Column("", port, self._steps[port][0]), self._name)


def _extras(node: exp.Expr) -> list[exp.Expr]:
    parts = (
        it
        for it in node.iter_expressions()
        if it.arg_key not in ("connect", "from_", "joins", "with_")
    )
    return [
        each
        for part in parts
        if not isinstance(part, exp.Query)
        for each in own_nodes(part)
        if isinstance(each, exp.Prior | exp.ConnectByRoot)
        or (isinstance(each, exp.Anonymous) and each.name.upper() == "SYS_CONNECT_BY_PATH")
    ]


def _as_text(path: Value) -> Value:
    text = path if path.held == _TEXT else cast(path, _TEXT)
    return replace(text, type=replace(path.type, name="varchar2", length=4000))


def _is_loop_guard(link: exp.Expr) -> bool:
    """`PRIOR SYS_GUID() IS NOT NULL` is always true, and only keeps Oracle from seeing a loop."""
    prior = link.this.this if isinstance(link, exp.Not) and isinstance(link.this, exp.Is) else None
    if not isinstance(prior, exp.Prior):
        return False
    names = {each.name.upper() for each in prior.find_all(exp.Anonymous, exp.Identifier)}
    return bool(names & {"SYS_GUID", "DBMS_RANDOM"})


def _by_values(siblings: exp.Expr, select: exp.Expr) -> exp.Expr:
    """Put the select list's values in the place of their names and numbers."""
    named = {each.alias.upper(): each.this for each in select.expressions if each.alias}
    keys = [each.copy() for each in siblings.expressions]
    for key in keys:
        if key.this.is_int and 0 < int(key.this.name) <= len(select.expressions):
            key.set("this", select.expressions[int(key.this.name) - 1].unalias().copy())
        elif (
            isinstance(key.this, exp.Column)
            and not key.this.table
            and key.this.name.upper() in named
        ):
            key.set("this", named[key.this.name.upper()].copy())
    return exp.Order(expressions=keys)
