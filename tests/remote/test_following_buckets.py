from uuid import uuid4

import pytest

from tests.remote.stories import dataset, diary, reader, reason, run, until_ran

LISTS = 'cat "$SCHED_INPUT_LIST" > all; cat "$SCHED_CHANGED_LIST" > changed'
#: Shell text that copies the job's input to its output.
UPLOAD = (
    '"$SCHED_PYTHON" -c "import fsspec, os; '
    "fsspec.filesystem('s3').put_file(os.environ['SCHED_INPUT'], os.environ['SCHED_OUTPUT'])\""
)


class Bucket:
    def __init__(self, client):
        self.name = f"bucket-{uuid4().hex}"
        self.url = f"s3://{self.name}"
        self._client = client
        client.create_bucket(Bucket=self.name)

    def put(self, key, text="x"):
        self._client.put_object(Bucket=self.name, Key=key, Body=text.encode())

    def delete(self, key):
        self._client.delete_object(Bucket=self.name, Key=key)


@pytest.fixture
def bucket(project, s3):
    project.env |= s3.env
    return Bucket(s3.client)


def test_files_folders_globs_and_days_each_follow_their_own_keys(project, bucket):
    for key in ("rates.csv", "raw/a.csv", "raw/b.json", "days/2027-01-04/a", "days/2027-01-05/a"):
        bucket.put(key)
    project.define(
        {
            "file": reader(f"{bucket.url}/rates.csv"),
            "folder": reader(f"{bucket.url}/raw/"),
            "glob": reader(f"{bucket.url}/raw/*.csv"),
            "daily": reader(f"{bucket.url}/days/{{date}}/", then=LISTS),
        }
    )
    assert run(project) == ["daily 2027-01-04", "daily 2027-01-05", "file", "folder", "glob"]
    bucket.put("rates.csv")
    bucket.put("raw/b.json", "new")
    bucket.put("raw/c.csv.tmp")
    bucket.put("days/2027-01-05/b")
    bucket.delete("days/2027-01-04/a")
    assert run(project) == ["daily 2027-01-05", "folder"]
    assert project.read("all").split() == [f"{bucket.url}/days/2027-01-05/{n}" for n in "ab"]
    assert project.read("changed").split() == [f"{bucket.url}/days/2027-01-05/b"]


def test_a_change_beyond_the_first_thousand_keys_is_seen(project, bucket):
    from moto.core import DEFAULT_ACCOUNT_ID
    from moto.s3.models import s3_backends

    for number in range(1100):  # far quicker than over HTTP
        s3_backends[DEFAULT_ACCOUNT_ID]["aws"].put_object(bucket.name, f"raw/{number:04}", b"x")
    project.define({"load": reader(f"{bucket.url}/raw/", then=LISTS)})
    assert run(project) == ["load"]
    bucket.put("raw/1099", "new")
    assert run(project) == ["load"]
    assert len(project.read("all").split()) == 1100
    assert project.read("changed").split() == [f"{bucket.url}/raw/1099"]


def test_an_uploaded_day_stops_early_if_it_is_the_same(project, bucket):
    days = f"{bucket.url}/out/{{date}}.csv"
    project.write("in/2027-01-04", "a")
    project.define(
        {"upload": reader("in/{date}", then=UPLOAD, outputs=[days]), "daily": reader(days)}
    )
    assert run(project) == ["daily 2027-01-04", "upload 2027-01-04"]
    project.sched("rerun", "upload")
    assert diary(project)[2:] == ["upload 2027-01-04"]


def test_a_job_fails_if_the_file_that_it_declared_is_not_in_the_bucket(project, bucket):
    project.define({"upload": reader(outputs=[f"{bucket.url}/out.csv"])})
    assert "out.csv is missing" in project.sched("run", code=1).stdout


def test_a_delivery_waits_for_its_marker_or_until_it_has_rested(project, bucket):
    marked, resting = f"{bucket.url}/marked/{{date}}/", f"{bucket.url}/resting/"
    bucket.put("marked/2027-01-04/part-0")
    bucket.put("resting/part-0")
    project.define(
        {"marked": reader(marked), "resting": reader(resting)},
        datasets={marked: {"done_file": "_SUCCESS", "poll": "0.2s"}, resting: {"settle": "1h"}},
    )
    project.up("--no-web")
    project.until(lambda: "marker _SUCCESS" in reason(project, "marked"))
    project.until(lambda: "rest for 1h" in reason(project, "resting"))
    assert diary(project) == []
    bucket.put("marked/2027-01-04/_SUCCESS", "")
    project.sched("dataset", "set", resting, "--settle", "0.3s")
    until_ran(project, "marked 2027-01-04", "resting")


def test_a_missing_bucket_is_an_error(project, bucket):
    project.define({"load": reader(f"{bucket.url}-typo/raw/")})
    assert "does not exist" in project.sched("run").stdout
    assert dataset(project, f"{bucket.url}-typo/raw/")["state"] == "unreadable"


@pytest.mark.slow
def test_a_cron_job_gets_the_listing_of_its_time_and_not_that_of_the_last_poll(project, bucket):
    bucket.put("raw/a")
    project.define(
        {"nightly": reader(f"{bucket.url}/raw/", then=LISTS, cron="0 0 29 2 *")},
        datasets={f"{bucket.url}/raw/": {"poll": "1h"}},
    )
    project.up("--no-web")
    project.until(lambda: dataset(project, f"{bucket.url}/raw/")["version"])
    bucket.put("raw/b")
    project.sched("set", "nightly", "--cron", "* * * * *")
    project.until(lambda: diary(project), timeout_s=120)
    project.sched("down", "--drain")
    assert project.read("all").split() == [f"{bucket.url}/raw/{name}" for name in "ab"]
