"""T-SQL and Oracle as PostgreSQL source. It shares only syntax with the simulator."""
