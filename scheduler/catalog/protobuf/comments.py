"""The comments of a compiled file, as descriptions."""

import re

from google.protobuf.descriptor_pb2 import FileDescriptorProto

#: Where in a file's descriptor something is: field numbers and indexes, by turns.
SourcePath = tuple[int, ...]

#: What `///`, `//!`, `///<` and `/**` leave at the start of a line.
_MARK = re.compile(r"^(?:[/*!]+<?|<)(?=\s|$)|^[/*](?=\w)|(?<=\s)\*+$")
_RULE = re.compile(r"[-=*/#_~+\s]*")
_FOR_TOOLS = re.compile(r"buf:lint:|protolint:|clang-format o|NOLINT")
_LICENCE = re.compile(r"(?im)^\W*(?:copyright\s+(?:\(c\)|©|\d{4})|spdx-|licensed (?:under|to)\b)")


def descriptions_in(file: FileDescriptorProto) -> dict[SourcePath, str]:
    """Each leading comment, and then the trailing one, in one line."""
    locations = file.source_code_info.location
    # The whole file's span begins where its first statement does.
    start = locations[0].span[:2] if locations else None
    found = {}
    for each in locations:
        leading = each.leading_comments
        if leading and each.span[:2] == start and _LICENCE.search(leading):
            leading = ""
        if leading or each.trailing_comments:
            found[tuple(each.path)] = _cleaned(f"{leading}\n{each.trailing_comments}")
    return found


def _cleaned(comment: str) -> str:
    lines = (_MARK.sub("", line.rstrip()).strip() for line in comment.splitlines())
    kept = (line for line in lines if not (_RULE.fullmatch(line) or _FOR_TOOLS.match(line)))
    return " ".join(word for line in kept for word in line.split())
