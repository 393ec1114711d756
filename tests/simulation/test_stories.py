"""Particular behaviours, as short dialogues. The referee judges these too."""

from itertools import pairwise
from unittest.mock import Mock

import pytest

from scheduler.core import decisions
from tests.simulation.commands import constant
from tests.simulation.world import World


@pytest.fixture
def world():
    return World(pools={"database": 1})


def chain(world, *names, **last_fields):
    """Jobs that each read the file named after the one before, from `raw` on. All have run."""
    for source, name in zip(("raw", *names), names, strict=False):
        world.job(name, reads=[source], writes=[name], **last_fields if name == names[-1] else {})
    world.write("raw", "first")
    assert world.settle() == list(names)


def runs_of(world, name):
    return [command for command in world.commands.values() if command.name == name]


def test_identical_output_leaves_readers_idle(world):
    world.job("dedupe", reads=["raw"], writes=["orders"], does=constant)
    world.job("revenue", reads=["orders"], writes=["report"])
    world.write("raw", "a")
    assert world.settle() == ["dedupe", "revenue"]
    world.write("raw", "a a")
    assert world.settle() == ["dedupe"]


def test_a_deadline_counts_from_the_first_change(world):
    world.job("join", reads=["a", "b"], writes=["out"], when="all", deadline_s=60)
    world.write("a", "1")
    world.write("b", "1")
    assert world.settle() == ["join"]
    world.write("a", "2")
    assert world.wait(40) == []
    world.write("a", "3")
    world.restart()
    assert world.wait(19) == []
    assert "b to change as well" in world.status("join").reason
    assert world.wait(2) == ["join"]


def test_a_deadline_also_starts_a_job_that_has_failed(world):
    world.job("join", reads=["a", "b"], writes=["out"], when="all", deadline_s=60)
    world.write("a", "1")
    world.write("b", "1")
    world.settle()
    world.fail("join", times=1)
    world.rerun("join")
    assert world.settle() == ["join"]
    world.write("a", "2")
    assert world.wait(59) == []
    assert world.wait(2) == ["join"]


def test_a_used_dataset_starts_nothing(world):
    world.job("price", reads=["orders"], uses=["rates"], writes=["priced"])
    world.write("orders", "1")
    assert world.settle() == []
    world.write("rates", "1")
    assert world.settle() == ["price"]
    world.write("rates", "2")
    assert world.settle() == []


def test_a_rerun_lists_a_no_replay_job_and_run_starts_it(world):
    chain(world, "report", "email", no_replay=True)
    world.programs["report"].does = constant
    request = world.rerun("report")
    assert world.settle() == ["report"]
    assert [(job.job, job.skipped) for job in world.store.answers[request].leftovers] == [
        ("email", True)
    ]
    world.run("email")
    assert world.settle() == ["email"]


def test_one_rerun_recovers_the_chain(world):
    chain(world, "a", "b", "c")
    world.fail("a")
    world.write("raw", "second")
    assert world.settle() == ["a"]
    assert world.status("c").remedy == "sched rerun a"
    world.fix("a")
    request = world.rerun("a")
    assert world.settle() == ["a", "b", "c"]
    assert world.store.answers[request].verdict == "done"


def test_a_rerun_of_a_paused_job_that_had_failed_does_not_claim_success(world):
    chain(world, "a")
    world.fail("a")
    world.write("raw", "second")
    world.settle()
    world.pause("a")
    request = world.rerun("a")
    assert world.settle() == []
    assert world.store.answers[request].verdict == "failed"


def test_a_job_that_was_blocked_waits_for_the_change_that_is_on_its_way():
    world = World(slots=1)
    world.job("a", reads=["raw"], writes=["a"], priority=1)
    world.job("b", reads=["a"], writes=["b"])
    world.job("c", reads=["b"], writes=["c"])
    world.write("raw", "1")
    assert world.wait(1.5) == ["a", "b"]
    world.fail("a", times=1)
    world.write("raw", "2")
    assert world.settle() == ["a"]
    world.write("raw", "3")
    assert world.settle() == ["a", "b", "c"]


def test_accepting_a_failure_lets_its_readers_go_on(world):
    chain(world, "a", "b")
    world.fail("a")
    world.write("raw", "second")
    assert world.settle() == ["a"]
    world.accept("a")
    assert world.settle() == ["b"]


def test_a_deleted_output_is_rebuilt_only_when_needed(world):
    chain(world, "clean")
    world.job("join", reads=["clean", "other"], writes=["out"])
    world.write("other", "1")
    assert world.settle() == ["join"]
    world.delete("clean")
    assert world.settle() == []
    world.write("other", "2")
    assert world.settle() == ["clean", "join"]


def test_a_rebuild_reaches_up_through_several_deleted_outputs(world):
    chain(world, "a", "b", "c")
    world.delete("a")
    world.delete("b")
    assert world.settle() == []
    world.rerun("c")
    assert world.settle() == ["a", "b", "c"]


def test_a_deleted_file_is_not_blamed_on_a_job_that_shares_its_folder(world):
    world.job("maker", reads=["raw"], writes=["shared/file"])
    world.job("neighbour", reads=["raw"], writes=["shared/"])
    world.job("reader", reads=["shared/file"])
    world.write("raw", "1")
    world.settle()
    world.delete("shared/file")
    world.settle()
    world.rerun("reader")
    assert world.settle() == ["maker", "reader"]
    assert world.status("neighbour").state == "ok"


def test_retries_back_off_and_then_stop(world):
    world.job("flaky", reads=["raw"], writes=["out"], retries=3, retry_delay_s=10)
    world.fail("flaky")
    world.write("raw", "1")
    assert world.settle() == ["flaky"] * 4
    runs = runs_of(world, "flaky")
    waits = [after.started_at - before.ended_at for before, after in pairwise(runs)]
    assert waits == pytest.approx([10, 20, 40])
    assert world.status("flaky").state == "failed"


def test_a_higher_priority_goes_first():
    world = World(slots=1)
    for name, priority in {"usual": 0, "urgent": 5, "idle": -5}.items():
        world.job(name, reads=["raw"], priority=priority)
    world.write("raw", "1")
    assert world.settle() == ["urgent", "usual", "idle"]


def test_a_full_pool_holds_up_only_its_own_jobs(world):
    world.job("load", reads=["raw"], pool="database", priority=2)
    world.job("index", reads=["raw"], pool="database", priority=1)
    world.job("plot", reads=["raw"])
    world.write("raw", "1")
    assert world.wait(0.5) == ["load", "plot"]
    assert "pool database" in world.status("index").reason
    assert world.settle() == ["index"]


def test_a_stream_is_restarted_with_backoff_and_takes_no_slot():
    world = World(slots=1)
    world.job("tail", writes=["kafka://lines"], streaming=True, retry_delay_s=2)
    world.job("batch", reads=["raw"])
    world.write("raw", "1")
    assert world.wait(0.5) == ["tail", "batch"]
    assert world.wait(20) == ["tail"] * 3
    waits = [b.started_at - a.ended_at for a, b in pairwise(runs_of(world, "tail"))]
    assert waits == pytest.approx([2, 4, 8])


@pytest.mark.parametrize(("atomic", "started"), [(True, ["write"]), (False, [])])
def test_only_an_atomic_writer_does_not_wait_for_readers(world, atomic, started):
    world.job("write", reads=["raw"], writes=["out"], atomic=atomic)
    world.job("read", reads=["out"], takes_s=60)
    world.write("raw", "1")
    assert world.wait(5) == ["write", "read"]
    world.write("raw", "2")
    assert world.wait(5) == started


def test_a_job_is_not_started_by_its_own_write_into_a_folder_that_it_reads(world):
    world.job("index", reads=["site/"], writes=["site/index"])
    world.write("site/page", "1")
    assert world.settle() == ["index"]
    world.write("site/page", "2")
    assert world.wait(0.5) == ["index"]
    world.write("site/another", "1")
    assert world.settle() == ["index"]


def test_withdrawing_cancels_only_what_nobody_else_wants():
    world = World(autonomous=False)
    world.job("mine", reads=["raw"], writes=["a"], takes_s=10)
    world.job("ours", reads=["raw"], writes=["b"], takes_s=10)
    world.write("raw", "1")
    request = world.run("mine", "ours")
    world.run("ours")
    world.wait(1)
    world.withdraw(request)
    assert world.settle() == []
    endings = {command.name: command.ending for command in world.commands.values()}
    assert endings == {"mine": "cancelled", "ours": "succeeded"}


def test_a_request_survives_a_crash_and_repeats_nothing(world):
    chain(world, "a", "b", "c")
    request = world.rerun("a", force=True)
    assert world.wait(1.5) == ["a", "b"]
    world.crash()
    assert world.wait(60) == []
    world.restart()
    assert world.settle() == ["c"]
    assert world.store.answers[request].verdict == "done"


def test_a_line_of_joins_on_a_restless_source_still_reaches_its_end(world):
    world.job("step0", reads=["raw"], writes=["step0"])
    for step in range(1, 7):
        world.job(f"step{step}", reads=["raw", f"step{step - 1}"], writes=[f"step{step}"])
    for beat in range(200):
        world.after(beat * 0.3, lambda beat=beat: world.write("raw", str(beat)))
    assert "step6" in world.wait(20)
    world.settle()
    first, *_, last = runs_of(world, "step6")
    assert (first.run.mixed, last.run.mixed) == (True, False)


def test_a_branch_behind_a_used_dataset_does_not_make_a_join_mixed(world):
    world.job("slow", reads=["raw"], writes=["rates"], takes_s=10)
    world.job("price", reads=["orders"], uses=["rates"], writes=["priced"])
    world.job("join", reads=["raw", "priced"], writes=["out"])
    world.write("orders", "1")
    for content in ("1", "2"):
        world.write("raw", content)
        world.settle()
    assert [command.run.mixed for command in runs_of(world, "join")] == [False, False]


def test_a_join_is_mixed_while_a_branch_catches_up_behind_a_manual_job(world):
    world.job("slow", reads=["raw"], writes=["a"], takes_s=10)
    world.job("approve", reads=["a"], writes=["b"], when="manual")
    world.job("join", reads=["raw", "b"], writes=["out"])
    world.write("raw", "1")
    world.run("join")
    world.settle()
    world.write("raw", "2")
    world.settle()
    assert [command.run.mixed for command in runs_of(world, "join")] == [False, True]


def long_chain(world, size):
    world.job("0", reads=["raw"], writes=["0"])
    for step in range(1, size):
        world.job(str(step), reads=[str(step - 1)], writes=[str(step)])


def wide_join(world, size):
    for branch in range(size):
        world.job(str(branch), reads=[f"raw{branch or ''}"], writes=[f"parts/{branch}"])
        world.write(f"raw{branch or ''}", "first")
    world.job("join", reads=["parts/"], writes=["out"])


@pytest.mark.parametrize("build", [long_chain, wide_join])
def test_decisions_per_run_do_not_grow_with_the_graph(monkeypatch, build):
    def decisions_per_run(size):
        world = World()
        build(world, size)
        world.write("raw", "first")
        world.settle()
        with monkeypatch.context() as patch:
            patch.setattr(decisions, "decide", decide := Mock(wraps=decisions.decide))
            world.write("raw", "second")
            runs = world.wait(2 * size)
        return decide.call_count / len(runs)

    assert decisions_per_run(60) <= decisions_per_run(10) * 1.1
