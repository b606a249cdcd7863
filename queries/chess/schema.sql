-- Chess: two tables of input, then the rules of movement, as tables that this file fills.

-- FEN's letters: capitals are White's. No key is made of one, because SQL Server's usual
-- collation would take 'K' and 'k' for the same value.
CREATE DOMAIN piece AS VARCHAR(1)
    CHECK (VALUE IN ('K', 'Q', 'R', 'B', 'N', 'P', 'k', 'q', 'r', 'b', 'n', 'p'));

CREATE DOMAIN square AS VARCHAR(2)
    CHECK (SUBSTR(VALUE, 1, 1) BETWEEN 'a' AND 'h' AND SUBSTR(VALUE, 2, 1) BETWEEN '1' AND '8');

-- Positions in FEN. The check asks for eight ranks of eight squares, and the side to move.
CREATE TABLE positions (
    id  INT          PRIMARY KEY,
    fen VARCHAR(120) NOT NULL,
    CONSTRAINT fen_is_well_formed CHECK (
        REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(fen,
            '8', '71'), '7', '61'), '6', '51'), '5', '41'), '4', '31'), '3', '21'), '2', '11')
            LIKE '________/________/________/________/________/________/________/________ _ % %'
        AND (fen LIKE '% w %' OR fen LIKE '% b %')
    )
);

-- The game played from a position, in UCI form: e2e4, e7e8q, and e1g1 for castling.
CREATE TABLE moves (
    id   INT         NOT NULL REFERENCES positions (id),
    ply  INT         NOT NULL,
    move VARCHAR(40) NOT NULL,
    PRIMARY KEY (id, ply)
);

-- A board is FEN's first field with a dot for each empty square:
--     rnbqkbnr/pppppppp/......../......../....P.../......../PPPP.PPP/RNBQKBNR
-- A square's `place` is its position in that text. Its `mask` is one bit of a BIGINT, so a sum of
-- masks is a set of squares, and `a & b = 0` says that two sets have no square in common.
CREATE TABLE board_squares (
    place  INT    PRIMARY KEY,
    square square NOT NULL,
    x      INT    NOT NULL,
    y      INT    NOT NULL,
    mask   BIGINT NOT NULL
);

INSERT INTO board_squares (place, square, x, y, mask)
SELECT 9 * (8 - y) + x,
       SUBSTR('abcdefgh', x, 1) || SUBSTR('12345678', y, 1),
       x,
       y,
       CAST(1 AS BIGINT) << (8 * (y - 1) + x - 1)
FROM generate_series(1, 8) AS files (x)
CROSS JOIN generate_series(1, 8) AS ranks (y);

CREATE TABLE piece_types (
    piece piece      NOT NULL,
    kind  piece      NOT NULL,
    side  VARCHAR(1) NOT NULL
);

INSERT INTO piece_types (piece, kind, side)
VALUES ('K', 'K', 'w'), ('Q', 'Q', 'w'), ('R', 'R', 'w'),
       ('B', 'B', 'w'), ('N', 'N', 'w'), ('P', 'P', 'w'),
       ('k', 'K', 'b'), ('q', 'Q', 'b'), ('r', 'R', 'b'),
       ('b', 'B', 'b'), ('n', 'N', 'b'), ('p', 'P', 'b');

-- The four ways to castle. A position's rights are a sum of flags, and a letter each in FEN.
CREATE TABLE castlings (
    flag       INT        PRIMARY KEY,
    letter     piece      NOT NULL,
    king       piece      NOT NULL,
    rook       piece      NOT NULL,
    king_home  INT        NOT NULL,
    rook_home  INT        NOT NULL,
    king_lands square     NOT NULL,
    rook_lands square     NOT NULL,
    outcome    VARCHAR(5) NOT NULL  -- how the squares from one home to the other then read
);

INSERT INTO castlings (flag, letter, king, rook, king_home, rook_home, king_lands, rook_lands,
                       outcome)
SELECT flag, letter, king, rook, k.place, r.place, king_to, rook_to, outcome
FROM (
    VALUES (1, 'K', 'K', 'e1', 'g1', 'R', 'h1', 'f1', '.RK.'),
           (2, 'Q', 'K', 'e1', 'c1', 'R', 'a1', 'd1', '..KR.'),
           (4, 'k', 'k', 'e8', 'g8', 'r', 'h8', 'f8', '.rk.'),
           (8, 'q', 'k', 'e8', 'c8', 'r', 'a8', 'd8', '..kr.')
) AS ways (flag, letter, king, king_from, king_to, rook, rook_from, rook_to, outcome)
JOIN board_squares AS k ON k.square = ways.king_from
JOIN board_squares AS r ON r.square = ways.rook_from;

-- Every move that a piece could ever make, and what it needs of the position.
CREATE TABLE routes (
    move        VARCHAR(5) NOT NULL,
    piece       piece      NOT NULL,
    origin      INT        NOT NULL,
    placement   INT        NOT NULL,                -- those two as one number, for a quick join
    target      INT        NOT NULL,
    target_mask BIGINT     NOT NULL,
    touched     BIGINT     NOT NULL,                -- the squares that the mover leaves or takes
    clearance   BIGINT     NOT NULL,                -- the squares that must be empty
    needs_prey  BOOLEAN    DEFAULT FALSE NOT NULL,  -- it can only capture
    castling    INT        DEFAULT 0 NOT NULL,      -- the right that it needs
    skipped     INT,                                -- the square that a double step crosses
    passed      INT,                                -- where it would take a pawn en passant
    passed_mask BIGINT,
    patch       VARCHAR(5) NOT NULL,                -- what it writes on the board,
    patch_at    INT        NOT NULL                 -- and where
);

-- All but pawns take one step again and again, up to their reach. A step is known by its squared
-- length: 1 is straight, 2 is diagonal and 5 is a knight's. The squares on the way must be empty.
INSERT INTO routes (move, piece, origin, placement, target, target_mask, touched, clearance,
                    patch, patch_at)
WITH gaits (kind, stride, reach) AS (
    VALUES ('K', 1, 1), ('K', 2, 1), ('Q', 1, 7), ('Q', 2, 7), ('R', 1, 7), ('B', 2, 7), ('N', 5, 1)
),
rays AS (
    SELECT o.square || t.square AS move, o.place AS origin, t.place AS target,
           o.mask AS origin_mask, t.mask AS target_mask, dx * dx + dy * dy AS stride, steps,
           SUM(t.mask) OVER (PARTITION BY o.place, dx, dy ORDER BY steps) AS covered
    FROM board_squares AS o
    CROSS JOIN generate_series(-2, 2) AS across (dx)
    CROSS JOIN generate_series(-2, 2) AS up (dy)
    CROSS JOIN generate_series(1, 7) AS distances (steps)
    JOIN board_squares AS t ON t.x = o.x + steps * dx AND t.y = o.y + steps * dy
    WHERE dx * dx + dy * dy IN (1, 2, 5)
)
SELECT r.move, p.piece, r.origin, 100 * ASCII(p.piece) + r.origin, r.target, r.target_mask,
       r.origin_mask + r.target_mask, r.covered - r.target_mask, p.piece, r.target
FROM rays AS r
JOIN gaits AS g ON g.stride = r.stride AND g.reach >= r.steps
JOIN piece_types AS p ON p.kind = g.kind;

-- A pawn steps forward onto an empty square, or twice from home, and captures diagonally.
-- On the last rank each of these is four routes, one for each piece that it may become.
INSERT INTO routes (move, piece, origin, placement, target, target_mask, touched, clearance,
                    needs_prey, skipped, passed, passed_mask, patch, patch_at)
WITH pawns (piece, side, forward, home) AS (
    VALUES ('P', 'w', 1, 2), ('p', 'b', -1, 7)
),
gaits (dx, steps) AS (
    VALUES (0, 1), (0, 2), (-1, 1), (1, 1)
)
SELECT CONCAT(o.square, t.square, LOWER(NULLIF(becomes.kind, 'P'))),
       p.piece, o.place, 100 * ASCII(p.piece) + o.place, t.place, t.mask, o.mask + t.mask,
       CASE WHEN g.steps = 2 THEN behind.mask + t.mask WHEN g.dx = 0 THEN t.mask ELSE 0 END,
       g.dx <> 0,
       CASE WHEN g.steps = 2 THEN behind.place END,
       CASE WHEN g.dx <> 0 THEN behind.place END,
       CASE WHEN g.dx <> 0 THEN behind.mask END,
       becomes.piece, t.place
FROM pawns AS p
CROSS JOIN gaits AS g
JOIN board_squares AS o ON g.steps = 1 OR o.y = p.home
JOIN board_squares AS t ON t.x = o.x + g.dx AND t.y = o.y + g.steps * p.forward
JOIN board_squares AS behind ON behind.x = t.x AND behind.y = t.y - p.forward
JOIN piece_types AS becomes ON becomes.side = p.side
WHERE (t.y IN (1, 8) AND becomes.kind IN ('Q', 'R', 'B', 'N'))
   OR (t.y NOT IN (1, 8) AND becomes.kind = 'P');

-- Castling is a move of the king that needs every square between it and the rook empty.
INSERT INTO routes (move, piece, origin, placement, target, target_mask, touched, clearance,
                    castling, patch, patch_at)
SELECT o.square || t.square, c.king, o.place, 100 * ASCII(c.king) + o.place, t.place, t.mask,
       (SELECT SUM(q.mask)
        FROM board_squares AS q
        WHERE q.place IN (c.king_home, c.rook_home) OR q.square IN (c.king_lands, c.rook_lands)),
       (SELECT SUM(q.mask)
        FROM board_squares AS q
        WHERE q.place > LEAST(c.king_home, c.rook_home)
          AND q.place < GREATEST(c.king_home, c.rook_home)),
       c.flag, c.outcome, LEAST(c.king_home, c.rook_home)
FROM castlings AS c
JOIN board_squares AS o ON o.place = c.king_home
JOIN board_squares AS t ON t.square = c.king_lands;

CREATE INDEX routes_by_move ON routes (move);

-- The same seen from the other end: the squares from which each square can be attacked, and by
-- which pieces. A route that needs its target empty attacks nothing.
CREATE TABLE sight_lines (
    target      INT         NOT NULL,
    origin      INT         NOT NULL,
    origin_mask BIGINT      NOT NULL,
    clearance   BIGINT      NOT NULL,
    attackers   VARCHAR(20) NOT NULL
);

INSERT INTO sight_lines (target, origin, origin_mask, clearance, attackers)
SELECT target, origin, touched - target_mask, clearance, STRING_AGG(piece, '' ORDER BY placement)
FROM routes
WHERE clearance & target_mask = 0
GROUP BY target, origin, touched - target_mask, clearance;

-- FEN's six fields. The two counters may be left out.
CREATE VIEW fen_fields AS
SELECT id,
       REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(SPLIT_PART(fen, ' ', 1),
           '8', '........'), '7', '.......'), '6', '......'), '5', '.....'),
           '4', '....'), '3', '...'), '2', '..'), '1', '.') AS board,
       SPLIT_PART(fen, ' ', 2) AS side,
       SPLIT_PART(fen, ' ', 3) AS rights,
       SPLIT_PART(fen, ' ', 4) AS en_passant,
       CAST(SPLIT_PART(RTRIM(fen) || ' 0 1', ' ', 5) AS INT) AS halfmoves,
       GREATEST(CAST(SPLIT_PART(RTRIM(fen) || ' 0 1', ' ', 6) AS INT), 1) AS fullmove
FROM positions;
