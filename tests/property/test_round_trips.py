from collections import Counter

from tests.property.compare import BLOCK, FIRST_RAISING
from tests.property.round_trip import DIALECTS, round_trips
from tests.support.outcomes import AGREES, FAULTS, RAISES

# Five sets of rows span the versions, both collations and the breaking data.
PLAIN = [block * BLOCK + number for block in range(5) for number in range(10)]
RAISING = [block * BLOCK + FIRST_RAISING + number for block in range(5) for number in range(3)]


def test_ports_that_are_translated_back_give_the_same_rows():
    outcomes = list(round_trips(sorted(PLAIN + RAISING)))
    assert [each for each in outcomes if each[1] in FAULTS] == []
    counts = Counter((dialect, outcome) for dialect, outcome, _, _ in outcomes)
    # Refusing or excusing everything must not pass.
    for dialect in DIALECTS:
        assert counts[dialect.value, AGREES] >= 0.85 * len(PLAIN), counts
        assert counts[dialect.value, RAISES] >= 0.25 * len(RAISING), counts
