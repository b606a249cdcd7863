"""T-SQL's built-in functions, by their subject."""
