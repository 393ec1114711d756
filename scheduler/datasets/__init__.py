"""Seeing data: fingerprints and watching."""
