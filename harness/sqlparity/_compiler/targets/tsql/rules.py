"""SQL Server's rules, in order. A rule with a bare name is shared, and so is a run in capitals."""

from sqlparity._compiler.pipeline import Phases
from sqlparity._compiler.rewrite.folding import fold_constants
from sqlparity._compiler.rewrite.json import rules as json
from sqlparity._compiler.rewrite.queries.aggregates import (
    compute_before_grouping,
    compute_before_subqueries,
)
from sqlparity._compiler.rewrite.queries.ctes import lift_ctes
from sqlparity._compiler.rewrite.queries.hoisting import hoist_shared_operands
from sqlparity._compiler.rewrite.queries.limits import skip_empty_page
from sqlparity._compiler.rewrite.queries.recursion import deduplicate_afterwards
from sqlparity._compiler.rewrite.queries.row_functions import spelling_rows
from sqlparity._compiler.rewrite.queries.shared_rules import SIMPLIFYING, UNNESTING
from sqlparity._compiler.rewrite.queries.sorting import drop_idle_keys, expand_output_names
from sqlparity._compiler.rewrite.queries.windows.clauses import add_missing_order
from sqlparity._compiler.rewrite.values.sequences import check_draws
from sqlparity._compiler.rewrite.writes.inserts import select_many_rows
from sqlparity._compiler.rewrite.writes.shared_rules import WRITES
from sqlparity._compiler.targets.tsql import writes
from sqlparity._compiler.targets.tsql.queries import (
    aggregates,
    case_depth,
    initcap,
    operands,
    recursion,
    sorting,
    sources,
)
from sqlparity._compiler.targets.tsql.values import arrays, uuids
from sqlparity._compiler.targets.tsql.values.json import TsqlJson
from sqlparity._compiler.targets.tsql.values.rules import VALUES

RULES = Phases(
    writes=(
        *WRITES,
        # After the upserts, which treat VALUES better than a query.
        select_many_rows,
        # After the upserts, which may make an UPDATE ... FROM.
        writes.name_target_in_from,
    ),
    queries=(
        # Before any rule moves a sort away from its WHERE.
        sorting.note_filtered_keys,
        *SIMPLIFYING,
        skip_empty_page,
        # Rows have been taken apart by now.
        uuids.order_as_text,
        uuids.choose_as_text,
        uuids.refuse_ordered_set,
        # It writes a string_agg over a series, for the rules below to port.
        initcap.capitalise_words,
        aggregates.separate_string_aggs,
        *UNNESTING,
        deduplicate_afterwards,
        # After every rule that may put a subquery or an outer join in a recursive member.
        recursion.join_subqueries,
        recursion.simplify_member,
    ),
    values=VALUES,
    finishing=(
        # First, since until then a stand-in hides each operand that is needed twice.
        hoist_shared_operands,
        spelling_rows({"unnest": arrays.elements, **json.row_sources(TsqlJson)}),
        fold_constants,
        recursion.match_types,
        # Lowering may have made a key constant.
        drop_idle_keys,
        # It puts an output's name inside a CASE, where the next rule must replace it.
        sorting.spell_null_order,
        expand_output_names,
        # After the last rule that adds a CASE.
        case_depth.limit_case_depth,
        # After the last rule that computes an operand once.
        operands.join_operands,
        # After all rules that add a subquery.
        compute_before_subqueries,
        compute_before_grouping,
        aggregates.compute_before_windows,
        recursion.check_lowered_member,
        # These sort by `(SELECT NULL)`, which the rules above would drop or refuse.
        add_missing_order,
        sorting.order_for_offset,
        sources.spell_counter,
        sources.skip_idle_layer,
        # After every rule that adds a CTE.
        lift_ctes,
        recursion.lift_recursion_limit,
        writes.hint_locks,
        check_draws,
    ),
)
