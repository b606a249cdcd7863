-- Finished games. `moves` lists the cells in the order played, such as 14253.
CREATE TABLE tictactoe (
    moves  VARCHAR(9) PRIMARY KEY,
    board  VARCHAR(9) NOT NULL,
    winner VARCHAR(1) NOT NULL CHECK (winner IN ('X', 'O', 'D'))
);

-- `mask` gives each cell one bit, so that a number from 0 to 511 is a set of cells.
-- `tally` has a decimal digit for each line, which is 1 if the cell is on that line. From the
-- left, the lines are the three rows, the three columns and the two diagonals.
CREATE VIEW cells AS
SELECT cell, mask, tally
FROM (
    VALUES (1,   1, 10010010),
           (2,   2, 10001000),
           (3,   4, 10000101),
           (4,   8,  1010000),
           (5,  16,  1001011),
           (6,  32,  1000100),
           (7,  64,   110001),
           (8, 128,   101000),
           (9, 256,   100110)
) AS numbered (cell, mask, tally);

-- Every position that a game can reach, solved: x and o are the players' sets of cells.
--
-- A score is positive if X wins, negative if O does, and 0 for a draw. The sooner the win, the
-- further it is from 0: it is 10 less the number of marks on the final board.
--
-- Minimax needs MAX and MIN at each step, which a recursive query may not use. A game has at most
-- nine moves, so the steps are written out, from the full board back to the empty one. Each takes
-- one move back and keeps the best score for the player who makes it.
CREATE VIEW solution AS
WITH sets AS (
    -- Every set of cells. Its tallies add up to a digit 3 where it holds a whole line.
    SELECT numbers.mask,
           COUNT(cells.cell) AS marks,
           CAST(COALESCE(SUM(cells.tally), 0) AS VARCHAR(8)) LIKE '%3%' AS has_line
    FROM generate_series(0, 511) AS numbers (mask)
    LEFT JOIN cells ON numbers.mask & cells.mask <> 0
    GROUP BY numbers.mask
),
finished AS (
    SELECT x.mask AS x,
           o.mask AS o,
           x.marks + o.marks AS marks,
           CASE WHEN x.has_line THEN 1 WHEN o.has_line THEN -1 ELSE 0 END
               * (10 - x.marks - o.marks) AS score
    FROM sets AS x
    JOIN sets AS o ON x.mask & o.mask = 0
    WHERE (x.marks = o.marks + 1 AND NOT o.has_line AND (x.has_line OR x.marks = 5))
       OR (x.marks = o.marks AND NOT x.has_line AND o.has_line)
),
-- What one move does to the mover's set. Nobody moves after completing a line.
plays AS (
    SELECT sets.mask AS earlier, sets.mask | cells.mask AS later
    FROM sets
    JOIN cells ON sets.mask & cells.mask = 0
    WHERE NOT sets.has_line
),
after9 AS (
    SELECT x, o, score FROM finished WHERE marks = 9
),
after8 AS (
    SELECT earlier AS x, o, MAX(score) AS score
    FROM after9 JOIN plays ON later = x GROUP BY earlier, o
    UNION ALL SELECT x, o, score FROM finished WHERE marks = 8
),
after7 AS (
    SELECT x, earlier AS o, MIN(score) AS score
    FROM after8 JOIN plays ON later = o GROUP BY x, earlier
    UNION ALL SELECT x, o, score FROM finished WHERE marks = 7
),
after6 AS (
    SELECT earlier AS x, o, MAX(score) AS score
    FROM after7 JOIN plays ON later = x GROUP BY earlier, o
    UNION ALL SELECT x, o, score FROM finished WHERE marks = 6
),
after5 AS (
    SELECT x, earlier AS o, MIN(score) AS score
    FROM after6 JOIN plays ON later = o GROUP BY x, earlier
    UNION ALL SELECT x, o, score FROM finished WHERE marks = 5
),
-- No game is over before the fifth move.
after4 AS (
    SELECT earlier AS x, o, MAX(score) AS score
    FROM after5 JOIN plays ON later = x GROUP BY earlier, o
),
after3 AS (
    SELECT x, earlier AS o, MIN(score) AS score
    FROM after4 JOIN plays ON later = o GROUP BY x, earlier
),
after2 AS (
    SELECT earlier AS x, o, MAX(score) AS score
    FROM after3 JOIN plays ON later = x GROUP BY earlier, o
),
after1 AS (
    SELECT x, earlier AS o, MIN(score) AS score
    FROM after2 JOIN plays ON later = o GROUP BY x, earlier
),
after0 AS (
    SELECT earlier AS x, o, MAX(score) AS score
    FROM after1 JOIN plays ON later = x GROUP BY earlier, o
),
scored AS (
    SELECT 0 AS marks, x, o, score FROM after0
    UNION ALL SELECT 1, x, o, score FROM after1
    UNION ALL SELECT 2, x, o, score FROM after2
    UNION ALL SELECT 3, x, o, score FROM after3
    UNION ALL SELECT 4, x, o, score FROM after4
    UNION ALL SELECT 5, x, o, score FROM after5
    UNION ALL SELECT 6, x, o, score FROM after6
    UNION ALL SELECT 7, x, o, score FROM after7
    UNION ALL SELECT 8, x, o, score FROM after8
    UNION ALL SELECT 9, x, o, score FROM after9
)
-- The winner makes the last move, and so half of the moves that are left, rounded up.
SELECT x,
       o,
       CASE
           WHEN score = 0 THEN 'D'
           ELSE CASE WHEN score > 0 THEN 'X' ELSE 'O' END || (10 - ABS(score) - marks + 1) / 2
       END AS result
FROM scored;
