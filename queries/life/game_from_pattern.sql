-- Start a game for a user with a pattern placed at (:x, :y), and return its cells.
-- A pattern without cells gives one row, with no x or y. An unknown one starts no game.
-- param owner VARCHAR(100)
-- param pattern TEXT
-- param x INT = 1
-- param y INT = 1
CREATE TEMPORARY TABLE started (game INT NOT NULL);

INSERT INTO started (game)
SELECT game FROM next_free_game WHERE :pattern IN (SELECT name FROM patterns);

INSERT INTO games (game, owner)
SELECT game, :owner FROM started;

INSERT INTO cells (game, x, y)
SELECT game, x + :x, y + :y
FROM started
CROSS JOIN pattern_cells
WHERE pattern = :pattern;

SELECT games.game, games.owner, cells.x, cells.y
FROM started
JOIN games ON games.game = started.game
LEFT JOIN cells ON cells.game = started.game
ORDER BY cells.y, cells.x;
