-- Two aces at 11 would bust, so at most one is worth the extra 10. A hand where one is, is soft.
INSERT INTO totals (hand, cards, total, soft)
SELECT hand, cards, CASE WHEN soft THEN hard + 10 ELSE hard END, soft
FROM (
    SELECT held.hand,
           COUNT(*) AS cards,
           SUM(ranks.points) AS hard,
           MIN(ranks.points) = 1 AND SUM(ranks.points) + 10 <= 21 AS soft
    FROM held
    JOIN ranks ON ranks.rank = held.rank
    GROUP BY held.hand
) AS sums;
