"""The laws of chess on a dictionary of squares: a move is legal if, once made, the king is safe."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

Square = tuple[int, int]
Board = dict[Square, str]

FILES = "abcdefgh"
SQUARES = {f"{file}{y}": (x, y) for x, file in enumerate(FILES, 1) for y in range(1, 9)}
NAMES = {square: name for name, square in SQUARES.items()}
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"

STRAIGHT = [(1, 0), (-1, 0), (0, 1), (0, -1)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
JUMPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]
STEPS = {
    "k": STRAIGHT + DIAGONAL,
    "q": STRAIGHT + DIAGONAL,
    "r": STRAIGHT,
    "b": DIAGONAL,
    "n": JUMPS,
}
SLIDERS = "qrb"
# From each square, the squares that each step leads to when it is taken again and again.
RAYS = {
    (x, y): {
        (dx, dy): [at for n in range(1, 8) if (at := (x + n * dx, y + n * dy)) in NAMES]
        for dx, dy in STRAIGHT + DIAGONAL + JUMPS
    }
    for x, y in NAMES
}
ROOK_HOMES = {"K": (8, 1), "Q": (1, 1), "k": (8, 8), "q": (1, 8)}


@dataclass(frozen=True)
class Position:
    board: Board
    white: bool
    rights: str
    en_passant: Square | None
    halfmoves: int
    fullmove: int

    @cached_property
    def legal_moves(self) -> list[str]:
        return sorted(
            move for move in _tries(self) if not _in_check(_moved_board(self, move), self.white)
        )


def read_fen(fen: str) -> Position:
    ranks, side, rights, skipped, *counters = fen.split()
    board = {}
    for y, rank in zip(range(8, 0, -1), ranks.split("/"), strict=True):
        x = 1
        for letter in rank:
            if letter.isalpha():
                board[x, y] = letter
            x += int(letter) if letter.isdigit() else 1
    white = side == "w"
    en_passant = SQUARES.get(skipped)
    if en_passant and not _was_skipped(board, en_passant, white):
        en_passant = None
    halfmoves = int(counters[0]) if counters else 0
    fullmove = max(int(counters[1]), 1) if counters[1:] else 1
    return Position(board, white, _usable_rights(board, rights), en_passant, halfmoves, fullmove)


def write_fen(position: Position) -> str:
    return f"{layout(position)} {position.halfmoves} {position.fullmove}"


def layout(position: Position) -> str:
    """Return FEN's first four fields, which are equal when the laws call two positions the same."""
    ranks = []
    for y in range(8, 0, -1):
        runs = groupby(position.board.get((x, y), "") for x in range(1, 9))
        ranks.append("".join("".join(run) if piece else str(len([*run])) for piece, run in runs))
    skipped = "-"
    if position.en_passant:
        for move in position.legal_moves:
            if _is_en_passant(position, SQUARES[move[:2]], SQUARES[move[2:4]]):
                skipped = move[2:4]
    return f"{'/'.join(ranks)} {'w' if position.white else 'b'} {position.rights or '-'} {skipped}"


def is_attacked(board: Board, square: Square, by_white: bool) -> bool:
    """Look outwards from the square, for a piece that could come back the same way."""
    x, y = square
    pawn_rank = y - _forward(by_white)
    if any(board.get((x + dx, pawn_rank)) == _coloured("p", by_white) for dx in (-1, 1)):
        return True
    for step, ray in RAYS[square].items():
        for seen in ray:
            if piece := board.get(seen):
                kind = piece.lower()
                reaches = step in STEPS.get(kind, ()) and (kind in SLIDERS or seen == ray[0])
                if reaches and piece.isupper() == by_white:
                    return True
                break
    return False


def after(position: Position, move: str) -> Position:
    (x, y), target = SQUARES[move[:2]], SQUARES[move[2:4]]
    board = _moved_board(position, move)
    is_pawn = position.board[x, y] in "Pp"
    return Position(
        board,
        not position.white,
        _usable_rights(board, position.rights),
        (x, (y + target[1]) // 2) if is_pawn and abs(target[1] - y) == 2 else None,
        0 if is_pawn or target in position.board else position.halfmoves + 1,
        position.fullmove + (not position.white),
    )


def status(position: Position, appearances: int = 1) -> str:
    in_check = _in_check(position.board, position.white)
    if not position.legal_moves:
        return "checkmate" if in_check else "stalemate"
    if _nobody_can_mate(position.board):
        return "insufficient material"
    if position.halfmoves >= 100:
        return "fifty moves"
    if appearances >= 3:
        return "repetition"
    return "check" if in_check else "ongoing"


def _coloured(kind: str, white: bool) -> str:
    return kind.upper() if white else kind


def _forward(white: bool) -> int:
    return 1 if white else -1


def _was_skipped(board: Board, square: Square, white_to_move: bool) -> bool:
    x, y = square
    return (
        y == (6 if white_to_move else 3)
        and square not in board
        and board.get((x, y - _forward(white_to_move))) == _coloured("p", not white_to_move)
    )


def _usable_rights(board: Board, rights: str) -> str:
    return "".join(
        right
        for right, (x, y) in ROOK_HOMES.items()
        if right in rights
        and board.get((x, y)) == _coloured("r", right.isupper())
        and board.get((5, y)) == _coloured("k", right.isupper())
    )


def _reach(board: Board, origin: Square, kind: str) -> Iterator[Square]:
    """Yield the squares that a piece sees, up to and including the first occupied one each way."""
    for step in STEPS[kind]:
        for square in RAYS[origin][step]:
            yield square
            if kind not in SLIDERS or square in board:
                break


def _in_check(board: Board, white: bool) -> bool:
    king = _coloured("k", white)
    return any(is_attacked(board, at, not white) for at, piece in board.items() if piece == king)


def _tries(position: Position) -> Iterator[str]:
    """Yield the moves that would be legal if the king could be left in check."""
    own = {at: piece for at, piece in position.board.items() if piece.isupper() == position.white}
    for origin, piece in own.items():
        kind = piece.lower()
        is_pawn = kind == "p"
        reach = _pawn_reach(position, origin) if is_pawn else _reach(position.board, origin, kind)
        for target in reach:
            if target in NAMES and target not in own:
                endings = "qrbn" if is_pawn and target[1] in (1, 8) else [""]
                yield from (NAMES[origin] + NAMES[target] + ending for ending in endings)
    yield from _castlings(position)


def _pawn_reach(position: Position, origin: Square) -> Iterator[Square]:
    (x, y), forward = origin, _forward(position.white)
    if (x, y + forward) not in position.board:
        yield x, y + forward
        if y == (2 if position.white else 7) and (x, y + 2 * forward) not in position.board:
            yield x, y + 2 * forward
    for target in (x - 1, y + forward), (x + 1, y + forward):
        if target in position.board or target == position.en_passant:
            yield target


def _castlings(position: Position) -> Iterator[str]:
    board, white = position.board, position.white
    for right in position.rights:
        rook_x, y = ROOK_HOMES[right]
        step = 1 if rook_x == 8 else -1
        if (
            right.isupper() == white
            and not any((x, y) in board for x in range(5 + step, rook_x, step))
            and not any(is_attacked(board, (x, y), not white) for x in (5, 5 + step))
        ):
            yield NAMES[5, y] + NAMES[5 + 2 * step, y]


def _is_en_passant(position: Position, origin: Square, target: Square) -> bool:
    return position.board[origin] in "Pp" and target == position.en_passant


def _moved_board(position: Position, move: str) -> Board:
    origin, target, promotion = SQUARES[move[:2]], SQUARES[move[2:4]], move[4:]
    board = dict(position.board)
    piece = board.pop(origin)
    board[target] = _coloured(promotion, position.white) if promotion else piece
    if _is_en_passant(position, origin, target):
        del board[target[0], origin[1]]
    if piece in "Kk" and abs(target[0] - origin[0]) == 2:
        rook_from, rook_to = (8, 6) if target[0] == 7 else (1, 4)
        board[rook_to, origin[1]] = board.pop((rook_from, origin[1]))
    return board


def _nobody_can_mate(board: Board) -> bool:
    others = {at: piece.lower() for at, piece in board.items() if piece not in "Kk"}
    kinds = list(others.values())
    shades = {(x + y) % 2 for x, y in others}
    return kinds in ([], ["n"]) or (set(kinds) == {"b"} and len(shades) == 1)
