-- The five to seven cards of each hand. Hands may share cards, as they do in hold'em.
CREATE TABLE cards (
    hand INT        NOT NULL,
    rank VARCHAR(1) NOT NULL
        CHECK (rank IN ('2', '3', '4', '5', '6', '7', '8', '9', 'T', 'J', 'Q', 'K', 'A')),
    suit VARCHAR(1) NOT NULL CHECK (suit IN ('c', 'd', 'h', 's')),
    PRIMARY KEY (hand, rank, suit)
);

-- The 52 cards, numbered from 0. `height` runs from 0 for a two to 12 for an ace.
CREATE VIEW deck AS
SELECT card,
       card / 4 AS height,
       SUBSTRING('23456789TJQKA' FROM card / 4 + 1 FOR 1) AS rank,
       SUBSTRING('cdhs' FROM card % 4 + 1 FOR 1) AS suit
FROM generate_series(0, 51) AS numbers (card);

CREATE VIEW categories AS
SELECT tier, category
FROM (
    VALUES (8, 'straight flush'), (7, 'four of a kind'), (6, 'full house'),
           (5, 'flush'), (4, 'straight'), (3, 'three of a kind'),
           (2, 'two pair'), (1, 'pair'), (0, 'high card')
) AS named (tier, category);

-- The ways to keep five cards of a hand: the places of the two left out, with 0 for none.
CREATE VIEW discards AS
SELECT 5 AS hand_size, 0 AS one, 0 AS other
UNION ALL
SELECT 6, one, 0 FROM generate_series(1, 6) AS ones (one)
UNION ALL
SELECT 7, one, other
FROM generate_series(1, 6) AS ones (one)
JOIN generate_series(2, 7) AS others (other) ON one < other;
