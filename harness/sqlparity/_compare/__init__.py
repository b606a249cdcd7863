"""Decides whether two sets of rows are the same answer."""
