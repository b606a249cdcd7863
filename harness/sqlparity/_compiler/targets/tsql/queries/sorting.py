"""SQL Server's ORDER BY, which sorts NULL lowest and holds the OFFSET."""

from collections.abc import Sequence

from sqlglot import exp

from sqlparity._compiler.analysis.constructs import ORDERINGS
from sqlparity._compiler.annotations import ANY_NULL_ORDER
from sqlparity._compiler.catalog import Catalog
from sqlparity._compiler.facts import facts, has_facts, is_nullable, type_of
from sqlparity._compiler.frontend.names.annotate import is_volatile
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.predicates import compared_values
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import layers, scopes
from sqlparity._compiler.rewrite.queries.sorting import no_order, with_default_nulls
from sqlparity._compiler.rewrite.rules import Context, needing, rule
from sqlparity._compiler.rewrite.values.booleans import as_value
from sqlparity._compiler.targets.tsql.types import other_collation
from sqlparity._compiler.trees import GROUPING_SETS, copy_tree, items_in

# SQL Server's limit on the sort keys of a RANGE frame, and the most that a key not text takes.
_RANGE_KEY_BYTES = 900
_OTHER_KEY_BYTES = 21
_STRICT_TESTS = (exp.EQ, exp.NEQ, exp.Like, exp.ILike, *ORDERINGS)


def _needs_null_key(key: exp.Ordered) -> bool:
    """Tell whether SQL Server, which sorts NULL lowest, would misplace it."""
    sorts_lowest = bool(key.args.get("nulls_first")) != bool(key.args.get("desc"))
    may_be_null = not has_facts(key.this) or is_nullable(key.this)
    return may_be_null and not sorts_lowest and not ANY_NULL_ORDER.get(key)


@needing(exp.Ordered)
@rule("", "", exp.Select)
def note_filtered_keys(select: exp.Select, _: Context) -> None:
    """Mark the sort keys that WHERE keeps from being NULL, so that an index can give the order."""
    where = select.args.get("where")
    # WHERE follows every outer join, but a grouping set makes NULLs of its own afterwards.
    if not where or any(isinstance(key, GROUPING_SETS) for key in items_in(select, "group")):
        return
    present = _never_null_if(where.this)
    for owner in (select, *scopes.windows_of(select)):
        for key in scopes.sort_keys(owner):
            value = scopes.key_value(select, key.this)
            if value in present and not (is_volatile(value) or isinstance(value, exp.Tuple)):
                ANY_NULL_ORDER.set(key, True)


def _never_null_if(test: exp.Expr) -> set[exp.Expr]:
    """Return values that are not NULL in a row for which a test is true."""
    if isinstance(test, exp.And | exp.Or):
        combine = set.union if isinstance(test, exp.And) else set.intersection
        return combine(*map(_never_null_if, test.flatten(unnest=False)))
    if isinstance(test, exp.Not) and isinstance(test.this, exp.Is):
        return {test.this.this} if isinstance(test.this.expression, exp.Null) else set()
    if isinstance(test, exp.In):
        return {test.this}
    # ALL is true of no rows, whatever is compared with them.
    if not isinstance(test, _STRICT_TESTS) or isinstance(test.expression, exp.All):
        return set()
    sides = compared_values(test)
    if isinstance(test, exp.NEQ):
        return set(sides)
    # The first fields of two rows may settle their order.
    return {side.expressions[0] if isinstance(side, exp.Tuple) else side for side in sides}


@rule("null-order", "SQL Server sorts NULL lowest, and has no NULLS FIRST or LAST", exp.Order)
def spell_null_order(order: exp.Order, context: Context) -> exp.Expr | None:
    parent = order.parent
    skips_nulls = isinstance(parent, exp.WithinGroup) and "PERCENTILE" in call_name(parent.this)
    keys = []
    for key in order.expressions:
        if _needs_null_key(key) and not skips_nulls:
            flag = as_value(build.is_null(copy_tree(key.this)), nullable=False)
            keys.append(exp.Ordered(this=flag, desc=key.args.get("nulls_first") or None))
        keys.append(key)
    changed = len(keys) > len(order.expressions)
    order.set("expressions", [with_default_nulls(key, context) for key in keys])
    return order if changed else None


@rule("offset-needs-order", "SQL Server's OFFSET is a part of ORDER BY", exp.Select)
def order_for_offset(select: exp.Select, context: Context) -> exp.Expr | None:
    if not select.args.get("offset") or scopes.sort_keys(select):
        return None
    if select.args.get("distinct"):
        layers.above_outputs(select, context)
    select.set("order", no_order(context))
    return select


def _bytes(key: exp.Expr) -> int:
    if not facts(key).type.is_text:
        return _OTHER_KEY_BYTES
    # A computed text has whatever length the target infers for it.
    length = facts(key).type.length if isinstance(key, exp.Column) else None
    return _OTHER_KEY_BYTES + 2 * (length or _RANGE_KEY_BYTES)


def fits_range_frame(keys: Sequence[exp.Expr]) -> bool:
    return sum(map(_bytes, keys)) <= _RANGE_KEY_BYTES


def sorts_by_bare_column(key: exp.Ordered, catalog: Catalog) -> bool:
    """Tell whether a key will need neither a collation nor a key that places NULL."""
    is_collated = bool(other_collation(catalog.settings)) and type_of(key.this).is_text
    return not is_collated and not _needs_null_key(key)
