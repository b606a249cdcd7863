"""The clauses and statements that only Oracle has."""
