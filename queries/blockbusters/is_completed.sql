-- Has the player an unbroken path? V joins row 1 to row :size, and H column 1 to column :size.
-- param player TEXT
-- param size INT
-- param shape TEXT = 'square'

-- include create_nodes

INSERT INTO nodes (row, col)
SELECT row, col FROM tiles WHERE player = :player;

-- include label_groups
-- include find_crossings

SELECT EXISTS (SELECT 1 FROM crossings) AS completed;
