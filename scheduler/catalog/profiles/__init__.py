"""Profiles: counts, ranges and samples of a dataset's columns."""
