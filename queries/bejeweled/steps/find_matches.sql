-- Every way for a token to swap with another and land in line with two equal ones, a and b.
CREATE TEMPORARY TABLE matches (
    row       INT        NOT NULL,
    col       INT        NOT NULL,
    value     INT        NOT NULL,
    direction VARCHAR(5) NOT NULL,
    to_row    INT        NOT NULL,
    to_col    INT        NOT NULL,
    token     INT        NOT NULL,
    other     INT        NOT NULL,
    a         INT        NOT NULL,
    b         INT        NOT NULL,
    PRIMARY KEY (row, col, direction, a, b)
);

INSERT INTO matches (row, col, value, direction, to_row, to_col, token, other, a, b)
SELECT token.row, token.col, token.value, d.direction, other.row, other.col,
       token.id, other.id, a.id, b.id
FROM tokens AS token
CROSS JOIN directions AS d
JOIN tokens AS other
  ON other.row = token.row + d.down AND other.col = token.col + d.across
 AND other.value <> token.value
CROSS JOIN partners AS p
-- The token has left its old cell, so it cannot be its own partner.
JOIN tokens AS a
  ON a.row = other.row + p.a_down AND a.col = other.col + p.a_across
 AND a.value = token.value AND a.id <> token.id
JOIN tokens AS b
  ON b.row = other.row + p.b_down AND b.col = other.col + p.b_across
 AND b.value = token.value AND b.id <> token.id;
