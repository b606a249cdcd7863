-- The tokens on the board after one swap and all of its cascades, and how many were cleared.
-- param row INT
-- param col INT
-- param direction TEXT

-- include read_grid
-- include find_matches
-- include create_runs

-- Where the two tokens go. This stays empty unless one of them lands in a run.
CREATE TEMPORARY TABLE swapped (
    id  INT PRIMARY KEY,
    row INT NOT NULL,
    col INT NOT NULL
);

INSERT INTO swapped (id, row, col)
WITH landings AS (
    SELECT m.token, m.other, m.row, m.col, m.to_row, m.to_col
    FROM matches AS m
    JOIN directions AS d ON d.direction = :direction
    WHERE (m.row = :row AND m.col = :col AND m.direction = :direction)
       OR (m.to_row = :row AND m.to_col = :col
           AND m.row = m.to_row + d.down AND m.col = m.to_col + d.across)
)
SELECT token, to_row, to_col FROM landings
UNION
SELECT other, row, col FROM landings;

UPDATE tokens
SET row = swapped.row, col = swapped.col
FROM swapped
WHERE swapped.id = tokens.id;

-- The refill that has not dropped yet. Its ids are negative, to differ from those on the board.
CREATE TEMPORARY TABLE waiting (
    id    INT PRIMARY KEY,
    col   INT NOT NULL,
    seq   INT NOT NULL,
    value INT NOT NULL,
    UNIQUE (col, seq)
);

INSERT INTO waiting (id, col, seq, value)
SELECT -ROW_NUMBER() OVER (ORDER BY col, seq), col, seq, value
FROM refill
WHERE col BETWEEN 1 AND (SELECT MAX(col) FROM grid);

CREATE TEMPORARY TABLE vanished (id INT PRIMARY KEY);

-- include find_runs

-- repeat while (SELECT 1 FROM runs WHERE EXISTS (SELECT 1 FROM swapped)) max 100000

INSERT INTO vanished (id)
SELECT DISTINCT token FROM runs;

DELETE FROM tokens WHERE id IN (SELECT token FROM runs);

-- Stack as many new tokens above each column as it has room for, in rows -1, -2 and so on.
INSERT INTO tokens (id, row, col, value)
SELECT queue.id, -queue.place, queue.col, queue.value
FROM (
    SELECT id, col, value, ROW_NUMBER() OVER (PARTITION BY col ORDER BY seq) AS place FROM waiting
) AS queue
LEFT JOIN (SELECT col, COUNT(*) AS height FROM tokens GROUP BY col) AS stacks
  ON stacks.col = queue.col
WHERE COALESCE(stacks.height, 0) + queue.place <= (SELECT MAX(row) FROM grid);

DELETE FROM waiting WHERE id IN (SELECT id FROM tokens);

-- The lowest token of a column falls to the bottom row, the next to the row above, and so on.
UPDATE tokens
SET row = (SELECT MAX(row) FROM grid) + 1 - stacked.height
FROM (
    SELECT id, ROW_NUMBER() OVER (PARTITION BY col ORDER BY row DESC, id) AS height
    FROM tokens
) AS stacked
WHERE stacked.id = tokens.id;

DELETE FROM runs;

-- include find_runs

-- end repeat

SELECT row, col, value, (SELECT COUNT(*) FROM vanished) AS cleared
FROM tokens
ORDER BY row, col;
