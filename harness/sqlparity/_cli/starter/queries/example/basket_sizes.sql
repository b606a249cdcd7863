-- The mean number of items in each customer's orders. Its answer is written down in
-- fixtures/example/typical/basket_sizes.expected.csv.
SELECT c.name, AVG(o.items) AS mean_items, COUNT(o.id) > 1 AS returning_customer
FROM customers AS c
LEFT JOIN orders AS o ON o.customer_id = c.id
GROUP BY c.id, c.name
ORDER BY mean_items, c.id;
