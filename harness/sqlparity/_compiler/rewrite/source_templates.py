"""Templates of PostgreSQL, for rules that say one construct in terms of others."""

from functools import cache

from sqlglot import exp

from sqlparity._compiler.frontend.names.bind import new_binder, reserve_relation_names
from sqlparity._compiler.frontend.names.expressions import bind_value
from sqlparity._compiler.frontend.names.scopes import Field, Scope
from sqlparity._compiler.frontend.parsing.parse import tree_of
from sqlparity._compiler.frontend.parsing.source import Source
from sqlparity._compiler.rewrite.rules import Context
from sqlparity._compiler.trees import copy_tree
from sqlparity._core.errors import Location
from sqlparity._core.scripts import Statement
from sqlparity._syntax.postgres.parser import parse_value


def bound(template: str, context: Context, **operands: exp.Expr) -> exp.Expr:
    """Bind a value in which each operand is read as a column of its name, and so is copied.

    An operand that is read inside a subquery must hold no aggregate or window function.
    """
    binder = new_binder(context.catalog, {}, context.location)
    reserve_relation_names(binder)
    binder.aliases = context.names
    fields = [Field(name, value) for name, value in operands.items()]
    return bind_value(copy_tree(_parse(template)), Scope(binder, fields=fields))


@cache
def _parse(template: str) -> exp.Expr:
    # With no path, its nodes have no place to blame.
    source = Source(Statement(template, Location("", 1, 1)))
    return tree_of(source, parse_value(source.parsed))
