"""What only T-SQL's scripts do."""
