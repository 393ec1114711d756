"""sched: a data-aware workflow scheduler."""

__version__ = "0.1.0"
