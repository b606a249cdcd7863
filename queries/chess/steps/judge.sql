-- Give each row of `states` its status, in `verdicts`.
-- include find_moves

CREATE TEMPORARY TABLE verdicts (
    node   BIGINT      PRIMARY KEY,
    status VARCHAR(21) NOT NULL
);

INSERT INTO verdicts (node, status)
WITH stuck AS (
    SELECT node FROM states
    EXCEPT
    SELECT node FROM candidates
),
checked AS (
    SELECT t.node
    FROM threats AS t
    JOIN states AS s ON s.node = t.node
    WHERE t.place = s.king AND t.blockers = 0
),
-- Without a pawn, a rook or a queen, mate takes two minor pieces, and all the bishops on one shade
-- count as one. A rank of the board's text is nine characters, so odd places share a shade.
harmless AS (
    SELECT s.node
    FROM states AS s
    CROSS JOIN board_squares AS q
    WHERE UPPER(s.board) NOT LIKE '%P%'
      AND UPPER(s.board) NOT LIKE '%R%'
      AND UPPER(s.board) NOT LIKE '%Q%'
    GROUP BY s.node
    HAVING COUNT(CASE WHEN SUBSTR(s.board, q.place, 1) IN ('N', 'n') THEN q.place END)
         + COUNT(DISTINCT CASE WHEN SUBSTR(s.board, q.place, 1) IN ('B', 'b') THEN q.place % 2 END)
         < 2
)
SELECT node,
       CASE WHEN node IN (SELECT node FROM stuck) THEN
                CASE WHEN node IN (SELECT node FROM checked) THEN 'checkmate' ELSE 'stalemate' END
            WHEN node IN (SELECT node FROM harmless) THEN 'insufficient material'
            WHEN halfmoves >= 100 THEN 'fifty moves'
            WHEN node IN (SELECT node FROM checked) THEN 'check'
            ELSE 'ongoing'
       END
FROM states;
