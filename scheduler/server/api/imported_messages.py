"""Protobuf messages from files that are sent."""

from typing import Annotated

from msgspec import Meta

from scheduler.operations.catalog.protobuf import importing
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import Texts
from scheduler.server.routes import Routes
from scheduler.server.uploads import MAX_UPLOAD_BYTES, Files

routes = Routes()


@routes.post("/import/proto", importing.import_proto, max_body_bytes=MAX_UPLOAD_BYTES)
def import_proto(
    workspace: Workspace,
    files: Files,
    include: Annotated[Texts, Meta(description="Look for imports below these first.")] = (),
    *,
    on_disk: bool = False,
) -> importing.ProtoReport:
    """Make a dataset of each Protobuf message. Send the files that are imported too."""
    return importing.import_proto(workspace, files, include, on_disk=on_disk)
