"""`/metrics`, in Prometheus' text format."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import get_args

from flask import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from scheduler.core.workers import WorkerState
from scheduler.operations.catalog.freshness.reporting import Freshness
from scheduler.operations.reports.metrics import Metrics


class _Figures(Collector):
    def __init__(self, figures: Metrics) -> None:
        self._figures = figures

    def collect(self) -> Iterator[Metric]:
        figures = self._figures
        yield GaugeMetricFamily("sched_leading", "1 while `sched up` leads.", figures.leading)
        yield GaugeMetricFamily("sched_slots", "How many commands may run at once.", figures.slots)
        yield CounterMetricFamily("sched_events", "Events so far.", figures.events)
        runs = CounterMetricFamily("sched_runs", "Runs that have ended.", labels=["state"])
        for state, count in figures.runs.items():
            runs.add_metric([state], count)
        yield runs
        yield _gauge("sched_jobs", "Jobs by state.", "state", figures.jobs)
        yield _gauge("sched_tasks", "Tasks that are not up to date.", "state", figures.tasks)
        yield _job_states(figures.job_states)
        yield _gauge(
            "sched_job_last_success_timestamp_seconds",
            "When the job's last successful run ended.",
            "job_name",
            {job: ended_at for job, (ended_at, _) in figures.last_successes.items()},
        )
        yield _gauge(
            "sched_job_last_success_duration_seconds",
            "How long that run took.",
            "job_name",
            {job: took_s for job, (_, took_s) in figures.last_successes.items()},
        )
        yield from _freshness(figures.freshness)
        yield from _workers(figures)


def exposition(figures: Metrics) -> Response:
    return Response(generate_latest(_Figures(figures)), content_type=CONTENT_TYPE_PLAIN_0_0_4)


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    gauge = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge


def _freshness(standings: Sequence[Freshness]) -> Iterator[Metric]:
    meaning = "1 while a dataset with fresh_within is late, and else 0."
    late = GaugeMetricFamily("sched_dataset_late", meaning, labels=["dataset", "owner"])
    for each in standings:
        late.add_metric([each.dataset, each.owner or ""], each.late)
    yield late
    yield _gauge(
        "sched_dataset_fresh_until_timestamp_seconds",
        "When it becomes, or became, late.",
        "dataset",
        {each.dataset: each.fresh_until.timestamp() for each in standings},
    )


def _workers(figures: Metrics) -> Iterator[Metric]:
    states = Counter(worker.state for worker in figures.workers)
    by_state = {str(state): states[state] for state in get_args(WorkerState)}
    yield _gauge("sched_workers", "Workers by state.", "state", by_state)
    slots = {worker.name: worker.slots for worker in figures.workers}
    yield _gauge("sched_worker_slots", "Each worker's slots.", "worker", slots)
    in_use = {worker.name: worker.in_use for worker in figures.workers}
    yield _gauge("sched_worker_slots_in_use", "Those that run a command.", "worker", in_use)
    ready = {queue.name: queue.workers for queue in figures.queues}
    yield _gauge("sched_queue_workers", "The workers that are ready for it.", "queue", ready)


def _job_states(states: Iterable[tuple[str, str, str]]) -> Metric:
    # Prometheus keeps the label `job` for the target that it scrapes.
    labels = ["job_name", "owner", "state"]
    gauge = GaugeMetricFamily("sched_job_state", "1 for the state of each job.", labels=labels)
    for each in states:
        gauge.add_metric(each, 1)
    return gauge
