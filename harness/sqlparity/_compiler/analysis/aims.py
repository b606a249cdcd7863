"""What a script's parameters and conditions ask of the rows, for inputs that are to meet them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from sqlglot import exp

from sqlparity._compiler.analysis.changes import assignments
from sqlparity._compiler.analysis.scripts import Analysis
from sqlparity._compiler.catalog import Catalog
from sqlparity._compiler.ddl.references import references_to
from sqlparity._compiler.dialect import Dialect
from sqlparity._compiler.facts import UNKNOWN, Facts, facts, has_facts, type_of
from sqlparity._compiler.frontend.types.calls import call_name, is_aggregate
from sqlparity._compiler.frontend.types.constants import integer_of
from sqlparity._compiler.printing.printer import print_tree
from sqlparity._compiler.trees import copy_tree
from sqlparity._compiler.writes import changed_columns, writes_in, written_table
from sqlparity._core.shapes import TableColumn
from sqlparity._core.types import Kind, SqlType
from sqlparity._syntax.queries.walks import all_nodes, children, nodes_of


class Role(Enum):
    """What a parameter is there for. The first five say how it must stand to a column's value."""

    EQUAL = auto()
    UNEQUAL = auto()
    BELOW = auto()
    ABOVE = auto()
    WITHIN = auto()
    STORED = auto()
    LIMIT = auto()
    OFFSET = auto()
    ZONE = auto()


@dataclass(frozen=True)
class Use:
    """One place where a parameter stands.

    If it meets a value that is computed from the column, `formula` is PostgreSQL's for that, which
    knows the column as `value`. `type` is that of what it meets.
    """

    parameter: str
    role: Role
    column: TableColumn | None = None
    formula: str = ""
    type: SqlType = UNKNOWN


@dataclass(frozen=True)
class Aims:
    """`conditions` are PostgreSQL predicates of one column each, which they know as `value`.

    `dependents` are the tables whose rows may stop a write, or be changed along with it. `bodies`
    are those of the schema's functions that the script calls or fires. `limits` are the constant
    ones above 1, and `rows_to_cut` has the rows that it takes for each limit and offset to act.
    `unnested` are the array parameters whose elements become rows, and `zone_columns` hold the
    names of time zones.
    """

    uses: tuple[Use, ...]
    conditions: tuple[tuple[TableColumn, str], ...]
    dependents: frozenset[str]
    bodies: tuple[str, ...]
    limits: tuple[int, ...]
    rows_to_cut: tuple[int, ...]
    unnested: frozenset[str]
    zone_columns: frozenset[TableColumn]


# With the column on the left.
_ROLES: dict[type[exp.Expr], Role] = {
    **dict.fromkeys((exp.NEQ, exp.NullSafeNEQ), Role.UNEQUAL),
    **dict.fromkeys((exp.GT, exp.GTE), Role.BELOW),
    **dict.fromkeys((exp.LT, exp.LTE), Role.ABOVE),
}
_MIRRORED = {Role.BELOW: Role.ABOVE, Role.ABOVE: Role.BELOW}
_ZONE_ARGUMENTS = {"timezone": 0, "date_trunc": 2}
_NEGATED = {Role.EQUAL: Role.UNEQUAL, Role.UNEQUAL: Role.EQUAL, **_MIRRORED}


def aims_of(analysis: Analysis, postgres: Dialect) -> Aims:
    """Gather the aims of a script's statements, and of the views that they read."""
    bounds = [each.bound for each in analysis.statements if each.bound]
    trees = [*(b.tree for b in bounds), *(view.bound.tree for b in bounds for view in b.views)]
    writes = [write for tree in trees for write in writes_in(tree)]
    tests = [test for tree in trees for test in _tests(tree)]
    zones = [zone for tree in trees for zone in _zones(tree)]
    uses = (
        *(use for tree in trees for use in _counts(tree)),
        *(Use(name, Role.ZONE) for zone in zones for name in _parameters(zone)),
        *(
            replace(use, formula=_formula(stored, postgres))
            for test in tests
            for node in all_nodes(test)
            for stored, use in _comparisons(node)
        ),
        *(use for write in writes for use in _stores(write)),
    )
    cuts = [cut for tree in trees for cut in _constant_cuts(tree)]
    return Aims(
        tuple(dict.fromkeys(uses)),
        tuple(dict.fromkeys(each for test in tests for each in _conditions(test, postgres))),
        frozenset(name for write in writes for name in _dependents(write, analysis.catalog_after)),
        _bodies(analysis, writes),
        tuple(sorted({limit for limit, _ in cuts if limit > 1})),
        tuple(sorted({limit + offset + 1 for limit, offset in cuts})),
        frozenset(name for tree in trees for name in _unnested(tree)),
        frozenset(column for zone in zones for column in _columns(zone)),
    )


def _tests(tree: exp.Expr) -> Iterator[exp.Expr]:
    yield from (clause.this for clause in nodes_of(tree, exp.Where))
    for joining in nodes_of(tree, exp.Join, exp.Merge):
        if test := joining.args.get("on"):
            yield test


def _counts(tree: exp.Expr) -> Iterator[Use]:
    for clause in nodes_of(tree, exp.Limit, exp.Fetch, exp.Offset):
        role = Role.OFFSET if isinstance(clause, exp.Offset) else Role.LIMIT
        yield from (Use(name, role) for name in _parameters(clause))


def _constant_cuts(tree: exp.Expr) -> Iterator[tuple[int, int]]:
    """Yield each query's limit and offset, with 0 for one that is absent or not a constant."""

    def count(clause: exp.Expr | None) -> int:
        given = (clause.args.get("count") or clause.expression) if clause else None
        return integer_of(given) or 0

    for query in nodes_of(tree, exp.Select, exp.SetOperation):
        if not isinstance(query.parent, exp.Exists):
            yield count(query.args.get("limit")), count(query.args.get("offset"))


def _zones(tree: exp.Expr) -> Iterator[exp.Expr]:
    for node in all_nodes(tree):
        if isinstance(node, exp.AtTimeZone):
            yield node.args["zone"]
        elif (place := _ZONE_ARGUMENTS.get(call_name(node))) is not None:
            yield from node.expressions[place : place + 1]


def _unnested(tree: exp.Expr) -> Iterator[str]:
    for node in all_nodes(tree):
        if isinstance(node, exp.Unnest) or call_name(node) == "unnest":
            yield from (name for array in node.expressions for name in _parameters(array))


def _comparisons(node: exp.Expr) -> Iterator[tuple[exp.Expr, Use]]:
    """Yield each use in a test, with the value that the parameter is held against."""
    operands = children(node)
    if isinstance(node, exp.Between):
        sides = [(node.args["low"], Role.BELOW), (node.args["high"], Role.ABOVE)]
    elif isinstance(node, exp.In):
        sides = [(other, Role.EQUAL) for other in operands if other is not node.this]
    elif isinstance(node, exp.Binary) and isinstance(node, exp.Predicate) and not _looks_in(node):
        sides = [(node.expression, _ROLES.get(type(node), Role.EQUAL))]
    elif isinstance(node, exp.RegexpLike | exp.RegexpILike):
        sides = [(node.expression, Role.EQUAL)]
    elif _looks_in(node):
        sides = [(operands[1], Role.WITHIN)]
    else:
        return
    first = operands[0] if _looks_in(node) else node.this
    for other, written in sides:
        role = _NEGATED.get(written, written) if isinstance(node.parent, exp.Not) else written
        yield from _pairs(first, other, role)
        yield from _pairs(other, first, _MIRRORED.get(role, role))


def _looks_in(node: exp.Expr) -> bool:
    """Tell an operation such as `@>`, `&&`, `?` or `->`, on an array or JSON and one more value."""
    operands = children(node)
    if len(operands) != 2 or isinstance(node, (exp.EQ, *_ROLES)) or call_name(node) == "coalesce":
        return False
    return all(map(has_facts, operands)) and type_of(operands[0]).is_carried


def _pairs(stored: exp.Expr, given: exp.Expr, role: Role) -> Iterator[tuple[exp.Expr, Use]]:
    if isinstance(stored, exp.Tuple) and isinstance(given, exp.Tuple):
        for left, right in zip(stored.expressions, given.expressions, strict=False):
            yield from _pairs(left, right, role)
    elif not any(known.columns for known in _outermost(given)) or _is_default_for(given, stored):
        stored = stored.this if isinstance(stored, exp.Any | exp.All) else stored
        held = type_of(stored) if has_facts(stored) else UNKNOWN
        for column in _columns(stored)[:1]:
            yield from ((stored, Use(name, role, column, type=held)) for name in _parameters(given))


def _formula(value: exp.Expr, postgres: Dialect) -> str:
    is_computed = not isinstance(value, exp.Column) and _is_of_one_value(value)
    return _of_value(value, postgres) if is_computed else ""


def _of_value(node: exp.Expr, postgres: Dialect) -> str:
    holder = exp.Paren(this=copy_tree(node))
    for column in nodes_of(holder, exp.Column):
        column.replace(exp.column("value"))
    return print_tree(holder, postgres, pretty=False)


def _is_default_for(given: exp.Expr, stored: exp.Expr) -> bool:
    """Tell an optional filter, such as `state = coalesce(:state, state)`."""
    return _columns(given) == _columns(stored) and not _parameters(stored)


def _stores(write: exp.Expr) -> Iterator[Use]:
    for column, value in assignments(write):
        table = written_table(write)
        stored, held = (table.name, column), table.by_name[column].type
        yield from (Use(name, Role.STORED, stored, type=held) for name in _parameters(value))


def _conditions(test: exp.Expr, postgres: Dialect) -> Iterator[tuple[TableColumn, str]]:
    if len(columns := _columns(test)) == 1 and _is_of_one_value(test):
        yield columns[0], _of_value(test, postgres)
    elif isinstance(test, exp.Connector | exp.Paren):
        for part in children(test):
            yield from _conditions(part, postgres)


def _is_of_one_value(test: exp.Expr) -> bool:
    is_plain = not any(is_aggregate(n) or isinstance(n, exp.Query) for n in all_nodes(test))
    return is_plain and len(set(nodes_of(test, exp.Column))) == 1 and not _parameters(test)


def _dependents(write: exp.Expr, catalog: Catalog) -> set[str]:
    deletes = isinstance(write, exp.Delete | exp.Merge)
    assigned = changed_columns(write)
    found, waiting = set[str](), [written_table(write).name]
    while waiting:
        for child, reference in references_to(catalog, waiting.pop()):
            is_met = deletes or not assigned.isdisjoint(reference.key.parent_columns)
            if is_met and child.name not in found:
                found.add(child.name)
                waiting += [child.name] * (reference.on_delete == "CASCADE")
    return found


def _bodies(analysis: Analysis, writes: list[exp.Expr]) -> tuple[str, ...]:
    functions = analysis.catalog_after.functions
    texts = [each.source.text for each in analysis.statements]
    texts += [trigger.function for w in writes for trigger in written_table(w).trigger_defs]
    found: dict[str, str] = {}
    while texts:
        words = set(re.findall(r"\w+", texts.pop().lower()))
        for name in functions:
            if name not in found and name.rpartition(".")[2].lower() in words:
                found[name] = "\n".join(each.body for each in functions[name])
                texts.append(found[name])
    return tuple(found.values())


def _outermost(node: exp.Expr) -> list[Facts]:
    """List the facts of a value, or else of the values in a clause or a test."""
    if has_facts(node):
        known = facts(node)
        # A computed truth value does not say what it is made from.
        if known.type.kind is not Kind.BOOLEAN or known.columns or known.parameters:
            return [known]
    return [known for child in children(node) for known in _outermost(child)]


def _columns(node: exp.Expr) -> list[TableColumn]:
    return sorted({column for known in _outermost(node) for column in known.columns})


def _parameters(node: exp.Expr) -> list[str]:
    return sorted({name for known in _outermost(node) for name in known.parameters})
