"""The model of SQL Server 2019."""
