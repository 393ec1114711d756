import posixpath
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scheduler.core.scripts import scripts_in


def cases(table):
    """Run a test for each command, with the space-separated paths that it should give."""
    rows = [(command, tuple(paths.split())) for command, paths in table.items()]
    return pytest.mark.parametrize(("command", "expected"), rows, ids=list(table))


@cases(
    {
        "./etl/x.sh data.csv": "etl/x.sh",
        "bin/tool": "bin/tool",
        "/opt/etl/../x.sh": "/opt/x.sh",
        "source env.sh; . ./more.sh data.csv": "env.sh more.sh",
        "./b.sh; ./a.sh; sh b.sh": "b.sh a.sh",
        ".venv/bin/python3.12 x.py": "x.py",
        "/usr/bin/env bash x.sh": "x.sh",
        "/usr/bin/sort data.csv": "",
    }
)
def test_executed_and_sourced_files_are_scripts_but_installed_programs_are_not(command, expected):
    assert scripts_in(command) == expected


@cases(
    {
        "python -u x.py data.csv": "x.py",
        "python -W ignore -X dev x.py -m other": "x.py",
        "python -um pkg.mod -c data.ini": "pkg/mod.py pkg/mod/__main__.py",
        "python < x.py": "x.py",
        "python - data.csv < x.py": "x.py",
        "bash -euo pipefail x.sh": "x.sh",
        "bash -s data.csv < x.sh": "x.sh",
        "bash -ec 'python x.py; sh -c \"./y.sh\"' data.csv": "x.py y.sh",
        'bash -c "python x.py $DAY"': "x.py",
        'eval "$(cat x.sh)"': "x.sh",
        "node -r ./setup.js x.js data.json": "setup.js x.js",
        "ruby -I lib x.rb": "x.rb",
        "perl -MData::Dumper -w x.pl": "x.pl",
        "Rscript --vanilla x.R": "x.R",
        "php -d memory_limit=1G x.php": "x.php",
        "julia --project=. -t 4 x.jl": "x.jl",
        "awk -F, -v n=1 -f lib.awk -f x.awk data.csv": "lib.awk x.awk",
        "sed -nf x.sed data.csv": "x.sed",
        "jq -r --from-file x.jq data.json": "x.jq",
        "java -Xmx2g -Dmode=fast -jar x.jar data.csv": "x.jar",
        "spark-submit --master yarn --files data.csv x.py more.csv": "x.py",
    }
)
def test_an_interpreter_is_handed_code(command, expected):
    assert scripts_in(command) == expected


@cases(
    {
        "psql -h db -f a.sql --file=b.sql -o out.txt": "a.sql b.sql",
        'psql "$URL" -1qf q.sql': "q.sql",
        "psql -f - < q.sql": "q.sql",
        r"psql -c '\i q.sql'": "q.sql",
        'psql -c "$(cat q.sql)"': "q.sql",
        'psql -c "$(< q.sql)"': "q.sql",
        'psql -c "begin; `cat q.sql`; commit"': "q.sql",
        "psql -f <(envsubst < q.sql)": "q.sql",
        "cat a.sql b.sql |\n  psql": "a.sql b.sql",
        "cat q.sql | sed s/DAY/1/ | psql": "q.sql",
        "sqlite3 -csv db < q.sql > out.csv": "q.sql",
        'sqlite3 db ".import data.csv t" ".read q.sql"': "q.sql",
        "sqlite3 -init setup.sql -cmd '.timeout 5' db < q.sql": "setup.sql q.sql",
        "duckdb -csv db -c '.read a.sql' -f b.sql": "a.sql b.sql",
        "mysql -uroot -psecret db < q.sql": "q.sql",
        "mysql -e 'source q.sql;'": "q.sql",
        "hive -hiveconf day=1 -f q.hql": "q.hql",
        "beeline -u jdbc:hive2://db -i setup.sql -f q.sql": "setup.sql q.sql",
        "spark-sql --conf a=b -f q.sql": "q.sql",
    }
)
def test_a_sql_client_is_handed_code(command, expected):
    assert scripts_in(command) == expected


@pytest.mark.parametrize(
    "wrapper",
    [
        "A=1 B=data/b.csv",
        "env -u HOME A=data/a.csv",
        "time -o logs/time.txt nice -n 5",
        "timeout -s KILL 5m",
        "exec nohup",
        "sudo -u etl --",
        "xargs -a data/list.txt -I{} -P 4",
        "flock -w 5 locks/x.lock",
        "uv run --with-requirements deps/all.txt",
        "poetry run",
    ],
)
def test_wrappers_are_looked_through(wrapper):
    assert scripts_in(f"{wrapper} python x.py data.csv") == ("x.py",)
    assert scripts_in(f"{wrapper} ./x.sh data.csv") == ("x.sh",)


@cases(
    {
        "uv run x.py data.csv": "x.py",
        "flock x.lock -c './x.sh'": "x.sh",
        "./a && ./b || ./c | ./d & ./e\n./f": "a b c d e f",
        "if ! ./a; then ./b; else { ./c; }; fi": "a b c",
        'for f in data/a data/b; do ./x "$f"; done': "x",
        "while read -r line; do ./x; done < data/list.txt": "x",
        "case $1 in data/a|data/b) ./x;; data/c) ./y;; esac; ./z": "x y z",
        'day=$(python x.py); diff <(./a) "$(./b "$(./c)")"': "x.py a c b",
        "2>logs/err python \\\n  x.py": "x.py",
        "cat <<-'EOF' | ./x\n\t./body\n\tEOF\n./y": "x y",
    }
)
def test_every_command_of_a_compound_one_counts(command, expected):
    assert scripts_in(command) == expected


@cases(
    {
        "cd etl && python x.py && ../y.sh": "etl/x.py y.sh",
        "(cd etl; ./a); ./b": "etl/a b",
        "pushd etl; ./a; popd; ./b": "etl/a b",
        "if true; then cd /opt; sh -c 'cd etl; ./a'; ./b; fi": "/opt/etl/a /opt/b",
        "env -C etl python x.py": "etl/x.py",
        'cd "$HOME"; ../a; /opt/b': "/opt/b",
        "cd ~/etl; ./a": "",
    }
)
def test_paths_follow_the_current_folder(command, expected):
    assert scripts_in(command) == expected


@pytest.mark.parametrize("word", ["'my etl/x.py'", '"my etl"/x.py', r"my\ etl/x.py"])
def test_quoting_is_removed(word):
    assert scripts_in(f"python {word}") == ("my etl/x.py",)


@pytest.mark.parametrize(
    "command",
    [
        "",
        "cat data/a data/b | cksum > data/c",
        "cp a.sh b.sh",
        "echo python x.py",
        "awk '{print $1}' data.csv",
        "sed -e s/f/g/ data.csv",
        "python -c 'print(1)' data.py < more.py",
        "perl -pi.bak -e s/a/b/ data.csv",
        "perl -lane 'print $F[0]' data.csv",
        "cat data.csv | psql -c 'copy t from stdin'",
        "psql -c \"select '$(cat day.txt)'\"",
        'psql -v day="$(cat day.txt)"',
        "sqlite3 data/db '.import /dev/stdin t' < data.csv",
        "sed 's/^/insert /' data.csv | sqlite3 db",
        "xargs python < list.txt",
        "uv add ./vendor/pkg",
        "python > out.py 2>> logs/err.py",
        "bash <<EOF\n./x.sh\nEOF",
        "python <<< x.py",
        "true # ; ./x.sh",
        "files=(data/a data/b)",
        "[[ -e a && data/a -nt data/b ]]",
        "echo $((total/count))",
        'python "$SCRIPT" data.py',
        "${ETL}/x.sh; ~/x.sh; sh etl/*.sh; $PYTHON data.py",
        "spark-submit s3://bucket/x.py",
    ],
)
def test_data_and_unknown_names_are_never_scripts(command):
    assert scripts_in(command) == ()


def test_standard_input_is_data_once_there_is_a_script():
    assert scripts_in("python x.py < data.csv; cat data.py | python x.py") == ("x.py",)


FRAGMENTS = [
    *" \n\t\0'\"`\\$(){}<>|&;#=-/1",
    *["$(", "<<", "[[ ", "case a in ", "cd a;", "./x ", "env ", "cat a|", "bash -c ", "psql -c "],
]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_gives_distinct_normal_paths(text):
    paths = scripts_in(text)
    assert len(set(paths)) == len(paths)
    assert all(path == posixpath.normpath(path) and "\0" not in path for path in paths)


@pytest.mark.parametrize("fragment", FRAGMENTS, ids=repr)
def test_long_repetitive_text_is_read_quickly(fragment):
    started_s = time.process_time()
    scripts_in(fragment * (30_000 // len(fragment)))
    assert time.process_time() - started_s < 2
