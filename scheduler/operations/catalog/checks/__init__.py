"""Checks on data: defining them, and running them outside the loop."""
