"""The place in the source that a rule is translating."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from sqlglot import exp

from sqlparity._core.errors import InvalidSqlError, RefusalError
from sqlparity._core.types import SqlType
from sqlparity._translator.breaches import Premise
from sqlparity._translator.common.context import BY_HAND
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.text import Operand, Sql
from sqlparity._translator.common.values import SourceType, Value, computed, raising
from sqlparity._translator.tsql.values.types import held_as

_VOLATILE = re.compile(r"\b(random|gen_random_uuid|nextval)\(")


@dataclass
class Site:
    node: exp.Expr
    scope: Scope

    @property
    def name(self) -> str:
        """That of the function that is called here."""
        return self.node.name.upper()

    @cached_property
    def arguments(self) -> list[Value]:
        """Those of the call, without a date part."""
        nodes = self.node.expressions
        return [
            self.scope.value(it) for it in nodes if type(it) is not exp.Var or it.meta_get("value")
        ]

    def refuse(self, reason: str, instead: str = BY_HAND) -> RefusalError:
        return self.scope.context.refuse(self.node, reason, instead)

    def invalid(self, message: str) -> InvalidSqlError:
        return self.scope.context.invalid(self.node, message)

    def assume(self, premise: Premise, *values: Value) -> None:
        """Name an assumption, unless these values are all constants that meet it."""
        if not values or any(
            each.constant is None or premise.is_broken_by(each.constant) for each in values
        ):
            self.scope.context.assume(premise, self.node, *values)

    def make(
        self,
        type_: SourceType,
        template: str,
        *operands: Operand,
        held: SqlType | None = None,
        nullable: bool | None = None,
    ) -> Value:
        """Fill a template. Unless told, PostgreSQL holds the result in the type's usual kind."""
        for position, operand in enumerate(operands):
            if isinstance(operand, Sql) and template.count(f"{{{position}}}") > 1:
                self.repeatable(operand)
        held = held or held_as(type_).bare
        return computed(template, *operands, type=type_, held=held, nullable=nullable)

    def repeatable(self, value: Sql) -> None:
        if _VOLATILE.search(value.text):
            reason = "this would compute a random value, or draw a number, more than once"
            raise self.refuse(reason, "compute it in a subquery")

    def checked(self, value: Value, is_wrong: Sql, message: str) -> Value:
        """Return a value that is an error where a condition holds."""
        self.repeatable(is_wrong)
        return raising(value, is_wrong, message)


# The least and the most arguments of a function, and its rule.
Function = tuple[int, int, Callable[[Site], Value]]
ANY_NUMBER = 254
