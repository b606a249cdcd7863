-- Whether a piece of the opponent of :side attacks :square, in each position.
-- It does not matter whose move it is, what stands on the square, or that the attacker is pinned.
-- param square VARCHAR(2)
-- param side VARCHAR(1)
-- include create_tables

INSERT INTO fens SELECT * FROM fen_fields;

UPDATE fens SET side = :side;

-- include read_fens

INSERT INTO watched (node, place)
SELECT s.node, q.place
FROM states AS s
JOIN board_squares AS q ON q.square = :square;

-- include find_threats

SELECT id, node IN (SELECT node FROM threats WHERE blockers = 0) AS attacked
FROM states
ORDER BY id;
