"""From rewritten trees to text."""
