"""Examining a workspace and its machine, and saying how to mend what is wrong."""
