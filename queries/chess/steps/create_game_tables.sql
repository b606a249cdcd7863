-- The working tables of the queries that also make moves.
-- include create_tables

-- Moves to make: each leads from the state `parent` to a new one, `node`.
CREATE TEMPORARY TABLE turns (
    turn   INT         NOT NULL,
    node   BIGINT      NOT NULL,
    parent BIGINT      NOT NULL,
    move   VARCHAR(40) NOT NULL,
    ply    INT,                   -- its number in `moves`, if it came from there
    PRIMARY KEY (turn, node)
);

-- The turn that is made next.
CREATE TEMPORARY TABLE clock (turn INT NOT NULL);

-- The games to replay, as in `moves`.
CREATE TEMPORARY TABLE scoresheet (
    id   INT         NOT NULL,
    ply  INT         NOT NULL,
    move VARCHAR(40) NOT NULL
);
