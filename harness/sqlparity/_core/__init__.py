"""Plain data shared by every layer. Nothing here imports a driver or sqlglot."""
