-- The tokens on the board. An empty cell has no row, or no value.
CREATE TABLE grid (
    row   INT NOT NULL CHECK (row >= 1),
    col   INT NOT NULL CHECK (col >= 1),
    value INT,
    PRIMARY KEY (row, col)
);

-- A board as people type it: the row's number, then a column for each column.
CREATE TABLE bejeweled (
    "#" INT PRIMARY KEY,
    "1" INT, "2" INT, "3" INT, "4" INT, "5" INT, "6" INT, "7" INT, "8" INT, "9" INT
);

-- The tokens that wait above each column. The lowest seq drops first.
CREATE TABLE refill (
    col   INT NOT NULL,
    seq   INT NOT NULL,
    value INT NOT NULL,
    PRIMARY KEY (col, seq)
);

CREATE VIEW directions AS
SELECT direction, down, across
FROM (
    VALUES ('up', -1, 0), ('down', 1, 0), ('left', 0, -1), ('right', 0, 1)
) AS steps (direction, down, across);

-- The six ways for a cell to be one of three in a line: where the other two, a and b, would be.
-- A longer run is several of these, overlapping.
CREATE VIEW partners AS
SELECT a_down, a_across, b_down, b_across
FROM (
    VALUES (0, -2, 0, -1), (0, -1, 0, 1), (0, 1, 0, 2),
           (-2, 0, -1, 0), (-1, 0, 1, 0), (1, 0, 2, 0)
) AS offsets (a_down, a_across, b_down, b_across);
