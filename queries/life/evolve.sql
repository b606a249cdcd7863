-- The live cells of every game after some generations. The table `cells` is left as it is.
-- :width and :height bound x and y, counting from 1, and :wrap joins the opposite edges.
-- param generations INT
-- param width INT = NULL
-- param height INT = NULL
-- param wrap BOOLEAN = FALSE

CREATE TEMPORARY TABLE world (
    generation INT NOT NULL,
    game       INT NOT NULL,
    x          INT NOT NULL,
    y          INT NOT NULL,
    PRIMARY KEY (generation, game, x, y)
);

-- Asking for a generation by number lets the key skip the space that older ones leave behind.
CREATE TEMPORARY TABLE clock (generation INT NOT NULL);

INSERT INTO clock (generation) VALUES (0);

-- Bring the cells onto the board: on a torus they wrap round, and otherwise those outside are lost.
-- A remainder can be negative, which is why it is taken twice.
INSERT INTO world (generation, game, x, y)
SELECT DISTINCT 0, game, x, y
FROM (
    SELECT game,
           COALESCE(CASE WHEN :wrap THEN ((x - 1) % :width + :width) % :width + 1 END, x) AS x,
           COALESCE(CASE WHEN :wrap THEN ((y - 1) % :height + :height) % :height + 1 END, y) AS y
    FROM cells
) AS wrapped
WHERE (:width IS NULL OR x BETWEEN 1 AND :width)
  AND (:height IS NULL OR y BETWEEN 1 AND :height);

-- repeat :generations

-- Each live cell hands out its weights, and the cells that score 5, 6 or 7 live on.
INSERT INTO world (generation, game, x, y)
SELECT generation + 1, game, x, y
FROM (
    SELECT generation,
           game,
           COALESCE(CASE WHEN :wrap THEN (x + dx - 1 + :width) % :width + 1 END, x + dx) AS x,
           COALESCE(CASE WHEN :wrap THEN (y + dy - 1 + :height) % :height + 1 END, y + dy) AS y,
           weight
    FROM world
    CROSS JOIN weights
    WHERE generation = (SELECT generation FROM clock)
) AS reached
WHERE (:width IS NULL OR x BETWEEN 1 AND :width)
  AND (:height IS NULL OR y BETWEEN 1 AND :height)
GROUP BY generation, game, x, y
HAVING SUM(weight) BETWEEN 5 AND 7;

DELETE FROM world WHERE generation = (SELECT generation FROM clock);

UPDATE clock SET generation = generation + 1;

-- end repeat

SELECT game, x, y FROM world ORDER BY game, y, x;
