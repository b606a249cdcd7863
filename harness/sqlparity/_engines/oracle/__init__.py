"""Speaking to Oracle through python-oracledb in thin mode."""
