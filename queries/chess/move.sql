-- Play a move in a game, and return its row as `play` gives it. A legal move is added to `moves`.
-- An illegal one has the status `illegal`, and changes nothing.
-- param game INT
-- param move VARCHAR(40)
-- include create_game_tables

INSERT INTO fens SELECT * FROM fen_fields WHERE id = :game;

-- include read_fens

-- The whole game is replayed, since a repetition can reach back any distance.
INSERT INTO scoresheet (id, ply, move)
SELECT id, ply, move FROM moves WHERE id = :game;

INSERT INTO scoresheet (id, ply, move)
SELECT id, (SELECT COALESCE(MAX(ply), 0) + 1 FROM scoresheet), :move FROM states;

-- include replay

INSERT INTO moves (id, ply, move)
SELECT id, ply, :move
FROM history
WHERE ply = (SELECT MAX(ply) FROM scoresheet) AND status <> 'illegal';

SELECT id, ply, fen, status FROM history WHERE ply = (SELECT MAX(ply) FROM history);
