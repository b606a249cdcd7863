-- Give each row of `states` its status, in `verdicts`.
-- include find_moves

CREATE TEMPORARY TABLE verdicts (
    node   BIGINT      PRIMARY KEY,
    status VARCHAR(21) NOT NULL
);

INSERT INTO verdicts (node, status)
WITH mobile AS (
    SELECT DISTINCT node FROM candidates
),
checked AS (
    SELECT DISTINCT t.node
    FROM threats AS t
    JOIN surveys AS s ON s.node = t.node
    WHERE t.place = s.king AND t.blockers = 0
),
-- Mate is possible with a pawn, a rook or a queen, or else with two minor pieces, where all the
-- bishops on one shade count as one. A rank is nine characters, so odd places share a shade.
armed AS (
    SELECT node
    FROM pieces
    GROUP BY node
    HAVING COUNT(CASE WHEN kind IN ('P', 'R', 'Q') THEN place END) > 0
        OR COUNT(CASE WHEN kind = 'N' THEN place END)
           + COUNT(DISTINCT CASE WHEN kind = 'B' THEN place % 2 END) >= 2
)
SELECT s.node,
       CASE WHEN mobile.node IS NULL AND checked.node IS NOT NULL THEN 'checkmate'
            WHEN mobile.node IS NULL THEN 'stalemate'
            WHEN armed.node IS NULL THEN 'insufficient material'
            WHEN s.halfmoves >= 100 THEN 'fifty moves'
            WHEN checked.node IS NOT NULL THEN 'check'
            ELSE 'ongoing'
       END
FROM states AS s
LEFT JOIN mobile ON mobile.node = s.node
LEFT JOIN checked ON checked.node = s.node
LEFT JOIN armed ON armed.node = s.node;
