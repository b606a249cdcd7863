"""What the rules of Oracle's values do at a place in the source."""

from sqlglot import exp

from sqlparity._core.errors import RefusalError
from sqlparity._translator.common.context import BY_HAND
from sqlparity._translator.common.sites import BaseSite
from sqlparity._translator.common.values import Value
from sqlparity._translator.oracle import assumptions
from sqlparity._translator.oracle.values.types import known


class Site(BaseSite):
    @property
    def draws(self) -> int:
        """How many new or random values are drawn here."""
        names = (each.name.upper() for each in self.node.find_all(exp.Var, exp.Anonymous))
        randoms = list(self.node.find_all(exp.Rand))
        return sum(each in ("NEXTVAL", "SYS_GUID") for each in names) + len(randoms)

    def value(self, part: str) -> Value:
        return self.scope.value(self.node.args[part])

    def refuse(self, what: str, instead: str = BY_HAND) -> RefusalError:
        return super().refuse(f"{what} is not translated", instead)

    def needs_digits(self, *values: Value) -> None:
        """Note that the answer depends on the last digits of some numbers."""
        if inexact := [each for each in values if known(each).is_inexact]:
            self.assume(assumptions.QUOTIENT_DIGITS, *inexact)

    def written(self, value: Value, role: str) -> str:
        """Return the text of an argument that must be a constant."""
        if not isinstance(value.constant, str):
            raise self.refuse(f"a {role} that is not a constant", "write it in quotes")
        return value.constant
