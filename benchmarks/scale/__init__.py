"""Every report, read of the API and page at three sizes, and which are slowest and grow fastest."""

from collections import defaultdict
from collections.abc import Iterator

from benchmarks import history
from benchmarks.dashboard.client import served
from benchmarks.scale import commands, pages, ranking, reads
from benchmarks.scale.subjects import Subjects
from benchmarks.tools import Cost


def scale(repeat: int, slots: int) -> Iterator[str]:
    costs: dict[str, list[Cost]] = defaultdict(list)
    for size in history.SIZES:
        with history.workspace_of(size) as folder:
            with served(folder, slots) as client:
                client.wait_until_idle()
                subjects = Subjects.prepared(client, folder)
                found = [
                    *reads.costs(client, subjects, repeat),
                    *pages.costs(client, subjects, repeat),
                ]
            for label, cost in [*found, *commands.costs(folder, subjects, repeat)]:
                costs[label].append(cost)
    yield from ranking.tables(costs)
