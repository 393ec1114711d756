"""Real servers for tests: on loopback, in temporary folders, each behind a password.

A server that is not installed skips its tests, or fails them where CI is set.
"""

import getpass
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from glob import glob
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import pytest

from scheduler.datasets.connections import expanded

#: With characters that a URL has to escape.
PASSWORD = "s3cret/p@ss"
_START_TIMEOUT_S = 60


class S3(NamedTuple):
    #: What a process needs in its environment to reach this server, and nothing else.
    env: dict[str, str]
    client: Any


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@contextmanager
def closed_port():
    """A port that refuses connections, and that nobody else can take meanwhile."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


_held = ExitStack()
#: An address for any URL that is to lead nowhere. It stays ours until this process ends.
NOWHERE = f"127.0.0.1:{_held.enter_context(closed_port())}"


def pytest_configure():
    """Forget where the developer's variables lead, and give S3 no default address."""
    theirs = ("SCHED_", "PG", "AWS_", "FSSPEC_", "OPENLINEAGE", "CELERY_")
    for name in [name for name in os.environ if name.startswith(theirs)]:
        del os.environ[name]
    os.environ.update(_aws_at(f"http://{NOWHERE}"))
    os.environ["FSSPEC_CONFIG_DIR"] = os.devnull
    os.environ["no_proxy"] = ",".join(["127.0.0.1", "localhost", os.environ.get("no_proxy", "")])


def _aws_at(endpoint):
    return {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ENDPOINT_URL_S3": endpoint,
        "AWS_ACCESS_KEY_ID": "dummy-id",
        "AWS_SECRET_ACCESS_KEY": "dummy-secret",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    }


def execute(url, *statements):
    """Run statements in one session, each committed by itself. Gives the last one's rows."""
    with connected(url) as connection:
        for statement in statements:
            result = connection.exec_driver_sql(statement)
        return result.all() if result.returns_rows else None


def connected(url):
    from sqlalchemy import NullPool, create_engine

    engine = create_engine(expanded(url, {}, "/"), poolclass=NullPool, isolation_level="AUTOCOMMIT")
    return engine.connect().execution_options(no_parameters=True)


class Server:
    """A server's process. `url` is that of a user who may do anything."""

    url: str
    stop_signal: int
    #: No server runs as root.
    account = "nobody" if os.geteuid() == 0 else None

    def __init__(self):
        # Not under pytest's own folder, which that account cannot enter.
        self.folder = Path(tempfile.mkdtemp(prefix="sched-server-"))
        self.port = free_port()
        self._process = None
        if self.account:
            shutil.chown(self.folder, self.account)

    def __enter__(self):
        try:
            self._argv = self._install()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self._process:
            self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        self._process = self._spawn(self._argv)
        deadline = time.monotonic() + _START_TIMEOUT_S
        while self._process.poll() is None and time.monotonic() < deadline:
            if self._answers():
                return
            time.sleep(0.05)
        pytest.fail(f"the server did not start:\n{(self.folder / 'log').read_text()}")

    @property
    def pid(self):
        return self._process.pid

    def stop(self):
        self._process.send_signal(self.stop_signal)
        self._process.wait()

    def _answers(self):
        from sqlalchemy.exc import DBAPIError

        with suppress(DBAPIError):
            return execute(self.url, "SELECT 1")

    def _install(self):
        """Make the data folder, and give the command that serves it."""
        raise NotImplementedError

    def _spawn(self, argv):
        with open(self.folder / "log", "ab") as log:
            return subprocess.Popen(
                argv, cwd=self.folder, user=self.account, stdout=log, stderr=log
            )

    def _run(self, *argv):
        assert self._spawn(argv).wait() == 0, (self.folder / "log").read_text()

    def _write(self, name, text):
        (self.folder / name).write_text(text)
        (self.folder / name).chmod(0o644)
        return self.folder / name


class Postgres(Server):
    stop_signal = signal.SIGINT
    _numbers = count()

    def __init__(self, *, is_durable=False):
        super().__init__()
        self._fsync = "on" if is_durable else "off"

    def _install(self):
        _require_module("psycopg")
        initdb = _program("initdb", *sorted(glob("/usr/lib/postgresql/*/bin"), reverse=True))
        self.url = f"postgresql://sched:{quote(PASSWORD, safe='')}@127.0.0.1:{self.port}/postgres"
        self._run(
            *(initdb, "--pgdata=data", "--username=sched", "--auth=scram-sha-256", "--no-sync"),
            *("--encoding=UTF8", "--no-locale", f"--pwfile={self._write('password', PASSWORD)}"),
        )
        return [
            *(
                initdb.resolve().with_name("postgres"),
                "-D",
                "data",
                f"--fsync={self._fsync}",
                "-p",
                str(self.port),
            ),
            *("--listen_addresses=127.0.0.1", "--unix_socket_directories="),
        ]

    def new_database(self, how="TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'"):
        """The URL of an empty one. It sorts as most do, which is not by code point."""
        name = f"store_{next(self._numbers)}"
        self._administer(f"CREATE DATABASE {name} STRATEGY file_copy {how}")
        return f"{self.url.removesuffix('postgres')}{name}"

    def new_store(self, like=None):
        """A copy of a store that nobody is connected to, by default of one that is just made."""
        return self.new_database(f"TEMPLATE {(like or self._first_store).rpartition('/')[2]}")

    def drop(self, url):
        self._administer(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    @cached_property
    def _first_store(self):
        from scheduler.store.migrations import ensure_current
        from scheduler.store.postgres import PostgresStore

        with closing(PostgresStore(url := self.new_database())) as store:
            ensure_current(store, self.folder, lambda: False)
        return url

    def _administer(self, statement):
        with import_module("psycopg").connect(self.url, autocommit=True) as connection:
            connection.execute(statement)


class Pooler(Server):
    """PgBouncer, in front of all the databases of a `Postgres`."""

    stop_signal = signal.SIGTERM

    def __init__(self, server, mode):
        super().__init__()
        self._server, self._mode = server, mode

    def to(self, url):
        return url.replace(f":{self._server.port}/", f":{self.port}/")

    def _install(self):
        self.url = self.to(self._server.url)
        users = self._write("users", f'"sched" "{PASSWORD}"\n')
        settings = self._write(
            "pooler.ini",
            f"[databases]\n* = host=127.0.0.1 port={self._server.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\n"
            f"unix_socket_dir =\nauth_type = scram-sha-256\nauth_file = {users}\n"
            f"pool_mode = {self._mode}\n",
        )
        return [_program("pgbouncer", "/usr/sbin"), settings]


class MariaDB(Server):
    stop_signal = signal.SIGTERM

    def _install(self):
        _require_module("pymysql")
        server = _program("mariadbd", "/usr/sbin")
        self.url = f"mysql://sched:{quote(PASSWORD, safe='')}@127.0.0.1:{self.port}/sched"
        options = [
            *("--no-defaults", f"--datadir={self.folder}/data", f"--tmpdir={self.folder}"),
            *("--skip-name-resolve", "--innodb-log-file-size=8M"),
            "--innodb-flush-log-at-trx-commit=0",
        ]
        owner = f"--auth-root-socket-user={self.account or getpass.getuser()}"
        self._run(_program("mariadb-install-db"), *options, owner, "--skip-test-db")
        setup = self._write(
            "setup.sql",
            "CREATE DATABASE IF NOT EXISTS sched;\n"
            f"GRANT ALL ON *.* TO sched@'127.0.0.1' IDENTIFIED BY '{PASSWORD}' "
            "WITH GRANT OPTION;\n",
        )
        return [
            *(server, *options, f"--init-file={setup}", f"--socket={self.folder}/socket"),
            *("--bind-address=127.0.0.1", f"--port={self.port}"),
        ]


class Redis(Server):
    """It saves nothing, so it comes back empty from `stop` and `start`."""

    stop_signal = signal.SIGTERM

    def client(self):
        return import_module("redis").Redis.from_url(self.url, retry=None)

    def _install(self):
        _require_module("celery")
        self.url = f"redis://:{quote(PASSWORD, safe='')}@127.0.0.1:{self.port}/0"
        return [
            *(_program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port)),
            *("--requirepass", PASSWORD, "--save", ""),
        ]

    def _answers(self):
        with suppress(import_module("redis").ConnectionError), self.client() as client:
            return client.ping()


class RabbitMQ(Server):
    """With an epmd of its own. It comes back empty too, since no message is persistent."""

    stop_signal = signal.SIGTERM

    def __exit__(self, *_):
        super().__exit__()
        if epmd := getattr(self, "_epmd", None):
            epmd.kill()
            epmd.wait()

    def _install(self):
        server = _program("/usr/lib/rabbitmq/bin/rabbitmq-server")  # the one on PATH calls su
        self.url = f"amqp://sched:{quote(PASSWORD, safe='')}@127.0.0.1:{self.port}//"
        epmd_port = free_port()
        self._epmd = self._spawn(
            [_program("epmd"), "-address", "127.0.0.1", "-port", str(epmd_port)]
        )
        self._write(
            "rabbitmq.conf",
            f"listeners.tcp.1 = 127.0.0.1:{self.port}\n"
            "distribution.listener.interface = 127.0.0.1\n"
            f"default_user = sched\ndefault_pass = {PASSWORD}\n",
        )
        files = {"CONFIG_FILE": "rabbitmq.conf", "ENABLED_PLUGINS_FILE": "plugins"}
        files |= {"MNESIA_BASE": "data", "LOG_BASE": "logs", "CONF_ENV_FILE": "none"}
        return [
            *("env", f"HOME={self.folder}", f"ERL_EPMD_PORT={epmd_port}"),
            *("ERL_EPMD_ADDRESS=127.0.0.1", f"RABBITMQ_DIST_PORT={free_port()}"),
            "RABBITMQ_NODENAME=sched@localhost",
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS=-start_epmd false +sbwt none",
            *(f"RABBITMQ_{name}={self.folder}/{leaf}" for name, leaf in files.items()),
            server,
        ]

    def _answers(self):
        kombu = _require_module("kombu")
        with suppress(OSError), kombu.Connection(self.url) as connection:
            return connection.connect().connected


@pytest.fixture(scope="session")
def redis_server():
    with Redis() as server:
        yield server


@pytest.fixture(scope="session")
def postgres_server():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def postgres_url(postgres_server):
    return postgres_server.url


@pytest.fixture(scope="session")
def mariadb_server():
    with MariaDB() as server:
        yield server


@pytest.fixture(scope="session")
def mariadb_url(mariadb_server):
    return mariadb_server.url


@pytest.fixture(scope="session")
def s3():
    """moto's server, which takes any keys. Put `env` in the environment before using it."""
    _require_module("s3fs")
    with _moto() as endpoint:
        env = _aws_at(endpoint)
        with pytest.MonkeyPatch.context() as patch:
            for name, value in env.items():
                patch.setenv(name, value)
            client = _require_module("boto3").Session().client("s3")
        yield S3(env, client)


@contextmanager
def _moto():
    server = _require_module("moto.server").ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    finally:
        server.stop()


def _program(name, *other_folders):
    path = shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *other_folders]))
    return Path(path) if path else _missing(name)


def _require_module(name):
    try:
        return import_module(name)
    except ImportError:
        return _missing(name)


def _missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
