"""Reads suites from disk."""
