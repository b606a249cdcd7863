-- The cells of a new game: a named pattern, moved so that its cell (0, 0) is at (:x, :y).
-- param pattern TEXT
-- param x INT
-- param y INT
SELECT x + :x AS x, y + :y AS y
FROM pattern_cells
WHERE pattern = :pattern
ORDER BY y, x;
