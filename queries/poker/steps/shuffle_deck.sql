-- Give each card a key that depends on :seed, and sort the deck by key.
--
-- A key is squared and added to six times, modulo the prime 2^31 - 1, so it always fits a BIGINT.
-- Squaring is what hides the pattern: with only multiplying and adding, the keys of neighbouring
-- cards would stay evenly spaced. The seed enters modulo two primes, so all of its bits count.
CREATE TEMPORARY TABLE shuffled (
    position INT PRIMARY KEY,
    card     INT NOT NULL
);

INSERT INTO shuffled (position, card)
WITH RECURSIVE mixing (card, rounds, addend, sort_key) AS (
    SELECT card,
           0,
           CAST(card + 1 AS BIGINT) * 1103515245 + :seed % 1000000007,
           :seed % 2147483647
    FROM deck
    UNION ALL
    SELECT card, rounds + 1, addend, (sort_key * sort_key + addend) % 2147483647
    FROM mixing
    WHERE rounds < 6
)
SELECT ROW_NUMBER() OVER (ORDER BY sort_key, card), card
FROM mixing
WHERE rounds = 6;
