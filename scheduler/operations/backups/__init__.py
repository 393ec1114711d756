"""Backing a workspace up, and restoring it into either kind of store."""
