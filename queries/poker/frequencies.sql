-- How many of the 2,598,960 five-card hands fall in each category, and with how many strengths.

-- Suits matter only in making a flush. So deal every hand, and count those that are alike.
CREATE TEMPORARY TABLE classes (
    class    INT PRIMARY KEY,
    height_1 INT NOT NULL,
    height_2 INT NOT NULL,
    height_3 INT NOT NULL,
    height_4 INT NOT NULL,
    height_5 INT NOT NULL,
    is_flush BOOLEAN NOT NULL,
    hands    INT NOT NULL
);

INSERT INTO classes (class, height_1, height_2, height_3, height_4, height_5, is_flush, hands)
WITH pack AS (
    SELECT card, height, suit FROM deck
),
deals AS (
    SELECT a.height AS height_1, b.height AS height_2, c.height AS height_3,
           d.height AS height_4, e.height AS height_5,
           a.suit = b.suit AND a.suit = c.suit AND a.suit = d.suit AND a.suit = e.suit AS is_flush
    FROM pack AS a
    JOIN pack AS b ON b.card > a.card
    JOIN pack AS c ON c.card > b.card
    JOIN pack AS d ON d.card > c.card
    JOIN pack AS e ON e.card > d.card
)
SELECT ROW_NUMBER() OVER (ORDER BY height_1, height_2, height_3, height_4, height_5, is_flush),
       height_1, height_2, height_3, height_4, height_5, is_flush, COUNT(*)
FROM deals
GROUP BY height_1, height_2, height_3, height_4, height_5, is_flush;

-- include create_held

-- One hand stands for each class: all clubs, or with one diamond to break the flush.
INSERT INTO held (hand, height, suit)
SELECT class, height_1, CASE WHEN is_flush THEN 'c' ELSE 'd' END FROM classes
UNION ALL SELECT class, height_2, 'c' FROM classes
UNION ALL SELECT class, height_3, 'c' FROM classes
UNION ALL SELECT class, height_4, 'c' FROM classes
UNION ALL SELECT class, height_5, 'c' FROM classes;

-- include score_hands

SELECT scores.category, SUM(classes.hands) AS hands, COUNT(DISTINCT scores.strength) AS strengths
FROM classes
JOIN scores ON scores.hand = classes.class
GROUP BY scores.category
ORDER BY MAX(scores.strength) DESC;
