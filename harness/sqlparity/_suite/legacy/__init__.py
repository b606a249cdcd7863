"""Loose T-SQL and Oracle scripts, for which nobody has written settings yet."""
