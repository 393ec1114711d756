"""Running preventive checks, on what a run wrote and on what came from outside."""
