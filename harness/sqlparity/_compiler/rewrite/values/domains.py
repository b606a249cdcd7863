"""Casts to a domain or an enum, which targets hold as the type under it."""

from sqlglot import exp

from sqlparity._compiler.analysis.assumptions.finding import assume
from sqlparity._compiler.annotations import NAME
from sqlparity._compiler.catalog import ColumnDef, TableDef, TypeDef
from sqlparity._compiler.facts import facts, is_nullable, type_of
from sqlparity._compiler.frontend.names.bind import bind_check, new_binder
from sqlparity._compiler.frontend.parsing.parse import tree_of
from sqlparity._compiler.frontend.schema.formulas import checks_of_type
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.operands import computing_once
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.rewrite.values.errors import checked

_VALUE = "value"


@computing_once
@rule("", "", exp.Cast)
def check_cast(node: exp.Cast, context: Context) -> exp.Expr | None:
    """Make the cast raise for a value that the type does not allow."""
    name = NAME.get(node.to) or ""
    definition = context.catalog.types.get(name)
    if definition is None:
        return None
    is_label = node.this.is_string or facts(node.this).labels == definition.labels
    # An enum's first check is that of its labels; the rest are those of a domain over it.
    checks = _checks(definition, node, context)[bool(definition.labels) and is_label :]
    faults: list[exp.Expr] = [exp.Not(this=check) for check in checks]
    if not definition.nullable and is_nullable(node):
        faults.append(build.is_null(node.copy()))
    if not faults:
        return None
    return checked(node.copy(), build.any_of(faults), f"invalid value for type {name}", context)


def _checks(definition: TypeDef, cast: exp.Cast, context: Context) -> list[exp.Expr]:
    """Bind the type's checks, with the cast in place of `VALUE`."""
    place = context.locate(cast)
    row = TableDef(_VALUE, _VALUE, place, columns=(ColumnDef(_VALUE, type_of(cast), place),))
    conditions = []
    for source, written in checks_of_type(definition, _VALUE):
        bound = bind_check(tree_of(source, written), row, new_binder(context.catalog, {}, place))
        if bound.postgres_only:
            raise bound.postgres_only[0]
        for column in list(bound.tree.find_all(exp.Column)):
            column.replace(cast.copy())
        assume(bound.tree, context)
        conditions.append(bound.tree.this.pop())
    return conditions
