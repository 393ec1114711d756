"""Schemas: reading them, and telling how two differ."""
