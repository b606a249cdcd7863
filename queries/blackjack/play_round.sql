-- Deal a round from `shoe` to the players in `bets`, play it as `actions` says, and settle it.
-- param hit_soft_17 BOOLEAN = FALSE

-- include create_held
-- include deal

-- The actions that have not been used yet.
CREATE TEMPORARY TABLE unsaid (
    player INT        NOT NULL,
    seq    INT        NOT NULL,
    action VARCHAR(6) NOT NULL,
    PRIMARY KEY (player, seq)
);

INSERT INTO unsaid (player, seq, action)
SELECT player, seq, action FROM actions;

-- The one move that is being made.
CREATE TEMPORARY TABLE turn (
    hand   INT PRIMARY KEY,
    player INT,
    seq    INT,
    move   VARCHAR(6) NOT NULL
);

-- One move a round, until the dealer stands or the shoe runs out.
-- repeat while (SELECT 1 FROM hands WHERE NOT finished AND NOT EXISTS (SELECT 1 FROM held WHERE rank IS NULL)) max 10000
DELETE FROM totals;
DELETE FROM turn;
-- include count_hands
-- include choose_move
-- include make_move
-- end repeat

WITH shown AS (
    SELECT h.hand, h.player, h.stake, t.total, spelt.cards,
           t.cards = 2 AND t.total = 21 AND NOT h.was_split AS is_natural
    FROM hands AS h
    JOIN totals AS t ON t.hand = h.hand
    JOIN (
        SELECT hand, STRING_AGG(rank, ' ' ORDER BY seq) AS cards FROM held GROUP BY hand
    ) AS spelt ON spelt.hand = h.hand
),
settled AS (
    SELECT p.player, p.hand, p.cards, p.total, p.stake,
           dealer.cards AS dealer_cards,
           dealer.total AS dealer_total,
           CASE
               WHEN p.total > 21 THEN 'bust'
               WHEN p.is_natural AND NOT dealer.is_natural THEN 'blackjack'
               WHEN dealer.total > 21 OR p.total > dealer.total THEN 'win'
               WHEN p.total = dealer.total THEN 'push'
               ELSE 'lose'
           END AS outcome
    FROM shown AS p
    JOIN shown AS dealer ON dealer.player IS NULL
    WHERE p.player IS NOT NULL
)
SELECT s.player,
       RANK() OVER (PARTITION BY s.player ORDER BY s.hand) AS hand,
       s.cards, s.total, s.dealer_cards, s.dealer_total, s.stake, s.outcome,
       s.stake * payouts.odds AS payout
FROM settled AS s
JOIN payouts ON payouts.outcome = s.outcome
-- A round that the shoe could not finish is void.
WHERE NOT EXISTS (SELECT 1 FROM held WHERE rank IS NULL)
ORDER BY s.player, hand;
