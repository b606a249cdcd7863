-- The cards on the table, and what count_hands makes of them.
CREATE TEMPORARY TABLE held (
    hand INT NOT NULL,
    seq  INT NOT NULL,
    rank VARCHAR(1),
    PRIMARY KEY (hand, seq)
);

CREATE TEMPORARY TABLE totals (
    hand  INT PRIMARY KEY,
    cards INT NOT NULL,
    total INT NOT NULL,
    soft  BOOLEAN NOT NULL
);
