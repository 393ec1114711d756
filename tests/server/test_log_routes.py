import pytest

from tests.project import gate
from tests.served import Served

ODD_NAME = "<b>한글;x/..é"
JOBS = {
    "count": {"command": r"printf '\033[36m'; seq 3000; printf 'caf\351\r\nlast'"},
    "flood": {"command": "seq 300000"},
    "silent": {"command": "true"},
    ODD_NAME: {"command": "echo '<script>'"},
    "halting": {"command": rf"printf 'a\n\355\225'; {gate('half')}; printf '\234\n'"},
    "days": {
        "command": 'grep good "$SCHED_INPUT" > "$SCHED_OUTPUT"',
        "inputs": ["raw/{date}.txt"],
        "outputs": ["days/{date}.txt"],
        "retries": 1,
        "retry_delay": "0.01s",
    },
    "copy": {
        "command": 'cp "$SCHED_INPUT" "$SCHED_OUTPUT"',
        "inputs": ["days/{date}.txt"],
        "outputs": ["copies/{date}.txt"],
    },
}


@pytest.fixture(scope="module")
def served(shared_project):
    project = shared_project
    project.env["SCHED_LOG_LIMIT"] = "1MB"
    project.define(JOBS)
    return Served(project)


def runs(served, job, count, **filters):
    """Oldest first, once there are so many."""

    def listed():
        found = [run["id"] for run in served.get("runs", job=job, **filters)]
        return len(found) >= count and found[::-1]

    return served.project.until(listed)


def log_of(served, job):
    if not served.get("runs", job=job):
        served.post("rerun", job=job)
    return f"runs/{runs(served, job, 1, state='succeeded')[0]}/log"


def texts(page):
    return [line["text"] for line in page["lines"]]


def test_a_log_opens_at_its_end_and_is_paged_both_ways(served):
    log = log_of(served, "count")
    tail = served.get(log, limit=3)
    assert texts(tail) == ["3000", "caf\ufffd", "last"]
    assert (tail["end"], tail["running"], tail["style"]) == (tail["size_bytes"], False, "\x1b[36m")
    earlier = served.get(log, before=tail["start"], limit=2)
    assert texts(earlier) == ["2998", "2999"]
    assert texts(served.get(log, offset=earlier["start"] + 2, limit=3)) == ["2998", "2999", "3000"]
    assert texts(served.get(log, before=0)) == []
    assert texts(served.get(log, offset=2**53)) == ["last"]


def test_what_the_size_limit_left_out_is_one_line(served):
    log = log_of(served, "flood")
    ((start, end),) = served.get(log)["gaps"]
    _, gap, after = served.get(log, offset=start - 1, limit=3)["lines"]
    assert (gap["gap"], gap["offset"], after["offset"]) == (True, start, end)
    assert served.get(f"{log}/search", q="299999")["offset"] > end
    assert served.get(f"{log}/search", q="150000") == {"offset": None, "resume": None}
    assert gap["text"].encode() in served.send("GET", f"{log}/download").content


def test_half_a_character_waits_for_its_other_half(served):
    served.post("rerun", job="halting")
    log = f"runs/{runs(served, 'halting', 1)[0]}/log"
    served.project.until(lambda: served.get(log)["size_bytes"] == 4)
    page = served.get(log)
    assert (texts(page), page["lines"][1]["unfinished"], page["running"]) == (["a", ""], True, True)
    served.project.open("half")
    served.project.until(lambda: not served.get(log)["running"])
    assert texts(served.get(log, offset=page["end"])) == ["한"]


def test_a_run_without_a_log_has_an_empty_one(served):
    log = log_of(served, "silent")
    assert served.get(log, offset=5)["lines"] == served.get(log, before=5)["lines"] == []
    assert served.get(f"{log}/marks") == {"marks": [], "sampled": False}
    assert served.get(f"{log}/search", q="a", backwards=True, offset=5)["offset"] is None
    assert served.send("GET", f"{log}/download").content == b""


def test_a_download_is_plain_text_under_a_harmless_name(served):
    log = log_of(served, ODD_NAME)
    reply, run = served.send("GET", f"{log}/download"), log.split("/")[1]
    assert reply.content == b"<script>\n"
    assert reply.headers["Content-Type"] == "text/plain; charset=utf-8"
    assert reply.headers["Content-Disposition"] == (
        f'attachment; filename="run-{run}.log"; '
        f"filename*=UTF-8''b-%ED%95%9C%EA%B8%80-x-%C3%A9-{run}.log"
    )


@pytest.mark.parametrize("route", ["", "/search", "/marks", "/download"])
def test_a_log_is_refused_to_a_viewer_and_for_an_unknown_run(served, route):
    served.get(log_of(served, "count") + route, role="viewer", status=403)
    assert "no run 999" in served.get(f"runs/999/log{route}", status=404)["error"]


def test_a_page_goes_one_way(served):
    refusal = served.get(log_of(served, "count"), offset=1, before=9, status=400)
    assert "one of them" in refusal["error"]


def test_a_run_knows_its_attempts_its_last_success_and_what_it_caused(served):
    served.project.write("raw/2027-01-01.txt", "good\n")
    (copied,) = runs(served, "copy", 1, state="succeeded")
    served.project.write("raw/2027-01-02.txt", "good\n")
    runs(served, "copy", 2, state="succeeded")
    served.project.write("raw/2027-01-01.txt", "bad\n")
    runs(served, "days", 2, state="failed")
    first, second, failed, retried = runs(served, "days", 4)

    def relatives(run):
        return served.get(f"runs/{run}/relatives", role="viewer")

    assert [relatives(run)["last_success"] for run in (first, second, retried)] == [
        *(None, first, first)
    ]
    assert relatives(failed)["attempts"] == relatives(retried)["attempts"] == [failed, retried]
    assert (relatives(failed)["previous"], relatives(failed)["next"]) == (second, retried)
    assert (relatives(first)["attempts"], relatives(first)["effects"]) == ([first], [copied])
    assert [cause["run"] for cause in relatives(copied)["causes"]] == [first]
