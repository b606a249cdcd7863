-- Whether a piece of the opponent of :side attacks :square, in each position.
-- It does not matter whose move it is, what stands on the square, or that the attacker is pinned.
-- param square VARCHAR(2)
-- param side VARCHAR(1)

-- What stands at the far end of each line into the square.
WITH sighted AS (
    SELECT f.id, f.board, l.clearance, l.attackers, SUBSTR(f.board, l.origin, 1) AS piece
    FROM fen_fields AS f
    CROSS JOIN sight_lines AS l
    WHERE l.target = (SELECT place FROM board_squares WHERE square = :square)
),
attacks AS (
    SELECT id
    FROM sighted
    WHERE STRPOS(attackers, piece) > 0
      AND STRPOS(CASE :side WHEN 'w' THEN 'kqrbnp' WHEN 'b' THEN 'KQRBNP' END, piece) > 0
      AND NOT EXISTS (
          SELECT 1
          FROM board_squares AS q
          WHERE q.mask & sighted.clearance <> 0 AND SUBSTR(sighted.board, q.place, 1) <> '.'
      )
)
SELECT id, id IN (SELECT id FROM attacks) AS attacked
FROM positions
ORDER BY id;
