-- For each position, the first that applies of: checkmate, stalemate, insufficient material,
-- fifty moves, check, ongoing.
-- include create_tables

INSERT INTO fens SELECT * FROM fen_fields;

-- include read_fens
-- include judge

SELECT s.id, v.status
FROM states AS s
JOIN verdicts AS v ON v.node = s.node
ORDER BY s.id;
