-- Deal Texas hold'em from the shuffled deck, and give each player their share of the pot.
-- param seed BIGINT
-- param players INT

-- include shuffle_deck
-- include create_held

-- Two cards go round the table, one at a time. Then come a burnt card, the flop, a burnt card,
-- the turn, a burnt card and the river. That takes the whole deck with 22 players.
INSERT INTO held (hand, height, suit)
SELECT seats.player, deck.height, deck.suit
FROM generate_series(1, :players) AS seats (player)
JOIN shuffled
  ON shuffled.position IN (seats.player, :players + seats.player)
  OR shuffled.position - 2 * :players IN (2, 3, 4, 6, 8)
JOIN deck ON deck.card = shuffled.card
WHERE :players <= 22;

-- include score_hands

WITH results AS (
    SELECT hand, category, CASE strength WHEN MAX(strength) OVER () THEN 1 ELSE 0 END AS wins
    FROM scores
)
SELECT hand AS player, category, CAST(wins AS DOUBLE PRECISION) / SUM(wins) OVER () AS share
FROM results
ORDER BY player;
