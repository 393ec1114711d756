"""Subscriptions, and telling people what has happened."""
