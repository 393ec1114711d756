"""Finding things by their words. It scans text in memory, so every store gives the same answers."""
