"""Each thing that a user can ask for, written once."""
