-- Is the player unable to finish, even with every free tile?
-- The board is :size long in the player's direction, and :breadth the other way.
-- param player TEXT
-- param size INT
-- param breadth INT = :size
-- param shape TEXT = 'square'

-- include create_nodes

-- Give the player the whole board, less the opponent's tiles.
INSERT INTO nodes (row, col)
SELECT CASE :player WHEN 'V' THEN along.n ELSE across.n END,
       CASE :player WHEN 'V' THEN across.n ELSE along.n END
FROM generate_series(1, :size) AS along (n)
CROSS JOIN generate_series(1, :breadth) AS across (n)
EXCEPT
SELECT row, col FROM tiles WHERE player <> :player;

-- include label_groups
-- include find_crossings

SELECT NOT EXISTS (SELECT 1 FROM crossings) AS blocked;
