-- The live cells that die in the next generation: those without two or three neighbours.
-- A cell is alive if its score is odd.
SELECT game, x, y
FROM scores
WHERE score % 2 = 1 AND score NOT IN (5, 7)
ORDER BY game, y, x;
