import io
import json
from decimal import Decimal
from xml.etree import ElementTree

import pytest
from rich.console import Console

from sqlparity._core.errors import Location, Note, UsageError
from sqlparity._core.results import Report, Result, Status
from sqlparity._core.shapes import ResultColumn
from sqlparity._core.targets import Evidence, Target
from sqlparity._core.types import Kind, SqlType
from sqlparity._report.failures import failure_text
from sqlparity._report.github import step_summary, workflow_commands
from sqlparity._report.json_report import json_report, read_report
from sqlparity._report.junit import junit_report
from sqlparity._report.rows import json_lines
from sqlparity._report.summary import Refusal, never_exercised, refusals_by_cause
from sqlparity._report.terminal import print_report


def test_the_terminal_shows_markup_and_escapes_as_text(hostile_report):
    output = io.StringIO()
    print_report(hostile_report, Console(file=output, width=10_000))
    text = output.getvalue()
    assert "[bold red]x[/] :smile: \\x1b[2J" in text and "\x1b" not in text
    assert "executed on Babelfish" in text and "\noracle: 1 not run\n" in text


def test_a_query_that_failed_is_not_also_called_never_exercised():
    idle = Result("t/pay", "none", Target.ORACLE, Status.PASS, Evidence.SIMULATED, exercised=0)
    failed = Result("t/pay", "one", Target.ORACLE, Status.FAIL, Evidence.SIMULATED)
    assert never_exercised(Report((idle,))) == ["t/pay"]
    assert never_exercised(Report((idle, failed))) == []


@pytest.mark.parametrize("name", ["'a; b'", '"a; b"', "'ab'"])
def test_a_cause_of_refusals_keeps_a_semicolon_of_the_users_and_drops_the_way_round(name):
    message = f"q.sql:1:8: the target's key cannot hold {name}; shorten 'it'"
    lines = refusals_by_cause([Refusal("t/q", Target.TSQL, message)])
    assert lines == [f"1 refused on tsql: the target's key cannot hold {name} (t/q)"]


def test_junit_stays_well_formed_and_what_did_not_run_is_not_green(hostile_report):
    root = ElementTree.fromstring(junit_report(hostile_report).encode())
    assert [root.get(count) for count in ("tests", "failures", "errors")] == ["4", "1", "2"]
    assert "<script>" in root.find(".//failure").text
    assert root.find(".//script") is None


def test_each_annotation_is_one_command(hostile_report):
    commands = list(workflow_commands(hostile_report))
    assert "\n".join(commands).splitlines() == commands and len(commands) == 3
    properties = commands[1].split("::")[1]
    assert [part.partition("=")[0] for part in properties.split(",")] == [
        "error title",
        "file",
        "line",
    ]
    assert "forged %250A" in commands[1]


def test_ten_errors_cover_each_kind_and_as_many_queries_as_they_can_and_the_rest_are_counted():
    def failure(query, case, target):
        return Result(query, case, target, Status.FAIL, Evidence.SIMULATED, f"wrong on {case}")

    results = [failure("t/q0", f"c{n}", target) for n in range(20) for target in Target]
    results += [failure(f"t/q{n}", "c", Target.TSQL) for n in range(1, 12)]
    results += [Result("t/bad", "c", target, Status.REFUSED, message="no") for target in Target]
    results += [Result("t/z", "c", Target.ORACLE, Status.NOT_RUN, message="no server")]
    report = Report(tuple(results), problems=(Note("stray", Location("a.csv")),))
    *errors, rest = workflow_commands(report)
    assert [line.split("::")[1].split(" [")[0].removeprefix("error title=") for line in errors] == [
        "sqlparity%3A bad suite,file=a.csv",
        "fail%3A t/q0",
        "refused%3A t/bad",
        "not run on oracle",
        *(f"fail%3A t/q{n}" for n in range(1, 7)),
    ]
    assert "and 19 more like it" in errors[1]
    # Two more targets of q0, and q7 to q11.
    assert rest.startswith("::warning ") and "::45 more are not shown" in rest


def test_the_step_summary_holds_no_users_markup(hostile_report):
    summary = step_summary(hostile_report)
    assert not set("<>[]") & set(summary)
    assert {line.count("|") for line in summary.splitlines() if "|" in line} == {4}


def test_json_reads_back(hostile_report, hostile, tmp_path):
    path = tmp_path / "report.json"
    path.write_text(json_report(hostile_report))
    report = read_report(path)
    assert report.results[-1].case == hostile
    assert list(map(failure_text, report.results)) == list(
        map(failure_text, hostile_report.results)
    )
    assert (report.servers, report.exit_status) == (hostile_report.servers, 2)


@pytest.mark.parametrize("text", ["", "[]", '{"version": 2}', '{"version": 1, "results": [{}]}'])
def test_anything_else_is_refused_as_a_report(tmp_path, text):
    (tmp_path / "report.json").write_text(text)
    with pytest.raises(UsageError, match=r"report\.json"):
        read_report(tmp_path / "report.json")


def test_json_rows_lose_neither_digits_nor_repeated_columns():
    columns = [ResultColumn(name, SqlType(Kind.DECIMAL)) for name in ("a", "a", "a_2")]
    row = (Decimal("0.12345678901234567890123"), Decimal("1E+3"), float("nan"))
    parsed = json.loads("".join(json_lines(columns, [row])), parse_float=Decimal)
    assert parsed == [{"a": row[0], "a_3": 1000, "a_2": "NaN"}]
