"""Games for `sqlparity fuzz`: legal play from eventful positions, now and then with a bad move."""

from hypothesis import strategies as st

from . import rules

Example = tuple[dict[str, list[tuple[object, ...]]], dict[str, object]]

OPENINGS = [
    "4k3/8/8/8/8/8/8/4K2R w K - 96 60",
    "r3k2r/1P6/8/2p5/3Pp3/8/6p1/R3K2R b KQkq d3 0 20",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "7k/8/5KQ1/8/8/8/8/8 w - - 0 50",
    "4k3/3nb3/8/8/8/8/3BN3/4K3 w - - 0 40",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    rules.START,
]
SQUARES = st.sampled_from(sorted(rules.SQUARES))
WILD_MOVES = st.tuples(SQUARES, SQUARES, st.sampled_from(["", "q", "Q"])).map("".join)


@st.composite
def _game(draw: st.DrawFn, position: rules.Position) -> tuple[list[str], rules.Position]:
    """Return some legal moves, and the position after them."""
    moves = []
    for _ in range(draw(st.integers(0, 10))):
        if legal := position.legal_moves:
            moves.append(draw(st.sampled_from(legal)))
            position = rules.after(position, moves[-1])
    return moves, position


@st.composite
def _position(draw: st.DrawFn) -> rules.Position:
    return draw(_game(rules.read_fen(draw(st.sampled_from(OPENINGS)))))[1]


def _any_move(position: rules.Position) -> st.SearchStrategy[str]:
    legal = position.legal_moves
    return st.sampled_from(legal) | WILD_MOVES if legal else WILD_MOVES


@st.composite
def _example(draw: st.DrawFn, query: str) -> Example:
    tables: dict[str, list[tuple[object, ...]]] = {"positions": [], "moves": []}
    for game, position in enumerate(draw(st.lists(_position(), min_size=1, max_size=3)), 1):
        tables["positions"].append((game, rules.write_fen(position)))
        if query in ("play", "move"):
            moves, position = draw(_game(position))
            if query == "play":
                moves += draw(st.lists(_any_move(position), max_size=2))
            tables["moves"] += [(game, ply, move) for ply, move in enumerate(moves, 1)]
    parameters: dict[str, dict[str, st.SearchStrategy[object]]] = {
        "is_square_in_check": {"square": SQUARES, "side": st.sampled_from("wb")},
        "perft": {"depth": st.integers(0, 2)},
        "new_game": {"fen": st.sampled_from(OPENINGS)},
        "move": {"game": st.just(game), "move": _any_move(position)},
    }
    return tables, draw(st.fixed_dictionaries(parameters.get(query, {})))


def cases(query: str) -> st.SearchStrategy[Example] | None:
    return None if query == "squares" else _example(query)
