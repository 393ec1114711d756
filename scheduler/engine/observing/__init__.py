"""Learning what has changed: from files, polls and the clock."""
