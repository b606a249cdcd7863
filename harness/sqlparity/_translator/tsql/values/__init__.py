"""T-SQL's types, conversions, operators and functions."""
