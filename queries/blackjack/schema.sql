CREATE DOMAIN card_rank AS VARCHAR(1)
    CHECK (VALUE IN ('2', '3', '4', '5', '6', '7', '8', '9', 'T', 'J', 'Q', 'K', 'A'));

-- The hands that `hand_values` counts.
CREATE TABLE cards (
    hand INT       NOT NULL,
    seq  INT       NOT NULL,
    rank card_rank NOT NULL,
    PRIMARY KEY (hand, seq)
);

-- The cards that `play_round` deals, lowest position first. The answer of `shuffle` fits here.
CREATE TABLE shoe (
    position INT       PRIMARY KEY,
    rank     card_rank NOT NULL
);

-- Who plays the round, in the order of their numbers.
CREATE TABLE bets (
    player INT PRIMARY KEY,
    stake  NUMERIC(10, 2) NOT NULL CHECK (stake > 0)
);

-- What each player says when asked, lowest seq first.
CREATE TABLE actions (
    player INT        NOT NULL REFERENCES bets (player),
    seq    INT        NOT NULL,
    action VARCHAR(6) NOT NULL CHECK (action IN ('hit', 'stand', 'double', 'split')),
    PRIMARY KEY (player, seq)
);

-- `points` counts an ace as 1.
CREATE VIEW ranks AS
SELECT n, SUBSTRING('A23456789TJQK' FROM n FOR 1) AS rank, LEAST(n, 10) AS points
FROM generate_series(1, 13) AS numbers (n);

-- What a hand wins for each unit staked.
CREATE VIEW payouts AS
SELECT outcome, odds
FROM (
    VALUES ('blackjack', 1.5), ('win', 1.0), ('push', 0.0), ('lose', -1.0), ('bust', -1.0)
) AS table_of_odds (outcome, odds);
