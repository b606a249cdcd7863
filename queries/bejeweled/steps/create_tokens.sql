-- The board in play. A token keeps its id when it moves.
CREATE TEMPORARY TABLE tokens (
    id    INT PRIMARY KEY,
    row   INT NOT NULL,
    col   INT NOT NULL,
    value INT NOT NULL
);

CREATE INDEX tokens_by_cell ON tokens (row, col);
