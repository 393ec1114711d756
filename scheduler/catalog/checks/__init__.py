"""Checks on data: their rules, and running them."""
