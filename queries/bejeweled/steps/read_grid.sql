-- include create_tokens

INSERT INTO tokens (id, row, col, value)
SELECT ROW_NUMBER() OVER (ORDER BY row, col), row, col, value
FROM grid
WHERE value IS NOT NULL;
