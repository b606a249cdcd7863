-- The move that clears most tokens before any cascade. No row means that the game is over.

-- include read_grid
-- include find_matches
-- include create_runs
-- include find_runs

WITH lines AS (
    -- A swap clears the lines that its token completes,
    SELECT token, other, token AS c, a, b FROM matches
    UNION ALL
    -- those that the other token completes on its way back,
    SELECT other, token, token, a, b FROM matches
    UNION ALL
    -- and those already on the board that it leaves alone.
    SELECT m.token, m.other, r.token, r.a, r.b
    FROM matches AS m
    JOIN runs AS r ON m.token NOT IN (r.token, r.a, r.b) AND m.other NOT IN (r.token, r.a, r.b)
),
scores AS (
    -- Lines overlap, so count each of their tokens once.
    SELECT token, other,
           COUNT(DISTINCT CASE member.n WHEN 1 THEN a WHEN 2 THEN b ELSE c END) AS cleared
    FROM lines
    CROSS JOIN (VALUES (1), (2), (3)) AS member (n)
    GROUP BY token, other
)
SELECT m.row, m.col, m.value, m.direction, m.to_row, m.to_col
FROM matches AS m
JOIN scores AS s ON s.token = m.token AND s.other = m.other
ORDER BY s.cleared DESC, m.row, m.col, m.direction, m.a, m.b
LIMIT 1;
