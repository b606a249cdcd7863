-- The 5 x 5 board as people draw it, with NULL for a free tile.
-- The outer join keeps the rows that have no tile, and each MAX picks out one column's tile.
SELECT lines.row,
       MAX(CASE tiles.col WHEN 1 THEN tiles.player END) AS c1,
       MAX(CASE tiles.col WHEN 2 THEN tiles.player END) AS c2,
       MAX(CASE tiles.col WHEN 3 THEN tiles.player END) AS c3,
       MAX(CASE tiles.col WHEN 4 THEN tiles.player END) AS c4,
       MAX(CASE tiles.col WHEN 5 THEN tiles.player END) AS c5
FROM generate_series(1, 5) AS lines (row)
LEFT JOIN tiles ON tiles.row = lines.row
GROUP BY lines.row
ORDER BY lines.row;
