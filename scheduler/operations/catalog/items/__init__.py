"""Definitions other than jobs and datasets: owners, namespaces, terms, checks, subscriptions."""
