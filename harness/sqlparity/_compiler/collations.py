"""The collation of a text, and how PostgreSQL derives it from those of the operands."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto

from sqlparity._compiler.annotations import Annotation


class Rules(Enum):
    """What a collation makes of text. `ICU` minds case, and `CASELESS` is ICU's strength 2.

    Operands whose collations differ give `MIXED`, which PostgreSQL can only pass on.
    """

    DEFAULT = auto()
    BINARY = auto()
    ICU = auto()
    CASELESS = auto()
    MIXED = auto()


@dataclass(frozen=True)
class Collation:
    """One that `is_explicit` comes from a COLLATE in the same expression, and beats the others."""

    rules: Rules = Rules.DEFAULT
    is_explicit: bool = False

    @property
    def is_icu(self) -> bool:
        return self.rules not in (Rules.DEFAULT, Rules.BINARY)

    @property
    def is_caseless(self) -> bool:
        return self.rules is Rules.CASELESS

    @property
    def implicit(self) -> "Collation":
        """What it is outside its own query."""
        return Collation(self.rules)


DEFAULT = Collation()
BUILT_IN: Mapping[str, Rules] = {
    "default": Rules.DEFAULT,
    **dict.fromkeys(("C", "POSIX", "ucs_basic"), Rules.BINARY),
    **dict.fromkeys(("und-x-icu", "en-x-icu", "en-US-x-icu"), Rules.ICU),
}
BINARY_COLLATIONS = tuple(name for name, rules in BUILT_IN.items() if not Collation(rules).is_icu)
# On a COLLATE that names one which we know.
RULES = Annotation[Rules]("collation_rules")
# On `lower`, `upper` or ILIKE under an ICU collation, whatever the source's locale.
ALL_LETTERS = Annotation[bool]("all_letters")


def derived_from(operands: Iterable[Collation]) -> Collation:
    """Return the collation under which an operation runs, which its result has too."""
    given = {each for each in operands if each is not DEFAULT and each != DEFAULT}
    strongest = {each for each in given if each.is_explicit} or given
    if len(strongest) > 1:
        return Collation(Rules.MIXED, strongest.pop().is_explicit)
    return strongest.pop() if strongest else DEFAULT
