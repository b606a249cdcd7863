-- Each token that is in a run as the board stands, with two others of that run.
CREATE TEMPORARY TABLE runs (
    token INT NOT NULL,
    a     INT NOT NULL,
    b     INT NOT NULL
);
