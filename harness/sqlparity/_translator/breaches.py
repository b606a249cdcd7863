"""What a translation may assume of the data, and which values break that. It needs no sqlglot."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sqlparity._core.compiled import Assumption
from sqlparity._core.types import Value

_PREMISES: dict[str, "Premise"] = {}


@dataclass(frozen=True)
class Premise:
    """The wording of an assumption. A value that passes its `test` is a breach.

    So is an error of the source that matches `source_error`. Where only computed values break it,
    `source_text` finds the sign of that in the source's results, and `port_error` in an error.
    """

    name: str
    text: str
    remedy: str = ""
    test: Callable[[Value], bool] | None = None
    source_error: str | None = None
    source_text: str | None = None
    port_error: str | None = None

    def __post_init__(self) -> None:
        _PREMISES[self.name] = self

    def is_broken_by(self, value: Value) -> bool:
        return value is not None and self.test is not None and self.test(value)


def is_broken(assumption: Assumption, values: Iterable[Value]) -> bool:
    """Tell whether the source's text, or a value of its columns or parameters, is a breach."""
    premise = _PREMISES.get(assumption.name)
    return assumption.broken_by_source or bool(premise and any(map(premise.is_broken_by, values)))


def explains(assumption: Assumption, results: Iterable[Value], port_error: str) -> bool:
    """Tell whether a failure shows a breach, by the source's results or the port's coded error."""
    if not (premise := _PREMISES.get(assumption.name)):
        return False
    if port_error:
        return bool(premise.port_error and re.match(premise.port_error, port_error))
    sign = premise.source_text
    return bool(sign and any(isinstance(it, str) and re.search(sign, it) for it in results))


TRAILING_SPACES = Premise(
    "trailing spaces",
    "No text that is a key, or is grouped or made distinct, ends in a space.",
    "trim the stored text",
    lambda value: isinstance(value, str) and value.endswith(" "),
)
RECURSION = Premise(
    "finite recursion",
    "No recursion meets a cycle or the source's limit of levels, where PostgreSQL would go on.",
    "stop the recursion with a condition on its depth",
    source_error="Msg 530:|ORA-32044:|ORA-01436:",
)
