"""What is and was: states, lists, details, logs and the timeline."""
