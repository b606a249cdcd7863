-- The tiles that have been won. A free tile has no row.
CREATE TABLE tiles (
    row    INT        NOT NULL,
    col    INT        NOT NULL,
    player VARCHAR(1) NOT NULL CHECK (player IN ('V', 'H')),
    PRIMARY KEY (row, col)
);
