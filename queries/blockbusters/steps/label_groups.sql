-- Label every node with the id of the first tile of its connected group.
--
-- Following paths would visit a tile once for each way to reach it, and a full board has
-- billions. Spreading labels keeps one row a tile, however the tiles are connected.
CREATE TEMPORARY TABLE labels (
    id    INT PRIMARY KEY,
    row   INT NOT NULL,
    col   INT NOT NULL,
    label INT NOT NULL,
    UNIQUE (row, col)
);

-- Ids count in reading order, and each tile starts as a group of its own.
INSERT INTO labels (id, row, col, label)
SELECT id, row, col, id
FROM (SELECT ROW_NUMBER() OVER (ORDER BY row, col) AS id, row, col FROM nodes) AS numbered;

-- The pairs of tiles that share an edge, each pair once.
CREATE TEMPORARY TABLE links (
    one   INT NOT NULL,
    other INT NOT NULL
);

INSERT INTO links (one, other)
SELECT one.id, other.id
FROM labels AS one
CROSS JOIN (VALUES (0, 1), (1, 0), (1, -1), (1, 1)) AS step (down, across)
JOIN labels AS other ON other.row = one.row + step.down AND other.col = one.col + step.across
WHERE step.down = 0
   OR step.across = 0
   -- An even column of hexagons sits half a tile lower, so it also touches the next row.
   OR (:shape = 'hex' AND one.col % 2 = 0);

-- repeat while (SELECT 1 FROM links) max 10000

-- Where groups touch, the later one takes the smallest label that it meets.
UPDATE labels
SET label = merges.new_label
FROM (
    SELECT GREATEST(one.label, other.label) AS old_label,
           MIN(LEAST(one.label, other.label)) AS new_label
    FROM links
    JOIN labels AS one ON one.id = links.one
    JOIN labels AS other ON other.id = links.other
    GROUP BY GREATEST(one.label, other.label)
) AS merges
WHERE labels.label = merges.old_label;

-- A label names a tile, which may have found a smaller label by now. Taking that one doubles
-- the reach of each round, so even a long snake needs only a few.
UPDATE labels
SET label = leader.label
FROM labels AS leader
WHERE leader.id = labels.label;

-- Tiles with the same label change together from now on, so a link between them is done with.
DELETE FROM links
USING labels AS one, labels AS other
WHERE one.id = links.one AND other.id = links.other AND one.label = other.label;

-- end repeat
