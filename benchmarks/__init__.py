"""Times `sched` against GNU make. Run it with `python -m benchmarks`."""
