"""Celery, which tells workers of runs. A message is only a hint: the claim in the store decides.

Each side talks to the broker in a thread of its own, so that neither ever waits for it.
"""

import socket
import ssl
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from celery import Celery
from kombu import Connection, Message, Queue

from scheduler.core.passwords import without_passwords

TASK = "sched.run"
#: Redis delivers a message again after this long. Each is acknowledged as it arrives.
REDELIVERY_S = 2

_PATIENCE_S = 5
_RETRY_INTERVAL_S = 0.5
_HEARTBEAT_S = 10
#: RabbitMQ drops a queue that has had no worker for this long.
_UNUSED_QUEUE_S = 3600
_LARGEST_RUN_ID = 2**63 - 1
#: Left to itself, Celery would take any certificate.
_VERIFIED_TLS: dict[str, dict[str, object]] = {
    "rediss": {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True},
    "amqps": {"cert_reqs": ssl.CERT_REQUIRED, "server_hostname": None},  # None: the URL's
}


class Broker:
    """One store's share of a broker, which others may use too."""

    def __init__(self, url: str, store_identity: str) -> None:
        self._url = url
        self._prefix = f"sched.{store_identity}"
        options = {
            "max_retries": 0,
            "visibility_timeout": REDELIVERY_S,
            "unacked_key": f"{self._prefix}:unacked",
            "unacked_index_key": f"{self._prefix}:unacked_index",
            "unacked_mutex_key": f"{self._prefix}:unacked_mutex",
            # Redis and RabbitMQ each have their own words for patience.
            **dict.fromkeys(("socket_timeout", "socket_connect_timeout"), _PATIENCE_S),
            **dict.fromkeys(("read_timeout", "write_timeout"), _PATIENCE_S),
            "priority_steps": [0],
        }
        settings = {
            "broker_transport_options": options,
            "broker_connection_timeout": _PATIENCE_S,
            "task_serializer": "json",
            "task_publish_retry": False,
            "task_default_delivery_mode": "transient",
        }
        # With these given, nothing is taken from another application's CELERY_* variables.
        self.app = Celery("sched", set_as_current=False, fixups=[], config_source=settings)

    def connection(self, heartbeat_s: float = 0) -> Connection:
        connection = self.app.connection_for_write(self._url, heartbeat=heartbeat_s, ssl=False)
        # Afterwards, since the URL's own options would replace these and not add to them.
        if tls := _VERIFIED_TLS.get(self._url.partition(":")[0]):
            connection.ssl = (connection.ssl or {}) | tls
        return connection

    def queue(self, name: str) -> Queue:
        return Queue(f"{self._prefix}.{name}", expires=_UNUSED_QUEUE_S)

    def send(self, producer: Any, run_id: int, queue: str) -> None:
        message = self.app.amqp.create_task_message(str(run_id), TASK, [run_id], ignore_result=True)
        to = self.queue(queue).name
        self.app.amqp.send_task_message(
            producer,
            TASK,
            message,
            queue=self.queue(queue),
            exchange="",
            routing_key=to,
            declare=[],
        )


class Sender:
    def __init__(self, broker: Broker) -> None:
        #: Why nothing can be sent at present.
        self.trouble: str | None = None
        self._broker = broker
        self._unsent: deque[tuple[int, str]] = deque()
        self._changed = threading.Condition()
        self._is_closed = False
        threading.Thread(target=self._serve, name="sched-sender", daemon=True).start()

    def send(self, run_id: int, queue: str) -> None:
        with self._changed:
            self._unsent.append((run_id, queue))
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify()

    def _serve(self) -> None:
        while not self._is_closed:
            was_sent = False
            connection = self._broker.connection()
            try:
                producer = self._broker.app.amqp.Producer(connection.channel(), auto_declare=False)
                while self._await_message():
                    self._broker.send(producer, *self._unsent[0])
                    self._unsent.popleft()
                    self.trouble, was_sent = None, True
            except Exception as error:  # each transport has errors of its own
                # A connection that had been in use may only be from before a restart.
                if not was_sent:
                    self.trouble = _in_words(error)
                    with self._changed:
                        self._changed.wait_for(lambda: self._is_closed, _RETRY_INTERVAL_S)
            finally:
                _release(connection)

    def _await_message(self) -> bool:
        with self._changed:
            if not self._unsent:
                self.trouble = None
            self._changed.wait_for(lambda: self._unsent or self._is_closed)
        return not self._is_closed


class Intake:
    """Takes as many messages as it is allowed to, and leaves the rest to other workers."""

    def __init__(self, broker: Broker, queues: Sequence[str], wake: Callable[[], None]) -> None:
        #: Why it cannot listen. It is empty until it has first tried.
        self.trouble: str | None = ""
        self._broker = broker
        self._queues = [broker.queue(name) for name in queues]
        self._wake = wake
        self._received: list[int] = []
        self._allowed = 0
        self._changed = threading.Condition()
        self._is_closed = False
        self._is_consuming = False
        threading.Thread(target=self._serve, name="sched-intake", daemon=True).start()

    def allow(self, count: int) -> None:
        """How many run ids the next `take` may give."""
        with self._changed:
            self._allowed = count
            self._changed.notify()

    def take(self) -> list[int]:
        with self._changed:
            received, self._received = self._received, []
            self._allowed -= len(received)
        return received

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify()

    def _serve(self) -> None:
        while not self._is_closed:
            connection = self._broker.connection(_HEARTBEAT_S)
            try:
                self._listen(connection)
            except Exception as error:  # each transport has errors of its own
                self._note(_in_words(error))
                with self._changed:
                    self._changed.wait_for(lambda: self._is_closed, _RETRY_INTERVAL_S)
            finally:
                _release(connection)

    def _listen(self, connection: Connection) -> None:
        self._is_consuming = False
        self._consumer = self._broker.app.amqp.Consumer(
            connection.channel(), self._queues, on_message=self._receive, accept=["json"]
        )
        self._consumer.qos(prefetch_count=1)
        self._note(None)
        while not self._is_closed:
            with self._changed:
                has_room = self._changed.wait_for(self._has_room, timeout=1)
            self._consume(has_room)
            with suppress(socket.timeout):
                connection.drain_events(timeout=1 if has_room else 0.001)
            connection.heartbeat_check()

    def _receive(self, message: Message) -> None:
        with self._changed:
            if (run_id := _run_id_in(message)) is not None:
                self._received.append(run_id)
            has_room = self._has_room()
        self._wake()
        # In this order, or the broker would hand a full worker the next one at once.
        self._consume(has_room)
        message.ack()

    def _has_room(self) -> bool:
        return self._allowed > len(self._received)

    def _consume(self, is_wanted: bool) -> None:
        if is_wanted != self._is_consuming:
            (self._consumer.consume if is_wanted else self._consumer.cancel)()
            self._is_consuming = is_wanted

    def _note(self, trouble: str | None) -> None:
        if trouble != self.trouble:
            self.trouble = trouble
            self._wake()


def _run_id_in(message: Message) -> int | None:
    with suppress(Exception):  # whatever else is in the queue is dropped
        (run_id,), *_ = message.decode()
        if isinstance(run_id, int) and 0 < run_id <= _LARGEST_RUN_ID:
            return int(run_id)
    return None


def _release(connection: Connection) -> None:
    with suppress(Exception):  # it may be broken in any way
        connection.release()


def _in_words(error: Exception) -> str:
    return without_passwords(" ".join(str(error).split()).rstrip(".")) or type(error).__name__
