"""What the translations of T-SQL and of Oracle share. It asks a `Dialect` for the rest."""
