"""What the shards of one run have in common, so that `merge` can tell them from another's."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sqlparity._core.cache import digest
from sqlparity._core.targets import Evidence
from sqlparity._runner.options import RunOptions
from sqlparity._runner.planning.plans import settings_for
from sqlparity._suite.fingerprints import fingerprint

_DIGEST_BYTES = 8


def shard_identity(paths: Sequence[Path], options: RunOptions) -> dict[str, str]:
    """Describe a shard's run by what decides its results, with no machine's address or path."""
    if options.shard is None:
        return {}
    from importlib.metadata import version

    specs, limits = options.specs(), options.limits()
    return {
        "targets": ", ".join(sorted(spec.target for spec in specs)),
        **{
            f"evidence for {s.target}": Evidence.SIMULATED if s.is_simulated else Evidence.EXECUTED
            for s in specs
        },
        "selection": " ".join((options.pattern or "").split()) or "all",
        "options": " ".join(_flags(options)) or "none",
        "limits": f"{limits.seconds:g} s and {limits.rows} rows",
        "settings": _short([repr(settings_for(path).for_ports) for path in paths]),
        "content": _short([fingerprint(path, not options.record) for path in paths]),
        "release": version("sqlparity"),
    }


def _flags(options: RunOptions) -> Iterator[str]:
    yield from (f"--{name}" for name in ("slow", "routines", "record") if getattr(options, name))
    if options.timings:
        yield f"--timings {_short(list(map(repr, options.timings.items())))}"


def _short(parts: list[str]) -> str:
    return digest(*sorted(parts))[:_DIGEST_BYTES].hex()
