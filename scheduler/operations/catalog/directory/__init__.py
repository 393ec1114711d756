"""Owners, namespaces, terms and tags, and what people write about jobs and datasets."""
