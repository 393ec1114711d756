"""From a crontab's text to jobs, and what their commands do when run as recorded."""

import os
import pwd
import shlex
import subprocess
from pathlib import Path

import pytest

from scheduler.core.definitions import Definitions
from scheduler.core.errors import RefusedError
from scheduler.operations.cron import crontab
from scheduler.operations.cron.crontab_commands import name_for
from scheduler.operations.definitions import planning
from scheduler.operations.workspace import Workspace


class Importer:
    def __init__(self, folder):
        self.home = folder / "home"
        self.home.mkdir()
        self.workspace = Workspace(folder / "work", folder / "work")

    def read(self, text, path="jobs.cron", **how):
        content = text if isinstance(text, bytes) else f"{text}\n".encode()
        draft, self.report = crontab.read(self.workspace, content, Path(path), **how)
        plan = planning.plan(self.workspace, draft, Definitions())
        return [definition.job for definition in plan.after.jobs.values()]

    def run(self, text):
        """What each job prints."""
        return [
            subprocess.run(
                [*shlex.split(job.shell), "-c", job.command],
                cwd=self.workspace.root / job.cwd,
                env=job.env,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                check=True,
            ).stdout
            for job in self.read(text)
        ]


@pytest.fixture
def importer(tmp_path, monkeypatch):
    made = Importer(tmp_path.resolve())
    monkeypatch.setenv("HOME", str(made.home))
    monkeypatch.setenv("LOGNAME", "mina")
    return made


@pytest.fixture
def users(monkeypatch):
    homes = {"root": "/", "etl": "/usr", "sync": "/bin", "nobody": "/nonexistent"}
    monkeypatch.setattr(
        pwd, "getpwnam", lambda name: pwd.struct_passwd((name, "", 1, 1, "", homes[name], ""))
    )


def test_a_command_gets_crons_shell_path_home_and_folder(importer):
    printed = importer.run('LOGNAME=other\n@daily echo "$0 $SHELL $PATH $LOGNAME $HOME $(pwd)"')
    assert printed == [f"/bin/sh /bin/sh /usr/bin:/bin mina {importer.home} {importer.home}\n"]


def test_a_failure_part_way_does_not_end_the_command(importer):
    assert importer.run("SHELL=/bin/bash\n@daily false; echo $0; false | true") == ["/bin/bash\n"]


def test_variables_hold_only_for_the_lines_below_them(importer):
    line = '@daily echo "$A" $(pwd)'
    printed = importer.run(f"{line}\nA=1\n{line}\nA=2\nHOME=/\n{line}")
    assert printed == [f" {importer.home}\n", f"1 {importer.home}\n", "2 /\n"]


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("  A = two words  ", "two words"),
        ('A=" padded "', " padded "),
        ("'A'='say \"hi\"'", 'say "hi"'),
        ('A=""', ""),
        ("A=$HOME/bin:~", "$HOME/bin:~"),
        ("A=50% # of b=c", "50% # of b=c"),
    ],
)
def test_a_value_is_unquoted_and_never_expanded(importer, setting, value):
    assert importer.run(f'{setting}\n@daily echo "[$A]"') == [f"[{value}]\n"]


@pytest.mark.parametrize(
    ("command", "printed"),
    [
        (r"echo 100\%", "100%\n"),
        ("cat%one%%two", "one\n\ntwo\n"),
        ("cat%one%", "one\n"),
        ("cat%", ""),
        (r"cat%5\% \n \\ 한글", "5% \\n \\\\ 한글\n"),
        ("""cat%$(echo no) `echo no` $HOME ' " ;""", """$(echo no) `echo no` $HOME ' " ;\n"""),
        ("read a; read b; echo $b $a # swap%x%y", "y x\n"),
        (r"printf '\%s' 'a\\b\c'", r"a\b\c"),
    ],
)
def test_text_after_a_percent_sign_is_standard_input(importer, command, printed):
    assert importer.run(f"@daily {command}") == [printed]


def test_a_command_with_input_keeps_its_shell_and_exit_code(importer):
    assert importer.run("SHELL=/bin/bash\n@daily echo $0%unread") == ["/bin/bash\n"]
    with pytest.raises(subprocess.CalledProcessError, match="status 3"):
        importer.run("@daily exit 3%unread")


def test_an_unescaped_date_format_is_pointed_out(importer):
    importer.read("@daily tar cf a-$(date +%F).tar a")
    assert "line 1" in importer.report.notes[0]


def test_cron_tz_sets_the_zone_and_a_wrong_one_holds_back_its_lines(importer):
    jobs = importer.read("CRON_TZ=Asia/Seoul\n@daily a\nCRON_TZ=Asia/Tokio\n@daily b")
    assert [job.timezone for job in jobs] == ["Asia/Seoul"]
    assert [(p.line, "Asia/Tokyo" in p.error) for p in importer.report.problems] == [(4, True)]


@pytest.mark.parametrize(
    ("above", "description"),
    [
        ("# Load the\n# payments", "Load the payments"),
        ("# Title\n#\n#### Backup ####\n#-----", "Backup"),
        ("# Far above\n", ""),
        ("# About the variable\nA=1", ""),
        ("# The old way\n#0 1 * * * old.sh", ""),
        ("# @daily old.sh\n# The new way", "The new way"),
        ("# DB_PASSWORD=hunter2", ""),
        ("# Edit this file to introduce tasks\n# m h  dom mon dow   command", ""),
        ("# m h  dom mon dow   command\n# Backup", "Backup"),
        ("# |  |  |  |  |\n# *  *  *  *  * user-name command to be executed", ""),
        ("# 5 minutes after the feed has come in", "5 minutes after the feed has come in"),
    ],
)
def test_the_comment_directly_above_is_the_description(importer, above, description):
    assert [job.description for job in importer.read(f"{above}\n@daily a\n@daily b")] == [
        description,
        "",
    ]


def test_a_file_from_windows_reads_the_same(importer):
    text = "\ufeff# 결제 집계\r\nA=1\r\n# 매일 새벽\r\n0\t2\t*\t*\t*\techo  hi"
    [job] = importer.read(text.encode())
    assert (job.cron, job.command, job.env["A"]) == ("0 2 * * *", "echo  hi", "1")
    assert job.description == "매일 새벽"
    assert "no newline" in importer.report.notes[0]


def test_another_encoding_costs_a_comment_but_is_never_run(importer):
    jobs = importer.read("# 결제\n@daily a\n@daily echo 결제\n".encode("euc-kr"))
    assert [job.command for job in jobs] == ["a"]
    assert [problem.line for problem in importer.report.problems] == [3]
    with pytest.raises(RefusedError, match="not UTF-8"):
        importer.read("@daily a\n".encode("utf-16"))


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("/opt/etl/load_payments.sh >> /var/log/x.log 2>&1", "load_payments"),
        ("cd /srv && . venv/bin/activate && python3 -u etl/payers.py --all", "payers"),
        ("A=1 nice -n 10 flock -n /tmp/x.lock timeout 1h $HOME/bin/sync-crm", "sync-crm"),
        ("sudo -u etl bash -lc 'cd /srv; ./집계.sh'", "집계"),
        ("test -x /usr/sbin/anacron || { cd / && run-parts -v /etc/cron.daily; }", "cron.daily"),
        ("python -m reports.daily", "reports.daily"),
        ("python -c 'print(1)'", "python"),
        ("java -jar /opt/billing.jar", "billing"),
        ("mail -s hi joe%Joe,%hello", "mail"),
        ("> /var/log/big.log", "cron-job"),
    ],
)
def test_a_job_is_named_after_what_does_the_work(command, name):
    assert name_for(command, ()) == name


@pytest.mark.usefixtures("users")
@pytest.mark.parametrize(
    ("path", "lines", "owners"),
    [
        ("jobs", ["root a", "etl b"], ["root", "etl"]),
        ("jobs", ["root a", "deploy /opt/b"], ["root", "deploy"]),
        ("jobs", ["php /srv/a.php"], ["mina"]),
        ("jobs", ["sync -f /data"], ["mina"]),
        ("jobs", ["cd /srv && ./a", "source /srv/env; b", "exec /opt/c"], ["mina"] * 3),
        ("jobs", ["sync /data", "./a"], ["mina", "mina"]),
        ("cron.d/jobs", ["deploy b"], ["deploy"]),
        ("etc/crontab", ["deploy b"], ["deploy"]),
        ("spool/cron/crontabs/etl", ["root a"], ["etl"]),
    ],
)
def test_a_user_column_is_told_from_path_and_content(importer, path, lines, owners):
    jobs = importer.read("\n".join(f"@daily {line}" for line in lines), path)
    assert [job.owner for job in jobs] == owners


@pytest.mark.usefixtures("users")
@pytest.mark.parametrize("text", ["root a\n@daily ./b c", "sync /data", "deploy /opt/b"])
def test_a_doubt_about_the_user_column_is_for_the_user_to_settle(importer, text):
    with pytest.raises(RefusedError, match=r"jobs.cron: .*line 1.*--system.*--user"):
        importer.read(f"@daily {text}")
    assert importer.read(f"@daily {text}", system=False)[0].owner == "mina"
    assert importer.read(f"@daily {text}", system=True)[0].owner == text.split()[0]


@pytest.mark.usefixtures("users")
def test_a_system_job_runs_in_its_users_home_if_that_can_be_entered(importer):
    line = "echo $LOGNAME $HOME $(pwd)"
    printed = importer.run(f"@daily etl {line}\n@daily nobody {line}")
    assert printed == [f"etl /usr {os.path.realpath('/usr')}\n", "nobody /nonexistent /\n"]
    assert "whoever runs sched" in importer.report.notes[0]
