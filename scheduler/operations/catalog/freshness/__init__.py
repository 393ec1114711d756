"""Datasets with `fresh_within`: which are late, and the events that say so."""
