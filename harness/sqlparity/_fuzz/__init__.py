"""Looks for differences on generated rows and parameters."""
