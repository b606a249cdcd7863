-- Each token that one swap would land in a run of three or more.

-- include read_grid
-- include find_matches

SELECT DISTINCT row, col, value
FROM matches
ORDER BY row, col;
