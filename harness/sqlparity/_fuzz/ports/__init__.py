"""Fuzzing the ports of a native topic, on rows drawn from the original's schema."""
