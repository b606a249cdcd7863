"""Which collation decides a comparison or a search, and how PostgreSQL is made to follow it.

A type's `collation` is a column's, or one that is `EXPLICIT`; without one, it is the database's.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from sqlparity._core.types import Kind
from sqlparity._translator.common.context import Context
from sqlparity._translator.common.text import Binding, string
from sqlparity._translator.common.values import COLLATION, TEXT, SourceType, Value
from sqlparity._translator.tsql import assumptions
from sqlparity._translator.tsql.values.sites import Site
from sqlparity._translator.tsql.values.types import Family, family, is_padded, is_unicode, varying

EXPLICIT = "collate "
# In place of a collation: text with no letter and no trailing space, on which they all agree.
PLAIN = "plain"
BYTEWISE, UNICODE = '"C"', '"und-x-icu"'
_LAST_COLLATE = re.compile(rf" COLLATE ({COLLATION}|{BYTEWISE}|{UNICODE})\Z")
_USUAL = "SQL_Latin1_General_CP1_CI_AS"
_KNOWN = re.compile(
    r"(sql_)?latin1_general(_100|_cp1|_cp437|_cp850)?_(bin2?|c[is]_a[is])(_ks)?(_ws)?(_sc)?(_utf8)?"
)


@dataclass(frozen=True)
class Collation:
    name: str

    @property
    def ignores_case(self) -> bool:
        return "_ci_" in self.name

    @property
    def is_binary(self) -> bool:
        return "_bin" in self.name


def named(name: str, context: Context) -> Collation:
    """Return the collation of this name, or the database's."""
    name = name.lower().removeprefix(EXPLICIT)
    is_usual = name in ("", PLAIN, "database_default")
    return Collation((context.settings.tsql_collation or _USUAL).lower() if is_usual else name)


def labelled(type_: SourceType, values: Sequence[Value], at: Site) -> SourceType:
    """Give a type the collation of text that is made of these values."""
    labels = {each.type.collation for each in values if not each.is_null}
    chosen = {it for it in labels if it.startswith(EXPLICIT)} or labels - {"", PLAIN}
    if len(chosen) > 1:
        raise at.refuse("these texts have different collations", "say which holds, with COLLATE")
    return replace(type_, collation=chosen.pop() if chosen else PLAIN * (labels == {PLAIN}))


def altered(type_: SourceType) -> SourceType:
    """Return the type of a part or a changed form of a text."""
    return replace(varying(type_), collation=type_.collation * (type_.collation != PLAIN))


def as_stored(value: Value) -> Value:
    """Forget what is known of a value's content, since any other may be stored in its place."""
    if family(value.type) is Family.INTEGER:
        return replace(value, type=SourceType(value.type.name))
    return _relabelled(value, "") if value.type.collation == PLAIN else implicit(value)


def deciding(values: Sequence[Value], at: Site) -> Collation:
    """Return the collation under which these values meet."""
    collation = named(labelled(values[0].type, values, at).collation, at.scope.context)
    if not _KNOWN.fullmatch(collation.name):
        instead = "name a Latin1_General one with COLLATE"
        raise at.refuse(f"the collation {collation.name} is not translated", instead)
    if "_ai" in collation.name:
        at.assume(assumptions.ASCII_TEXT, *values)
    return collation


def check_one_decides(values: Sequence[Value], at: Site) -> None:
    """Refuse to compare a text with several at once if each pair has its own collation."""
    subject, *others = values
    labels = {labelled(subject.type, [subject, it], at).collation for it in others} - {PLAIN}
    if len({named(each, at.scope.context) for each in labels}) > 1:
        raise at.refuse("these comparisons have different collations", "write each by itself")


def explicit(at: Site) -> Value:
    """Translate COLLATE. PostgreSQL's is named only where it decides something."""
    value = at.scope.value(at.node.this)
    collation = named(at.node.expression.name, at.scope.context)
    if collation.ignores_case and value.label and value.held.is_text:
        # The column of a subquery may have another, which PostgreSQL would not give up.
        value = at.scope.context.collated(value)
    return _relabelled(value, EXPLICIT + collation.name)


def implicit(value: Value) -> Value:
    """Return a subquery's column, whose collation yields to a COLLATE whatever gave it."""
    return _relabelled(value, value.type.collation.removeprefix(EXPLICIT))


def unaccented(values: Sequence[Value], at: Site) -> list[Value]:
    """Take the accents off texts that meet under a collation which ignores them.

    A column keeps them if it has an index, unless the query has chosen the collation.
    """
    label = labelled(values[0].type, values, at).collation
    name = named(label, at.scope.context).name
    keeps_index = any(each.is_indexed for each in values) and not label.startswith(EXPLICIT)
    if "_ai" not in name or keeps_index or _needs_none(values):
        return list(values)
    at.assume(assumptions.PLAIN_ACCENTS, *values)
    return [_relabelled(_unaccented(it), EXPLICIT + name.replace("_ai", "_as")) for it in values]


def under(collation: str, value: Value) -> Value:
    """Name one of PostgreSQL's deterministic collations, in place of any that was just named."""
    if value.binding is Binding.SUFFIX:
        value = replace(value, text=_LAST_COLLATE.sub("", value.text))
    return replace(value.wrapped("{} COLLATE " + collation), ignores_case=False)


def deterministic(values: Sequence[Value], collation: str = BYTEWISE) -> list[Value]:
    """Put operands under a collation that PostgreSQL can search with."""
    first, *rest = values
    is_needed = collation != BYTEWISE or any(each.ignores_case for each in values)
    if not is_needed and not any(map(_names_one, values)):
        return list(values)
    return [
        under(collation, first),
        *(under(collation, it) if _names_one(it) else it for it in rest),
    ]


def searching(needle: Value, collation: Collation) -> tuple[bool, str]:
    """Tell whether a search must fold case, and which of PostgreSQL's collations will do."""
    known = needle.constant if isinstance(needle.constant, str) else None
    is_caseless = needle.type.collation == PLAIN or (
        known is not None and known.lower() == known.upper()
    )
    folds = collation.ignores_case and not is_caseless
    return folds, UNICODE if folds and not (known and known.isascii()) else BYTEWISE


def following(values: Sequence[Value], at: Site, *, orders: bool) -> list[Value]:
    """Make PostgreSQL compare the first value with each other as their collation does."""
    subject, *others = values
    if all(map(_is_plain, values)) or (others and not orders and _needs_none(values)):
        return list(values)
    collation = deciding(values, at)
    if others and not orders and not collation.is_binary and _may_expand(values):
        at.assume(assumptions.LIGATURES, *values)
    if orders and not collation.is_binary:
        at.assume(assumptions.SORT_ORDER, *values)
    if not collation.ignores_case:
        chosen = UNICODE if orders and not collation.is_binary else BYTEWISE
        if isinstance(at.node, exp.Case):
            # PostgreSQL's CASE forgets that the collation of its subject was explicit.
            values = [under(chosen, it) if it.ignores_case else it for it in values]
        return deterministic(values, chosen)
    collated = at.scope.context.collated
    if _names_one(subject) or not others or not all(it.ignores_case for it in others):
        subject = collated(subject)
    return [subject, *(collated(each) if _names_one(each) else each for each in others)]


def restored(value: Value, at: Site) -> Value:
    """Give text its own collation again, since the one that it was made under would spread."""
    if named(value.type.collation, at.scope.context).ignores_case and _names_one(value):
        return at.scope.context.collated(value)
    return value


def padded(value: Value) -> Value:
    """Return text with the padding that PostgreSQL would strip from a `char(n)`."""
    if not is_padded(value.type):
        return value
    result = value.wrapped("rpad({}, {})", value.type.length or 1)
    return replace(result, type=altered(value.type), held=replace(value.held, kind=Kind.TEXT))


def is_trimmed(value: Value) -> bool:
    """Tell whether PostgreSQL will see no trailing space."""
    is_call = value.binding is Binding.ATOM and value.text.startswith(("rtrim(", "trim("))
    return (
        value.held.kind is Kind.CHAR
        or _is_plain(value)
        or (is_call and not value.text.endswith("')"))
        or (isinstance(value.constant, str) and not value.constant.endswith(" "))
    )


def trimmed(value: Value) -> Value:
    """Drop trailing spaces, if there may be any."""
    if is_trimmed(value):
        return value
    if isinstance(value.constant, str):
        return _respelt(value, value.constant.rstrip(" "))
    return value.wrapped("rtrim({})")


def _unaccented(value: Value) -> Value:
    if _is_plain(value):
        return value
    if isinstance(value.constant, str):
        return _respelt(value, assumptions.without_accents(value.constant))
    parted = under(BYTEWISE, value.wrapped("normalize({}, NFD)"))
    result = parted.wrapped("regexp_replace({}, {}, '', 'g')", string(assumptions.ACCENTS))
    return replace(result, held=TEXT)


def _respelt(constant: Value, text: str) -> Value:
    return replace(constant.written(string(text)), constant=text)


def _relabelled(value: Value, label: str) -> Value:
    return replace(value, type=replace(value.type, collation=label))


def _is_plain(value: Value) -> bool:
    return value.type.collation == PLAIN or value.is_null


def _needs_none(values: Sequence[Value]) -> bool:
    """Tell whether all collations agree on which of the other values equal the first."""
    return _is_plain(values[0]) or all(map(_is_plain, values[1:]))


def _may_expand(values: Sequence[Value]) -> bool:
    """Tell whether one text may have a ligature where another has its letters."""
    known = [str(each.constant) for each in values if each.constant is not None]
    is_spelt = len(known) < len(values) - 1 or re.search("(?i)ss|[ao]e|[ßæœ]", " ".join(known))
    return bool(is_spelt) and any(is_unicode(each.type) for each in values)


def _names_one(value: Value) -> bool:
    """Tell whether a COLLATE within a value may spread to what is made of it."""
    return " COLLATE " in value.text
