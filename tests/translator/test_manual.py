import re
from pathlib import Path

from sqlparity._translator.breaches import KINDS

PAGE = (Path(__file__).parents[2] / "docs/translation.md").read_text(encoding="utf-8")


def test_the_manual_lists_every_assumption_and_marks_those_with_no_test():
    section = PAGE.split("\n## Assumptions\n")[1].split("\n## ")[0]
    first_cells = " ".join(re.findall(r"(?m)^\|([^|]+)", section))
    expected = [
        (name, "" if any((it.test, it.source_error, it.source_text, it.port_error)) else "*")
        for name, it in KINDS.items()
    ]
    assert sorted(re.findall(r"`([^`]+)`(\*?)", first_cells)) == sorted(expected)
