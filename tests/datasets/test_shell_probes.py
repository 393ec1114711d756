import psutil
import pytest

from scheduler.datasets import limits
from tests.datasets.polling import Poller, eventually


def probe(command, text="kafka://orders", root="/"):
    return Poller(text, probe=command, root=root)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_one_value_stands_for_the_whole_dataset(tmp_path):
    poller = probe("cat offset", root=tmp_path)
    (tmp_path / "offset").write_text("1\n")
    assert list(poller.read()) == [""]
    assert not poller.changed()
    (tmp_path / "offset").write_text("2\n")
    assert poller.changed() == {""}


def test_each_partition_has_its_own_value_however_the_lines_are_written(tmp_path):
    poller = probe("cat lines", "hive://t/*", tmp_path)
    (tmp_path / "lines").write_bytes(b"a\t1\nb\t2\nc\t\n")
    assert set(poller.read()) == {"a", "b", "c"}
    (tmp_path / "lines").write_bytes(b"\xef\xbb\xbfc\t\r\n\r\nb\t3\r\na\t1")
    assert poller.changed() == {"b"}


def test_chatter_among_partitions_is_an_error():
    assert "no tab" in probe(r"printf 'Connected\na\t1\n'", "hive://t/*").error()


def test_no_output_means_that_nothing_exists():
    assert probe("echo").read() == {}


def test_a_probe_gets_its_dataset_and_none_of_our_settings(monkeypatch):
    monkeypatch.setenv("SCHED_TOKEN", "hunter2")
    assert list(probe(r"env | grep ^SCHED_ | sed 's/$/\t1/'").read()) == [
        "SCHED_DATASET=kafka://orders"
    ]


def test_a_failure_anywhere_in_a_pipe_gives_the_last_complaint():
    error = probe("(echo first >&2; echo last >&2; exit 3) | cat").error()
    assert error == "the probe exited with 3: last"


def test_passwords_and_variables_that_the_command_names_are_masked(monkeypatch):
    monkeypatch.setenv("PGPASSWORD", "hunter2")
    monkeypatch.setenv("LOGIN", "open  sesame")
    error = probe('echo "$(printenv PGPASSWORD) and ${LOGIN}" >&2; false').error()
    assert error.endswith(": *** and ***")


def test_a_timeout_kills_all_that_the_probe_started(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "TIMEOUT_S", 1)
    assert "stopped after 1s" in probe("sleep 600 & echo $! > pid; wait", root=tmp_path).error()
    eventually(lambda: is_gone(int((tmp_path / "pid").read_text())))


def test_a_daemon_that_keeps_the_pipes_open_is_not_waited_for():
    (pid,) = probe(r"sleep 600 & printf '%s\t1' $!").read()
    psutil.Process(int(pid)).kill()


@pytest.mark.parametrize(
    ("command", "expected"), [("yes", "printed over"), (r"seq 11 | sed 's/$/\t1/'", "over 10 ")]
)
def test_output_is_bounded(monkeypatch, command, expected):
    monkeypatch.setattr(limits, "MOST_MEMBERS", 10)
    assert expected in probe(command).error()
