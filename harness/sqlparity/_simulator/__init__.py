"""Models SQL Server 2019 and Oracle 19c on PostgreSQL, from their text alone."""
