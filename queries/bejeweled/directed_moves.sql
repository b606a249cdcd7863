-- Each swap that lands a token in a run of three or more, listed for that token.

-- include read_grid
-- include find_matches

SELECT DISTINCT row, col, value, direction, to_row, to_col
FROM matches
ORDER BY row, col, direction;
