"""Row-level security, which no port has and which the source's owner is not held to."""

from collections.abc import Iterator

from sqlglot import exp

from sqlparity._compiler.analysis.assumptions.uses import STATEMENTS
from sqlparity._compiler.breaches import ROW_SECURITY
from sqlparity._compiler.catalog import TABLE, Bound
from sqlparity._core.compiled import Assumption
from sqlparity._core.errors import RefusalError
from sqlparity._syntax.queries.walks import nodes_of


def assumed_of_policies(bound: Bound) -> Iterator[Assumption]:
    """Warn of each table under policies that a statement uses, or refuse if they are forced."""
    items = (item for tree in bound.trees for item in nodes_of(tree, exp.Table))
    for table in TABLE.among(items):
        if table.policies and table.policies.forced:
            raise RefusalError(
                f"'{table.name}' has FORCE ROW LEVEL SECURITY, and policies are not ported;"
                " write their conditions in the query, and leave FORCE out of the schema",
                bound.location,
            )
        if table.policies:
            text = f"{STATEMENTS[ROW_SECURITY][:-1]}, such as those of '{table.name}'."
            yield Assumption(ROW_SECURITY, text, bound.location, broken_by_source=True)
