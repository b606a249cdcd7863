"""Native topics as PostgreSQL source, by our own translation."""
