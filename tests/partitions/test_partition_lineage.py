"""What is said of one partition: its lineage, and why it has no task yet."""


def copy(source, target):
    return {"command": 'cat $SCHED_INPUT > "$SCHED_OUTPUT"', "inputs": source, "outputs": target}


def test_a_partitions_lineage_names_just_the_tasks_that_it_touches(project):
    for day in range(1, 5):
        project.write(f"raw/2026-03-0{day}", str(day))
    project.define(
        {
            "day": copy("raw/{date}", "day/{date}"),
            "pair": copy("day/{date-1..date}", "pair/{date}"),
            "all": copy("pair/{date}", "all.txt"),
        }
    )
    project.sched("run")

    def jobs(*arguments):
        nodes = project.json("lineage", *arguments)["nodes"]
        return [node["name"] for node in nodes if node["kind"] == "job"]

    below = ["all", "day[2026-03-02]", "pair[2026-03-02]", "pair[2026-03-03]"]
    assert jobs("day", "--partition", "2026-03-02", "--down") == below
    above = ["day[2026-03-03]", "day[2026-03-04]", "pair[2026-03-04]"]
    assert jobs("pair", "--partition", "2026-03-04", "--up") == above
    assert "raw/2026-03-03" in project.sched("lineage", "pair", "--partition", "2026-03-04").stdout


def test_a_run_says_which_new_partition_still_lacks_its_marker(project):
    project.write("raw/2026-03-01/a", "a")
    project.write("raw/2026-03-01/_SUCCESS", "")
    project.write("raw/2026-03-02/a", "a")
    job = {"command": ":", "inputs": "raw/{date}/"}
    project.define({"load": job}, datasets={"raw/{date}/": {"done_file": "_SUCCESS"}})
    assert "raw/2026-03-02/: its marker _SUCCESS is not there yet" in project.sched("run").stdout
    assert project.ran() == ["load"]
