"""spark-submit and beeline, from PySpark. Hive is played by Spark's Thrift server on loopback."""

import os
import shutil
import socket
import subprocess
import sys

import pytest

from tests.servers import free_port
from tests.templates.starting import duck, failure_of, figures_of, register, rows_in

PYSPARK = "pyspark==4.0.1"
ON_LOOPBACK = "--conf spark.ui.enabled=false --conf spark.driver.host=127.0.0.1"
THRIFT_SERVER = "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2"


@pytest.fixture(scope="session")
def spark_bin(tmp_path_factory):
    if not shutil.which("java"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Spark needs Java 17 or 21")
    venv = tmp_path_factory.mktemp("spark")
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin/pip", "install", "--quiet", PYSPARK], check=True)
    return venv / "bin"


@pytest.fixture
def with_spark(project, spark_bin):
    project.env["PATH"] = f"{spark_bin}{os.pathsep}{project.env['PATH']}"
    project.env["SPARK_LOCAL_IP"] = "127.0.0.1"


@pytest.fixture
def hive_url(project, spark_bin, with_spark, tmp_path):
    port = free_port()
    command = [spark_bin / "spark-submit", "--master", "local[1]", *ON_LOOPBACK.split()]
    command += ["--class", THRIFT_SERVER, "spark-internal"]
    for option in ("thrift.bind.host=127.0.0.1", f"thrift.port={port}", "enable.doAs=false"):
        command += ["--hiveconf", f"hive.server2.{option}"]

    def listens():
        assert server.poll() is None
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, cwd=tmp_path, env=project.env) as server:
        try:
            project.until(listens, timeout_s=300)
            yield f"jdbc:hive2://127.0.0.1:{port}/default"
        finally:
            server.kill()


@pytest.mark.slow
@pytest.mark.usefixtures("with_spark")
def test_the_starter_application_copies_parquet(project):
    duck(f"COPY (FROM range(3)) TO '{project.root}/my pay.parquet'")
    flags = ("-i", "my pay.parquet", "-o", "clean/")
    register(project, "clean", "spark-submit", *flags, master="local[1]", options=ON_LOOPBACK)
    project.sched("run")
    assert rows_in(project, "clean/*.parquet") == [(0,), (1,), (2,)]
    assert figures_of(project, "clean")["rows_written"] == 3
    project.write("jobs/clean.py", "raise SystemExit(3)")
    project.sched("run", code=1)
    assert rows_in(project, "clean/*.parquet") == [(0,), (1,), (2,)]


@pytest.mark.slow
def test_beeline_runs_a_script_to_its_last_line_or_its_first_error(project, hive_url, tmp_path):
    project.env["HIVE_PASSWORD"] = "open sesame"
    project.write(
        "jobs/totals.hql",
        "CREATE TABLE totals (who STRING) STORED AS PARQUET;\n"
        "INSERT OVERWRITE TABLE totals SELECT '${hivevar:who}';",
    )
    settings = {"url": hive_url, "user": "etl", "password_secret": "HIVE_PASSWORD"}
    register(project, "totals", "hive", "--env", "PARAM_WHO=ann", **settings)
    project.sched("run", "totals")
    assert "sesame" not in project.sched("logs", "totals").stdout
    project.write("jobs/drop.hql", "SELECT * FROM missing;\nDROP TABLE totals;\n")
    register(project, "drop", "hive", url=hive_url)
    assert "TABLE_OR_VIEW_NOT_FOUND" in failure_of(project, "drop")
    assert duck("FROM read_parquet(?)", f"{tmp_path}/spark-warehouse/totals/part-*") == [("ann",)]


def test_beeline_is_given_neither_a_password_nor_a_value_that_could_be_sql(project):
    project.write("beeline", '#!/bin/sh\necho "$@" > arguments')
    (project.root / "beeline").chmod(0o755)
    project.write("jobs/totals.hql", "SELECT '${hivevar:who}';")
    project.env["HIVE_PASSWORD"] = "sesame"
    settings = {"url": "jdbc:hive2://", "program": "./beeline", "password_secret": "HIVE_PASSWORD"}
    register(project, "totals", "hive", "--env", "PARAM_WHO=ann", **settings)
    project.sched("run", "totals")
    assert "who=ann" in project.read("arguments")
    assert "sesame" not in project.read("arguments")
    project.sched("set", "totals", "--env", "PARAM_WHO=O'Hara")
    assert "not safe in SQL" in failure_of(project, "totals")
