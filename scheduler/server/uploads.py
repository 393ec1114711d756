"""Files in the body of a request."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta, Struct

from scheduler.core.errors import at
from scheduler.lineage.inputs import Input, opened, too_large

MAX_UPLOAD_BYTES = 2**25
SEND_LESS = "Send less at a time, or give the command on the scheduler's machine."


class Binary(Struct, frozen=True, forbid_unknown_fields=True):
    """Content that is not text in UTF-8."""

    base64: bytes


Content = str | Binary

#: As a handler takes them. In its own process they are read as it goes, whatever their size.
Files = Sequence[Input]
SentFiles = Annotated[
    dict[Annotated[str, Meta(min_length=1, max_length=4096)], Content],
    Meta(min_length=1, description="Each file's content, by its name."),
]


def packed(data: bytes) -> Content:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return Binary(data)


def unpacked(content: Content) -> bytes:
    return content.encode() if isinstance(content, str) else content.base64


def to_send(files: Files, limit_bytes: int) -> dict[str, Content]:
    sent, left_bytes = {}, limit_bytes
    for file in files:
        with at(file.name), opened(file) as stream:
            data = stream.read(left_bytes + 1)
        if (left_bytes := left_bytes - len(data)) < 0:
            raise too_large(f"with {file.name}, the request", limit_bytes, SEND_LESS)
        sent[file.name] = packed(data)
    return sent


def received(sent: Mapping[str, Content]) -> Files:
    return [Input.of(name, unpacked(content)) for name, content in sent.items()]
