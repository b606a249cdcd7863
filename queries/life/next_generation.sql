-- Move one game on by a generation, in its tables, and return its live cells.
-- `generation` is NULL for a game that is not in `games`.
-- param game INT
CREATE TEMPORARY TABLE survivors (
    x INT NOT NULL,
    y INT NOT NULL
);

INSERT INTO survivors (x, y)
SELECT x, y FROM scores WHERE game = :game AND score BETWEEN 5 AND 7;

DELETE FROM cells WHERE game = :game;

INSERT INTO cells (game, x, y)
SELECT :game, x, y FROM survivors;

UPDATE games SET generation = generation + 1 WHERE game = :game;

SELECT games.generation, cells.x, cells.y
FROM cells
LEFT JOIN games ON games.game = cells.game
WHERE cells.game = :game
ORDER BY cells.y, cells.x;
