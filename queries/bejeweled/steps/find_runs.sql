-- Look for each token's partners as the board stands.
INSERT INTO runs (token, a, b)
SELECT token.id, a.id, b.id
FROM tokens AS token
CROSS JOIN partners AS p
JOIN tokens AS a
  ON a.row = token.row + p.a_down AND a.col = token.col + p.a_across AND a.value = token.value
JOIN tokens AS b
  ON b.row = token.row + p.b_down AND b.col = token.col + p.b_across AND b.value = token.value;
