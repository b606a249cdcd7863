-- Start a game, numbered one above the highest in use, and return it.
-- param fen VARCHAR(120) = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1'
INSERT INTO positions (id, fen)
SELECT COALESCE(MAX(id), 0) + 1, :fen FROM positions;

SELECT id, fen FROM positions WHERE id = (SELECT MAX(id) FROM positions);
