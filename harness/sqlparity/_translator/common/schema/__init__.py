"""A schema's script: replayed to learn what it leaves, and that written for PostgreSQL."""
