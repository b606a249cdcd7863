-- The tiles that a path may use. The query fills this in, and label_groups joins them up.
CREATE TEMPORARY TABLE nodes (
    row INT NOT NULL,
    col INT NOT NULL,
    PRIMARY KEY (row, col)
);
