"""Taking and keeping profiles."""
