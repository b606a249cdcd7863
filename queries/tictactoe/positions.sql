-- All 5,478 boards that a game can reach, each with its result as `forced_win` gives it.
-- The view `solution` holds the minimax; this spells its sets of cells out as boards.
SELECT STRING_AGG(
           CASE WHEN s.x & c.mask <> 0 THEN 'X' WHEN s.o & c.mask <> 0 THEN 'O' ELSE '-' END,
           '' ORDER BY c.mask
       ) AS board,
       s.result
FROM solution AS s
CROSS JOIN cells AS c
GROUP BY s.x, s.o, s.result;
