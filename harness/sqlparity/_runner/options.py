"""What a run was asked to do, with the suite's settings filling the gaps."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Self

from sqlparity._core.errors import Location, UsageError
from sqlparity._core.sessions import Limits
from sqlparity._core.targets import DEFAULT_SETTINGS, SOURCE, PortSettings, Target
from sqlparity._engines.provisioning.specs import EngineSpec, parse_spec
from sqlparity._suite.model import Settings
from sqlparity._suite.settings import MAX_TIMEOUT

DEFAULT_TIMEOUT = 120.0
SLOW_CASE_FACTOR = 10


@dataclass(frozen=True)
class RunOptions:
    """The flags of `sqlparity run`. `shard` is `(K, N)`, and `timings` balance the shards.

    `engines_location` is where the settings gave the engines, if they did. `now` is the time
    on every engine, unless a case has its own. `newest` has, for each target, the newest version
    that a suite of the run asks for, and `native_dialects` are those of its native topics.
    The schema of such a topic may take the `schema_timeout`, if that is longer than the `timeout`.
    """

    engines: tuple[str, ...] = ()
    pattern: str | None = None
    slow: bool = False
    shard: tuple[int, int] | None = None
    timings: Mapping[str, int] = field(default_factory=dict, compare=False)
    jobs: int = 1
    timeout: float | None = None
    schema_timeout: float = 0.0
    max_rows: int | None = None
    accept_mssql_eula: bool = False
    record: bool = False
    draw: bool = False
    routines: bool = False
    engines_location: Location | None = None
    newest: PortSettings = DEFAULT_SETTINGS
    native_dialects: frozenset[Target] = frozenset()
    # In whole seconds, which every target's types can hold.
    now: datetime = field(
        default_factory=lambda: datetime.now(UTC).replace(microsecond=0), compare=False
    )

    def over(self, settings: Settings, *of_other_suites: Settings) -> Self:
        """Take from `settings` whatever these options leave open."""
        newest = self.newest
        for target in Target:
            version = max(each.version_of(target) for each in (settings, *of_other_suites))
            newest = newest.at_version(target, version)
        topics = (topic for each in (settings, *of_other_suites) for topic in each.topics)
        return replace(
            self,
            engines=self.engines or settings.engines,
            engines_location=self.engines_location if self.engines else settings.engines_location,
            timeout=self.timeout or settings.timeout,
            max_rows=self.max_rows or settings.max_rows,
            accept_mssql_eula=self.accept_mssql_eula or settings.accept_mssql_eula,
            newest=newest,
            native_dialects=frozenset(topic.source for topic in topics) - {SOURCE},
        )

    def specs(self) -> list[EngineSpec]:
        """Return one engine for each target that is to be checked."""
        try:
            return _one_for_each_target(
                [parse_spec(t, self.newest) for t in self.engines or Target]
            )
        except UsageError as error:
            raise UsageError(error.message, self.engines_location or error.location) from None

    def limits(self, slow: bool = False) -> Limits:
        """Return what one query, load or reference may use."""
        seconds = min(self.timeout or DEFAULT_TIMEOUT, MAX_TIMEOUT)
        seconds *= SLOW_CASE_FACTOR if slow else 1
        return Limits(seconds=seconds, rows=self.max_rows or Limits.rows)


def _one_for_each_target(specs: list[EngineSpec]) -> list[EngineSpec]:
    for target, count in Counter(spec.target for spec in specs).items():
        if count > 1:
            raise UsageError(f"the target {target} is given {count} engines; choose one")
    return specs
