-- The working tables that every query shares. Squares in them are places in the board's text.

-- The positions under study. `id` is the row of `positions` that each came from.
CREATE TEMPORARY TABLE states (
    node       BIGINT      PRIMARY KEY,
    id         INT         NOT NULL,
    board      VARCHAR(71) NOT NULL,
    side       VARCHAR(1)  NOT NULL,  -- to move
    rights     INT         NOT NULL,  -- to castle
    en_passant INT,                   -- the square that a pawn has just skipped
    halfmoves  INT         NOT NULL,  -- since a capture or a pawn's move
    fullmove   INT         NOT NULL
);

-- Their pieces. `own` ones belong to the side to move.
CREATE TEMPORARY TABLE pieces (
    node  BIGINT  NOT NULL,
    place INT     NOT NULL,
    mask  BIGINT  NOT NULL,
    piece piece   NOT NULL,
    kind  piece   NOT NULL,
    own   BOOLEAN NOT NULL
);

-- What a move needs to know of each state, with sets of squares in place of the board.
CREATE TEMPORARY TABLE surveys (
    node       BIGINT PRIMARY KEY,
    occupied   BIGINT NOT NULL,
    friends    BIGINT NOT NULL,
    king       INT,
    rights     INT    NOT NULL,
    en_passant INT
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
