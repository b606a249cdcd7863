"""What makes PostgreSQL compare, sort and group values as SQL Server does."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.clauses.limits import option
from sqlparity._translator.common.text import Binding
from sqlparity._translator.common.values import BPCHAR, UNTYPED, Value
from sqlparity._translator.tsql.assumptions import TRAILING_SPACES, ZERO_BYTES
from sqlparity._translator.tsql.values import collations, spaces, types
from sqlparity._translator.tsql.values.conversions import alike, converted
from sqlparity._translator.tsql.values.sites import Site
from sqlparity._translator.tsql.values.types import EXACT, Family, family

_ORDERINGS = (exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between)
_SHOWING = (exp.Select, exp.Alias, exp.Ordered)
_INCOMPARABLE = ("text", "ntext", "image", "xml")
# The last six bytes count most, and the first three groups are stored backwards.
_UUID_KEY = (
    "substr({0}::text, 25) || regexp_replace(\n  {0}::text,\n"
    r"  '(..)(..)(..)(..)-(..)(..)-(..)(..)-(....).*', '\9\7\8\5\6\4\3\2\1'"
    "\n)"
)
NEW_UUID = "gen_random_uuid()"
_EXACT_IN_A_REAL = 2**24


def comparable(values: Sequence[Value], at: Site) -> list[Value]:
    subject, *others = values
    for each in values:
        _check_comparable(each, at)
    orders = isinstance(at.node, _ORDERINGS) or isinstance(at.node.parent, _ORDERINGS)
    pairs = [_pair(subject, each, at) for each in others]
    values = [pairs[0][0], *(other for _, other in pairs)]
    if any(first.text != values[0].text for first, _ in pairs):
        values = alike([subject, *others], at)
    kind = family(values[0].type)
    if kind is Family.UUID and orders:
        return [sort_key(each, at) for each in values]
    if kind is not Family.TEXT:
        return list(values)
    collations.check_one_decides(values, at)
    is_in_case = isinstance(at.node.find_ancestor(exp.Case, exp.Select), exp.Case)
    is_not_in = isinstance(at.node.parent, exp.In) and isinstance(at.node.parent.parent, exp.Not)
    uses_no_index = is_in_case or is_not_in or isinstance(at.node, exp.NEQ | exp.Case)
    values = [collations.trimmed(it) if uses_no_index else _trimmed(it, at) for it in values]
    return collations.following(collations.unaccented(values, at), at, orders=orders)


def sort_key(value: Value, at: Site) -> Value:
    _check_comparable(value, at)
    if family(value.type) is Family.UUID and value.text != NEW_UUID:
        return at.make(replace(types.VARCHAR, collation=collations.PLAIN), _UUID_KEY, value)
    if family(value.type) is not Family.TEXT or value.constant is not None:
        return value
    key = _trimmed(value, at) if _ties_matter(at) else value
    return collations.following([key], at, orders=True)[0]


def group_key(value: Value, at: Site) -> Value:
    _check_comparable(value, at)
    if family(value.type) is not Family.TEXT:
        return value
    is_computed_with = any(not isinstance(it.parent, _SHOWING) for it in spaces.readers(at.node))
    if value.constant is None and spaces.is_hidden(at.node):
        value = _trimmed(value, at)
    elif _takes_bpchar(value, at, is_computed_with):
        value = replace(value.wrapped("{}::bpchar"), held=BPCHAR, label=value.label)
    elif not collations.is_trimmed(value):
        at.assume(TRAILING_SPACES, value)
    if value.constant is not None and not isinstance(at.node, exp.SetOperation):
        return value
    orders = isinstance(at.node, exp.Anonymous) and at.name in ("MIN", "MAX")
    key = collations.following([value], at, orders=orders)[0]
    return _recognisable(value, at) if key.binding is Binding.SUFFIX and is_computed_with else key


def _takes_bpchar(key: Value, at: Site, is_computed_with: bool) -> bool:
    """Tell whether a cast is both needed and enough to make PostgreSQL ignore trailing spaces."""
    is_data = key.columns or key.parameters or key.label
    is_worth_it = isinstance(at.node, exp.SetOperation) or (is_data and not key.is_indexed)
    if collations.is_trimmed(key) or not is_worth_it:
        return False
    if not collations.named(key.type.collation, at.scope.context).ignores_case:
        # The compiler would give such a key to Oracle without its spaces.
        return False
    if is_computed_with and collations.following([key], at, orders=False)[0].text != key.text:
        # Under a COLLATE, it is made `_recognisable` as `text`.
        return False
    return spaces.may_be_bpchar(at.node, key.label)


def _recognisable(value: Value, at: Site) -> Value:
    """Collate a key of GROUP BY so that PostgreSQL still finds it within an expression.

    It would put a cast to `text` inside the COLLATE, and another COLLATE must not replace this one.
    """
    text = collations.padded(value) if types.is_padded(value.type) else value.wrapped("{}::text")
    return replace(collations.following([text], at, orders=False)[0], binding=Binding.POWER)


def _trimmed(text: Value, at: Site) -> Value:
    """Drop the trailing spaces that SQL Server ignores, unless an index would no longer serve."""
    if not text.is_indexed:
        return collations.trimmed(text)
    if not collations.is_trimmed(text):
        at.assume(TRAILING_SPACES, text)
    return text


def _ties_matter(at: Site) -> bool:
    """Tell whether anything shows that a sort key holds `'a'` and `'a '` to be equal."""
    order = at.node.parent
    if order is None or (owner := order.parent) is None:
        return False
    is_followed = at.node is not order.expressions[-1]
    if isinstance(owner, exp.Window):
        return is_followed or owner.this.name.upper() != "ROW_NUMBER"
    # What is grouped or made distinct is assumed to have no trailing spaces.
    is_assumed = owner.args.get("distinct") or at.scope.grouped
    return not is_assumed and (is_followed or option(owner, "with_ties"))


def _check_comparable(value: Value, at: Site) -> None:
    if value.type.name in _INCOMPARABLE:
        raise at.invalid(f"{value.type.name} cannot be compared, sorted or grouped")
    if value.type.name == "varbinary":
        at.assume(ZERO_BYTES, value)


def _pair(left: Value, right: Value, at: Site) -> list[Value]:
    """Convert two values to one type, unless PostgreSQL compares them alike as they are."""
    left, right = types.guessed(left, right.type), types.guessed(right, left.type)
    kinds = {family(left.type), family(right.type)}
    if kinds <= {*EXACT} or kinds == {Family.TEXT} or left.type == right.type == UNTYPED:
        return [left, right]
    for value, other, order in ((left, right, 1), (right, left, -1)):
        whole = other.constant if isinstance(other.constant, int) else None
        if value.type == types.BIT and whole in (0, 1):
            return [value, converted(other, types.BIT, at)][::order]
        if value.held.is_float and whole is not None and abs(whole) <= _EXACT_IN_A_REAL:
            return [left, right]
    return alike([left, right], at)
