-- Orders placed on or after a day. It has no expected file, so PostgreSQL's answer is the one
-- that the other targets must give.
-- param since DATE = '2024-01-01'
SELECT o.id, o.placed, c.name || ' of ' || c.city AS customer
FROM orders AS o
JOIN customers AS c ON c.id = o.customer_id
WHERE o.placed >= :since
ORDER BY o.placed DESC, o.id;
