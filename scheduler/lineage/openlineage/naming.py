"""From the spec's namespace and name to the one name that a job or dataset has here."""

import re
import unicodedata
from hashlib import sha256
from urllib.parse import quote

from scheduler.core import names
from scheduler.core.definitions import MAX_JOB_NAME_LENGTH
from scheduler.core.units import printable

#: For a namespace that is no URI, and for files on another host.
PLAIN_SCHEME, REMOTE_SCHEME = "openlineage", "remote-file"
#: Namespaces that are only a scheme.
BARE_SCHEMES = ("bigquery", "kafka", "pubsub")

_SAME_SCHEME = {"s3a": "s3", "s3n": "s3", "gcs": "gs", "postgresql": "postgres"}
#: In these, what comes before the @ is a container.
_AZURE = ("abfs", "abfss", "wasb", "wasbs")
_USER = re.compile(r"(?<=://)(?:[^/@:]*@|[^/@:]*:.*@)", re.DOTALL)
_PARAMETERS = re.compile(r"[?;].*", re.DOTALL)
_URI = re.compile(r"(?:jdbc:)?([A-Za-z][A-Za-z0-9+.-]*)://([^/]*)(.*)", re.DOTALL)
_GLUE = re.compile(r"arn:aws:glue:([\w-]+):(\d+)")


def job_name(namespace: str, name: str) -> str:
    text = unicodedata.normalize("NFC", f"{without_credentials(namespace)}/{name}")
    parts = (part.strip() for part in printable(text).split("/"))
    return _within("/".join(filter(None, parts)) or "(unnamed)", MAX_JOB_NAME_LENGTH)


def dataset_name(namespace: str, name: str, root: str) -> str:
    """Any text gives a name. Relative paths lie in the workspace at `root`."""
    origin, path = _split(without_credentials(namespace.strip()), name)
    # Escaping may triple a name's length.
    path = names.escape(_within(printable(path), names.MAX_NAME_LENGTH // 4))
    if origin:
        return names.canonical(f"{origin}/{path}" if path.strip("/") else origin, root, root)
    return names.canonical(f"file://{path}" if path[:1] == "/" else f"./{path}", root, root)


def location_name(location: str, root: str) -> str:
    return dataset_name("file", location, root)


def _split(namespace: str, name: str) -> tuple[str, str]:
    """The scheme with the authority, which local files do without, and the path."""
    if _URI.match(name):  # some producers give the whole address as the name
        address = without_credentials(name) if "@" in name or "?" in name else name
        namespace, name = address, ""
    if uri := _URI.fullmatch(namespace):
        scheme, authority = uri[1].lower(), uri[2]
        path = "/".join(filter(None, (uri[3], name)))
        if scheme == "file":
            is_here = authority in ("", "localhost")
            return "" if is_here else _origin(REMOTE_SCHEME, authority), path
        return _origin(_SAME_SCHEME.get(scheme, scheme), authority), path
    if namespace in ("file", "file:"):
        return "", name.removeprefix("file:")
    if glue := _GLUE.fullmatch(namespace):
        table = name.removeprefix("table/").replace("/", ".")
        return _origin("glue", f"{glue[2]}.{glue[1]}"), table
    if namespace in BARE_SCHEMES:
        first, _, rest = name.partition("." if namespace == "bigquery" else "/")
        return _origin(namespace, first.replace("@", "%40")), rest
    return _origin(PLAIN_SCHEME, namespace.replace("@", "%40")), name


def _origin(scheme: str, authority: str) -> str:
    plain = re.sub(r"[{}*/]", lambda match: quote(match[0], safe=""), printable(authority))
    return f"{scheme[:40]}://{_within(plain, 400) or '-'}"


def without_credentials(address: str) -> str:
    if "://" not in address:
        return re.sub(r"^(jdbc:.*:)[^:]*@", r"\1@", address)
    is_azure = address.partition("://")[0].lower() in _AZURE
    bare = _USER.sub(lambda user: user[0] if is_azure and ":" not in user[0] else "", address, 1)
    return _PARAMETERS.sub("", bare)


def _within(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    return f"{text[: length - 13]}~{sha256(text.encode()).hexdigest()[:12]}"
