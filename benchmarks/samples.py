"""Runs the vendors' sample schemas unchanged, as native topics, and says which objects ran.

python -m benchmarks.samples --northwind instnwnd.sql --hr human_resources [--engine SPEC]...

Nobody has recorded their answers, so no rows of a view or a procedure are compared. What is
checked is that each runs and gives rows, and that each of HR's routines has its stated effect.
Then our translation of each view runs on the other targets, and is held to the original.
"""

import argparse
import json
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from sqlparity._core.results import Report, Result, Status
from sqlparity._core.targets import Target
from sqlparity._report.summary import evidence_line, grouped
from sqlparity._runner.options import RunOptions
from sqlparity._runner.runs import run_paths
from sqlparity._suite.scripts.reading import read_sql

# A Thursday at noon, and the Sunday after it.
CLOCKS = {"open": "2024-03-14T12:00:00Z", "closed": "2024-03-17T12:00:00Z"}
ARGUMENTS = {
    "Employee Sales by Country": "'19970101', '19971231'",
    "Sales by Year": "'19970101', '19971231'",
    "CustOrdersDetail": "10250",
    "CustOrdersOrders": "'ALFKI'",
    "CustOrderHist": "'ALFKI'",
    "SalesByCategory": "'Beverages'",
}
# The scripts that the installer calls, now and up to 19c. It also asks questions and makes a user.
HR_SCRIPTS = (("create", "populate", "code"), ("cre", "popul", "idx", "code"))
CREATED = re.compile(
    r"^\s*create\s+(?:or\s+replace\s+)?(table|view|procedure|trigger)\s+(?:\W?dbo\W?\.)?"
    r'(?:"([^"]+)"|\[([^\]]+)\]|(\w+))',
    re.IGNORECASE | re.MULTILINE,
)
NEW_HISTORY = "SELECT job_id, department_id FROM job_history WHERE employee_id = 104;"
GUARDED_UPDATE = "ALTER TRIGGER secure_employees ENABLE;\nUPDATE employees SET salary = salary;"


@dataclass(frozen=True)
class Use:
    """A query that uses one object. It must give `rows`, or end in `error`, or else give any."""

    kind: str
    name: str
    sql: str
    rows: str = ""
    error: str = ""

    @property
    def query(self) -> str:
        return re.sub(r"\W", "_", f"{self.kind}_{self.name}")

    def fault(self, result: Result) -> str:
        if result.status is not Status.PASS or self.error not in result.message:
            return f"{result.status}: {result.message}"
        is_empty = not result.row_count and not self.error and self.kind != "table"
        return "it gave no row" if is_empty else ""


HR_ROUTINES = (
    Use("procedure", "secure_dml", "EXEC secure_dml", error="ORA-20205"),
    Use(
        "procedure",
        "add_job_history",
        f"EXEC add_job_history(104, DATE '2020-01-01', SYSDATE, 'SA_REP', 80)\n{NEW_HISTORY}",
        rows="job_id,department_id\nSA_REP,80\n",
    ),
    Use("trigger", "secure_employees", GUARDED_UPDATE, error="ORA-20205"),
    Use(
        "trigger",
        "update_job_history",
        f"UPDATE employees SET department_id = 90 WHERE employee_id = 104;\n{NEW_HISTORY}",
        rows="job_id,department_id\nIT_PROG,60\n",
    ),
)


def objects_in(files: list[Path]) -> list[tuple[str, str]]:
    found = (each for file in files for each in CREATED.findall(read_sql(file)))
    return list(dict.fromkeys((kind.lower(), "".join(names)) for kind, *names in found))


def northwind_uses(files: list[Path]) -> list[Use]:
    return [
        Use(kind, name, f"EXEC [{name}] {ARGUMENTS.get(name, '')}")
        if kind == "procedure"
        else Use(kind, name, f"SELECT * FROM [{name}]")
        for kind, name in objects_in(files)
    ]


def hr_uses(files: list[Path]) -> list[Use]:
    relations = [(kind, name) for kind, name in objects_in(files) if kind in ("table", "view")]
    return [*(Use(kind, name, f"SELECT * FROM {name};") for kind, name in relations), *HR_ROUTINES]


def hr_files(folder: Path) -> list[Path]:
    for names in HR_SCRIPTS:
        if all(map(Path.is_file, files := [folder / f"hr_{name}.sql" for name in names])):
            return files
    sys.exit(f"{folder} does not hold the scripts of HR, such as hr_create.sql")


def run_topic(dialect: str, schema: list[Path], uses: list[Use], engines: list[str]) -> Report:
    paths = json.dumps([str(file.resolve()) for file in schema], ensure_ascii=False)
    files = {"sqlparity.toml": f'[topics.sample]\nsource = "{dialect}"\nschema = {paths}\n'}
    for case, now in CLOCKS.items():
        names = json.dumps([use.query for use in uses if bool(use.error) == (case == "closed")])
        if names != "[]":
            raises = f"raises = {names}" if case == "closed" else ""
            files[f"fixtures/sample/{case}/case.toml"] = f"now = {now}\nqueries = {names}\n{raises}"
    for use in uses:
        files[f"queries/sample/{use.query}.sql"] = use.sql
        if use.rows:
            files[f"fixtures/sample/open/{use.query}.expected.csv"] = use.rows
    with tempfile.TemporaryDirectory() as root:
        for name, text in files.items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(text, encoding="utf-8")
        return run_paths([Path(root)], RunOptions(engines=tuple(engines)))


def show(title: str, uses: list[Use], report: Report) -> bool:
    """Print what ran, and say whether that was all."""
    results = {result.query.partition("/")[2]: result for result in report.results}
    print(f"{title}: {evidence_line(report, report.results[0].target)}; {report.seconds:.1f} s")
    faults = {use: use.fault(results[use.query]) for use in uses}
    for use, fault in faults.items():
        outcome = use.error or f"{results[use.query].row_count} rows"
        print(f"  {use.kind} {use.name}: {fault or outcome}")
    for note in report.notes:
        print(f"  note: {note}")
    for kind in dict.fromkeys(use.kind for use in uses):
        alike = [fault for use, fault in faults.items() if use.kind == kind]
        print(f"{title}: {alike.count('')} of {len(alike)} {kind}s ran")
    return not any(faults.values())


def show_ports(title: str, source: str, report: Report) -> bool:
    """Print how many views pass on each other target, and say whether all do."""
    ports = [result for result in report.results if result.target != source]
    for target, results in grouped(ports, lambda result: result.target).items():
        passed = [each for each in results if each.status is Status.PASS and each.row_count]
        for result in (each for each in results if each not in passed):
            print(f"  {result.query}: {result.status}: {result.message}")
        print(f"{title}: {evidence_line(report, target)}")
        origins = ", ".join({each.expected_from for each in passed}) or "nothing"
        print(f"{title}: {len(passed)} of {len(results)} views pass on {target}, held to {origins}")
    return all(each.status is Status.PASS and each.row_count for each in ports)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--northwind", type=Path, help="the file instnwnd.sql")
    parser.add_argument("--hr", type=Path, help="the folder human_resources")
    parser.add_argument("--engine", action="append", default=[], help="a real server to use")
    given = parser.parse_args()
    samples = []
    if given.northwind:
        if not given.northwind.is_file():
            parser.error(f"{given.northwind} is not a file")
        samples.append(("Northwind", "tsql", [given.northwind], northwind_uses))
    if given.hr:
        samples.append(("HR", "oracle", hr_files(given.hr), hr_uses))
    if not samples:
        parser.error("give --northwind, --hr or both")
    all_ran = True
    engines = {each.value: each.value for each in Target}
    engines |= {spec.partition("=")[0]: spec for spec in given.engine}
    for title, dialect, files, uses_of in samples:
        if not (uses := uses_of(files)):
            parser.error(f"{files[0]} makes no table, view or procedure")
        all_ran &= show(title, uses, run_topic(dialect, files, uses, [engines[dialect]]))
        if views := [use for use in uses if use.kind == "view"]:
            report = run_topic(dialect, files, views, list(engines.values()))
            all_ran &= show_ports(title, dialect, report)
    return 0 if all_ran else 1


if __name__ == "__main__":
    sys.exit(main())
