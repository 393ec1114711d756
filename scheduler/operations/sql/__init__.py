"""Jobs and files whose datasets come from their SQL."""
