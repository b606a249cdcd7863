"""Oracle's types, conversions, operators and functions."""
