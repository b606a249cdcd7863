"""What the rules of T-SQL's values do at a place in the source."""

import re
from collections.abc import Callable
from functools import cached_property

from sqlglot import exp

from sqlparity._core.types import SqlType
from sqlparity._translator.common.assumptions import AssumptionKind
from sqlparity._translator.common.sites import BaseSite
from sqlparity._translator.common.text import Operand, Sql
from sqlparity._translator.common.values import SourceType, Value, computed, raising
from sqlparity._translator.tsql.values.types import held_as

_VOLATILE = re.compile(r"\b(random|gen_random_uuid|nextval)\(")


class Site(BaseSite):
    @cached_property
    def arguments(self) -> list[Value]:
        """Those of the call, without a date part."""
        nodes = self.node.expressions
        return [
            self.scope.value(it) for it in nodes if type(it) is not exp.Var or it.meta_get("value")
        ]

    def assume(self, kind: AssumptionKind, *values: Value) -> None:
        """Name an assumption, unless these values are all constants that meet it."""
        if not values or any(
            each.constant is None or kind.is_broken_by(each.constant) for each in values
        ):
            super().assume(kind, *values)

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
