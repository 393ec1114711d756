"""Asking the scheduler for something, and seeing it through."""
