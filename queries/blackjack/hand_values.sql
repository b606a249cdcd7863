-- The value of each hand. An ace counts 11 where that does not bust, and the hand is then soft.

-- include create_held

INSERT INTO held (hand, seq, rank)
SELECT hand, seq, rank FROM cards;

-- include count_hands

SELECT hand, total, soft, cards = 2 AND total = 21 AS blackjack, total > 21 AS bust
FROM totals
ORDER BY hand;
