-- Draw game :game, or every game if that is NULL, in the smallest box that holds its live cells.
WITH RECURSIVE boxes AS (
    SELECT game, MIN(x) AS min_x, MAX(x) AS max_x, MIN(y) AS min_y, MAX(y) AS max_y
    FROM cells
    WHERE :game IS NULL OR game = :game
    GROUP BY game
),
-- Every line of each box, including those with no live cell.
lines (game, y, max_y, width) AS (
    SELECT game, min_y, max_y, max_x - min_x + 1 FROM boxes
    UNION ALL
    SELECT game, y + 1, max_y, width FROM lines WHERE y < max_y
),
-- A live cell is drawn together with the dead ones between it and the live cell before.
gaps AS (
    SELECT c.game, c.x, c.y,
           c.x - COALESCE(LAG(c.x) OVER (PARTITION BY c.game, c.y ORDER BY c.x), b.min_x - 1) AS gap
    FROM cells AS c
    JOIN boxes AS b ON b.game = c.game
),
drawn AS (
    SELECT game, y, STRING_AGG(LPAD('#', gap, '.'), '' ORDER BY x) AS line
    FROM gaps
    GROUP BY game, y
)
SELECT lines.game, lines.y, RPAD(COALESCE(drawn.line, '.'), lines.width, '.') AS line
FROM lines
LEFT JOIN drawn ON drawn.game = lines.game AND drawn.y = lines.y
ORDER BY lines.game, lines.y;
