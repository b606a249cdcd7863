"""Ties suites, compiler, engines and comparison together."""
