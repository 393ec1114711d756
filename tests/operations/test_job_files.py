import errno
import os
import unicodedata

import pytest

from scheduler.operations.definitions import job_files
from scheduler.operations.naming import Filter
from scheduler.operations.steering import acting

KOREAN = """\
# 결제 파이프라인
jobs:
  결제/집계:
    command: |
      sort 원본/결제.csv
      echo 끝
    inputs: [원본/결제.csv]
    owner: 데이터팀
"""

EVERYTHING = r"""
pools: {db: 2}
datasets:
  raw/a.csv: {owner: billing, settle: 90s, fingerprint: mtime, tags: [pii], description: "no"}
  kafka://unread:
jobs:
  full:
    command: "echo $${{ text }} 'a: b' # c\n\techo 끝 \n"
    inputs: [raw/a.csv, "raw/**/*.json", "odd/{{x}}{*}[1]?.csv", /data/x/, ./~draft]
    outputs: [out/, "../up.csv"]
    uses: [kafka://orders]
    code: [lib/]
    when: all
    deadline: 1h30m
    no_replay: true
    retries: 3
    retry_delay: 250ms
    timeout: 1d
    priority: -5
    pool: db
    cwd: work
    shell: sh -e
    env: {A: "010", B: "", C: "null"}
    secrets: [TOKEN]
    atomic: true
    owner: "yes"
    tags: ["1.10", "~"]
    type: ingest
    paused: true
  "007": {command: [printf, "%s", a b], streaming: true}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_means_the_same_however_it_was_saved(office, encoding, newline):
    office.apply(KOREAN.replace("\n", newline).encode(encoding))
    job = office.jobs["결제/집계"]
    assert job.command == "sort 원본/결제.csv\necho 끝\n"
    assert (job.inputs, job.owner) == (("원본/결제.csv",), "데이터팀")


def test_a_name_in_decomposed_letters_is_the_same_job(office):
    text = "jobs: {결제: {command: x}}"
    office.apply(text)
    assert office.apply(unicodedata.normalize("NFD", text)) == {"결제": "unchanged"}


def test_values_stay_the_text_that_was_typed(office):
    office.apply("""
        jobs:
          no:
            command: [echo, null, 010, a b]
            env: {COUNTRY: NO, VERSION: 1.10, AT: 12:30}
            inputs:
              - 2027-01-04
              -
    """)
    job = office.jobs["no"]
    assert job.command == "echo null 010 'a b'"
    assert job.env == {"COUNTRY": "NO", "VERSION": "1.10", "AT": "12:30"}
    assert job.inputs == ("2027-01-04",)


def test_a_job_overrides_defaults_and_anchors_and_adds_to_their_variables(office):
    office.apply("""
        x-slow: &slow {timeout: 1h, retries: 5}
        defaults: {owner: data, retries: 2, env: {A: a, B: b}}
        jobs:
          plain: {command: x}
          own: {<<: *slow, command: x, timeout: 2h, env: {B: mine}}
          reset: {command: x, retries: }
    """)
    plain, own, reset = office.jobs.values()
    assert (plain.owner, plain.retries, reset.retries) == ("data", 2, 0)
    assert (own.retries, own.timeout_s, own.env) == (5, 7200, {"A": "a", "B": "mine"})


def test_a_folder_gives_all_its_files_each_with_its_own_paths_and_defaults(office):
    office.write("etl/a.yaml", "defaults: {retries: 1}\njobs: {a: {command: x, outputs: a.csv}}")
    office.write("etl/deep/b.yml", "jobs: {b: {command: x, inputs: ../a.csv}}")
    office.write("etl/.github/ci.yaml", "on: push")
    assert office.apply(paths=["etl", "etl/a.yaml"]) == {"a": "added", "b": "added"}
    a, b = office.jobs.values()
    assert a.outputs == b.inputs == ("etl/a.csv",)
    assert (a.cwd, b.cwd, b.retries) == ("etl", "etl/deep", 0)


def test_variables_fill_names_and_values_and_cannot_add_structure(office):
    office.write("etl/prod.yaml", "stage: prod\nnote: 'a, b: [c] # d'")
    office.write(
        "etl/jobs.yaml",
        "jobs:\n  ${{ stage }}/load: {command: echo $${{ stage }}, tags: [${{note}}]}",
    )
    office.apply(paths=["etl"], variables="etl/prod.yaml")
    job = office.jobs["prod/load"]
    assert (job.command, job.tags) == ("echo ${{ stage }}", ("a, b: [c] # d",))


def test_pruning_removes_only_the_jobs_that_came_from_those_paths(office):
    office.apply("jobs: {a: {command: x}, b: {command: x}}", paths=["etl/a.yaml"])
    office.apply("jobs: {c: {command: x}}", paths=["etl/c.yaml"])
    office.apply("jobs: {other: {command: x}}", paths=["etl2/jobs.yaml"])
    assert office.apply("jobs: {a: {command: x}}", paths=["etl/a.yaml"]) == {"a": "unchanged"}
    assert office.apply(paths=["etl/a.yaml"], prune=True) == {"a": "unchanged", "b": "removed"}
    (office.root / "etl/c.yaml").unlink()
    office.apply(paths=["etl"], prune=True)
    assert list(office.jobs) == ["a", "other"]


def test_a_pruned_job_hands_its_output_to_another_in_one_step(office):
    office.apply("jobs: {old: {command: x, outputs: a}}")
    assert "both write a" in office.refusal("jobs: {new: {command: x, outputs: a}}")
    assert office.apply(prune=True) == {"new": "added", "old": "removed"}


def test_a_file_left_empty_by_accident_prunes_nothing(office):
    office.apply("jobs: {a: {command: x}}")
    assert "jobs.yaml: the file is empty" in office.refusal("", prune=True)
    assert office.apply("jobs: {}", prune=True) == {"a": "removed"}


def test_a_dry_run_and_a_repeat_store_nothing(office):
    empty = office.stored()
    planned = office.apply(EVERYTHING, dry_run=True)
    assert office.stored() == empty
    assert office.apply() == planned
    applied = office.stored()
    assert set(office.apply().values()) == {"unchanged"}
    assert office.stored() == applied


def test_applying_never_lifts_a_pause(office):
    office.apply("jobs: {a: {command: x}}")
    acting.set_paused(office.workspace, ["a"], Filter(), (), paused=True)
    office.apply("jobs: {a: {command: y, paused: false}}")
    assert office.workspace.definitions().jobs["a"].paused


def test_tracked_code_that_does_not_exist_is_pointed_out(office):
    office.write("lib.py", "")
    office.apply("jobs: {a: {command: x, code: [lib.py, lbi.py]}}")
    assert office.changes[0].notes == ["Its code lbi.py does not exist yet."]


@pytest.mark.parametrize("folder", [".", "etl", "etl/raw", "a/b/c", "../outside"])
def test_an_export_applies_as_no_change_wherever_it_is_written(office, folder):
    office.apply(EVERYTHING, paths=["etl/jobs.yaml"])
    exported = job_files.to_yaml(job_files.export(office.workspace, folder, Filter()))
    actions = office.apply(exported.encode(), paths=[f"{folder}/exported.yaml"])
    names = ["full", "007", "etl/raw/a.csv", "kafka://unread", "db"]
    assert actions == dict.fromkeys(names, "unchanged")


def test_files_may_share_a_definition_that_they_agree_on(office):
    shared = "datasets: {f: {settle: 1m}}\nconnections: {c: {}}\npools: {db: 1}\n"
    office.apply(f"{shared}---\n{shared}")
    assert sorted(change.name for change in office.changes) == ["c", "db", "f"]


def test_a_folder_that_cannot_be_read_does_not_have_its_jobs_pruned(office, monkeypatch):
    office.write("jobs/a.yaml", "jobs: {a: {command: x}}")
    office.write("jobs/locked/b.yaml", "jobs: {b: {command: x}}")
    office.apply(paths=["jobs"])
    scandir = os.scandir

    def as_another_user(path):  # permissions would not stop root
        if str(path).endswith("locked"):
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", as_another_user)
    assert "locked: Permission denied" in office.refusal(paths=["jobs"], prune=True)
