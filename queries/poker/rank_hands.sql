-- The category of each hand's best five cards, and its place: 1 is best, and equal hands share one.

-- include create_held

INSERT INTO held (hand, height, suit)
SELECT cards.hand, deck.height, cards.suit
FROM cards
JOIN deck ON deck.rank = cards.rank AND deck.suit = cards.suit;

-- include score_hands

SELECT hand, category, DENSE_RANK() OVER (ORDER BY strength DESC) AS place
FROM scores
ORDER BY hand;
