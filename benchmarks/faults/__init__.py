"""Faults on real processes, and a judge of what came of them: `python -m benchmarks faults`."""
