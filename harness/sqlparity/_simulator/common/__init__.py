"""What the dialects share: tokens, names, scopes, and the shape of queries and changes."""
