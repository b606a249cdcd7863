"""Oracle's built-in functions, by their subject."""
