"""T-SQL as the source of a translation."""
