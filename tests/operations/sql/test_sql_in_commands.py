"""Registering names the tables that the SQL in a command touches and the job does not declare."""

import json

import pytest

COPY = "INSERT INTO b SELECT x FROM a"
CONNECTIONS = {
    "pg": {"url": "postgresql://db.invalid/shop"},
    "my": {"url": "mysql://db.invalid/crm"},
    "hive": {"dialect": "hive"},
    "lite": {"url": "sqlite:///lite.db"},
    "duck": {"url": "duckdb:///duck.db"},
}


def applied(office, command, connections=CONNECTIONS, **fields):
    office.write("copy.sql", COPY)
    office.apply(
        json.dumps({"connections": connections, "jobs": {"j": {"command": command, **fields}}})
    )
    return office.changes[-1]


@pytest.mark.parametrize(
    ("command", "connection"),
    [
        (f'psql shop -c "{COPY}"', "pg"),
        ("psql -d shop -v ON_ERROR_STOP=1 -f copy.sql", "pg"),
        ("psql shop < copy.sql", "pg"),
        ('psql shop -c "$(cat copy.sql)"', "pg"),
        (f"psql shop <<SQL && echo done\n{COPY} WHERE day = '$SCHED_DATE';\nSQL", "pg"),
        (f"cat <<-'SQL' | psql shop\n\t{COPY};\n\tSQL\necho done", "pg"),
        (f"echo '{COPY}' | mysql crm", "my"),
        (f"mysql -u etl -e '{COPY}' crm", "my"),
        (f'hive -e "{COPY} WHERE n > $LEAST"', "hive"),
        ("beeline -u jdbc:hive2://hs2.invalid -f copy.sql", "hive"),
        (f"impala-shell -q '{COPY}'", "hive"),
        (f"timeout 1h spark-sql -e '{COPY}'", "hive"),
        (f"sqlite3 lite.db <<< '{COPY}'", "lite"),
        ("cd sub && sqlite3 ../lite.db '.read ../copy.sql'", "lite"),
        (f"bash -c \"duckdb duck.db -c '{COPY}'\"", "duck"),
    ],
)
def test_each_table_is_named_with_the_flag_to_add(office, command, connection):
    tables = [f"db://{connection}/{table}" for table in "ab"]
    change = applied(office, command)
    assert change.undeclared == [f"-i {tables[0]}", f"-o {tables[1]}"]
    assert change.notes[0].endswith(f"Add: -i {tables[0]} -o {tables[1]}")
    assert applied(office, command, uses=tables[:1], outputs=tables[1:]).undeclared == []


@pytest.mark.both_stores
def test_the_connection_is_that_of_the_job_or_of_its_tables_and_is_never_guessed(office):
    two = {"eu": {"dialect": "postgres"}, "us": {"dialect": "postgres"}}
    command = f"psql -c '{COPY}'"
    assert applied(office, command, two).undeclared[0] == "-i db://CONNECTION/a"
    assert applied(office, command, two, connection="eu").undeclared[0] == "-i db://eu/a"
    partition = ["db://us/public.b/day={date}"]
    assert applied(office, command, two, outputs=partition).undeclared == ["-i db://us/a"]


@pytest.mark.parametrize(
    "command",
    [
        f"sqlite3 lite.db '{COPY}'",
        f"sqlite3 \"$SCHED_OUTPUT\" '{COPY}'",
        f"duckdb -c '{COPY}'",
        f"echo '{COPY}'",
        'psql -c "INSERT INTO b_$SCHED_DATE VALUES (1)"',
        "psql -f missing.sql",
    ],
)
def test_what_is_declared_whole_or_does_not_last_or_is_unknown_is_not_named(office, command):
    assert applied(office, command, outputs=["lite.db"]).undeclared == []


def test_sql_that_is_not_understood_is_mentioned_where_nothing_is_declared(office):
    assert "Not all of" in applied(office, "psql -c 'INSERT INTO ('").notes[0]
