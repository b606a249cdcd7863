"""One call of a function of the schema, written out with its arguments in place."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlglot import exp

from sqlparity._compiler.annotations import NAME
from sqlparity._compiler.catalog import TABLE, TableDef
from sqlparity._compiler.facts import facts, has_facts, type_of
from sqlparity._compiler.frontend.inlining.pieces import (
    BindValue,
    apart,
    bind_piece,
    call_refusal,
    converted,
    half_written,
    parsed,
)
from sqlparity._compiler.frontend.inlining.resolution import Call
from sqlparity._compiler.frontend.names.annotate import annotate, is_grouped_aggregate, is_volatile
from sqlparity._compiler.frontend.names.scopes import Binder, Field, Item, Scope
from sqlparity._compiler.frontend.types.calls import call_name, is_aggregate
from sqlparity._compiler.frontend.types.coercion import assign
from sqlparity._compiler.frontend.types.datatypes import BOOLEAN
from sqlparity._compiler.frontend.types.overloads import converts_implicitly
from sqlparity._compiler.frontend.types.row_functions import returns_rows
from sqlparity._compiler.places import location, own_location
from sqlparity._compiler.trees import chain, copy_tree, outputs, rewritten
from sqlparity._core.errors import Location, RefusalError, without_advice
from sqlparity._syntax.postgres.bodies import Body, read_body
from sqlparity._syntax.queries.walks import nodes_of, own_nodes

# The name of the row whose columns are `$1`, `$2` and so on.
_NUMBERED = "$"
_CANNOT_FAIL = (exp.Column, exp.Placeholder, exp.Literal, exp.Null, exp.Boolean, exp.Cast)


class Expansion:
    """Binds the pieces of a body, in a scope that has the arguments and nothing of the caller's."""

    def __init__(self, call: Call, caller: Scope, binder: Binder, bind: BindValue) -> None:
        self.function = function = call.function
        self._caller, self._bind = caller, bind
        self._name = function.name.rpartition(".")[2]
        self.scope = Scope(binder)
        given = dict(zip(call.positions, call.given, strict=True))
        self._values = [
            converted(copy_tree(given[n]) if n in given else self._default(each.default), wanted)
            for n, (each, wanted) in enumerate(zip(function.arguments, call.types, strict=True))
        ]
        self._uses: list[list[exp.Expr]] = [[] for _ in self._values]
        pairs = zip(function.arguments, self._values, strict=True)
        named = [Field(each.name, value) for each, value in pairs if each.name]
        numbered = [Field(str(n), value) for n, value in enumerate(self._values, 1)]
        items = [Item(self._name, "", named), Item(_NUMBERED, "", numbered)]
        self.scope = Scope(binder, None, items, named)

    @property
    def body(self) -> Body:
        return read_body(self.function.body, self.function.language)

    def value(self, tree: exp.Expr) -> exp.Expr:
        """Bind a value of the body."""
        bound = self.piece(tree, lambda each: bind_piece(each, self.scope, self._bind))
        parts = [] if isinstance(bound, exp.Subquery) else own_nodes(bound)
        if any(returns_rows(part) for part in parts):
            raise RefusalError("a value of it is a set")
        return bound

    def condition(self, text: str) -> exp.Expr:
        return assign(self.value(parsed(text, self.scope.binder)), BOOLEAN)

    def piece(self, tree: exp.Expr, bind: Callable[[exp.Expr], exp.Expr]) -> exp.Expr:
        """Bind a tree in some way, noting how it uses the arguments."""
        tree = rewritten(tree, _as_column)
        doubtful = set()
        for column in nodes_of(tree, exp.Column):
            for position in self._positions_named(column):
                self._note_use(position, column)
                doubtful |= set() if column.table else {own_location(column.this)}
        bound = bind(tree)
        if self.function.language == "plpgsql":
            self._require_unambiguous(bound, doubtful)
        return bound

    def all_present(self) -> exp.Expr | None:
        """Return the test without which a STRICT function is not called, if it could fail."""
        # Grouping sets make columns nullable only once all of their query is bound.
        doubtful = [
            (uses, value)
            for uses, value in zip(self._uses, self._values, strict=True)
            if facts(value).nullable or (self._caller.is_grouped and value.find(exp.Column))
        ]
        if not self.function.strict or not doubtful:
            return None
        for uses, value in doubtful:
            uses.append(value)
        tests = (exp.Is(this=copy_tree(value), expression=exp.Null()) for _, value in doubtful)
        return annotate(chain(exp.And, [exp.Not(this=test) for test in tests]))

    def check(self, result: exp.Expr) -> None:
        """Refuse a result that would not evaluate things as often, or as early, as a call does."""
        for uses, value in zip(self._uses, self._values, strict=True):
            if is_volatile(value) and len(uses) != 1:
                raise RefusalError("it would not evaluate a volatile argument exactly once")
            if not uses and not _cannot_fail(value):
                raise RefusalError("it ignores an argument that PostgreSQL computes")
        returned = [result] if has_facts(result) else outputs(result)
        if any(facts(each).collation.is_icu for each in (*self._values, *returned)):
            raise RefusalError("it takes or returns text under an ICU collation")
        has_own_volatility = is_volatile(result) and not any(map(is_volatile, self._values))
        if is_volatile(result) and result.find(exp.Select):
            raise RefusalError("it has a volatile value in a query")
        if has_own_volatility and self.function.volatility != "volatile":
            raise RefusalError(f"it is declared {self.function.volatility}, but is not")
        for table in self._tables_read(result):
            # Unlike a subquery, a volatile function sees the rows that its statement has changed.
            if self.function.volatility == "volatile":
                if table.name in self.scope.binder.written:
                    raise RefusalError(half_written(table.name))
                self.scope.binder.volatile_reads[table.name] = self.function.name
            if self.function.is_bound_early and table.temporary:
                raise RefusalError(f"a temporary table hides its '{table.name}'")

    def _default(self, text: str | None) -> exp.Expr:
        assert text is not None, "only an argument with a default is omitted"
        return bind_piece(parsed(text, self.scope.binder), self.scope, self._bind)

    def _positions_named(self, column: exp.Column) -> list[int]:
        if column.table == _NUMBERED:
            return [n for n in range(len(self._values)) if str(n + 1) == column.name]
        names = [each.name for each in self.function.arguments]
        return [
            n
            for n, name in enumerate(names)
            if column.table in ("", self._name) and name == column.name
        ]

    def _note_use(self, position: int, column: exp.Column) -> None:
        """A column of the body's tables may yet hide the name, so this errs towards refusing."""
        self._uses[position].append(column)
        value = self._values[position]
        if not column.find_ancestor(exp.Query, exp.Values):
            return
        if any(map(_is_of_group, own_nodes(exp.Paren(this=copy_tree(value))))):
            raise RefusalError("an aggregate or a window function would move into its query")
        around: exp.Expr | None = column
        while around and not is_aggregate(around):
            around = None if isinstance(around, exp.Query) else around.parent
        reads_row = around and not all(map(self._positions_named, nodes_of(around, exp.Column)))
        if around and not reads_row and value.find(exp.Column):
            raise RefusalError("an aggregate of it reads only arguments")

    def _require_unambiguous(self, bound: exp.Expr, places: set[Location | None]) -> None:
        """Where SQL lets a column hide an argument, PL/pgSQL raises an error."""
        own = {each.table for value in self._values for each in nodes_of(value, exp.Column)}
        for column in nodes_of(bound, exp.Column):
            if column.table and column.table not in own and own_location(column) in places:
                raise RefusalError(f"'{NAME.get(column)}' is both an argument and a column")

    def _tables_read(self, result: exp.Expr) -> list[TableDef]:
        in_arguments = {each.alias for value in self._values for each in nodes_of(value, exp.Table)}
        waiting = [each for each in nodes_of(result, exp.Table) if each.alias not in in_arguments]
        for view in self.scope.binder.views.values():
            waiting += (each for tree in view.bound.trees for each in nodes_of(tree, exp.Table))
        return list(filter(None, map(TABLE.get, waiting)))


@contextmanager
def expanding(call: Call, node: exp.Expr, scope: Scope, bind: BindValue) -> Iterator[Expansion]:
    """Start on a call. If it is refused, the statement keeps no trace of the attempt."""
    function, binder = call.function, scope.binder
    if not function.is_plain:
        kind = "is an aggregate" if function.is_aggregate else "is variadic, or has a SET clause"
        raise RefusalError(f"it {kind}")
    if function in binder.calling:
        raise RefusalError("it calls itself")
    with apart(binder, location(node) or binder.location, function) as inner:
        yield Expansion(call, scope, inner, bind)


def leave_to_postgres(node: exp.Expr, error: RefusalError, binder: Binder) -> None:
    """Note that the other targets must refuse a call."""
    binder.limits.append(call_refusal(node, node.name, without_advice(error.message), binder))


def _as_column(node: exp.Expr) -> exp.Expr:
    if not isinstance(node, exp.Placeholder):
        return node
    return exp.Column(this=exp.to_identifier(node.name), table=exp.to_identifier(_NUMBERED))


def _is_of_group(node: exp.Expr) -> bool:
    return (
        isinstance(node, exp.Window) or is_grouped_aggregate(node) or call_name(node) == "grouping"
    )


def _cannot_fail(value: exp.Expr) -> bool:
    if isinstance(value, exp.Cast) and not isinstance(value.this, exp.Literal | exp.Null):
        given, wanted = type_of(value.this), type_of(value)
        is_safe = wanted.is_text or converts_implicitly(given.kind, wanted.kind)
        return is_safe and wanted.precision is None and _cannot_fail(value.this)
    return value.is_number or isinstance(value, _CANNOT_FAIL)
