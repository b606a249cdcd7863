-- The player's connected groups, numbered in the reading order of their first tiles.
-- param player TEXT
-- param shape TEXT = 'square'

-- include create_nodes

INSERT INTO nodes (row, col)
SELECT row, col FROM tiles WHERE player = :player;

-- include label_groups

SELECT row, col, DENSE_RANK() OVER (ORDER BY label) AS grp
FROM labels
ORDER BY row, col;
