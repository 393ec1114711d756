"""Importing databases."""
