-- Decide the next move of the first hand that is not finished. `seq` is that of the action used.
INSERT INTO turn (hand, player, seq, move)
WITH state AS (
    SELECT h.hand, h.player, h.was_split, h.finished, t.cards, t.total, t.soft,
           t.cards = 2 AND t.total = 21 AND NOT h.was_split AS is_natural
    FROM hands AS h
    JOIN totals AS t ON t.hand = h.hand
),
-- What the dealer needs to know about the whole table.
overview AS (
    SELECT MIN(hand) FILTER (WHERE NOT finished) AS next_hand,
           BOOL_OR(player IS NULL AND is_natural) AS dealer_natural,
           BOOL_OR(player IS NOT NULL AND total <= 21 AND NOT is_natural) AS anyone_left
    FROM state
),
-- The rules often leave no choice. Where they do, `move` is NULL.
forced AS (
    SELECT s.hand, s.player, s.cards,
           -- A soft hand's total includes 10 for its ace.
           s.cards = 2 AND s.total - CASE WHEN s.soft THEN 10 ELSE 0 END = 2 * ranks.points
               AS is_pair,
           CASE
               WHEN s.cards = 1 THEN 'hit'
               WHEN s.total >= 21 OR o.dealer_natural THEN 'stand'
               WHEN s.was_split AND first_card.rank = 'A' THEN 'stand'
               WHEN s.player IS NOT NULL THEN NULL
               WHEN NOT o.anyone_left THEN 'stand'
               WHEN s.total < 17 OR (s.total = 17 AND s.soft AND :hit_soft_17) THEN 'hit'
               ELSE 'stand'
           END AS move
    FROM state AS s
    JOIN overview AS o ON o.next_hand = s.hand
    JOIN held AS first_card
      ON first_card.seq = (SELECT MIN(seq) FROM held WHERE held.hand = s.hand)
    JOIN ranks ON ranks.rank = first_card.rank
)
SELECT f.hand, f.player, said.seq,
       CASE
           WHEN said.action = 'double' AND f.cards > 2 THEN 'none'
           WHEN said.action = 'split' AND NOT f.is_pair THEN 'none'
           ELSE COALESCE(f.move, said.action, 'stand')
       END
FROM forced AS f
LEFT JOIN (
    SELECT player, seq, action, ROW_NUMBER() OVER (PARTITION BY player ORDER BY seq) AS place
    FROM unsaid
) AS said ON said.player = f.player AND said.place = 1 AND f.move IS NULL;
