"""Standard SQL, on which each dialect's rules fall back."""
