-- Who wins from this board with best play, and within how many more moves of their own?
-- X3: X wins within three. X0: X has won. D: no forced win. INVALID: no game reaches the board.
-- param board TEXT
WITH given AS (
    -- Read the board as two sets of cells. This has no row unless it is nine of X, O and -.
    SELECT SUM(CASE mark WHEN 'X' THEN mask ELSE 0 END) AS x,
           SUM(CASE mark WHEN 'O' THEN mask ELSE 0 END) AS o
    FROM (SELECT mask, SUBSTRING(:board FROM cell FOR 1) AS mark FROM cells) AS marks
    WHERE mark IN ('X', 'O', '-')
    HAVING COUNT(*) = 9 AND LENGTH(:board) = 9
)
-- The view `solution` holds the minimax, and has only the positions that a game can reach.
SELECT COALESCE(MAX(solution.result), 'INVALID') AS result
FROM solution
JOIN given ON given.x = solution.x AND given.o = solution.o;
