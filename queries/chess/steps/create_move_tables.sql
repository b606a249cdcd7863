-- The working tables of the queries that find moves.
-- include create_tables

-- The moves open to the side to move.
CREATE TEMPORARY TABLE candidates (
    node        BIGINT     NOT NULL,
    move        VARCHAR(5) NOT NULL,
    origin      INT        NOT NULL,
    target      INT        NOT NULL,
    target_mask BIGINT     NOT NULL,
    victim      INT        NOT NULL,  -- where it captures: the target, except en passant
    vacated     BIGINT     NOT NULL,  -- the squares that it empties
    king        INT,                  -- where the mover's king then stands
    castles     BOOLEAN    NOT NULL
);
