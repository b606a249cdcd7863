-- Turn each row of `fens` into a state, leaving out what its FEN claims in vain.
INSERT INTO states (node, id, board, side, friends, enemies, king, rights, en_passant,
                    halfmoves, fullmove)
WITH sides (side, king, ours, theirs) AS (
    VALUES ('w', 'K', 'KQRBNP', 'kqrbnp'), ('b', 'k', 'kqrbnp', 'KQRBNP')
)
SELECT f.id, f.id, f.board, f.side,
       (SELECT COALESCE(SUM(q.mask), 0)
        FROM board_squares AS q
        WHERE STRPOS(s.ours, SUBSTR(f.board, q.place, 1)) > 0),
       (SELECT COALESCE(SUM(q.mask), 0)
        FROM board_squares AS q
        WHERE STRPOS(s.theirs, SUBSTR(f.board, q.place, 1)) > 0),
       STRPOS(f.board, s.king),
       -- A right to castle needs the king and the rook at home.
       (SELECT COALESCE(SUM(c.flag), 0)
        FROM castlings AS c
        WHERE STRPOS(f.rights, c.letter) > 0
          AND SUBSTR(f.board, c.king_home, 1) = c.king
          AND SUBSTR(f.board, c.rook_home, 1) = c.rook),
       -- En passant needs an empty square with an enemy pawn just past it, nine places away.
       CASE WHEN f.side = 'w' AND e.y = 6 AND SUBSTR(f.board, e.place, 10) LIKE '.%p'
              OR f.side = 'b' AND e.y = 3 AND SUBSTR(f.board, e.place - 9, 10) LIKE 'P%.'
            THEN e.place
       END,
       f.halfmoves, f.fullmove
FROM fens AS f
JOIN sides AS s ON s.side = f.side
LEFT JOIN board_squares AS e ON e.square = f.en_passant;
