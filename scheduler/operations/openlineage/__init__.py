"""OpenLineage events, in and out."""
