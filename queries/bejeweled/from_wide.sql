-- The same as `moves`, for a board kept with a table column for each of its columns.

-- include create_tokens

-- Unpivot: pair each row with each column's number, and pick that column.
INSERT INTO tokens (id, row, col, value)
SELECT ROW_NUMBER() OVER (ORDER BY row, col), row, col, value
FROM (
    SELECT "#" AS row,
           numbers.col,
           CASE numbers.col
               WHEN 1 THEN "1" WHEN 2 THEN "2" WHEN 3 THEN "3"
               WHEN 4 THEN "4" WHEN 5 THEN "5" WHEN 6 THEN "6"
               WHEN 7 THEN "7" WHEN 8 THEN "8" WHEN 9 THEN "9"
           END AS value
    FROM bejeweled
    CROSS JOIN generate_series(1, 9) AS numbers (col)
) AS cells
WHERE value IS NOT NULL;

-- include find_matches

SELECT DISTINCT row, col, value
FROM matches
ORDER BY row, col;
