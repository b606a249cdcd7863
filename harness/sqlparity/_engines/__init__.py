"""Obtains servers and speaks to them."""
