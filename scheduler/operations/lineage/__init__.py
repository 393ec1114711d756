"""Lineage: importing it, and asking about it as of any moment."""
