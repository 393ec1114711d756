"""An OpenLineage receiver, reached through the standard client."""

from collections import defaultdict

import requests
from openlineage.client.transport.http import HttpConfig, HttpTransport

from scheduler.core.findings import End
from scheduler.core.units import printable
from scheduler.datasets.aliases import Spellings
from scheduler.lineage.openlineage.writing import Knowledge, run_event
from scheduler.operations.openlineage.relay import ReceiverError, RejectedError, UndeliveredError
from scheduler.operations.workspace import Workspace
from scheduler.store import findings, history, schemas
from scheduler.store.history import RunRecord

_TIMEOUT_S = 30
_ENDPOINT = "api/v1/lineage"
#: These are about the event. Any other status may be mended at the receiver, or in a setting.
_REJECTIONS = (400, 409, 413, 422)
_LONGEST_QUOTE = 200


class Receiver:
    def __init__(self, workspace: Workspace, url: str, key: str) -> None:
        self._workspace = workspace
        self._key = key
        #: One that ends in `lineage` is the endpoint itself.
        self._url = url if url.endswith("lineage") else f"{url}/{_ENDPOINT}"
        config = {"url": self._url, "endpoint": "", "timeout": _TIMEOUT_S}
        auth = {"auth": {"type": "api_key", "apiKey": key}} if key else {}
        no_retry = {"retry": {"total": 0, "status_forcelist": []}}
        self._transport = HttpTransport(HttpConfig.from_dict(config | auth | no_retry))
        # A redirect would turn the POST into a GET, whose answer would pass for a delivery.
        self._transport.session.max_redirects = 0

    def tell(self, run: RunRecord, *, has_ended: bool) -> None:
        with self._workspace.store.read() as connection:
            job = history.definition(connection, run.definition)
        stamp = self._workspace.store.counters().of_columns
        known = self._workspace.memo.get(_knowledge, stamp, lambda: _knowledge(self._workspace))
        event = run_event(run, job, known, has_ended=has_ended)
        try:
            self._transport.emit(event)
        except (requests.RequestException, ValueError) as error:
            raise self._explained(error) from None

    def _explained(self, error: Exception) -> Exception:
        response = getattr(error, "response", None)
        if response is None:
            # Its own text may quote the header with the key.
            return UndeliveredError(f"{self._url} cannot be reached ({type(error).__name__})")
        said = response.text.replace(self._key, "***") if self._key else response.text
        answer = f"{self._url} answers {response.status_code} {said[:_LONGEST_QUOTE]}"
        kind: type[Exception] = ReceiverError if response.status_code == 500 else UndeliveredError
        kind = RejectedError if response.status_code in _REJECTIONS else kind
        return kind(printable(" ".join(answer.split())).rstrip("."))


def _knowledge(workspace: Workspace) -> Knowledge:
    definitions, graph = workspace.definitions_and_graph()
    rename = Spellings(graph.names, definitions.connections).of_found
    with workspace.store.read() as connection:
        known, links = schemas.latest(connection), findings.column_links(connection)
    columns: dict[str, dict[str, dict[End, None]]] = defaultdict(lambda: defaultdict(dict))
    for start, end, *_ in links:
        columns[rename(end.name)][end.column][start._replace(name=rename(start.name))] = None
    return Knowledge(
        namespace=workspace.settings.openlineage_namespace,
        root=str(workspace.root),
        definitions=definitions,
        schemas={rename(each.dataset): each.fields for each in known},
        columns=dict(columns),
    )
