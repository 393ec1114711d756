"""What the questions are asked about, so that each has an answer."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import uuid4

from benchmarks.dashboard.client import Client
from benchmarks.tools import SCHED, run

_IMPORTED_JOB = {"namespace": "airflow", "name": "nightly"}


@dataclass(frozen=True)
class Subjects:
    """Questions name these in braces."""

    job: str
    dataset: str
    owner: str
    namespace: str
    run: int
    earlier_run: int
    daily_job: str
    daily_dataset: str
    day: str
    cron_job: str
    removed_job: str
    imported_job: str
    request: int
    last_week: str

    @classmethod
    def prepared(cls, client: Client, folder: Path) -> "Subjects":
        """Adds the few things that a history has none of."""
        jobs = client.get("jobs")
        job = next(job for job in jobs if "/load_" in job["name"])
        daily = next(job for job in jobs if job["name"].endswith("_daily"))
        run(SCHED, "profile", job["outputs"][0], folder=folder)
        run(SCHED, "glossary", "set", "revenue", "--description", "Money.", folder=folder)
        now = datetime.now(UTC)
        event = {"eventType": "COMPLETE", "eventTime": now.isoformat(), "job": _IMPORTED_JOB}
        client.send("POST", "lineage", event | {"run": {"runId": str(uuid4())}})
        cron_job = next(job["name"] for job in jobs if job["name"].endswith("replica_lag"))
        request = client.post("rerun", {"job": cron_job})
        client.wait_until_idle()
        _, earlier = client.get(f"runs?job={job['name']}&limit=2")
        return cls(
            job=job["name"],
            dataset=job["outputs"][0],
            owner=job["owner"],
            namespace=job["name"].rpartition("/")[0],
            run=client.get("runs?state=failed&limit=1")[0]["id"],
            earlier_run=earlier["id"],
            daily_job=daily["name"],
            daily_dataset=daily["outputs"][0],
            day=client.get(f"run?name={daily['name']}")["partition"],
            cron_job=cron_job,
            removed_job=f"{daily['name'].rpartition('/')[0]}/legacy_extract",
            imported_job=client.get("jobs/imported")[0]["name"],
            request=request["request"],
            last_week=f"{now - timedelta(days=7):%FT%TZ}",
        )

    def fill(self, question: str) -> str:
        return question.format_map(vars(self))
