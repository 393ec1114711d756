"""Search, and what it looks through."""
