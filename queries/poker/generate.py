"""Hands for `sqlparity fuzz`. Short decks make the rare categories and ties common."""

from itertools import product

from hypothesis import strategies as st

Example = tuple[dict[str, list[tuple[object, ...]]], dict[str, object]]

SEEDS = st.integers(-(2**63), 2**63 - 1)
DECKS = [
    list(product(ranks, suits))
    for ranks, suits in [
        ("23456789TJQKA", "cdhs"),
        ("23456KA", "cd"),
        ("789TJQKA", "hs"),
        ("29KA", "cdhs"),
    ]
]


def cases(query: str) -> st.SearchStrategy[Example]:
    if query == "frequencies":
        return st.just(({}, {}))
    if query == "rank_hands":
        return _hands()
    players = {"players": st.integers(1, 22)} if query == "showdown" else {}
    return st.tuples(st.just({}), st.fixed_dictionaries({"seed": SEEDS, **players}))


@st.composite
def _hands(draw: st.DrawFn) -> Example:
    cards = st.sampled_from(draw(st.sampled_from(DECKS)))
    hand = st.lists(cards, min_size=5, max_size=7, unique=True)
    hands = draw(st.dictionaries(st.integers(0, 20), hand, max_size=5))
    return {"cards": [(number, *card) for number, held in hands.items() for card in held]}, {}
