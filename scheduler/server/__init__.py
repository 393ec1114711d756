"""The HTTP server that `sched up` runs beside the scheduler."""
