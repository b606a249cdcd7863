"""No rule is left out of the targets' lists, and an order that a list explains does matter."""

import importlib
import pkgutil
from dataclasses import replace

import pytest

from sqlparity._compiler import rewrite, targets
from sqlparity._compiler.rewrite.caseless.queries import ICU_RULES
from sqlparity._compiler.rewrite.expanding import EXPANDING
from sqlparity._compiler.rewrite.rules import Rule
from sqlparity._compiler.targets import registry
from sqlparity._compiler.targets.registry import TARGETS, record_for
from sqlparity._core.errors import RefusalError
from sqlparity._core.targets import PortSettings, Target
from tests.support.constructs import SETUP
from tests.support.parity import OTHER_TARGETS, compiled

TSQL, ORACLE = Target.TSQL, Target.ORACLE
RECURSIVE = "WITH RECURSIVE r(i) AS (SELECT 1 UNION {}) SELECT i FROM r"
UPSERT = "INSERT INTO t (id, g) VALUES {} ON CONFLICT (id) DO {}"
NESTED_CASES = "CASE WHEN g > 0 THEN " * 10 + "n" + " END" * 10

# For each target: a rule, one that must come later, and a script that shows why.
ORDERS = {
    TSQL: {
        ("spell_out_conflict", "name_target_in_from"): UPSERT.format("(1, 1)", "UPDATE SET g = 2"),
        ("check_member", "number_distinct_on"): RECURSIVE.format(
            "ALL SELECT DISTINCT ON (i) i + 1 FROM r WHERE i < 3"
        ),
        ("drop_materialized", "compare_fields"): "WITH c AS (SELECT random())"
        " SELECT 1 FROM t WHERE ((SELECT count(*) FROM c), g) < (1, 2)",
        ("flatten_keys", "force_single_group"): "SELECT 1 FROM t GROUP BY ()",
        ("settle_counts", "sort_outside"): "SELECT n FROM t UNION SELECT g FROM t OFFSET 0",
        ("inherit_order", "drop_inner_order"): "SELECT n FROM (TABLE t ORDER BY id) s LIMIT 1",
        ("number_distinct_on", "drop_inner_order"): "SELECT n"
        " FROM (SELECT DISTINCT ON (g) n FROM t ORDER BY g, id) s",
        ("compute_fields_first", "compare_fields"): "SELECT (count(*), 1) IN (SELECT id, v FROM u)"
        " FROM t",
        ("query_each_frame", "sort_by_rank"): "SELECT sum(g) OVER (ORDER BY id GROUPS 1 PRECEDING)"
        " FROM t",
        ("limit_by_numbering", "enclose_limited_operand"): "SELECT 1"
        " UNION (SELECT g FROM t ORDER BY g FETCH FIRST 1 ROW WITH TIES)",
        ("capitalise_words", "count_series"): "SELECT initcap(s) FROM t",
        ("count_series", "apply_lateral"): "SELECT i FROM t, generate_series(1, g) i",
        ("spell_null_order", "expand_output_names"): "SELECT n + 1 AS m FROM t ORDER BY m",
        ("spell_null_order", "limit_case_depth"): f"SELECT g FROM t ORDER BY {NESTED_CASES}",
        ("check_lowered_member", "add_missing_order"): RECURSIVE.format(
            "ALL SELECT i + 1 FROM r WHERE EXISTS (SELECT 1 FROM u WHERE v = i)"
        ),
    },
    ORACLE: {
        ("drop_unheld_columns", "insert_defaults"): "CREATE TABLE c (j INET, n INT);"
        " INSERT INTO c (j) VALUES (NULL)",
        ("split_rows", "spell_out_conflict"): UPSERT.format("(1, 1), (2, 2)", "NOTHING"),
        ("split_many_rows", "select_many_rows"): f"INSERT INTO u (id) VALUES {'(1), ' * 100}(2)",
        ("using_as_exists", "delete_by_row_id"): "WITH c AS (SELECT 1 AS a)"
        " DELETE FROM t USING c WHERE a = id",
        ("deduplicate_afterwards", "count_steps"): RECURSIVE.format(
            "SELECT i % 3 + 1 FROM r WHERE i > 0"
        ),
        ("split_long_list", "hoist_shared_operands"): "SELECT 1 FROM t"
        f" WHERE (SELECT 1) IN ({'1, ' * 1000}2)",
        ("drop_idle_keys", "add_missing_order"): "SELECT row_number() OVER () FROM t",
        ("select_each_row", "skip_idle_layer"): "SELECT * FROM (SELECT * FROM (VALUES (1)) v) s",
    },
}


def rules_in(package):
    modules = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    members = [vars(importlib.import_module(module.name)).items() for module in modules]
    return {each: name for found in members for name, each in found if isinstance(each, Rule)}


def listed(target):
    lowering = importlib.import_module(f"{targets.__name__}.{target}.values.rules").LOWERING
    phases = record_for(target, PortSettings(oracle_empty_string="null")).rules
    own = (each for phase in vars(phases).values() for each in phase)
    return {*EXPANDING, *ICU_RULES, *lowering, *own}


def test_every_rule_of_a_target_is_in_its_lists(target):
    shared = rules_in(rewrite)
    found = rules_in(importlib.import_module(f"{targets.__name__}.{target}"))
    own = {each: name for each, name in found.items() if each not in shared}
    assert "spell_counter" in own.values()
    assert len(own) > 20
    assert [name for each, name in own.items() if each not in listed(target)] == []


def test_every_shared_rule_is_in_some_list():
    shared, used = rules_in(rewrite), set().union(*map(listed, OTHER_TARGETS))
    assert {"split_rows", "lift_ctes", "typed_null"} <= set(shared.values())
    assert [name for each, name in shared.items() if each not in used] == []


@pytest.mark.parametrize(
    ("target", "first", "second"), [(target, *pair) for target in ORDERS for pair in ORDERS[target]]
)
def test_an_order_that_a_list_explains_does_matter(monkeypatch, target, first, second):
    def outcome():
        try:
            return compiled(ORDERS[target][first, second], target, SETUP).text
        except RefusalError as refusal:
            return str(refusal)

    record, before = TARGETS[target], outcome()
    called = rules_in(rewrite) | rules_in(targets)
    names = {phase: [called.get(r) for r in rules] for phase, rules in vars(record.rules).items()}
    (phase,) = (phase for phase in names if {first, second} <= set(names[phase]))
    earlier, later = map(names[phase].index, (first, second))
    assert earlier < later
    order = list(getattr(record.rules, phase))
    order.insert(later, order.pop(earlier))
    moved = replace(record, rules=replace(record.rules, **{phase: tuple(order)}))
    monkeypatch.setitem(TARGETS, target, moved)
    # Its cache would hold the usual order, or keep this one for other tests.
    monkeypatch.setattr(registry, "_record", registry._record.__wrapped__)
    assert outcome() != before
