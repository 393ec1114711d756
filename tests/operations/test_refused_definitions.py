"""Each refusal gives place, cause and remedy. `office.refusal` checks that nothing was stored."""

import pytest

from scheduler.core.errors import RefusedError
from scheduler.engine.settings import load_settings
from scheduler.operations.definitions import defining
from scheduler.operations.naming import Filter
from scheduler.operations.steering import acting


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("ouputs: [a]", 'unknown field "ouputs". Did you mean "outputs"?'),
        ("retry-delay: 2s", 'Did you mean "retry_delay"?'),
        ("timeout: 5", 'timeout: "5" is not a duration. Write a number with a unit'),
        ("timeout: 0s", "leaves no time at all"),
        ("retries: -1", "from 0 to 1000"),
        ("retries: [1]", "expected text but found a list"),
        ("when: manaul", 'Did you mean "manual"?'),
        ("atomic: maybe", "neither true nor false"),
        ("pool: db", "Make it with `sched pool set db 1`"),
        ("env: [A]", "Write A=VALUE"),
        ("env: {SCHED_JOB: x}", "is reserved"),
        ("secrets: [TOKEN=hunter2]", '"TOKEN=…" is not the name'),
        ('shell: "sh \'"', "is not a program"),
        ('inputs: [""]', "name is empty"),
        ("inputs: [{a: b}]", "found a mapping"),
        ('inputs: ["a\\nb"]', "cannot name a dataset"),
        ("inputs: ['ftp://me:hunter2@host/a']", "holds a password"),
        ("inputs: ['https://host/a.csv?X-Amz-Date=1&X-Amz-Signature=hunter2']", "or signature"),
        ("outputs: [.sched/sched.db]", "lies in the store"),
        ('description: "a\\0b"', "holds a NUL"),
        ("command: again", "already given on line 4"),
        ("owner: ${{ team }}", 'there is no variable "team"'),
        ("owner: *team", "is no anchor"),
        ("owner: !team x", "is read as a YAML tag"),
        ("owner: a: b", "this is not valid YAML"),
        ("tags: " + "[" * 30 + "]" * 30, "levels deep"),
    ],
)
def test_one_bad_field_is_named_by_its_line_and_stops_the_whole_file(office, line, said):
    error = office.refusal(f"jobs:\n  good: {{command: x}}\n  bad:\n    command: x\n    {line}\n")
    assert error.startswith("jobs.yaml:5: ")
    assert said in error
    assert "hunter2" not in error


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("job: {}", ':1: there is no section "job". Did you mean "jobs"?'),
        ("- a", "the file holds a list"),
        ("jobs:\n- name: a", ':1: "jobs" holds a list. It needs a mapping'),
        ("jobs:\n  a: echo hi", ':2: job "a" holds plain text'),
        ("jobs:\n\ta: {}", ":2: this is not valid YAML"),
        ("jobs:\n  a:", ':2: job "a": it has no command'),
        ("jobs: {a: {command: ' '}}", "the command is empty"),
        ("jobs: {a//b: {command: x}}", "cannot name a job"),
        ("jobs: {a: {command: x, deadline: 1h}}", "a deadline needs `when` to be all"),
        ("jobs: {a: {command: x, inputs: f, uses: ./f}}", "both an input and in uses"),
        ("jobs: {a: {command: x, atomic: true}}", "Declare an output"),
        ("jobs: {a: {command: x}}\n---\njobs: {a: {command: y}}", "already defined at jobs.yaml:1"),
        ("datasets: {f: {settle: 1m}}\n---\ndatasets: {./f: {owner: a}}", "already defined at"),
        ("connections: {c: {dialect: hive}}\n---\nconnections: {c: {}}", "already defined at"),
        ("pools: {db: 1}\n---\npools: {db: 9}", ':3: pool "db": it is already defined as 1'),
        ("defaults: {ownr: x}\njobs: {a: {command: x}}", ':1: job "a" has an unknown field'),
        ("datasets:\n  f: {settle: soon}", ':2: dataset "f": settle: "soon" is not a duration'),
        ("pools:\n  db: 0", ':2: pool "db": "0" will not do'),
        ("#\n# 결제".encode("cp949"), ":2: the text is not UTF-8"),
        (b"PK\x03\x04\x14\x01", "this is not text"),
    ],
)
def test_a_broken_file_is_refused(office, content, said):
    error = office.refusal(content)
    assert error.startswith("jobs.yaml:")
    assert said in error


def test_a_path_with_no_job_file_is_refused(office):
    office.write("empty/notes.txt", "")
    assert "nope.yaml: No such file" in office.refusal(paths=["nope.yaml"])
    assert "has no .yaml or .yml file" in office.refusal(paths=["empty"])


def test_a_pool_needs_a_name(office):
    with pytest.raises(RefusedError, match="name is empty"):
        defining.set_pool(office.workspace, "", "1")


def test_a_cycle_through_an_existing_job_is_refused_with_its_path(office):
    office.apply("jobs: {a: {command: x, inputs: raw/, outputs: mid}}", paths=["a.yaml"])
    error = office.refusal("jobs:\n  b: {command: x, inputs: mid, outputs: raw/new.csv}")
    assert error.startswith('jobs.yaml:2: job "b": ')
    assert "a -> mid -> b -> raw/ -> a" in error


@pytest.mark.parametrize(
    "spelling",
    [
        "out/a",
        "./out//a",
        "x/../out/a",
        "ROOT/out/a",
        "file://ROOT/out/a",
        "link/a",
        "../door/out/a",
    ],
)
def test_two_writers_of_one_file_are_refused_however_it_is_spelled(office, spelling):
    (office.root / "out").mkdir()
    (office.root / "link").symlink_to("out")
    (office.root.parent / "door").symlink_to(office.root)
    office.apply("jobs: {a: {command: x, outputs: out/a}}", paths=["a.yaml"])
    path = spelling.replace("ROOT", str(office.root))
    assert "both write" in office.refusal(f"jobs: {{b: {{command: x, outputs: '{path}'}}}}")


@pytest.mark.parametrize(
    ("names", "only", "said"),
    [
        (["billing/eu/laod"], Filter(), 'Did you mean "billing/eu/load"?'),
        (["a.csv"], Filter(), 'the job that writes it, "billing/eu/load"'),
        ([], Filter(owners=("finanse",)), 'Did you mean "finance"?'),
        ([], Filter(tags=("daily", "dialy")), 'no job has the tag "dialy"'),
        ([], Filter(namespaces=("biling",)), 'Did you mean "billing"?'),
    ],
)
def test_a_misspelt_choice_of_jobs_does_not_pass_for_a_pause(office, names, only, said):
    office.apply(
        "jobs: {billing/eu/load: {command: x, outputs: a.csv, owner: finance, tags: daily}}"
    )
    with pytest.raises(RefusedError) as caught:
        acting.set_paused(office.workspace, names, only, (), paused=True)
    assert said in str(caught.value)
    right = Filter(("finance",), ("daily",), ("billing/", "billing/eu"))
    assert acting.set_paused(office.workspace, [], right, (), paused=True) == ["billing/eu/load"]


@pytest.mark.parametrize(
    ("config", "environ", "said"),
    [
        ("slot = 2", {}, 'config.toml: there is no setting "slot". Did you mean "slots"'),
        ("slots = 0", {}, 'config.toml: slots: "0" will not do'),
        ("slots 2", {}, "config.toml: .*line 1"),
        ("", {"SCHED_LOG_LIMIT": "lots"}, 'SCHED_LOG_LIMIT: "lots" is not a size'),
    ],
)
def test_a_bad_setting_is_refused_by_its_source(tmp_path, config, environ, said):
    (tmp_path / "config.toml").write_text(config)
    with pytest.raises(RefusedError, match=said):
        load_settings(tmp_path, environ)
