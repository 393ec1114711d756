"""A DAG in Airflow itself, which reports to a scheduler that is up."""

import json
import os
import subprocess
import sys

import pytest

from tests.served import Served

AIRFLOW = ("apache-airflow-core==3.4.1", "apache-airflow-providers-openlineage==2.20.3")
DAG = """
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, Asset

with DAG("shop", default_args={{"owner": "mira"}}):
    BashOperator(task_id="check", bash_command="true") >> BashOperator(
        task_id="total",
        bash_command="cp {root}/orders.csv {root}/totals.csv",
        inlets=[Asset("file://{root}/orders.csv")],
        outlets=[Asset("file://{root}/totals.csv")],
    )
"""


@pytest.fixture
def airflow_bin(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    subprocess.run([tmp_path / "venv/bin/pip", "install", "--quiet", *AIRFLOW], check=True)
    return tmp_path / "venv/bin"


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_a_dag_joins_the_graph_and_the_timeline_and_starts_a_job(project, airflow_bin):
    project.write("orders.csv", "7")
    project.write("airflow/dags/shop.py", DAG.format(root=project.root))
    project.define({"mail": {"command": "cp totals.csv mail", "inputs": "totals.csv"}})
    # So that only the event can tell of the new file.
    project.env |= {"SCHED_WATCH": "false", "SCHED_SCAN_INTERVAL": "1d"}
    served = Served(project)
    auth = {"type": "api_key", "apiKey": served.token("reporter")}
    env = project.env | {
        "PATH": f"{airflow_bin}{os.pathsep}{project.env['PATH']}",
        "AIRFLOW_HOME": str(project.root / "airflow"),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "AIRFLOW__OPENLINEAGE__NAMESPACE": "airflow",
        "AIRFLOW__OPENLINEAGE__TRANSPORT": json.dumps(
            {"type": "http", "url": served.url, "auth": auth}
        ),
        "SCARF_ANALYTICS": "false",
        "DO_NOT_TRACK": "1",
    }
    env.pop("PYTHONPATH", None)
    for command in ("db migrate", "dags test shop"):
        subprocess.run([airflow_bin / "airflow", *command.split()], env=env, check=True)

    project.until_reads("mail", "7")
    assert "OpenLineage" in served.get("runs")[0]["cause"]
    assert {(edge["from"], edge["to"]) for edge in served.get("lineage")["edges"]} == {
        ("airflow/shop.check", "airflow/shop.total"),
        ("orders.csv", "airflow/shop.total"),
        ("airflow/shop.total", "totals.csv"),
        ("totals.csv", "mail"),
    }
    assert "mira" in served.get("impact", dataset="orders.csv")["owners"]
    lanes = {lane["job"]: lane["bars"] for lane in served.get("timeline")["lanes"]}
    assert [bar["state"] for bar in lanes["airflow/shop.total"]] == ["succeeded"]
