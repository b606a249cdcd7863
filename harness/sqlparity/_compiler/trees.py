"""Reading and building bound trees.

The binder leaves a query in this form, which rules may rely on and must keep:

- An identifier holds the name that PostgreSQL stores. Case and quotes are chosen when printing.
- Every item of a FROM has an alias. Aliases and CTE names are unique in the whole statement, so an
  expression can move without being captured. Each `With` says truly whether it is recursive.
- Every projection is an `Alias`, unique in its SELECT whatever the case. Stars are expanded, but
  for `count(*)`. Only `Values` and table functions have a column list in their alias.
- Every column names its table, except a key of ORDER BY or DISTINCT ON that is an output column:
  that is a bare `Column` with the output's name. GROUP BY holds expressions, never positions.
- USING and NATURAL have become ON, commas have become CROSS JOIN, and named windows are written
  out. A join nested on the right is a `Paren` around its first item, which holds the `joins`.
- A `Table` is annotated with `READS_CTE` if it names a CTE, and with `TABLE` if it names a table.
- `Ordered` has `desc` and `nulls_first` as PostgreSQL means them.
- The operands of a set operation are `Select`s and set operations, nested by precedence, with no
  `Subquery` around them. `VALUES` as a query is a SELECT from it.
- A parameter is a `Placeholder`. Every value, `Alias` and scalar `Subquery` has `Facts`.
- Parentheses around values are gone; the printer adds those that the tree needs.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce

from sqlglot import exp
from sqlglot.expressions import Expr

from sqlparity._compiler.annotations import Node, copy_annotations
from sqlparity._compiler.facts import FACTS, Facts, with_any_facts_of
from sqlparity._syntax.queries.walks import (
    all_nodes,
    bottom_up,
    nodes_of,
)

GROUPING_SETS = (exp.Rollup, exp.Cube, exp.GroupingSets, exp.Tuple)
WRITES = (exp.Insert, exp.Update, exp.Delete, exp.Merge)


def facts_in(tree: exp.Expr) -> list[Facts]:
    """List what is known of each value in a tree."""
    return FACTS.among(all_nodes(tree))


class Contents:
    """What a tree holds, for several readers to share one walk. It is good until it changes."""

    def __init__(self, tree: exp.Expr) -> None:
        self.tree = tree
        self.nodes = all_nodes(tree)
        self.facts = FACTS.among(self.nodes)
        self._classes = set(map(type, self.nodes))

    def of(self, *kinds: type[Node]) -> list[Node]:
        """List the nodes of some classes, level by level."""
        if not any(issubclass(each, kinds) for each in self._classes):
            return []
        return [node for node in self.nodes if isinstance(node, kinds)]


def put(node: exp.Expr, parent: exp.Expr, key: str, index: int | None) -> None:
    """Do as `parent.set` does, but without going through all the other items of a list."""
    items = parent.args.get(key) or []
    if index is None or index >= len(items):
        parent.set(key, node, index)
        return
    parent.set(key, node)
    parent.args[key], items[index], node.index = items, node, index


def rewritten(
    tree: exp.Expr, change: Callable[[exp.Expr], exp.Expr], *, enter_columns: bool = False
) -> exp.Expr:
    """Put in each node's place what `change` makes of it, children first. Return the new root."""
    for node in bottom_up(tree, enter_columns=enter_columns):
        parent, key, index = node.parent, node.arg_key, node.index
        if (result := change(node)) is not node and parent and key:
            put(result, parent, key, index)
    result.parent = result.arg_key = result.index = None
    return result


def keeping_comments(old: exp.Expr, new: Node) -> Node:
    """Move a node's comments to the node that stands for it, and return that."""
    if old.comments and new is not old:
        new.add_comments(old.pop_comments())
    return new


def copy_tree(tree: Node) -> Node:
    """Copy a tree. Unlike `tree.copy()` this shares the annotations, which are all immutable."""
    copy = type(tree)()
    copy.args = args = tree.args.copy()
    for key, value in args.items():
        if value is None:
            continue
        if type(value) is list:
            args[key] = [_copied_into(copy, key, item, index) for index, item in enumerate(value)]
        elif isinstance(value, Expr):
            args[key] = child = copy_tree(value)
            child.parent, child.arg_key = copy, key
    copy_annotations(tree, copy)
    if tree.comments is not None:
        copy.comments = list(tree.comments)
    return copy


def _copied_into(parent: exp.Expr, key: str, item: object, index: int) -> object:
    if not isinstance(item, Expr):
        return item
    copy = copy_tree(item)
    copy.parent, copy.arg_key, copy.index = parent, key, index
    return copy


def branches(query: exp.Expr) -> list[exp.Select]:
    """List the SELECTs that a query is made of, left to right."""
    selects, stack = [], [query]
    while stack:
        node = stack.pop()
        if isinstance(node, exp.Select):
            selects.append(node)
        elif isinstance(node, exp.SetOperation):
            stack += [node.expression, node.this]
        else:
            stack.append(node.this)
    return selects


def outputs(query: exp.Expr) -> list[exp.Alias]:
    """List the columns of a query or a write. In a set operation, facts hold for every branch."""
    if isinstance(query, WRITES):
        query = query.args.get("returning") or exp.Returning()
    while not isinstance(query, exp.Select | exp.Returning):
        query = query.this
    return query.expressions


def has_any(node: exp.Expr, *clauses: str) -> bool:
    """Tell whether a node has one of the clauses."""
    return any(map(node.args.get, clauses))


def is_assignment(node: exp.Expr) -> bool:
    """Tell an item of SET from the comparison that it looks like."""
    return isinstance(node.parent, exp.Update | exp.OnConflict) and node.arg_key == "expressions"


def items_in(node: exp.Expr, clause: str) -> list[exp.Expr]:
    """List the items of a clause such as `order`, which may be absent."""
    held = node.args.get(clause)
    return held.expressions if held else []


def joins_of(level: exp.Expr) -> list[exp.Expr]:
    """List the joins of a SELECT or an UPDATE, nested ones included."""
    clause = level.args.get("from_")
    return [*_joins(level), *_joins(clause.this)] if clause else []


def _joins(holder: exp.Expr) -> Iterator[exp.Expr]:
    for join in holder.args.get("joins") or ():
        yield join
        if isinstance(join.this, exp.Paren):
            yield from _joins(join.this.this)


def from_items(level: exp.Expr) -> list[exp.Expr]:
    """List the items of its FROM."""
    holders = [*filter(None, [level.args.get("from_")]), *joins_of(level)]
    return [h.this.this if isinstance(h.this, exp.Paren) else h.this for h in holders]


def group_keys(select: exp.Expr) -> list[exp.Expr]:
    """List the expressions of GROUP BY from left to right, those in grouping sets included."""
    return [key for item in items_in(select, "group") for key in _keys_in(item)]


def _keys_in(item: exp.Expr) -> list[exp.Expr]:
    if not isinstance(item, GROUPING_SETS):
        return [item]
    return [key for inner in item.expressions for key in _keys_in(inner)]


def identifier(name: str) -> exp.Identifier:
    """Make an identifier of a name as PostgreSQL stores it."""
    return exp.Identifier(this=name, quoted=False)


def named(value: exp.Expr, name: str) -> exp.Alias:
    """Make a projection."""
    return with_any_facts_of(exp.Alias(this=value, alias=identifier(name)), value)


def column_of(table: str, value: exp.Expr, name: str = "") -> exp.Column:
    """Read from outside its query a projection, or a value that has the given name there."""
    column = exp.Column(this=identifier(name or value.alias), table=identifier(table))
    return with_any_facts_of(column, value, volatile=False)


def table_alias(name: str, columns: Sequence[str] = ()) -> exp.TableAlias:
    """Make the alias of an item of FROM or of a CTE."""
    alias = exp.TableAlias(this=identifier(name))
    if columns:
        alias.set("columns", list(map(identifier, columns)))
    return alias


def derived(query: exp.Expr, alias: str) -> exp.Subquery:
    """Make a query an item of FROM."""
    return exp.Subquery(this=query, alias=table_alias(alias))


def chain(operator: type[exp.Expr], operands: Iterable[exp.Expr]) -> exp.Expr:
    """Join values with a binary operator, from the left."""
    return reduce(lambda left, right: operator(this=left, expression=right), operands)


def conjuncts(condition: exp.Expr) -> list[exp.Expr]:
    """List the terms that AND joins."""
    return list(condition.flatten(unnest=False)) if isinstance(condition, exp.And) else [condition]


def native_type(spelling: str) -> exp.DataType:
    """Make a type that is printed exactly as spelt."""
    return exp.DataType(this=exp.DType.USERDEFINED, kind=spelling)


def names_output(node: exp.Expr) -> bool:
    """Tell whether a sort key is the name of an output column."""
    return isinstance(node, exp.Column) and not node.table


def table_of(node: exp.Expr) -> str:
    """Return the alias of a column's table, or nothing for any other node."""
    return node.table if isinstance(node, exp.Column) else ""


def tables_in(tree: exp.Expr) -> set[str]:
    """Return the aliases of the tables whose columns a tree reads."""
    return {column.table for column in nodes_of(tree, exp.Column)}
