"""The place in the source that a rule is translating."""

from dataclasses import dataclass

from sqlglot import exp

from sqlparity._core.errors import InvalidSqlError, RefusalError
from sqlparity._translator.common.assumptions import AssumptionKind
from sqlparity._translator.common.context import BY_HAND
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.values import Value


@dataclass(frozen=True)
class BaseSite:
    """A node, which takes the blame for refusals and assumptions, and its scope."""

    node: exp.Expr
    scope: Scope

    @property
    def name(self) -> str:
        """That of the function that is called here."""
        return self.node.name.upper()

    def refuse(self, reason: str, instead: str = BY_HAND) -> RefusalError:
        return self.scope.context.refuse(self.node, reason, instead)

    def invalid(self, message: str) -> InvalidSqlError:
        return self.scope.context.invalid(self.node, message)

    def assume(self, kind: AssumptionKind, *values: Value) -> None:
        self.scope.context.assume(kind, self.node, *values)
