"""Statements other than SELECT, as SQL Server and Oracle need them."""
