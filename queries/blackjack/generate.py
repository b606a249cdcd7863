"""Hands and rounds for `sqlparity fuzz`. Shoes of few ranks make splits and soft hands common."""

from decimal import Decimal

from hypothesis import strategies as st

Example = tuple[dict[str, list[tuple[object, ...]]], dict[str, object]]

RANKS = "A23456789TJQK"
ACTIONS = st.sampled_from(["stand", "hit", "double", "split"])
STAKES = st.sampled_from([Decimal("10"), Decimal("2.50"), Decimal("0.01")])


def cases(query: str) -> st.SearchStrategy[Example]:
    if query == "shuffle":
        parameters = {"seed": st.integers(-(2**63), 2**63 - 1), "decks": st.integers(1, 8)}
        return st.tuples(st.just({}), st.fixed_dictionaries(parameters))
    return _rounds() if query == "play_round" else _hands()


@st.composite
def _hands(draw: st.DrawFn) -> Example:
    places = st.tuples(st.integers(1, 3), st.integers(0, 9))
    cards = draw(st.dictionaries(places, st.sampled_from(RANKS + "AAA")))
    return {"cards": [(*place, rank) for place, rank in cards.items()]}, {}


@st.composite
def _rounds(draw: st.DrawFn) -> Example:
    ranks = st.sampled_from(draw(st.sampled_from([RANKS, "A68T", "A2TK", "88A3"])))
    shoe = draw(st.lists(ranks, min_size=16, max_size=30))
    bets = draw(st.dictionaries(st.integers(1, 7), STAKES, min_size=1, max_size=3))
    said = {player: draw(st.lists(ACTIONS, max_size=5)) for player in bets}
    tables: dict[str, list[tuple[object, ...]]] = {
        "shoe": [(2 * index, rank) for index, rank in enumerate(shoe)],
        "bets": list(bets.items()),
        "actions": [(player, *action) for player in bets for action in enumerate(said[player])],
    }
    return tables, {"hit_soft_17": draw(st.booleans())}
