"""Speaking to PostgreSQL through psycopg."""
