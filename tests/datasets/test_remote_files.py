import os
import threading
import uuid
from contextlib import closing, contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer

import fsspec.config
import pytest
from moto.core import DEFAULT_ACCOUNT_ID
from moto.s3.models import s3_backends
from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler
from pyftpdlib.ioloop import IOLoop
from pyftpdlib.servers import FTPServer

from scheduler.datasets import limits
from scheduler.datasets.remote.s3_store import S3Store
from scheduler.datasets.remote.stores import file_system
from tests.datasets.polling import Poller, silent_port
from tests.datasets.sftp_server import SftpServer, new_key
from tests.servers import closed_port


class Bucket:
    def __init__(self, client):
        self._client, self.name = client, uuid.uuid4().hex
        self.origin = f"s3://{self.name}"
        client.create_bucket(Bucket=self.name)

    def put(self, *paths, text="x"):
        for path in paths:
            self._client.put_object(Bucket=self.name, Key=path, Body=text)

    def remove(self, path):
        self._client.delete_object(Bucket=self.name, Key=path)


class ServedFolder:
    def __init__(self, folder, origin):
        self._folder, self.origin = folder, origin

    def put(self, *paths, text="x"):
        for path in paths:
            (self._folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self._folder / path).write_text(text)

    def remove(self, path):
        os.remove(self._folder / path)


class Forbidding(BaseHTTPRequestHandler):
    def do_GET(self):
        body = b"<Error><Code>InvalidAccessKeyId</Code><Message>Bad key</Message></Error>"
        self.send_response(403)
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET  # noqa: N815


@contextmanager
def web_server(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server.server_port
        server.shutdown()


@pytest.fixture
def bucket(s3, monkeypatch):
    for name, value in s3.env.items():
        monkeypatch.setenv(name, value)
    return Bucket(s3.client)


@pytest.fixture
def website(tmp_path):
    with web_server(partial(SimpleHTTPRequestHandler, directory=tmp_path)) as port:
        yield ServedFolder(tmp_path, f"http://127.0.0.1:{port}")


@pytest.fixture
def ftp(tmp_path, monkeypatch):
    class Handler(FTPHandler):
        authorizer = DummyAuthorizer()
        auth_failed_timeout = 0

        def pre_process_command(self, line, cmd, arg):
            if cmd in ("MLSD", "LIST") and (refusal := served.refusals.get(arg)):
                self.respond(refusal)
            else:
                super().pre_process_command(line, cmd, arg)

    def serve():
        while not over.is_set():
            server.ioloop.loop(0.01, blocking=False)
        server.close_all()

    Handler.authorizer.add_user("sched", "hunter2", str(tmp_path))
    monkeypatch.setitem(fsspec.config.conf, "ftp", {"password": "hunter2"})
    server, over = FTPServer(("127.0.0.1", 0), Handler, IOLoop()), threading.Event()
    thread = threading.Thread(target=serve)
    served = ServedFolder(tmp_path, f"ftp://sched@127.0.0.1:{server.address[1]}")
    served.refusals = {}
    thread.start()
    yield served
    over.set()
    thread.join()


@pytest.fixture
def sftp(tmp_path, monkeypatch):
    (folder := tmp_path / "served").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path))
    login = {"password": "hunter2", "allow_agent": False, "look_for_keys": False}
    monkeypatch.setitem(fsspec.config.conf, "sftp", login)
    with closing(SftpServer(folder)) as server:
        served = ServedFolder(folder, f"sftp://sched@127.0.0.1:{server.port}")
        served.server, served.known_hosts = server, tmp_path / ".ssh/known_hosts"
        served.known_hosts.parent.mkdir()
        served.known_hosts.write_text(server.known_as())
        yield served


@pytest.fixture(params=["bucket", "website", "ftp", "sftp"])
def place(request):
    return request.getfixturevalue(request.param)


def members(place, path, **settings):
    return set(Poller(f"{place.origin}/{path}", **settings).read())


def test_a_file_comes_changes_and_goes(place):
    place.put("raw/a.csv.bak")
    poller = Poller(f"{place.origin}/raw/a.csv")
    assert poller.read() == {}
    place.put("raw/a.csv", text="one")
    assert poller.read()[""].size_bytes == 3
    assert poller.last[""].modified_at > 0
    assert not poller.changed()
    place.put("raw/a.csv", text="three")
    assert poller.changed() == {""}
    place.remove("raw/a.csv")
    assert poller.read() == {}


def test_a_folder_has_its_files_at_any_depth_but_no_temporary_ones(place):
    place.put("raw/a", "raw/b/c d", "raw/.e", "raw/f.tmp", "raw/_temporary/g", "raw2/h")
    assert members(place, "raw/") == members(place, "raw") == {"a", "b/c d"}
    assert members(place, "nothing/") == set()


def test_a_pattern_takes_what_it_matches_and_the_markers_beside_it(place):
    place.put("raw/d1/p1.csv", "raw/d1/p1.txt", "raw/d1/.done", "raw/d2/x/p2.csv", "raw/e/.done")
    assert members(place, "raw/d*/p*.csv", done_file=".done") == {"d1/p1.csv", "d1/.done"}
    assert members(place, "raw/**/*.csv") == {"d1/p1.csv", "d2/x/p2.csv"}
    assert members(place, "raw/d1/p1.csv", done_file=".done") == {"", "../.done"}


def test_brackets_question_marks_and_stars_are_plain(place):
    place.put("raw[1]/a?[b]*#.csv", "raw1/axb.csv")
    assert members(place, "raw[1]/") == {"a?[b]*#.csv"}
    if not place.origin.startswith("http"):
        assert members(place, "raw[1]/a?[b]{*}#.csv") == {""}


def test_an_object_changes_with_its_content_and_folder_markers_are_skipped(bucket):
    bucket.put("raw/", "raw/a", "raw/b", "raw/empty/", "raw/old_$folder$")
    poller = Poller(f"{bucket.origin}/raw/")
    before = poller.read()
    bucket.put("raw/a")
    bucket.put("raw/b", text="y")
    assert set(poller.read()) == {"a", "b"}
    assert [poller.last[key].token == before[key].token for key in "ab"] == [True, False]


def test_a_listing_goes_on_past_a_thousand_keys(bucket):
    # Straight into the server's memory, which is a hundred times faster than its API.
    backend = s3_backends[DEFAULT_ACCOUNT_ID]["aws"]
    for number in range(1005):
        backend.put_object(bucket.name, f"raw/{number}", b"x")
    assert len(members(bucket, "raw/")) == 1005


def test_only_what_the_pattern_can_reach_is_listed(bucket, monkeypatch):
    asked, page = [], S3Store._page
    monkeypatch.setattr(S3Store, "_page", lambda s, r: asked.append(r["Prefix"]) or page(s, r))
    bucket.put("raw/d1/a.csv", "raw/d1/big/b", "raw/d2/a.csv", "raw/other/a.csv")
    assert members(bucket, "raw/d*/a.csv") == {"d1/a.csv", "d2/a.csv"}
    assert sorted(asked) == ["raw/d", "raw/d1/a.csv", "raw/d2/a.csv"]
    asked.clear()
    assert members(bucket, "raw/d*/") == {"d1/a.csv", "d1/big/b", "d2/a.csv"}
    assert asked == ["raw/d"]


def test_a_missing_bucket_is_an_error(bucket):
    for path in ("a.csv", "raw/"):
        assert "does not exist" in Poller(f"{bucket.origin}-not/{path}").error()


@pytest.mark.parametrize("broken", [closed_port, silent_port, partial(web_server, Forbidding)])
def test_a_server_that_is_dead_or_refuses_us_is_an_error(bucket, broken, monkeypatch):
    monkeypatch.setattr(limits, "TIMEOUT_S", 0.2)
    with broken() as port:
        for name in ("AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{port}")
        for origin in (bucket.origin, f"http://127.0.0.1:{port}"):
            for path in ("a.csv", "raw/"):
                assert "no answer" not in Poller(f"{origin}/{path}").error()


def test_a_wrong_ftp_password_is_an_error(ftp, monkeypatch):
    monkeypatch.setitem(fsspec.config.conf, "ftp", {"password": "wrong"})
    assert "530" in Poller(f"{ftp.origin}/raw/").error()


@pytest.mark.parametrize("refusal", ["425 Cannot open a data connection.", "550 Not allowed."])
def test_an_ftp_folder_that_cannot_be_listed_is_not_taken_for_empty(ftp, refusal):
    ftp.put("raw/d/a.csv")
    ftp.refusals["/raw/d"] = refusal
    for path in ("raw/", "raw/d/", "raw/d/a.csv"):
        assert "would not list /raw/d" in Poller(f"{ftp.origin}/{path}").error()


def test_an_ssh_server_with_an_unknown_key_is_not_told_the_password(sftp):
    sftp.put("a.csv")
    for known, cause in (("", "ssh-keyscan"), (sftp.server.known_as(new_key()), "does not match")):
        sftp.known_hosts.write_text(known)
        assert cause in Poller(f"{sftp.origin}/a.csv").error()
        with pytest.raises(Exception, match=cause):
            file_system(sftp.origin)
    assert sftp.server.passwords == []


def test_symlinks_on_an_ssh_server_are_followed(sftp, tmp_path):
    sftp.put("raw/a", "else/b", "else/d/c")
    for link, target in (("b", "../else/b"), ("d", "../else/d"), ("e", "gone")):
        (tmp_path / "served/raw" / link).symlink_to(target)
    poller = Poller(f"{sftp.origin}/raw/")
    assert set(poller.read()) == {"a", "b", "d/c"}
    sftp.put("else/b", text="longer")
    assert poller.changed() == {"b"}
