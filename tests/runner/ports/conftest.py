import json
import re

import pytest


@pytest.fixture
def port_files():
    def files(dialect, schema, port_schema, pairs, case=None):
        """Each pair is a source and its port, or None for ours. They are `q0`, `q1` and so on."""
        found = {
            "sqlparity.toml": f'[topics.t]\nsource = "{dialect}"',
            "queries/t/schema.sql": schema,
            "queries/t/schema.postgres.sql": port_schema,
            "fixtures/t/c/case.toml": "",
            **{f"fixtures/t/c/{name}": text for name, text in (case or {}).items()},
        }
        for number, (source, port, *_) in enumerate(pairs):
            found |= {f"queries/t/q{number}.sql": source, f"queries/t/q{number}.postgres.sql": port}
        return {name: text for name, text in found.items() if text is not None}

    return files


@pytest.fixture
def prove(run_files, port_files):
    """Hold each (source, port, verdict) to its verdict: a status, then a pattern for the message.

    A bare `pass` has no warning, and a bare `fail` names no trap.
    """

    def run(dialect, schema, port_schema, checks, case=None, raises=False, target="postgres"):
        if raises:
            case = {"case.toml": f"raises = {json.dumps([f'q{n}' for n in range(len(checks))])}"}
        report = run_files(port_files(dialect, schema, port_schema, checks, case), target)
        assert not report.problems
        results = {result.query: result for result in report.results}
        wrong = []
        for number, (source, port, verdict) in enumerate(checks):
            result, (status, _, pattern) = results[f"t/q{number}"], verdict.partition(" ")
            is_plain = not result.warnings and "likely trap" not in result.message
            fits = re.search(pattern, result.message) if pattern else is_plain
            if result.status != status or not fits:
                wrong.append(f"{source} | {port} | {verdict} | {result.status} {result.message}")
        assert not wrong, "\n".join(wrong)
        return report

    return run
