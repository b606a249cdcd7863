"""What can be said of the answer to a query before it runs."""
