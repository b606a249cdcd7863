-- How many of the 2,598,960 five-card hands fall in each category, and with how many strengths.

-- Suits matter only in making a flush, so hands fall into classes that rank alike. Deal every
-- hand in card order, and count each class. Counting after the fourth card too saves most of the
-- work, because all that the fifth needs to know is the card before it.
CREATE TEMPORARY TABLE classes (
    class    INT PRIMARY KEY,
    height_1 INT NOT NULL,
    height_2 INT NOT NULL,
    height_3 INT NOT NULL,
    height_4 INT NOT NULL,
    height_5 INT NOT NULL,
    suits    INT NOT NULL,
    hands    INT NOT NULL
);

INSERT INTO classes (class, height_1, height_2, height_3, height_4, height_5, suits, hands)
WITH pack AS (
    SELECT card, height, suit FROM deck
),
-- `suits` is 1 while the cards are of one suit, and 2 once there are more.
fours AS (
    SELECT height_1, height_2, height_3, last_card, suits, COUNT(*) AS hands
    FROM (
        SELECT a.height AS height_1, b.height AS height_2, c.height AS height_3,
               d.card AS last_card,
               CASE WHEN a.suit = b.suit AND b.suit = c.suit AND c.suit = d.suit
                    THEN 1 ELSE 2 END AS suits
        FROM pack AS a
        JOIN pack AS b ON b.card > a.card
        JOIN pack AS c ON c.card > b.card
        JOIN pack AS d ON d.card > c.card
    ) AS dealt
    GROUP BY height_1, height_2, height_3, last_card, suits
),
fives AS (
    SELECT f.height_1, f.height_2, f.height_3, d.height AS height_4, e.height AS height_5,
           CASE WHEN d.suit = e.suit THEN f.suits ELSE 2 END AS suits,
           f.hands
    FROM fours AS f
    JOIN pack AS d ON d.card = f.last_card
    JOIN pack AS e ON e.card > d.card
)
SELECT ROW_NUMBER() OVER (ORDER BY height_1, height_2, height_3, height_4, height_5, suits),
       height_1, height_2, height_3, height_4, height_5, suits, SUM(hands)
FROM fives
GROUP BY height_1, height_2, height_3, height_4, height_5, suits;

-- include create_held

-- One hand stands for each class: all clubs, or with one diamond to break the flush.
INSERT INTO held (hand, height, suit)
SELECT class, height_1, CASE suits WHEN 1 THEN 'c' ELSE 'd' END FROM classes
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
