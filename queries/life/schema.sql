-- The live cells of any number of independent games. y grows downwards.
-- There is no foreign key to `games`, so a game can be tried without registering it.
CREATE TABLE cells (
    game INT NOT NULL,
    x    INT NOT NULL,
    y    INT NOT NULL,
    PRIMARY KEY (game, x, y)
);

CREATE TABLE games (
    game       INT          PRIMARY KEY,
    owner      VARCHAR(100) NOT NULL,
    generation INT          NOT NULL DEFAULT 0
);

CREATE TABLE patterns (
    name VARCHAR(100) PRIMARY KEY
);

-- A pattern's cells, as offsets from the place where it is put. `pattern` is no foreign key,
-- because Babelfish cannot load rows under one on binary-collated text.
CREATE TABLE pattern_cells (
    pattern VARCHAR(100) NOT NULL,
    x       INT          NOT NULL,
    y       INT          NOT NULL,
    PRIMARY KEY (pattern, x, y)
);

-- A live cell adds 2 to the score of each neighbour, and 1 to its own. One sum then tells both
-- how many neighbours a cell has and whether it is alive. It lives in the next generation with:
--   5: alive, two neighbours    6: dead, three neighbours    7: alive, three neighbours
CREATE VIEW weights AS
SELECT dx, dy, weight
FROM (
    VALUES (-1, -1, 2), (0, -1, 2), (1, -1, 2),
           (-1,  0, 2), (0,  0, 1), (1,  0, 2),
           (-1,  1, 2), (0,  1, 2), (1,  1, 2)
) AS offsets (dx, dy, weight);

-- The score of every cell that is alive or next to a live one, on the unbounded plane.
CREATE VIEW scores AS
SELECT game, x + dx AS x, y + dy AS y, SUM(weight) AS score
FROM cells
CROSS JOIN weights
GROUP BY game, x + dx, y + dy;

CREATE VIEW next_free_game AS
SELECT COALESCE(MAX(game), 0) + 1 AS game
FROM (SELECT game FROM games UNION ALL SELECT game FROM cells) AS used;
