"""Runs' logs: writing, reading and searching them. The keeper imports `files` and `writer`."""
