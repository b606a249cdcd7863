-- The dead cells that come to life in the next generation: those with three neighbours.
SELECT game, x, y
FROM scores
WHERE score = 6
ORDER BY game, y, x;
