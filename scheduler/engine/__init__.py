"""The scheduling loop: observe, decide, act."""
