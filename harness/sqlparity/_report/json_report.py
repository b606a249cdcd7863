"""The JSON report, version 1: writing it and reading it back."""

import json
from dataclasses import asdict, fields
from decimal import Decimal
from pathlib import Path
from typing import Any

from sqlparity._core.errors import Location, Note, UsageError
from sqlparity._core.results import FAILURES, Difference, Report, Result, Status
from sqlparity._core.sessions import ServerInfo
from sqlparity._core.targets import Evidence, Target
from sqlparity._report.spelling import json_value
from sqlparity._report.summary import simulation_notice

VERSION = 1


def json_report(report: Report) -> str:
    """Return the report's text, with one result a line."""
    head = {
        "version": VERSION,
        "exit_status": int(report.exit_status),
        "seconds": round(report.seconds, 3),
        "shard": report.shard,
        "run": report.run or None,
        "merged": report.merged,
        "left_out": report.left_out,
        "servers": [asdict(server) for server in report.servers],
        "problems": list(map(str, report.problems)),
        "notes": list(map(str, report.notes)),
    }
    versions = {s.target: s.version for s in report.servers if s.evidence is Evidence.EXECUTED}
    entries = (
        _entry(result, result.server_version or versions.get(result.target))
        for result in report.results
    )
    results = ",\n".join(map(json_value, entries))
    return f'{json_value(head).removesuffix("}")}, "results": [\n{results}\n]}}\n'


def _entry(result: Result, server_version: str | None) -> dict[str, object]:
    entry: dict[str, object] = {
        "query": result.query,
        "case": result.case,
        "params": result.params,
        "target": result.target,
        "evidence": result.evidence,
        "server_version": server_version if result.evidence is Evidence.EXECUTED else None,
        "status": result.status,
        "message": result.message,
        "seconds": round(result.seconds, 4),
        "expected_from": result.expected_from or None,
        "rows": result.row_count,
        "exercised": result.exercised,
        "changed": result.changed,
        "changed_tables": result.changed_tables,
        "printed": result.printed,
        "raised": result.raised or None,
        "warnings": result.warnings,
        "broken_assumptions": result.broken_assumptions,
    }
    if result.simulated_source:
        entry["simulated_source"] = result.simulated_source
        entry["notice"] = simulation_notice(result.simulated_source)
    if result.status in FAILURES:
        entry["location"] = result.location and {
            each.name: getattr(result.location, each.name) for each in fields(Location)
        }
        entry["bad_suite"] = result.bad_suite
        entry["difference"] = result.difference and asdict(result.difference)
        entry["more_differences"] = list(map(asdict, result.more_differences))
        entry["emitted_sql"] = result.emitted_sql
        entry["repeat"] = result.repeat_command
    return entry


def read_report(path: Path) -> Report:
    """Read a report that `json_report` wrote."""
    try:
        data = json.loads(path.read_bytes(), parse_float=Decimal)
        if data["version"] != VERSION:
            raise UsageError(f"has version {data['version']!r}; this release reads {VERSION}", path)
        return _report(data)
    except json.JSONDecodeError as error:
        place = Location(str(path), error.lineno, error.colno)
        raise UsageError(f"is not JSON: {error.msg}", place) from None
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise UsageError(f"is not a sqlparity report: {error!r}", path) from None


def _report(data: dict[str, Any]) -> Report:
    shard = data.get("shard")
    if shard and not 1 <= int(shard[0]) <= int(shard[1]):
        raise ValueError(f"there is no shard {shard[0]}/{shard[1]}")
    return Report(
        results=tuple(map(_result, data["results"])),
        servers=tuple(
            ServerInfo(
                Target(s["target"]),
                Evidence(s["evidence"]),
                s["product"],
                s["version"],
                s.get("release"),
            )
            for s in data.get("servers", ())
        ),
        problems=tuple(map(Note, data.get("problems", ()))),
        notes=tuple(map(Note, data.get("notes", ()))),
        left_out=int(data.get("left_out", 0)),
        shard=(int(shard[0]), int(shard[1])) if shard else None,
        seconds=float(data.get("seconds", 0)),
        run={fact: str(value) for fact, value in (data.get("run") or {}).items()},
        merged=bool(data.get("merged")),
    )


def _result(entry: dict[str, Any]) -> Result:
    difference, location = entry.get("difference"), entry.get("location")
    return Result(
        query=str(entry["query"]),
        case=str(entry["case"]),
        target=Target(entry["target"]),
        status=Status(entry["status"]),
        evidence=Evidence(entry["evidence"]) if entry["evidence"] else None,
        message=str(entry["message"]),
        seconds=float(entry["seconds"]),
        params=dict(entry.get("params", {})),
        expected_from=entry.get("expected_from") or "",
        row_count=entry.get("rows"),
        difference=Difference(**difference) if difference else None,
        more_differences=tuple(Difference(**each) for each in entry.get("more_differences", ())),
        exercised=None if (count := entry.get("exercised")) is None else int(count),
        changed=entry.get("changed"),
        changed_tables=tuple(entry.get("changed_tables", ())),
        raised=entry.get("raised") or "",
        simulated_source=Target(source) if (source := entry.get("simulated_source")) else None,
        printed=tuple(entry.get("printed", ())),
        warnings=tuple(entry.get("warnings", ())),
        broken_assumptions=tuple(entry.get("broken_assumptions", ())),
        location=Location(**location) if location else None,
        emitted_sql=entry.get("emitted_sql", ""),
        repeat_command=entry.get("repeat", ""),
        bad_suite=entry.get("bad_suite", False),
        server_version=str(entry.get("server_version") or ""),
    )
