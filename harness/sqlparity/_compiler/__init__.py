"""Turns source SQL into each target's SQL, or refuses it. Needs no database."""
