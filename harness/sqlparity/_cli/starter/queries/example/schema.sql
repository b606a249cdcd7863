-- The tables, in PostgreSQL's SQL. The output of `pg_dump --schema-only` works here too.
CREATE TABLE customers (
    id   INT PRIMARY KEY,
    name VARCHAR(50) NOT NULL,
    city VARCHAR(50)
);

CREATE TABLE orders (
    id          INT PRIMARY KEY,
    customer_id INT NOT NULL REFERENCES customers (id),
    placed      DATE NOT NULL,
    items       INT NOT NULL CHECK (items > 0)
);
