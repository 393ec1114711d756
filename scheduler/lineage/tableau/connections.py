"""Where a workbook's <connection> leads, and what its tables are called there."""

import posixpath
import re
from xml.etree.ElementTree import Element

from scheduler.core.dialects import dialect_of_url
from scheduler.lineage.sql.results import Relation
from scheduler.lineage.usage import Place, Server

EXTRACTS = ("hyper", "dataengine")
PUBLISHED = "sqlproxy"

#: Tableau's classes, where OpenLineage has another scheme for that kind of server.
_SCHEMES = {
    **dict.fromkeys(("sqlserver", "azure_sqldb", "azure_sql_dw"), "mssql"),
    **dict.fromkeys(
        ("hadoophive", "hortonworkshadoophive", "awshadoophive", "maprhadoophive"), "hive"
    ),
    **dict.fromkeys(("aurora", "mariadb", "mysql_odbc", "googlecloudsql"), "mysql"),
    "athena": "awsathena",
    "greenplum": "postgres",
}
#: On these, the database is what others call a schema.
_WITHOUT_CATALOGS = ("mysql", "hive", "impala", "spark", "teradata", "oracle", "clickhouse")
_BRACKETED = re.compile(r"\[((?:[^\]]|\]\])*+)\]")
_DRIVE = re.compile(r"([A-Za-z]):(?=/)|//([^/]+)")


def parts_of(name: str) -> list[str]:
    """Those of [a].[b]."""
    return [part.replace("]]", "]") for part in _BRACKETED.findall(name)] or [name]


class Connection:
    def __init__(self, element: Element) -> None:
        self.kind = element.get("class", "")
        self.initial_sql = element.get("one-time-sql", "").strip()
        self._element = element
        scheme = _SCHEMES.get(self.kind, re.sub(r"[^a-z0-9]+", "-", self.kind.lower()) or "tableau")
        self.dialect = dialect_of_url(scheme)
        host, port = _address(self._get("server"))
        database = self._get("CATALOG") or self._get("dbname")
        if scheme == "bigquery":
            host = database = database or self._get("project")
        elif scheme == "snowflake":
            host = host.removesuffix(".snowflakecomputing.com")
        has_port = scheme not in ("bigquery", "snowflake", "databricks", "awsathena")
        port = (self._get("port") or port) if has_port else ""
        self._schema = self._get("schema").lower()
        if scheme in _WITHOUT_CATALOGS:
            self._schema, database = self._schema or database.lower(), ""
        self.server = Server(scheme, host or "unknown", port, database.lower())

    def _get(self, name: str) -> str:
        return self._element.get(name, "").strip()

    def table(self, parts: list[str]) -> Place:
        """The place of a relation's table. That of a sheet or an extract's table is its file."""
        if self.kind == PUBLISHED:
            return Place(f"tableau://{self.server.host}/{self._get('dbname')}")
        if file := self.file():
            return file
        name = ".".join(parts).lower().replace(":", ".")
        return Place(
            f"{self._schema}.{name}" if self._schema and "." not in name else name, self.server
        )

    def relation(self, relation: Relation) -> Place:
        return Place(relation.name) if relation.is_location else self.table([relation.name])

    def file(self, name: str | None = None) -> Place | None:
        """Its own, or one of that name beside it."""
        own = self._get("filename") or (self._get("dbname") if self.kind in EXTRACTS else "")
        if not own:
            return None
        path = posixpath.join(*(each.replace("\\", "/") for each in (self._get("directory"), own)))
        path = posixpath.join(posixpath.dirname(path), name) if name else path
        if elsewhere := _DRIVE.match(path):
            host = (elsewhere[1] or elsewhere[2]).lower()
            return Place(f"remote-file://{host}{path[elsewhere.end() :]}")
        return Place(path)


def _address(server: str) -> tuple[str, str]:
    """The host and the port, from "host", "host,1433", "host\\instance" or a URL."""
    address = server.lower().rpartition("://")[2].removeprefix("tcp:").rpartition("@")[2]
    host, _, port = re.split(r"[/;?]", address)[0].replace(",", ":").partition(":")
    return re.sub(r"[^\w.-]", "-", host), port if port.isdigit() else ""
