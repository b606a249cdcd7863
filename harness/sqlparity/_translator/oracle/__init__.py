"""Translates Oracle's SQL."""
