"""The databases that a query is compiled for, and the kinds of evidence for a result."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Self


class Target(StrEnum):
    """A SQL dialect."""

    POSTGRES = "postgres"
    TSQL = "tsql"
    ORACLE = "oracle"


class Evidence(StrEnum):
    """What ran a query: a real server, or our model of the dialect."""

    EXECUTED = "executed"
    SIMULATED = "simulated"


# What a suite may choose among, oldest first. The oldest is the default.
VERSIONS = {Target.POSTGRES: (14,), Target.TSQL: (2019, 2022, 2025), Target.ORACLE: (19, 23)}
LOCALES = ("C", "C.UTF-8")
_WITHOUT_EMPTY_TEXT = frozenset({Target.ORACLE})


def version_setting(target: Target) -> str:
    """Name the setting that chooses a target's version."""
    return f"{target}_version"


@dataclass(frozen=True)
class PortSettings:
    """The settings on which a port depends. They reach the compiler, and its cache, as a whole."""

    tsql_collation: str | None = None
    oracle_empty_string: str = "assume"
    tsql_version: int = VERSIONS[Target.TSQL][0]
    oracle_version: int = VERSIONS[Target.ORACLE][0]
    locale: str = LOCALES[0]
    oracle_long_columns: tuple[str, ...] = ()
    # No setting, but worked out for each topic: each (table, column) that is long, and why.
    long_columns: tuple[tuple[tuple[str, str], str], ...] = ()

    def version_of(self, target: Target) -> int:
        """Return the oldest version that a target's ports must fit, which is the simulated one."""
        return getattr(self, version_setting(target), VERSIONS[target][0])

    def at_version(self, target: Target, version: int) -> Self:
        """Return these settings with another version of one target."""
        changes: dict[str, Any] = {version_setting(target): version}
        return self if version == self.version_of(target) else replace(self, **changes)

    def reading_any(self, source: Target) -> Self:
        """Return these settings for scripts whose version nobody has given."""
        return self.at_version(source, VERSIONS[source][-1])

    @property
    def allows_empty_text(self) -> bool:
        """Whether stored text and parameters may be empty, with no assumption broken."""
        return self.oracle_empty_string == "null"

    @property
    def knows_unicode(self) -> bool:
        """Whether the source's letters are those of Unicode, and not only A to Z."""
        return self.locale != LOCALES[0]

    def has_null_for_empty(self, target: Target) -> bool:
        """Tell whether the user accepts that a target has NULL for `''`."""
        return self.allows_empty_text and target in _WITHOUT_EMPTY_TEXT


DEFAULT_SETTINGS = PortSettings()
# The dialect that topics are written in.
SOURCE = Target.POSTGRES
