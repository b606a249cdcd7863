-- The shoe, numbered 1, 2, 3 whatever gaps its positions have.
CREATE TEMPORARY TABLE pile (
    seq  INT PRIMARY KEY,
    rank VARCHAR(1) NOT NULL
);

INSERT INTO pile (seq, rank)
SELECT ROW_NUMBER() OVER (ORDER BY position), rank FROM shoe;

-- The hands, numbered in the order of play. The last is the dealer's, and has no player.
CREATE TEMPORARY TABLE hands (
    hand      INT NOT NULL,
    player    INT,
    stake     NUMERIC(11, 2),
    was_split BOOLEAN NOT NULL DEFAULT FALSE,
    finished  BOOLEAN NOT NULL DEFAULT FALSE
);

INSERT INTO hands (hand, player, stake)
SELECT ROW_NUMBER() OVER (ORDER BY player), player, stake FROM bets;

INSERT INTO hands (hand)
SELECT COUNT(*) + 1 FROM bets;

-- One card each, twice round. A card that the shoe cannot supply has no rank.
INSERT INTO held (hand, seq, rank)
SELECT wanted.hand, wanted.seq, pile.rank
FROM (
    SELECT hand, hand AS seq FROM hands
    UNION ALL
    SELECT hand, hand + COUNT(*) OVER () FROM hands
) AS wanted
LEFT JOIN pile ON pile.seq = wanted.seq;
