"""The query rules of every target, in two runs. Each writes PostgreSQL that means the same."""

from sqlparity._compiler.rewrite import operands
from sqlparity._compiler.rewrite.arrays import building as arrays
from sqlparity._compiler.rewrite.json import building as json
from sqlparity._compiler.rewrite.queries import (
    aggregates,
    ctes,
    grouping,
    limits,
    recursion,
    row_functions,
    rows,
    series,
    sets,
    sorting,
    sources,
)
from sqlparity._compiler.rewrite.queries.windows import clauses, frame_queries, ordered_sets
from sqlparity._compiler.rewrite.values import carried, domains, enums

SIMPLIFYING = (
    arrays.check_constants,
    arrays.split_text,
    # Before the next rule, which takes every array that is left for a constant.
    arrays.make_as_json,
    carried.as_json_text,
    json.print_scalars,
    json.collect_text,
    json.cast_scalar,
    json.check_expanded,
    enums.check_parameter,
    domains.check_cast,
    enums.compare_positions,
    # These two refuse what the user wrote, so they must see it before any rule adds to it.
    recursion.check_member,
    ctes.drop_materialized,
    # Before the other rules of grouping, which expect keys without repeats or nested sets.
    grouping.flatten_keys,
    grouping.split_grouping_calls,
    grouping.name_computed_keys,
    grouping.force_single_group,
    series.join_selected_series,
    rows.sort_by_fields,
    # Before the rules that ask whether a query is limited: this may remove the limit.
    limits.settle_counts,
    sets.sort_outside,
    # These two read a subquery's ORDER BY, which the one after them removes.
    sorting.inherit_order,
    limits.number_distinct_on,
    sorting.drop_inner_order,
    # A window whose keys are all dropped may then have no use for its frame.
    sorting.drop_idle_keys,
    clauses.drop_idle_parts,
    # The next rule moves fields into a subquery, where an aggregate would mean something else.
    rows.compute_fields_first,
    rows.compare_fields,
    rows.grade_nested_tests,
    frame_queries.query_each_frame,
    # Again, for the OFFSET that nth_value has become.
    limits.settle_counts,
    limits.limit_by_numbering,
    # Only the limits that were not numbered are left to enclose.
    sets.enclose_limited_operand,
    sets.number_duplicates,
    # After frames have become subqueries, so that only native windows get a rank.
    clauses.sort_by_rank,
    # Again, for the keys that the rules above have made into subqueries.
    grouping.name_computed_keys,
)
# A target's own rules for aggregates stand between the two runs.
UNNESTING = (
    # Before the rules that copy an aggregate's argument.
    operands.compute_arguments_first,
    aggregates.filter_repeats,
    ordered_sets.number_ordered_sets,
    grouping.keep_grand_total,
    # Again, for the sorts and windows that the rules above have made.
    sorting.drop_inner_order,
    sorting.drop_idle_keys,
    clauses.drop_idle_parts,
    series.count_series,
    row_functions.await_spelling,
    ctes.inline_correlated,
    # After `count_series` and `await_spelling`, which may make a LATERAL.
    sources.apply_lateral,
)
