-- Give each hand one number, its strength, so that the better hand has the greater number.
--
-- A strength is five fields of 13 bits. The top one is the category. The other four have a bit for
-- each rank that is held four times, three times, twice and once. Comparing two strengths therefore
-- compares the categories, then the biggest groups, and so on down to the last kicker.
CREATE TEMPORARY TABLE scores (
    hand     INT PRIMARY KEY,
    category VARCHAR(15) NOT NULL,
    strength BIGINT NOT NULL
);

INSERT INTO scores (hand, category, strength)
WITH numbered AS (
    SELECT hand, height, suit,
           ROW_NUMBER() OVER (PARTITION BY hand ORDER BY height, suit) AS place,
           COUNT(*) OVER (PARTITION BY hand) AS hand_size
    FROM held
),
-- For each choice of five cards, how many it has of each rank.
kinds AS (
    SELECT n.hand, d.one, d.other, n.height,
           CAST(COUNT(*) AS INT) AS copies, MIN(n.suit) AS min_suit, MAX(n.suit) AS max_suit
    FROM numbered AS n
    JOIN discards AS d ON d.hand_size = n.hand_size AND n.place NOT IN (d.one, d.other)
    GROUP BY n.hand, d.one, d.other, n.height
),
fives AS (
    SELECT hand,
           COUNT(*) AS ranks,
           MAX(copies) AS most,
           MAX(height) - MIN(height) AS span,
           MIN(min_suit) = MAX(max_suit) AS is_flush,
           CAST(SUM(CAST(1 AS BIGINT) << (13 * (copies - 1) + height)) AS BIGINT) AS bits
    FROM kinds
    GROUP BY hand, one, other
),
-- A-2-3-4-5 is bit 12 and bits 0 to 3, which make 4111. Its ace is low, so that bit is dropped.
shapes AS (
    SELECT hand, ranks, most, is_flush,
           (ranks = 5 AND span = 4) OR bits = 4111 AS is_straight,
           CASE bits WHEN 4111 THEN 15 ELSE bits END AS bits
    FROM fives
),
named AS (
    SELECT hand, bits,
           CASE
               WHEN is_straight AND is_flush THEN 'straight flush'
               WHEN most = 4 THEN 'four of a kind'
               WHEN ranks = 2 THEN 'full house'
               WHEN is_flush THEN 'flush'
               WHEN is_straight THEN 'straight'
               WHEN most = 3 THEN 'three of a kind'
               WHEN ranks = 3 THEN 'two pair'
               WHEN ranks = 4 THEN 'pair'
               ELSE 'high card'
           END AS category
    FROM shapes
),
best AS (
    SELECT named.hand,
           MAX(c.tier) AS tier,
           MAX((CAST(c.tier AS BIGINT) << 52) + named.bits) AS strength
    FROM named
    JOIN categories AS c ON c.category = named.category
    GROUP BY named.hand
)
SELECT best.hand, c.category, best.strength
FROM best
JOIN categories AS c ON c.tier = best.tier;
