"""A project with a broker, and quick looks at its store."""

from contextlib import closing

import psutil
import psycopg

from scheduler.execution.workers.broker import Broker
from scheduler.store import workers
from scheduler.store.postgres import PostgresStore


class Cluster:
    def __init__(self, project, broker):
        self.project = project
        self.broker_server = broker
        project.env["SCHED_BROKER_URL"] = broker.url

    def sql(self, query):
        with psycopg.connect(self.project.env["SCHED_DATABASE_URL"], autocommit=True) as connection:
            cursor = connection.execute(query)
            return cursor.fetchall() if cursor.description else None

    def runs(self, job):
        """The state of each, oldest first."""
        query = f"SELECT state FROM runs JOIN jobs ON jobs.id = job_id WHERE name = '{job}'"
        return [state for (state,) in self.sql(f"{query} ORDER BY runs.id")]

    def until_runs(self, **states):
        self.project.until(lambda: {job: self.runs(job) for job in states} == states, 60)

    def until_why(self, job, words):
        def said():
            (task,) = self.project.json("why", job)
            return task if words in task["reason"] else None

        return self.project.until(said)

    def store(self):
        return closing(PostgresStore(self.project.env["SCHED_DATABASE_URL"]))

    def broker(self):
        with self.store() as store, store.connect() as connection:
            return Broker(self.broker_server.url, workers.store_identity(connection))

    def send(self, *run_ids, queue="default"):
        broker = self.broker()
        with broker.connection() as connection:
            for run_id in run_ids:
                broker.send(broker.app.amqp.Producer(connection), run_id, queue)

    def keeper_of(self, worker):
        (keeper,) = psutil.Process(worker.pid).children()
        return keeper
