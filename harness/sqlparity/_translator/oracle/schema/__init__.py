"""What only Oracle's scripts do."""
