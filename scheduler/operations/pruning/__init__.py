"""Removing old logs and history: on request, and by itself."""
