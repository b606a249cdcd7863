-- The working tables of move generation. Squares in them are places in the board's text.

-- The positions asked about, as the view `fen_fields` gives them.
CREATE TEMPORARY TABLE fens (
    id         INT          NOT NULL,
    board      VARCHAR(71)  NOT NULL,
    side       VARCHAR(1)   NOT NULL,
    rights     VARCHAR(120) NOT NULL,
    en_passant VARCHAR(120) NOT NULL,
    halfmoves  INT          NOT NULL,
    fullmove   INT          NOT NULL
);

-- Those positions, and the ones reached from them.
CREATE TEMPORARY TABLE states (
    node       BIGINT      PRIMARY KEY,
    id         INT         NOT NULL,  -- the position that it came from
    board      VARCHAR(71) NOT NULL,
    side       VARCHAR(1)  NOT NULL,  -- to move
    friends    BIGINT      NOT NULL,  -- the squares of that side's pieces,
    enemies    BIGINT      NOT NULL,  -- and of the other's
    king       INT         NOT NULL,  -- of the side to move, or 0 if it has none
    rights     INT         NOT NULL,  -- to castle
    en_passant INT,                   -- the square that a pawn has just skipped
    halfmoves  INT         NOT NULL,  -- since a capture or a pawn's move
    fullmove   INT         NOT NULL
);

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

-- The squares whose safety is in question,
CREATE TEMPORARY TABLE watched (
    node  BIGINT NOT NULL,
    place INT    NOT NULL
);

-- and the enemy pieces that aim at them. A threat without blockers is an attack.
CREATE TEMPORARY TABLE threats (
    node      BIGINT NOT NULL,
    place     INT    NOT NULL,
    attacker  INT    NOT NULL,
    clearance BIGINT NOT NULL,  -- the squares between the two
    blockers  BIGINT NOT NULL   -- those of them that hold a piece
);
