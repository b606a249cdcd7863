"""The short cuts that make the compiler quick change nothing that it emits."""

from dataclasses import replace

import pytest
from sqlglot import exp, parse_one

from sqlparity._compiler import api, trees
from sqlparity._compiler.pipeline import Phases
from sqlparity._compiler.rewrite.rules import Context, apply_rules, rule
from sqlparity._compiler.targets.registry import DIALECTS, TARGETS
from sqlparity._core.errors import Location, RefusalError
from sqlparity._core.targets import Target
from sqlparity._suite.scripts.reading import parse_script
from sqlparity._syntax.queries import walks
from tests.support.constructs import SETUP, read_constructs
from tests.support.parity import catalog_of

QUERY = "SELECT f(a, b + 1) /* note */, (SELECT max(c) FROM u) FROM t WHERE a IN (1, 2) ORDER BY b"


def outcome(analysis, target):
    try:
        return api.compile_script(analysis, target)
    except RefusalError as refusal:
        return str(refusal)


def test_a_rule_has_nothing_to_do_without_what_it_needs(target, monkeypatch):
    catalog = catalog_of(SETUP)
    queries = [
        query
        for construct in read_constructs()
        if construct.section in ("Aggregates and window functions", "Query shapes")
        for query in construct.queries
    ]
    analyses = [api.analyse(parse_script(query, "q.sql"), catalog) for query in queries]
    skipping = [outcome(analysis, target) for analysis in analyses]
    record = TARGETS[target]
    phases = vars(record.rules).values()
    always = Phases(*(tuple(replace(each, needs=()) for each in phase) for phase in phases))
    monkeypatch.setitem(TARGETS, target, replace(record, rules=always))
    assert [outcome(analysis, target) for analysis in analyses] == skipping


def test_a_rule_sees_what_a_rule_of_the_root_added_without_saying():
    seen = []

    @rule("note", "", exp.Literal)
    def note(literal, _):
        seen.append(literal.name)

    @rule("add", "")
    def add(select, _):
        select.append("expressions", exp.Literal.number(2))

    context = Context(DIALECTS[Target.TSQL], catalog_of(SETUP), Location("q.sql"))
    apply_rules(parse_one("SELECT 1"), [note, add, note], context)
    assert seen == ["1", "1", "2"]


@pytest.mark.parametrize(("walk", "bfs"), [(walks.all_nodes, True), (walks.top_down, False)])
def test_a_walk_has_sqlglots_order_without_the_names_in_columns(walk, bfs):
    tree = parse_one(QUERY)
    expected = [node for node in tree.walk(bfs) if not isinstance(node.parent, exp.Column)]
    assert list(map(id, walk(tree))) == list(map(id, expected))


def test_a_copy_is_equal_and_shares_nothing_that_can_change():
    def described(tree):
        return [(type(n), n.arg_key, n.index, dict(n.meta), n.comments) for n in tree.walk()]

    tree = parse_one(QUERY)
    copy = trees.copy_tree(tree)
    assert copy == tree
    assert described(copy) == described(tree)
    for node in copy.walk():
        assert node.root() is copy
        node.meta["changed"] = True
        node.add_comments(["changed"])
    assert described(tree) == described(parse_one(QUERY))
