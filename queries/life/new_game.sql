-- Start an empty game for a user, and return it. Its cells can then be inserted into `cells`.
-- param owner VARCHAR(100)
INSERT INTO games (game, owner)
SELECT game, :owner FROM next_free_game;

SELECT game, owner, generation
FROM games
WHERE game = (SELECT MAX(game) FROM games);
