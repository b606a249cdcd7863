"""Oracle's rules for values, in order."""

from sqlglot import exp

from sqlparity._compiler.analysis.constructs import is_text
from sqlparity._compiler.facts import is_nullable
from sqlparity._compiler.rewrite.json import rules as json
from sqlparity._compiler.rewrite.templates import same
from sqlparity._compiler.rewrite.values import literals, shared_rules, synonyms
from sqlparity._compiler.rewrite.values.aggregates import REGRESSIONS, of_bits
from sqlparity._compiler.rewrite.values.bits import BitSpelling
from sqlparity._compiler.rewrite.values.lowering import lower_values
from sqlparity._compiler.rewrite.values.numbers import width_bucket
from sqlparity._compiler.rewrite.values.time.dates import extract
from sqlparity._compiler.targets.oracle.large_objects import conversions
from sqlparity._compiler.targets.oracle.large_objects import values as long_values
from sqlparity._compiler.targets.oracle.values import (
    aggregates,
    arrays,
    booleans,
    casts,
    dates,
    errors,
    formats,
    marks,
    numbers,
    padding,
    regexps,
    text,
    zones,
)
from sqlparity._compiler.targets.oracle.values.json import OracleJson
from sqlparity._compiler.targets.oracle.values.null_guards import NullGuards


def _has_several_values(node: exp.Expr) -> bool:
    return len(node.expressions) > 1 and not any(map(is_nullable, node.expressions))


# Each runs over the whole tree, which is still PostgreSQL's.
RESPELLING = (
    padding.space_for_empty,
    padding.trim_keys,  # Before the synonyms, which pass a char off as text.
    *shared_rules.RESPELLING,
    long_values.compare_in_pairs,
    casts.drop_null_for_empty,
    marks.mark_empty_text,
    synonyms.aggregate_filter,  # After the marks: its NULL must not pass for an empty text.
    long_values.fit_operands,  # After every rule that writes a test or a choice.
    errors.plan,  # Once each function has one spelling.
    errors.plan_narrowing,
)

_BITS = BitSpelling(
    "SUBSTR",
    "LENGTH",
    position="INSTR(:a, :b)",
    text_type="VARCHAR2(1)",
    masked="BITAND(:a, :mask)",
)

# Tried in turn on each value.
LOWERING = (
    errors.place,  # It prepares the operands for any of the others.
    _BITS.rule(),  # Before the casts of SPECIAL_CASES, which know no bits.
    *json.lowering(OracleJson),
    *shared_rules.SPECIAL_CASES,
    literals.plain_number,
    *(text.literal, padding.trim, padding.null_if_equal),
    casts.to_text,
    casts.to_bytes,
    casts.from_text,  # Before to_number, which takes whatever becomes a number or a boolean.
    casts.to_number,
    *(conversions.convert, long_values.change_case, long_values.equality, long_values.join_bytes),
    *(long_values.collect_rows, long_values.join_rows, long_values.pick_row),
    text.padded_comparison,  # It prepares the operands for a general case.
    *(dates.time_of_day, dates.add_interval, extract, dates.functions, zones.named_zone),
    *(formats.date_to_char, formats.number_to_char, formats.to_date),
    *(text.concat, text.length, text.substring, text.left_right, text.position, text.translate),
    *(text.trim, text.pad, text.repeat, text.overlay, text.split_part, text.character_code),
    *(text.md5, text.uuid, text.formulas, text.like),
    regexps.search_text,
    *(numbers.integer_division, numbers.whole_quotient, numbers.logarithm, numbers.random),
    *(numbers.float_sign, numbers.shift, numbers.bit_operators, numbers.formulas, width_bucket),
    *(aggregates.real_statistic, aggregates.string_agg, of_bits("BITAND(:x, :mask)")),
    same("round", "trunc", "ceil", "floor", "power", "sqrt", "exp", "ln", "atan2"),
    same("replace", "reverse", "initcap", "nth_value", "grouping", *REGRESSIONS),
    same(exp.DPipe, when=is_text),
    same("greatest", "least", when=_has_several_values),
    *(arrays.concatenate, arrays.spell_float, arrays.spell_json),
    booleans.truth_test,
    *shared_rules.GENERAL_CASES,
)

VALUES = (*RESPELLING, lower_values(LOWERING, NullGuards))
