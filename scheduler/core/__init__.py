"""Names, definitions, the graph and decisions. Pure: no clock, disk, database or process."""
