import json


def test_a_job_is_registered_replaced_and_amended(project):
    first = project.sched("register", "a", "-o", "a.txt", "--retries", "2", "--", "echo 1 > a.txt")
    assert "Made a new workspace" in first.stderr
    again = project.sched("register", "a", "-o", "a.txt", "--env", "A=1", "--", "echo", "x; y")
    assert "command: echo 1 > a.txt -> echo 'x; y'" in again.stdout
    assert "retries: 2 -> 0" in again.stdout
    project.sched("pool", "set", "db", "2")
    project.sched("set", "a", "--pool", "db", "--env", "B=2", "--unset", "outputs")
    (job,) = project.json("jobs")
    assert (job["command"], job["outputs"], job["cron"]) == ("echo 'x; y'", [], None)
    assert (job["pool"], job["env"]) == ("db", {"A": "1", "B": "2"})


def test_a_stray_word_never_becomes_the_command(chain):
    before = chain.json("jobs")
    expanded = chain.sched("register", "x", "-i", "a.csv", "b.csv", "--", "true", code=2)
    assert '"b.csv" belongs to no option' in expanded.stderr
    chain.sched("set", "clean", "retries", "3", code=2)
    assert chain.json("jobs") == before


def test_a_refused_first_job_leaves_no_workspace(project):
    refused = project.sched("register", "a", "--timeout", "5", "--", "true", code=2)
    assert 'job "a": timeout: "5" is not a duration' in refused.stderr
    assert "sched init" in project.sched("status", code=2).stderr
    assert list(project.root.iterdir()) == []


def test_a_renamed_job_keeps_its_history_and_so_does_a_removed_one(chain):
    chain.sched("run")
    chain.sched("rename", "clean", "data/clean")
    assert chain.json("run")["runs"] == []
    chain.sched("unregister", "report", "reprot", code=2)
    chain.sched("unregister", "report")
    assert chain.states() == {"data/clean": "ok", "eu/sum": "ok"}
    assert chain.ran() == ["data/clean", "eu/sum", "report"]


def test_an_export_rebuilds_the_definitions_elsewhere(chain, make_project):
    chain.sched("dataset", "set", "raw.csv", "--owner", "데이터팀", "--settle", "30s")
    exported = chain.sched("export").stdout
    assert "데이터팀" in exported
    other = make_project("other")
    other.write("jobs.yaml", exported)
    other.sched("init")
    other.sched("apply", "jobs.yaml")
    assert other.sched("export").stdout == exported


def test_applying_with_variables_can_be_rehearsed_and_prunes(chain):
    chain.write("vars.yaml", "name: fresh")
    chain.write(".jobs.yaml", json.dumps({"jobs": {"${{ name }}": {"command": "true"}}}))
    apply = ("apply", ".jobs.yaml", "--vars", "vars.yaml", "--prune")
    assert "nothing is stored: 1 added, 3 removed" in chain.sched(*apply, "--dry-run").stdout
    assert [change["action"] for change in chain.json(*apply)] == ["added", *["removed"] * 3]
