"""Write a query once; get the same rows from PostgreSQL, SQL Server and Oracle."""
