-- The labelled groups that touch both of the player's sides: rows for V, columns for H.
CREATE TEMPORARY TABLE crossings (label INT NOT NULL);

INSERT INTO crossings (label)
WITH progress AS (
    SELECT label, CASE :player WHEN 'V' THEN row WHEN 'H' THEN col END AS line
    FROM labels
)
SELECT label FROM progress WHERE line = 1
INTERSECT
SELECT label FROM progress WHERE line = :size;
