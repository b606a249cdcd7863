DELETE FROM unsaid
USING turn
WHERE turn.player = unsaid.player AND turn.seq = unsaid.seq;

-- A split puts a new hand straight after this one, so the later hands move along by one.
UPDATE hands
SET hand = hands.hand + 1
FROM turn
WHERE turn.move = 'split' AND hands.hand > turn.hand;

-- Their cards go with them, and the second card of the pair goes to the new hand.
UPDATE held
SET hand = held.hand + 1
FROM turn
WHERE turn.move = 'split'
  AND (held.hand > turn.hand
       OR held.seq = (SELECT MAX(pair.seq) FROM held AS pair WHERE pair.hand = turn.hand));

INSERT INTO hands (hand, player, stake, was_split)
SELECT hands.hand + 1, hands.player, hands.stake, TRUE
FROM hands
JOIN turn ON turn.hand = hands.hand
WHERE turn.move = 'split';

UPDATE hands
SET stake = CASE turn.move WHEN 'double' THEN 2 * hands.stake ELSE hands.stake END,
    was_split = hands.was_split OR turn.move = 'split',
    finished = turn.move IN ('stand', 'double')
FROM turn
WHERE turn.hand = hands.hand;

INSERT INTO held (hand, seq, rank)
SELECT turn.hand, next_card.seq, pile.rank
FROM turn
CROSS JOIN (SELECT COUNT(*) + 1 AS seq FROM held) AS next_card
LEFT JOIN pile ON pile.seq = next_card.seq
WHERE turn.move IN ('hit', 'double');
