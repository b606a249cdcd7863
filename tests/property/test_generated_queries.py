from collections import Counter

from sqlparity._runner.options import RunOptions
from sqlparity._runner.runs import sites_for
from tests.property.compare import BLOCK, FAULTS, run_block

# Forty queries on each of five sets of rows, which span both collations and the breaking data.
NUMBERS = [block * BLOCK + number for block in range(5) for number in range(40)]


def test_no_target_differs_silently_and_inferred_types_are_postgresqls():
    options = RunOptions(engines=("tsql", "oracle"))
    with sites_for(options) as sites:
        outcomes = run_block(sites, options, NUMBERS)
    assert [found for found in outcomes if found[1] in FAULTS] == []
    passed = Counter(target for target, outcome, *_ in outcomes if outcome == "pass")
    assert min(passed["tsql"], passed["oracle"]) >= 0.7 * len(NUMBERS)
