"""Where a rule is at work."""

from dataclasses import dataclass

from sqlglot import exp

from sqlparity._core.errors import InvalidSqlError, RefusalError
from sqlparity._translator.breaches import Premise
from sqlparity._translator.common.context import BY_HAND
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.values import Value
from sqlparity._translator.oracle.values import premises
from sqlparity._translator.oracle.values.types import known


@dataclass(frozen=True)
class Site:
    """A node, which takes the blame for refusals and assumptions, and its scope."""

    node: exp.Expr
    scope: Scope

    @property
    def name(self) -> str:
        return self.node.name.upper()

    def value(self, part: str) -> Value:
        return self.scope.value(self.node.args[part])

    def refuse(self, what: str, instead: str = BY_HAND) -> RefusalError:
        return self.scope.context.refuse(self.node, f"{what} is not translated", instead)

    def invalid(self, message: str) -> InvalidSqlError:
        return self.scope.context.invalid(self.node, message)

    def assume(self, premise: Premise, *values: Value) -> None:
        self.scope.context.assume(premise, self.node, *values)

    def needs_digits(self, *values: Value) -> None:
        """Note that the answer depends on the last digits of some numbers."""
        if inexact := [each for each in values if known(each).is_inexact]:
            self.assume(premises.QUOTIENT_DIGITS, *inexact)

    def written(self, value: Value, role: str) -> str:
        """Return the text of an argument that must be a constant."""
        if not isinstance(value.constant, str):
            raise self.refuse(f"a {role} that is not a constant", "write it in quotes")
        return value.constant
