"""The job's Spark application. As it starts out, it copies Parquet files to a Parquet folder."""

import argparse
import os

from pyspark.sql import DataFrame, Observation, SparkSession, functions


def transform(rows: DataFrame, keys: dict[str, str]) -> DataFrame:
    """Your logic. `keys` is the partition, such as {"date": "2027-01-04"}."""
    return rows


def main() -> None:
    parser = argparse.ArgumentParser()
    for flag in ("--input", "--output", "--key"):
        parser.add_argument(flag, action="append", default=[])
    given = parser.parse_args()
    spark = SparkSession.builder.getOrCreate()
    files = [path for path in given.input if not path.endswith("/_SUCCESS")]
    result = transform(spark.read.parquet(*files), dict(key.split("=", 1) for key in given.key))
    written = Observation()
    result = result.observe(written, functions.count(functions.lit(1)).alias("rows"))
    result.write.mode("overwrite").parquet(given.output[0])
    # A driver on a cluster cannot reach the report.
    if os.path.isdir(os.path.dirname(report := os.environ.get("SCHED_REPORT", ""))):
        with open(report, "a", encoding="utf-8") as file:
            file.write(f"rows_written={written.get['rows']}\n")
    spark.stop()


if __name__ == "__main__":
    main()
