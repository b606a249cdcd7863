"""What the ports of text under an ICU collation assume."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from sqlparity._compiler import breaches as names
from sqlparity._compiler.analysis.assumptions.uses import AssumptionUse
from sqlparity._compiler.analysis.collated import (
    collation_of,
    compared_together,
    is_caseless,
    is_ordering,
    keys_of,
)
from sqlparity._compiler.analysis.constructs import is_text
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.constants import text_of

_ODD_CHARACTER = f"value ~ '[^{names.ICU_PLAIN}]'"
_ODD_IN_ORDER = f"value ~ '[^{names.ICU_SORTED}]'"
_LOWERED = 'lower({}::text COLLATE "und-x-icu")'
_UNACCENTED = f"translate({_LOWERED}, '{names.ACCENTED}', '{names.UNACCENTED}')"
_ONLY_ACCENTS_DIFFER = (f"{_UNACCENTED} = {_UNACCENTED} AND {_LOWERED} <> {_LOWERED}").format(
    *("value", "other") * 2
)
# ICU ends a word with ς, and has SS for a capital ß.
_OWN_CASES = {"lower": "Σ", "upper": "ß"}


def icu_text(node: exp.Expr) -> Iterator[AssumptionUse]:
    """Yield each text that is compared, sorted or given another case under an ICU collation."""
    matched, ordered = keys_of(node)
    yield from _compared([key for key in matched if is_caseless(key)], is_sorted=False)
    yield from _compared([key for key in ordered if collation_of([key]).is_icu], is_sorted=True)
    for first, *others in compared_together(node):
        if is_caseless(first, *others):
            yield from _compared([first, *others], is_ordering(node))
            for other in others if is_ordering(node) and not isinstance(first, exp.Alias) else ():
                if not isinstance(other, exp.Alias):
                    yield AssumptionUse(names.ICU_ORDER, first, False, _ONLY_ACCENTS_DIFFER, other)
    name = "lower" if isinstance(node, exp.ILike) else call_name(node)
    if name in _OWN_CASES and collation_of(node.iter_expressions()).is_icu:
        breach = f"{_ODD_CHARACTER} OR value ~ '{_OWN_CASES[name]}'"
        for text in filter(_may_break, node.iter_expressions()):
            yield AssumptionUse(names.ICU_CHARACTERS, text, breach=breach)


def _compared(values: Sequence[exp.Expr], is_sorted: bool) -> Iterator[AssumptionUse]:
    for value in filter(_may_break, (each.unalias() for each in values)):
        if is_sorted:
            yield AssumptionUse(names.ICU_ORDER, value, breach=_ODD_IN_ORDER)
        else:
            yield AssumptionUse(names.ICU_CHARACTERS, value, breach=_ODD_CHARACTER)


def _may_break(value: exp.Expr) -> bool:
    constant = text_of(value)
    is_plain = constant is not None and constant.isascii() and constant.isprintable()
    return is_text(value) and not is_plain
