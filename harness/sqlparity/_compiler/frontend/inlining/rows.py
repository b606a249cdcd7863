"""Follows a row trigger's function, over values not known yet, to the row that it returns."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from sqlglot import exp

from sqlparity._compiler.catalog import ColumnDef, TableDef
from sqlparity._compiler.facts import Facts, facts, type_of, update_facts, with_facts
from sqlparity._compiler.frontend.inlining.pieces import bind_piece, choice, parsed
from sqlparity._compiler.frontend.names.annotate import annotate, is_volatile
from sqlparity._compiler.frontend.names.expressions import bind_value, forbid_aggregates
from sqlparity._compiler.frontend.names.scopes import Binder, Field, Item, Scope
from sqlparity._compiler.frontend.types.coercion import assign
from sqlparity._compiler.frontend.types.datatypes import BOOLEAN, data_type
from sqlparity._compiler.trees import chain, copy_tree, identifier, rewritten
from sqlparity._core.errors import RefusalError
from sqlparity._core.types import Kind
from sqlparity._syntax.postgres import bodies

# What each column is to hold. One that is absent is left to the database, or to the stored row.
Row = Mapping[str, exp.Expr]

_NEW, _OLD = "new", "old"
_ROW_TESTS = (exp.NullSafeNEQ, exp.NullSafeEQ, exp.NEQ, exp.EQ)
_WITHOUT_EQUALITY = ("json", "xml", "point", "polygon")


@dataclass(frozen=True)
class Firing:
    """One row's write. `old` has the stored row's columns, and is None for an INSERT."""

    table: TableDef
    old: Item | None
    binder: Binder

    @property
    def event(self) -> str:
        return "UPDATE" if self.old else "INSERT"

    def returned(self, body: bodies.Body, row: Row) -> Row:
        """Return the row that the statements end by returning."""
        for position, statement in enumerate(body, 1):
            match statement:
                case bodies.Return(value) if value.lower() == _NEW:
                    return row
                case bodies.Return(value) if value.lower() == _OLD and self.old:
                    return {name: self._stored(name) for name in row}
                case bodies.If(condition, then, otherwise) if _may_return(statement):
                    return self._either(
                        condition, then + body[position:], otherwise + body[position:], row
                    )
                case bodies.If(condition, then, otherwise):
                    end = (bodies.Return(_NEW),)
                    row = self._either(condition, then + end, otherwise + end, row)
                case bodies.Assign(target, value):
                    row = self._assigned(target, value, row)
                case bodies.Other(word):
                    raise RefusalError(f"it uses {word}")
                case _:
                    break
        raise RefusalError("it does not always return the row")

    def _either(self, text: str, then: bodies.Body, otherwise: bodies.Body, row: Row) -> Row:
        test = assign(self._value(text, row), BOOLEAN)
        if (truth := _truth(test)) is not None:
            return self.returned(then if truth else otherwise, row)
        if is_volatile(test):
            raise RefusalError("a condition of it is volatile")
        first, second = self.returned(then, row), self.returned(otherwise, row)
        merged = dict(first)
        for name in {**first, **second}:
            if first.get(name) is not second.get(name):
                values = (copy_tree(way.get(name) or self._stored(name)) for way in (first, second))
                merged[name] = choice(copy_tree(test), *values)
        return merged

    def _assigned(self, target: str, text: str, row: Row) -> Row:
        field = parsed(target, self.binder)
        if field.text("table") != _NEW:
            raise RefusalError(f"it assigns to {target}")
        column = self.table.column(field.name, None)
        if column.generated or (column.counter and column.counter.always):
            raise RefusalError(f"it assigns to the generated column '{column.name}'")
        value = assign(self._value(text, row), column.type)
        return {**row, column.name: value}

    def _value(self, text: str, row: Row) -> exp.Expr:
        tree = parsed(text, self.binder)
        if tree.find(exp.Query):
            raise RefusalError("it has a query")
        tree = rewritten(tree, lambda node: self._respelt(node, row))
        new = [self._new_field(column, row) for column in self.table.columns]
        old = self.old.fields if self.old else [_null(column) for column in self.table.columns]
        scope = Scope(self.binder, None, [Item(_NEW, "", new), Item(_OLD, "", old)])
        value = bind_piece(tree, scope, bind_value)
        forbid_aggregates(value, "a trigger", scope)
        return value

    def _new_field(self, column: ColumnDef, row: Row) -> Field:
        value = row.get(column.name)
        if value is not None and not is_volatile(value):
            stored = update_facts(as_stored(value, column), collation=column.collation)
            return Field(column.name, stored)
        if value is None and self.old and not column.generated:
            return next(each for each in self.old.fields if each.name == column.name)
        problem = RefusalError(f"it reads NEW.{column.name}, which is generated or volatile")
        return replace(_null(column), definition=replace(column, problem=problem))

    def _stored(self, name: str) -> exp.Expr:
        if self.old is None:
            raise RefusalError(f"it only sometimes replaces the generated value of '{name}'")
        field = next(each for each in self.old.fields if each.name == name)
        return Scope(self.binder).read(field, exp.Null())

    def _respelt(self, node: exp.Expr, row: Row) -> exp.Expr:
        """Write out `TG_OP`, and a comparison of the two rows."""
        if isinstance(node, exp.Column) and not node.table and node.name == "tg_op":
            return exp.Literal.string(self.event)
        sides = (node.this, node.expression) if isinstance(node, _ROW_TESTS) else ()
        if set(map(_row_named, sides)) != {_NEW, _OLD}:
            return node
        is_null_safe = isinstance(node, exp.NullSafeEQ | exp.NullSafeNEQ)
        # Two records take NULLs for equal under any operator, but two lists of values do not.
        if not is_null_safe and (not self.old or any(isinstance(s, exp.Tuple) for s in sides)):
            return node
        differs = self._differs(row) if self.old else exp.true()
        return differs if isinstance(node, exp.NullSafeNEQ | exp.NEQ) else exp.Not(this=differs)

    def _differs(self, row: Row) -> exp.Expr:
        for column in self.table.columns:
            if column.generated or column.type_name.lower().strip("[]") in _WITHOUT_EQUALITY:
                raise RefusalError(
                    f"it compares whole rows, and '{column.name}' cannot be compared"
                )
        return chain(
            exp.Or,
            [
                exp.NullSafeNEQ(this=_field(_NEW, name), expression=_field(_OLD, name))
                for name in row
            ],
        )


def as_stored(value: exp.Expr, column: ColumnDef) -> exp.Expr:
    """Return a value as its column holds it: rounded, padded, and of the column's own width."""
    value, wanted, given = copy_tree(value), column.type, type_of(value)
    is_sized = (
        wanted.precision is not None or wanted.kind is Kind.CHAR or may_overflow(value, column)
    )
    if (
        isinstance(value, exp.Null)
        or given.kind is not wanted.kind
        or (is_sized and given != wanted)
    ):
        value = annotate(exp.Cast(this=value, to=data_type(wanted)))
    return update_facts(value, labels=column.labels)


def may_overflow(value: exp.Expr, column: ColumnDef) -> bool:
    """Tell whether a value may be longer than its column."""
    known = facts(value)
    longest = min((n for n in (known.longest, known.type.length) if n is not None), default=None)
    return column.type.length is not None and (longest is None or longest > column.type.length)


def _null(column: ColumnDef) -> Field:
    return Field(column.name, as_stored(with_facts(exp.Null(), Facts(column.type)), column))


def _field(record: str, name: str) -> exp.Column:
    return exp.Column(this=identifier(name), table=identifier(record))


def _row_named(node: exp.Expr) -> str:
    """Return the record of `NEW`, `NEW.*` or `ROW(NEW.*)`."""
    if isinstance(node, exp.Tuple) and len(node.expressions) == 1 and node.expressions[0].is_star:
        node = node.expressions[0]
    if not isinstance(node, exp.Column):
        return ""
    return node.table if node.is_star else "" if node.table else node.name


def _may_return(statement: object) -> bool:
    if isinstance(statement, bodies.If):
        return any(map(_may_return, statement.body + statement.otherwise))
    return isinstance(statement, bodies.Return)


def _truth(test: exp.Expr) -> bool | None:
    """Decide a condition that only compares constants, as one on `TG_OP` does."""
    match test:
        case exp.Boolean():
            return bool(test.this)
        case exp.Not():
            truth = _truth(test.this)
            return None if truth is None else not truth
        case exp.And() | exp.Or():
            deciding, sides = isinstance(test, exp.Or), (_truth(test.this), _truth(test.expression))
            return deciding if deciding in sides else None if None in sides else not deciding
        case exp.EQ() | exp.NEQ() | exp.In() if not test.args.get("query"):
            others = test.expressions or [test.expression]
            if all(map(_is_binary_constant, (test.this, *others))):
                return (test.this.name in [each.name for each in others]) != isinstance(
                    test, exp.NEQ
                )
    return None


def _is_binary_constant(value: exp.Expr) -> bool:
    is_text = value.is_string and type_of(value).kind is Kind.TEXT
    return is_text and not facts(value).collation.is_icu
