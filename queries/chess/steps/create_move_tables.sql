-- The working tables of the queries that find moves.
-- include create_tables

-- The pieces of the side to move, each with what its moves need to know of its state.
CREATE TEMPORARY TABLE pieces (
    node       BIGINT NOT NULL,
    placement  INT    NOT NULL,  -- as in `routes`
    friends    BIGINT NOT NULL,
    occupied   BIGINT NOT NULL,
    king       INT    NOT NULL,
    rights     INT    NOT NULL,
    en_passant INT
);

-- The moves open to the side to move.
CREATE TEMPORARY TABLE candidates (
    node        BIGINT     NOT NULL,
    move        VARCHAR(5) NOT NULL,
    origin      INT        NOT NULL,
    target      INT        NOT NULL,
    target_mask BIGINT     NOT NULL,
    victim      INT        NOT NULL,  -- where it captures: the target, except en passant
    touched     BIGINT     NOT NULL,  -- the squares that it changes
    king        INT        NOT NULL,  -- where the mover's king then stands
    castles     BOOLEAN    NOT NULL
);
