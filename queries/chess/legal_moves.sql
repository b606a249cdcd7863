-- Every legal move of each position, in UCI form.
-- include create_tables

INSERT INTO fens SELECT * FROM fen_fields;

-- include read_fens
-- include find_moves

SELECT s.id, c.move
FROM states AS s
JOIN candidates AS c ON c.node = s.node
ORDER BY s.id, c.move;
