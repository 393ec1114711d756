"""The schema registry, and keeping it current."""
