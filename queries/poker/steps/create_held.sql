-- The cards of the hands to compare. The query fills this in, and score_hands reads it.
CREATE TEMPORARY TABLE held (
    hand   INT        NOT NULL,
    height INT        NOT NULL,
    suit   VARCHAR(1) NOT NULL
);
