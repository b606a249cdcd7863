-- Play the moves of `scoresheet` from `states`, and write what each led to in `history`.
--
-- The moves are first made on trust, which is cheap. One search then finds the legal moves of all
-- the states at once, and each game is cut at its first move that is not among them.

-- New states are numbered after the starting ones, and each follows the one before it in its game.
INSERT INTO turns (turn, node, parent, move, ply)
SELECT ROW_NUMBER() OVER game, node, COALESCE(LAG(node) OVER game, id), move, ply
FROM (
    SELECT id, ply, move,
           (SELECT MAX(node) FROM states) + ROW_NUMBER() OVER (ORDER BY id, ply) AS node
    FROM scoresheet
) AS numbered
WINDOW game AS (PARTITION BY id ORDER BY ply);

INSERT INTO clock (turn) VALUES (1);

-- repeat while (SELECT 1 FROM clock WHERE turn <= (SELECT MAX(turn) FROM turns)) max 20000
-- include make_moves
-- end repeat

-- include judge

CREATE TEMPORARY TABLE diagrams (
    node    BIGINT       PRIMARY KEY,
    fen     VARCHAR(120) NOT NULL,
    repeats INT          NOT NULL  -- how often its game has had this position, counting this time
);

-- FEN's first four fields are what must recur for a repetition. They name an en passant square
-- only when the capture is legal.
INSERT INTO diagrams (node, fen, repeats)
WITH captures AS (
    SELECT DISTINCT c.node, q.square
    FROM candidates AS c
    JOIN board_squares AS q ON q.place = c.target
    WHERE c.victim <> c.target
),
layouts AS (
    SELECT s.node, s.id, s.halfmoves, s.fullmove,
           REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(s.board,
               '........', '8'), '.......', '7'), '......', '6'), '.....', '5'),
               '....', '4'), '...', '3'), '..', '2'), '.', '1')
           || ' ' || s.side
           || ' ' || (SELECT COALESCE(STRING_AGG(c.letter, '' ORDER BY c.flag), '-')
                      FROM castlings AS c
                      WHERE c.flag & s.rights <> 0)
           || ' ' || COALESCE(captures.square, '-') AS layout
    FROM states AS s
    LEFT JOIN captures ON captures.node = s.node
)
SELECT node,
       layout || ' ' || halfmoves || ' ' || fullmove,
       ROW_NUMBER() OVER (PARTITION BY id, layout ORDER BY node)
FROM layouts;

CREATE TEMPORARY TABLE history (
    id     INT          NOT NULL,
    ply    INT          NOT NULL,
    fen    VARCHAR(120) NOT NULL,
    status VARCHAR(21)  NOT NULL
);

-- An illegal move leaves the position as it was, and is the last of its game.
INSERT INTO history (id, ply, fen, status)
WITH tried AS (
    SELECT s.id, t.ply,
           c.node IS NULL AS illegal,
           CASE WHEN c.node IS NULL THEN t.parent ELSE t.node END AS reached,
           MIN(CASE WHEN c.node IS NULL THEN t.ply END) OVER (PARTITION BY s.id) AS first_illegal
    FROM turns AS t
    JOIN states AS s ON s.node = t.parent
    LEFT JOIN candidates AS c ON c.node = t.parent AND c.move = t.move
)
SELECT t.id, t.ply, d.fen,
       CASE WHEN t.illegal THEN 'illegal'
            WHEN d.repeats >= 3 AND v.status IN ('check', 'ongoing') THEN 'repetition'
            ELSE v.status
       END
FROM tried AS t
JOIN diagrams AS d ON d.node = t.reached
JOIN verdicts AS v ON v.node = t.reached
WHERE t.first_illegal IS NULL OR t.ply <= t.first_illegal;
