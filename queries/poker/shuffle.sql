-- The deck from the top down, in an order that depends only on the seed.
-- param seed BIGINT

-- include shuffle_deck

SELECT shuffled.position, deck.rank, deck.suit
FROM shuffled
JOIN deck ON deck.card = shuffled.card
ORDER BY shuffled.position;
