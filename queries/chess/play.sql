-- Replay each game from its position: a row for each move, with the FEN and the status after it.
-- A position's third appearance is a `repetition`. An `illegal` move ends its game.
-- include create_game_tables

INSERT INTO fens SELECT * FROM fen_fields;

-- include read_fens

INSERT INTO scoresheet (id, ply, move) SELECT id, ply, move FROM moves;

-- include replay

SELECT id, ply, fen, status FROM history ORDER BY id, ply;
