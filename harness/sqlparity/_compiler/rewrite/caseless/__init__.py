"""Text under an ICU collation, which other targets hold as plain text."""
