"""Questions about the graph of jobs and datasets."""
