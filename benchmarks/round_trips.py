"""How often a build under `sched up` waits for PostgreSQL, which a network multiplies."""

import select
import socket
import socketserver
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import graphs
from benchmarks.report import Rate, Row
from benchmarks.servers import server
from benchmarks.tools import BenchmarkError, Sched

_BUILD_TIMEOUT_S = 600


class CountingProxy(socketserver.ThreadingTCPServer):
    """Passes connections on to a port, and counts the times that the talk changes direction."""

    daemon_threads = True

    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", 0), _Passage)
        self.target = ("127.0.0.1", port)
        self.trips = 0
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()


class _Passage(socketserver.BaseRequestHandler):
    server: CountingProxy

    def handle(self) -> None:
        client, was_asked = self.request, False
        with suppress(OSError), socket.create_connection(self.server.target) as target:
            for end in (client, target):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                speaker = select.select([client, target], [], [])[0][0]
                if not (said := speaker.recv(2**20)):
                    return
                self.server.trips += was_asked and speaker is target
                was_asked = speaker is client
                (target if was_asked else client).sendall(said)


def round_trips(repeat: int, slots: int) -> Iterator[object]:
    for label, graph in (
        ("2,000 jobs in layers", graphs.layered(depth=20, width=100)),
        ("Chain of 200", graphs.chain(200)),
    ):
        with (
            server("Postgres") as postgres,
            CountingProxy(postgres.port) as counter,
            TemporaryDirectory() as scratch,
        ):
            sched = Sched(graph, Path(scratch, "sched"), slots)
            url = postgres.url.replace(f":{postgres.port}/", f":{counter.server_address[1]}/")
            sched.register_in(database_url=url)
            counter.trips = 0
            with sched.up() as scheduler:
                _wait_for([sched.folder / job.output for job in graph])
                trips, cpu_s = counter.trips, sum(scheduler.cpu_times()[:2])
        yield Rate(f"{label} on PostgreSQL", trips / len(graph), "round trips a run")
        yield Row(f"{label} on PostgreSQL: the scheduler's CPU a run", cpu_s / len(graph))


def _wait_for(outputs: list[Path]) -> None:
    deadline_s = time.monotonic() + _BUILD_TIMEOUT_S
    for output in outputs:
        while not output.exists():
            if time.monotonic() > deadline_s:
                raise BenchmarkError(f"{output} was never made.")
            time.sleep(0.05)
