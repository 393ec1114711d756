from tests.project import gate
from tests.remote.stories import dataset, diary, reader, reason, replace, run, until_ran

DAYS = "db://hive/dw.pay/ymd={date:%Y%m%d}"


def test_each_line_of_a_day_counts_and_the_whole_table_changes_with_it(project):
    project.write("listing", "ymd=20270104/shop=a\t1\nymd=20270104/shop=b\t1\nymd=20270105\t1\n")
    project.define(
        {"daily": reader(DAYS), "whole": reader("db://hive/dw.pay")},
        datasets={DAYS: {"probe": "cat listing"}},
    )
    assert run(project) == ["daily 2027-01-04", "daily 2027-01-05", "whole"]
    project.write("listing", "ymd=20270104/shop=a\t2\nymd=20270104/shop=b\t1\nymd=20270105\t1\n")
    assert run(project) == ["daily 2027-01-04", "whole"]


def test_bare_partitions_arrive_and_notify_reruns_only_the_one_that_it_names(project):
    project.write("listing", "partition\nymd=20270104\nymd=20270105\n")
    project.define({"daily": reader(DAYS)}, datasets={DAYS: {"probe": "cat listing"}})
    assert run(project) == ["daily 2027-01-04", "daily 2027-01-05"]
    project.write("listing", "ymd=20270104\nymd=20270105\nymd=20270106\n")
    project.sched("notify", "db://hive/dw.pay")
    project.sched("notify", DAYS, "--partition", "2027-01-04")
    assert run(project) == ["daily 2027-01-04", "daily 2027-01-06"]


def test_a_written_day_stops_early_if_its_probe_is_unchanged_and_else_goes_on(project):
    project.write("listing", "20270104\t1\n")
    project.define(
        {"load": reader("in/{date}", outputs=[DAYS]), "daily": reader(DAYS)},
        datasets={DAYS: {"probe": "cat listing"}},
    )
    for text in ("1", "22"):
        project.write("in/2027-01-04", text)
        project.write("in/2027-01-05", text)  # a day without rows, which the probe does not list
        ran = run(project)
    assert ran == ["daily 2027-01-05", "load 2027-01-04", "load 2027-01-05"]


def test_a_failing_probe_is_an_error_and_never_a_change(project):
    project.write("offset", "1")
    project.define(
        {"report": reader("kafka://orders")},
        datasets={"kafka://orders": {"probe": "cat offset", "poll": "0.1s"}},
    )
    project.up("--no-web")
    until_ran(project, "report")
    (project.root / "offset").unlink()
    project.until(lambda: "the probe exited with 1: cat: offset" in reason(project, "report"))
    assert dataset(project, "kafka://orders")["state"] == "unreadable"
    assert "exited with 1" in project.sched("status").stdout
    assert "exited with 1" in project.sched("show", "kafka://orders").stdout

    replace(project, "offset", "1")
    project.until(lambda: project.states() == {"report": "ok"})
    assert diary(project) == ["report"]
    polls = [event["kind"] for event in project.json("events") if event["kind"].startswith("poll")]
    assert polls == ["poll.failed", "poll.recovered"]
    replace(project, "offset", "2")
    until_ran(project, "report", "report")


def test_hanging_probes_hold_up_no_other_poll_and_end_with_the_scheduler(project):
    hang = "echo $$ > .probe{}.reached; sleep 600"
    hanging = {f"kafka://stuck{n}": {"probe": hang.format(n)} for n in range(17)}
    project.define(
        {"stuck": reader(*hanging), "report": reader("kafka://orders")},
        datasets=hanging | {"kafka://orders": {"probe": "echo 1"}},
    )
    up = project.up("--no-web")
    probes = [project.reach(f"probe{n}") for n in range(17)]
    until_ran(project, "report")
    assert all(probe.is_running() for probe in probes)
    project.sched("down")
    project.until(lambda: up.poll() is not None, timeout_s=15)  # a probe's own limit is 30 s
    for probe in probes:
        project.until_gone(probe)


def test_changes_made_while_nothing_ran_merge_though_the_poll_is_slow(project):
    project.open("probe")
    project.write("in", "1")
    project.write("offset", "1")
    project.define(
        {"report": reader("in", "kafka://orders")},
        datasets={"kafka://orders": {"probe": f"{gate('probe')}; cat offset"}},
    )
    assert run(project) == ["report"]
    (project.root / ".probe.open").unlink()
    project.write("in", "22")
    project.write("offset", "2")
    project.up("--no-web")
    project.until(lambda: "being polled" in reason(project, "report"))
    project.open("probe")
    until_ran(project, "report", "report")
    assert run(project) == []


def test_a_poll_that_a_run_overtook_is_no_outside_change(project):
    project.write("value", "old")
    # Once it is armed, one poll stalls between reading the value and giving it.
    probe = f"cat value; if rm armed 2> /dev/null; then {gate('probe')}; fi"
    project.define(
        {
            "load": reader("in", then=f"{gate('load')}; echo new > value", outputs=["db://dw/t"]),
            "report": reader("db://dw/t"),
        },
        datasets={"db://dw/t": {"probe": probe, "poll": "0.1s"}},
    )
    project.up("--no-web")
    until_ran(project, "report")
    project.write("in", "1")
    project.reach("load")
    project.write("armed", "")
    project.reach("probe")
    project.open("load")
    until_ran(project, "report", "load", "report")
    project.open("probe")
    assert run(project) == []
    assert dataset(project, "db://dw/t")["version"] == 2
