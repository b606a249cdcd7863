"""JUnit XML: a test suite for each target, and a test for each result."""

from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from sqlparity._core.results import Report, Result, Status
from sqlparity._report import summary
from sqlparity._report.failures import failure_text
from sqlparity._report.spelling import case_label, printable

# What did not run is an error here, because CI systems show a skipped test as green.
_TAGS = {
    Status.FAIL: "failure",
    Status.REFUSED: "failure",
    Status.ERROR: "error",
    Status.NOT_RUN: "error",
    Status.KNOWN: "skipped",
}
_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_report(report: Report) -> str:
    """Return the XML document."""
    root = Element("testsuites", name="sqlparity", time=f"{report.seconds:.3f}")
    for target in summary.targets_of(report):
        results = [result for result in report.results if result.target is target]
        suite = _add(root, "testsuite", name=target, time=f"{sum(r.seconds for r in results):.3f}")
        evidence = summary.evidence_line(report, target)
        properties = _add(suite, "properties")
        _add(properties, "property", name="evidence", value=evidence)
        for line in summary.simulation_notices(replace(report, results=tuple(results))):
            _add(properties, "property", name="expected side", value=line)
        _add_results(suite, results)
    if report.problems:
        suite = _add(root, "testsuite", name="suite files")
        for problem in report.problems:
            case = _add(
                suite, "testcase", classname="suite files", name=str(problem.location or problem)
            )
            _add(case, "error", str(problem), message=problem.message)
    for element in (*root, root):
        for name, tag in _COUNTS.items():
            element.set(name, str(len(element.findall(f".//{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _add_results(suite: Element, results: Sequence[Result]) -> None:
    for result in results:
        name = f"{case_label(result)} on {result.target}"
        name += f" ({result.evidence})" if result.evidence else ""
        case = _add(
            suite, "testcase", classname=result.query, name=name, time=f"{result.seconds:.3f}"
        )
        if tag := _TAGS.get(result.status):
            _add(case, tag, failure_text(result), type=result.status, message=result.message)
        elif result.message:
            _add(case, "system-out", result.message)


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    element = SubElement(parent, tag, {key: printable(value) for key, value in attributes.items()})
    element.text = printable(text) or None
    return element
