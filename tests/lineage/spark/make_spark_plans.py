"""Run with PySpark's Python: writes what Spark explains into the folder that is given.

`spark_plans/` holds some of these, for the tests that run without Spark.
"""

import contextlib
import io
import os
import re
import sys
import tempfile
from pathlib import Path

from pyspark.sql import SparkSession, functions

SETUP = """
CREATE DATABASE dw;
CREATE TABLE dw.orders (id int, who int, amount double, `unit price` double, tags array<string>,
  day string) USING parquet PARTITIONED BY (day);
CREATE TABLE dw.people (id int, name string, home struct<city: string, zip: int>)
  STORED AS textfile;
CREATE TABLE dw.totals (person string, total double) USING parquet;
CREATE TABLE dw.daily (total double) PARTITIONED BY (day string) STORED AS textfile;
CREATE VIEW dw.large AS SELECT id, amount AS paid FROM dw.orders WHERE amount > 100;
CREATE TABLE dw.wide ({wide}) USING parquet;
CREATE NAMESPACE shop.sales;
CREATE TABLE shop.sales.stock (item int, count double);
CREATE TABLE shop.sales.sold (thing int, worth double)
"""
TOTALS = """SELECT p.name, sum(o.amount * o.`unit price`) AS total
    FROM dw.orders o JOIN dw.people p ON p.id = o.who WHERE p.name <> 'a, b) [c' GROUP BY 1"""
STATEMENTS = {
    "insert": f"INSERT OVERWRITE TABLE dw.totals {TOTALS}",
    "insert_hive": "INSERT INTO dw.daily PARTITION (day) SELECT amount, day FROM dw.orders",
    "insert_static": "INSERT INTO dw.daily PARTITION (day = '1') SELECT amount FROM dw.orders",
    "ctas": f"CREATE TABLE dw.made USING parquet AS {TOTALS}",
    "ctas_hive": "CREATE TABLE dw.made STORED AS textfile AS SELECT home.city FROM dw.people",
    "create_view": "CREATE VIEW dw.named (who) AS SELECT name FROM dw.people",
    "view": "INSERT INTO dw.totals SELECT id, paid FROM dw.large",
    "cte": """WITH twice AS (SELECT id, amount * 2 AS a FROM dw.orders) INSERT INTO dw.totals
        SELECT x.id, y.a FROM twice x JOIN twice y USING (id)""",
    "subqueries": """INSERT INTO dw.totals SELECT name, (SELECT max(amount) FROM dw.orders)
        FROM dw.people WHERE id IN (SELECT c1 FROM dw.wide)""",
    "union": """INSERT INTO dw.totals SELECT tag, rank() OVER (ORDER BY amount)
        FROM dw.orders LATERAL VIEW explode(tags) AS tag
        UNION ALL SELECT name, id FROM dw.people""",
    "rollup": "INSERT INTO dw.totals SELECT day, sum(amount) FROM dw.orders GROUP BY ROLLUP (day)",
    "multi_insert": """FROM dw.orders INSERT INTO dw.totals SELECT day, amount
        INSERT INTO dw.daily PARTITION (day) SELECT `unit price`, day""",
    "directory": "INSERT OVERWRITE DIRECTORY '{root}/out' USING csv SELECT id FROM dw.orders",
    "directory_hive": "INSERT OVERWRITE DIRECTORY '{root}/out' SELECT id FROM dw.orders",
    "path": "INSERT INTO dw.totals SELECT k, v FROM parquet.`{root}/raw`",
    "v2_append": "INSERT INTO shop.sales.sold SELECT item, count * 2 FROM shop.sales.stock",
    "v2_overwrite": "INSERT OVERWRITE shop.sales.sold SELECT id, amount FROM dw.orders",
    "v2_ctas": "CREATE TABLE shop.sales.made AS SELECT item AS i FROM shop.sales.stock",
    "v2_replace": "REPLACE TABLE shop.sales.sold AS SELECT id FROM dw.orders",
    "wide": "CREATE TABLE dw.made USING parquet AS SELECT * FROM dw.wide",
    "error": "SELECT x FROM dw.nowhere",
}


def session(root):
    derby = "jdbc:derby:memory:shop;create=true"
    settings = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.warehouse.dir": f"{root}/w",
        "spark.sql.catalog.shop": (
            "org.apache.spark.sql.execution.datasources.v2.jdbc.JDBCTableCatalog"
        ),
        "spark.sql.catalog.shop.url": derby,
        "spark.hadoop.hive.exec.dynamic.partition.mode": "nonstrict",
    }
    builder = SparkSession.builder.master("local[1]").config(map=settings)
    return builder.enableHiveSupport().getOrCreate(), derby


def frames(spark, root, derby):
    raw = spark.read.parquet(f"{root}/raw")
    ran = raw.join(spark.table("dw.orders"), functions.col("k") == functions.col("day"))
    ran = ran.groupBy("k").count()
    ran.collect()
    return {
        "adaptive": ran,
        "jdbc": spark.read.jdbc(derby, '"sales"."stock"'),
        "jdbc_query": spark.read.jdbc(derby, '(SELECT * FROM "sales"."stock") s'),
        "many_paths": spark.read.parquet(*(f"{root}/raw{n}" for n in ("", 2, 3, 4, 5, 6, 7))),
        "long_path": spark.read.parquet(f"{root}/{'long' * 30}"),
        "cached": spark.table("dw.totals").cache().select("total"),
    }


def plans(root):
    spark, derby = session(root)
    for statement in SETUP.format(wide=", ".join(f"c{n} int" for n in range(30))).split(";"):
        spark.sql(statement)
    for name in ("raw", *(f"raw{n}" for n in range(2, 8)), "long" * 30):
        spark.sql("SELECT 'a' AS k, 1D AS v").write.parquet(f"{root}/{name}")
    for name, statement in STATEMENTS.items():
        for mode in ("extended", "formatted"):
            result = spark.sql(f"EXPLAIN {mode} {statement.format(root=root)}")
            yield f"{name}.{mode}", result.first()[0]
    yield "shown.extended", printed(spark.sql(f"EXPLAIN EXTENDED {TOTALS}").show, truncate=False)
    for name, frame in frames(spark, root, derby).items():
        for mode in ("extended", "formatted"):
            yield f"{name}.{mode}", printed(frame.explain, mode=mode)
    spark.stop()


def printed(function, **arguments):
    with contextlib.redirect_stdout(io.StringIO()) as text:
        function(**arguments)
    return text.getvalue()


def main(folder):
    folder.mkdir(exist_ok=True)
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    # Short, since Spark cuts long locations off.
    with tempfile.TemporaryDirectory(dir="/tmp") as root:
        os.chdir(root)
        for name, text in plans(root):
            text = re.sub(r"(?m)^Owner: .*", "Owner: etl", text.replace(root, "/lake"))
            (folder / f"{name}.txt").write_text(text)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
