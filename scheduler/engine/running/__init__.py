"""Launching runs, and taking in what they made."""
