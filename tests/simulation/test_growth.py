"""Work grows no faster than the workspace. Lines of the product are counted, and nothing timed."""

import sys
from pathlib import Path

import pytest

import scheduler
from scheduler.core.definitions import Definition, Definitions, Job
from scheduler.core.names import parse
from scheduler.core.records import Member, Outcome, Sighting
from scheduler.core.versions import Maker
from scheduler.datasets import files
from scheduler.datasets.listings import Listings
from scheduler.engine.observing import looks
from tests.simulation.store import Store

_PRODUCT = str(Path(scheduler.__file__).parent)


def lines_run(action):
    count = 0

    def trace(frame, event, _):
        nonlocal count
        count += event == "line"
        return trace if frame.f_code.co_filename.startswith(_PRODUCT) else None

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(before)
    return count


def job(reads, writes, **fields):
    return Job(command="x", inputs=tuple(reads), outputs=(writes,), **fields)


def board_of(jobs):
    store = Store()
    named = {f"j{n}": Definition(n, n, f"j{n}", each) for n, each in enumerate(jobs, 1)}
    store.definitions = Definitions(jobs=named)
    return store.load_board(slots=1, autonomous=True)


def build(board, content):
    """Change every source, and run all that follows. Returns the number of runs."""
    seen, first_run = Sighting({"": Member(content, 1, "", True)}), board.last_run_id
    for dataset in board.wiring.datasets.values():
        if not dataset.writers:
            board.data.observe(dataset, seen, Maker(0, "a change"))
    while task := board.next_to_start(0):
        board.start(task, {}, 0)
        for dataset in task.footprint:  # as on a file event
            looks.from_outside(board, dataset)
        board.advance(0)
        wrote = Sighting({task.name: Member(content, 1, "", True)})
        outputs = {look.dataset: wrote for look in looks.at_outputs(board, task)}
        board.finish(task, Outcome("succeeded", 0), outputs)
    return board.last_run_id - first_run


def chain(size):
    return [job([f"d{n}"], f"d{n + 1}") for n in range(size)]


def join(size):
    branches = [job([f"in{n}"], f"out{n}") for n in range(size)]
    return [*branches, job((each.outputs[0] for each in branches), "all")]


def globs_of_one_folder(size):
    return [job([f"drop/{n}_*.csv", f"in/*_{n}.csv"], f"out{n}") for n in range(size)]


def writers_of_one_folder(size):
    return [*(job([f"in{n}"], f"parts/{n}") for n in range(size)), job(["parts/"], "all")]


def growth(work):
    """How much more each job costs among six times as many."""
    small, large = (lines_run(lambda size=size: work(size)) / size for size in (20, 120))
    return large / small


@pytest.mark.parametrize("shape", [chain, join, globs_of_one_folder, writers_of_one_folder])
def test_a_job_costs_the_same_to_load_and_run_at_any_size(shape):
    def work(size):
        board = board_of(shape(size))
        assert build(board, "1") >= size

    assert growth(work) < 1.1


def test_names_that_differ_only_after_a_key_are_not_all_compared():
    def work(size):
        board_of(job([f"raw/{{date}}/{n}.csv"], f"out/{{date}}/{n}.csv") for n in range(size))

    assert growth(work) < 1.1


def test_a_job_that_stays_behind_does_not_send_every_join_up_the_graph():
    def work(size):
        line = [job([f"d{n}", f"lookup{n}"], f"d{n + 1}") for n in range(size)]
        board = board_of([job(["a", "b"], "stuck"), *line])
        build(board, "1")
        board.data.report_error(board.wiring.datasets["b"], "it cannot be read")
        assert build(board, "2") == size

    assert growth(work) < 1.1


def test_what_became_of_many_subfolders_takes_one_pass_over_the_known_files(tmp_path):
    def work(size):
        known = {f"{n}/deep/file": Member("0", 1, "", True) for n in range(size * 2)}
        folder = parse("./", str(tmp_path))
        survey = files.survey(folder, known, within={str(n) for n in range(size)})
        assert survey.gone == list(known)[:size]

    assert growth(work) < 1.1


def test_globs_that_are_looked_at_together_share_the_listing_of_their_folder(tmp_path):
    def work(size):
        folder, listings = tmp_path / str(size), Listings()
        folder.mkdir()
        for n in range(size):
            (folder / f"{n}_a.csv").touch()
        for n in range(size):
            survey = files.survey(parse(f"{n}_*.csv", str(folder)), {}, listings=listings)
            assert list(survey.suspects) == [f"{n}_a.csv"]

    assert growth(work) < 1.1
