"""Seeing data change: fingerprints and watching for local files, and sensors for all else."""
