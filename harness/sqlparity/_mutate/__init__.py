"""Finds out whether the cases of a suite would notice small changes to its SQL."""
