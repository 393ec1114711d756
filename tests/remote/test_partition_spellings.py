import pytest

from scheduler.core.names import parse
from scheduler.core.partitions import template_of
from scheduler.datasets.discovery import partition_of

HIVE = "ymd={date:%Y%m%d}"
NESTED = "year={date:%Y}/month={date:%m}/day={date:%d}"


@pytest.mark.parametrize(
    ("keys", "said", "meant"),
    [
        (HIVE, "20270104", "2027-01-04"),
        (HIVE, "20270104.0", "2027-01-04"),
        (HIVE, "YMD=20270104", "2027-01-04"),
        (HIVE, "ymd=2027-01-04", "2027-01-04"),
        (HIVE, "2027/01/04", "2027-01-04"),
        (HIVE, "2027-01-04 00:00:00+09:00", "2027-01-04"),
        (HIVE, "region=eu/ymd=20270104", "2027-01-04"),
        (HIVE, "hdfs://namenode/dw/pay/ymd=20270104/", "2027-01-04"),
        (HIVE, "ymd=__HIVE_DEFAULT_PARTITION__", None),
        (HIVE, "partition", None),
        (HIVE, "2027-01", None),
        (NESTED, "2027/1/4", "2027-01-04"),
        (NESTED, "year=2027/month=1/day=4", "2027-01-04"),
        (NESTED, "2027-01-04", "2027-01-04"),
        ("m={month}", "2027-01-01 00:00:00", "2027-01"),
        ("w={week}", "2027-01-04", "2027-W01"),
        ("h={hour}", "h=2027-01-04 05%3A00%3A00", "2027-01-04T05"),
        ("h={hour}", "2027-01-04", None),
        ("region={region}/day={date}", "eu/2027-01-04 00:00:00", "2027-01-04/region=eu"),
        ("region={region}/day={date}", "day=2027-01-04/region=eu", "2027-01-04/region=eu"),
        ("region=eu/day={date}", "eu/2027-01-04", "2027-01-04"),
        ("region=eu/day={date}", "day=2027-01-04", "2027-01-04"),
        ("region=eu/day={date}", "region=us/day=2027-01-04", None),
        ("shop={shop}", "007", "shop=007"),
    ],
)
def test_a_partition_is_understood_as_probes_spell_it(keys, said, meant):
    text = f"db://hive/dw.pay/{keys}"
    partition = partition_of(template_of(text), parse(text, "/"), said, is_file=False)
    assert (partition and partition.text) == meant
