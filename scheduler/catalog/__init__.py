"""What is in the data: schemas, profiles, checks, and search over all that is known."""
