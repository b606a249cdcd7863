"""Ports of native topics: run on a copy of the source's rows, and held to its outcome."""
