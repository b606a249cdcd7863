"""SQL Server keeps no result of a view or a CTE: it works one out anew for each mention."""

from pathlib import Path

import pytest
from sqlglot import exp

from sqlparity._core.scripts import statements_of
from sqlparity._core.targets import Target
from sqlparity._runner.compiling.library import Library
from sqlparity._runner.planning.transpiling import transpile_suite
from sqlparity._simulator.common.model import source_of
from sqlparity._suite.discovery import read_suite
from sqlparity._syntax.statements import CreateView, QueryOrWrite
from sqlparity._syntax.tsql.parser import Parser

# Poker's frequencies names the pack six times.
MOST_COPIES = 6


@pytest.fixture(scope="module")
def statements():
    """Each emitted statement, with its topic and the line that it came from."""
    outputs = transpile_suite(Library(), read_suite(Path(__file__).parents[2]), [Target.TSQL])
    return [
        (output.path.parent.name, f"{each.location.path}:{each.location.line}", parsed)
        for output in outputs
        for each in statements_of(output.outcome.steps)
        for parsed in Parser(source_of(each.text)).statements()
    ]


def copies(tree, named, within=()):
    """Yield the name of a view or CTE for each copy of it that a query expands to."""
    named = named | {cte.alias: cte.this for cte in tree.find_all(exp.CTE)}
    for node in tree.walk(prune=lambda node: isinstance(node, exp.With)):
        if isinstance(node, exp.Table) and node.name in named and node.name not in within:
            yield node.name
            yield from copies(named[node.name], named, (*within, node.name))


def test_no_statement_holds_many_copies_of_a_view_or_cte(statements):
    views, most = {}, {}
    for topic, place, parsed in statements:
        known = views.setdefault(topic, {})
        if isinstance(parsed, CreateView):
            known[parsed.name.text] = parsed.query.read()
        elif isinstance(parsed, QueryOrWrite):
            names = list(copies(parsed.body.read(), known))
            most[place] = max(((names.count(name), name) for name in names), default=(0, ""))
    assert max(most.values())[0] > 1
    assert {place: each for place, each in most.items() if each[0] > MOST_COPIES} == {}


def test_no_recursion_carries_unbounded_text(statements):
    """Such a column is a large object, which SQL Server is slow to keep from step to step."""
    carried = [
        (place, size.name)
        for _, place, parsed in statements
        if isinstance(parsed, QueryOrWrite)
        for cte in parsed.body.read().find_all(exp.CTE)
        if cte.alias in {table.name for table in cte.this.find_all(exp.Table)}
        for column in cte.this.selects
        for cast in column.find_all(exp.Cast)
        for size in cast.to.expressions
    ]
    assert carried
    assert [place for place, size in carried if size == "MAX"] == []
