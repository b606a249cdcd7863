"""The clauses and statements that only T-SQL has."""
