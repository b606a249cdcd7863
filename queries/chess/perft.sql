-- The number of sequences of :depth legal moves from each position: the usual test of a move
-- generator. The tree is searched a level at a time, and its last moves are counted, not made.
-- param depth INT
-- include create_game_tables

INSERT INTO fens SELECT * FROM fen_fields;

-- include read_fens

INSERT INTO clock (turn) VALUES (1);

-- repeat :depth

-- Make the moves that the last round found. The first round has none.
INSERT INTO turns (turn, node, parent, move)
SELECT (SELECT turn FROM clock),
       (SELECT MAX(node) FROM states) + ROW_NUMBER() OVER (ORDER BY node, move),
       node,
       move
FROM candidates;

-- include make_moves

-- Forget the level that they came from, every state of which had its king watched.
DELETE FROM states WHERE node <= (SELECT MAX(node) FROM watched);
TRUNCATE pieces, candidates, watched, threats;

-- include find_moves

-- end repeat

WITH leaves AS (
    SELECT s.id, COUNT(*) AS nodes
    FROM candidates AS c
    JOIN states AS s ON s.node = c.node
    GROUP BY s.id
)
SELECT p.id, CASE WHEN :depth = 0 THEN 1 ELSE COALESCE(leaves.nodes, 0) END AS nodes
FROM positions AS p
LEFT JOIN leaves ON leaves.id = p.id
ORDER BY p.id;
