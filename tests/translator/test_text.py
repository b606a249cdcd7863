import random

import pytest

from sqlparity._translator.common.names import port_name, port_names, spelt
from sqlparity._translator.common.text import Sql, chain, sql, string

A, B = Sql("a"), Sql("b")
SUM, LESS, EITHER = sql("{} + {}", A, B), sql("{} < {}", A, B), sql("{} OR {}", A, B)


@pytest.mark.parametrize(
    ("template", "operand", "expected"),
    [
        ("{0} * {0}", SUM, "(a + b) * (a + b)"),
        ("{0} - {0}", SUM, "a + b - (a + b)"),
        ("f({0}, {0}) || {0}", SUM, "f(a + b, a + b) || a + b"),
        ("-{0}", -1, "-(-1)"),
        ("{0}::text", -1, "(-1)::text"),
        ('{0} COLLATE "C"', SUM, '(a + b) COLLATE "C"'),
        ("{0} = {0}", LESS, "(a < b) = (a < b)"),
        ("{0} IS NOT NULL", LESS, "(a < b) IS NOT NULL"),
        ("{0} NOT BETWEEN {0} AND {0}", LESS, "(a < b) NOT BETWEEN (a < b) AND (a < b)"),
        ("{0} AND {0}", LESS, "a < b AND a < b"),
        ("NOT {0}", EITHER, "NOT (a OR b)"),
        ("CASE WHEN {0} THEN 1 END", EITHER, "CASE WHEN a OR b THEN 1 END"),
        ("'* {0} days'", 2, "'* 2 days'"),
    ],
)
def test_a_template_adds_only_the_parentheses_that_are_needed(template, operand, expected):
    assert sql(template, operand).text == expected


def test_postgres_reads_nested_templates_as_if_all_had_parentheses(postgres):
    numbers = ["{} + {}", "{} - {}", "{} * {}", "-{}", "{} & {}", "{}::bigint", "abs({}) % 7"]
    tests = ["{} < {}", "{} BETWEEN {} AND {}", "{} NOT IN ({}, 3)", "{} IS DISTINCT FROM {}"]
    logic = ["{} AND {}", "{} OR {}", "NOT {}", "{} = {}", "{} IS NOT TRUE"]
    draw = random.Random(4)

    def made(depth, is_test):
        if not depth and not is_test:
            number = draw.randint(-3, 3)
            return sql("{}", number).text, sql("{} + 0", number)
        is_logic = is_test and depth and draw.random() < 0.7
        template = draw.choice(logic if is_logic else tests if is_test else numbers)
        parts = [made(max(depth - 1, 0), is_logic) for _ in range(template.count("{}"))]
        full = template.format(*(f"({text})" for text, _ in parts))
        return full, sql(template, *(each for _, each in parts))

    pairs = [made(4, number % 2) for number in range(150)]
    full, lean = (", ".join(map(str, each)) for each in zip(*pairs, strict=True))
    assert postgres.execute(f"SELECT {lean}").rows == postgres.execute(f"SELECT {full}").rows


def test_a_constant_survives_being_indented(postgres):
    texts = ["it's", "a\nb", "\\n\r\n\t'", "{0} :x %s", "\x01\u2028"]
    constants = ", ".join(string(each).text for each in texts)
    assert "\n" not in constants
    assert postgres.execute(f"SELECT {constants}").rows == [tuple(texts)]


def test_a_long_chain_has_a_line_for_each_operand():
    parts = [sql("{} = 1", Sql("x" * 40)), EITHER, sql("{} = 2", Sql("y" * 40))]
    assert chain("AND", parts).text.splitlines()[1] == "AND (a OR b)"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("StockID", "stockid"),
        ("Stock  Lines", "stock_lines"),
        ("Order", '"order"'),
        ("2nd", '"2nd"'),
        ('a"b', '"a""b"'),
        ("line\nbreak", "line_break"),
    ],
)
def test_a_name_is_quoted_only_if_it_is_reserved_or_odd(name, expected):
    assert spelt(port_name(name)) == expected


def test_names_that_would_clash_are_numbered_within_63_bytes():
    assert port_names(["A b", "a_b", "A_B"]) == ["a_b", "a_b_2", "a_b_3"]
    assert port_names(["é" * 40, "é" * 41]) == ["é" * 31, "é" * 30 + "_2"]
