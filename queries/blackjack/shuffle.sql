-- A shoe of whole decks, in an order that depends only on the seed.
--
-- Each card gets a key: the seed, squared and added to six times modulo the prime 2^31 - 1, which
-- always fits a BIGINT. Sorting by that key shuffles the shoe.
-- param seed BIGINT
-- param decks INT
WITH RECURSIVE mixing (card, rounds, addend, sort_key) AS (
    SELECT card, 0, CAST(card AS BIGINT) * 1103515245 + :seed % 1000000007, :seed % 2147483647
    FROM generate_series(1, 52 * :decks) AS numbers (card)
    UNION ALL
    SELECT card, rounds + 1, addend, (sort_key * sort_key + addend) % 2147483647
    FROM mixing
    WHERE rounds < 6
)
SELECT shuffled.position, ranks.rank
FROM (
    SELECT ROW_NUMBER() OVER (ORDER BY sort_key, card) AS position, card FROM mixing WHERE rounds = 6
) AS shuffled
JOIN ranks ON ranks.n = shuffled.card % 13 + 1
ORDER BY position;
