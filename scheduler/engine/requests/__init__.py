"""Doing what stored requests ask for."""
