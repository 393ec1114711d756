"""Finding, understanding and trusting data."""
