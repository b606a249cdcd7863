"""The chess queries, answered a position and a move at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from . import rules

Positions = list[tuple[int, str]]
Moves = list[tuple[int, int, str]]
History = list[tuple[int, int, str, str]]


def squares() -> list[tuple[str, int, int]]:
    return [(name, x, y) for name, (x, y) in rules.SQUARES.items()]


def is_square_in_check(positions: Positions, square: str, side: str) -> list[tuple[int, bool]]:
    return [
        (game, rules.is_attacked(position.board, rules.SQUARES[square], by_white=side == "b"))
        for game, position in _read(positions)
    ]


def legal_moves(positions: Positions) -> list[tuple[int, str]]:
    return [(game, uci) for game, start in _read(positions) for uci in start.legal_moves]


def status(positions: Positions) -> list[tuple[int, str]]:
    return [(game, rules.status(position)) for game, position in _read(positions)]


def play(positions: Positions, moves: Moves) -> History:
    games = defaultdict(list)
    for game, ply, uci in sorted(moves):
        games[game].append((ply, uci))
    return [(game, *row) for game, start in _read(positions) for row in _replay(start, games[game])]


def perft(positions: Positions, depth: int) -> list[tuple[int, int]]:
    return [(game, _count_sequences(position, depth)) for game, position in _read(positions)]


def new_game(positions: Positions, fen: str) -> Positions:
    return [(max((game for game, _ in positions), default=0) + 1, fen)]


def move(positions: Positions, moves: Moves, game: int, move: str) -> History:
    played = [row for row in moves if row[0] == game]
    next_ply = max((ply for _, ply, _ in played), default=0) + 1
    return play(positions, [*played, (game, next_ply, move)])[-1:]


def _read(positions: Positions) -> list[tuple[int, rules.Position]]:
    return [(game, rules.read_fen(fen)) for game, fen in sorted(positions)]


def _replay(
    position: rules.Position, moves: list[tuple[int, str]]
) -> Iterator[tuple[int, str, str]]:
    seen = Counter([rules.layout(position)])
    for ply, uci in moves:
        if uci not in position.legal_moves:
            yield ply, rules.write_fen(position), "illegal"
            return
        position = rules.after(position, uci)
        layout = rules.layout(position)
        seen[layout] += 1
        yield ply, rules.write_fen(position), rules.status(position, seen[layout])


def _count_sequences(position: rules.Position, depth: int) -> int:
    if depth == 0:
        return 1
    moves = position.legal_moves
    if depth == 1:
        return len(moves)
    return sum(_count_sequences(rules.after(position, uci), depth - 1) for uci in moves)
