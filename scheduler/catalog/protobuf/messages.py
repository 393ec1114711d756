"""The messages and enums of compiled files, by their full names."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
)

from scheduler.catalog.protobuf.comments import SourcePath, descriptions_in
from scheduler.catalog.protobuf.protoc import Compiled, Complaint

MOST_ENUM_VALUES = 300

#: Wrappers, times and the like. Each stands for one value, whatever fields it is made of.
_WELL_KNOWN = "google.protobuf."
_GOOGLES_OWN = (_WELL_KNOWN, "google.api.", "google.longrunning.", "google.rpc.", "google.type.")


class Field(NamedTuple):
    name: str
    type: str
    description: str
    #: The message whose fields lie below it.
    holds: str | None


class _Declared(NamedTuple):
    descriptor: FieldDescriptorProto
    comment: str
    #: That of its oneof.
    group_comment: str = ""


@dataclass
class Message:
    file: Compiled
    descriptor: DescriptorProto
    description: str
    declared: list[_Declared]
    fields: list[Field] = field(default_factory=list)


class Messages:
    def __init__(self, files: Iterable[Compiled]) -> None:
        self.by_name: dict[str, Message] = {}
        self.conflicts: list[Complaint] = []
        #: Each with its comment, and its values in words.
        self._enums: dict[str, tuple[str, str]] = {}
        self._extensions: dict[str, tuple[Compiled, _Declared]] = {}
        for file in files:
            self._take_file(file, descriptions_in(file.descriptor))
        for message in self.by_name.values():
            message.fields = [self._field(each.descriptor.name, each) for each in message.declared]
        for name, (_, extension) in sorted(self._extensions.items()):
            self._extend(name, extension)

    def datasets(self) -> list[str]:
        """Those that the given files define or extend, and all that these hold."""
        todo = [name for name, message in self.by_name.items() if message.file.is_given]
        todo += [_extendee(each) for file, each in self._extensions.values() if file.is_given]
        reached: set[str] = set()
        while todo:
            name = todo.pop()
            if name not in reached and name in self.by_name and not name.startswith(_GOOGLES_OWN):
                reached.add(name)
                todo += [each.holds for each in self.by_name[name].fields if each.holds]
        return sorted(n for n in reached if not self.by_name[n].descriptor.options.map_entry)

    def _take_file(self, file: Compiled, comments: dict[SourcePath, str]) -> None:
        at, top = FileDescriptorProto, file.descriptor
        scope = f"{top.package}." if top.package else ""
        self._take_enums(scope, top.enum_type, (at.ENUM_TYPE_FIELD_NUMBER,), comments)
        self._take_extensions(file, scope, top.extension, (at.EXTENSION_FIELD_NUMBER,), comments)
        for index, each in enumerate(top.message_type):
            self._take_message(file, scope, each, (at.MESSAGE_TYPE_FIELD_NUMBER, index), comments)

    def _take_message(
        self,
        file: Compiled,
        scope: str,
        message: DescriptorProto,
        path: SourcePath,
        comments: dict[SourcePath, str],
    ) -> None:
        at, name = DescriptorProto, scope + message.name
        declared = list(_fields_of(message, path, comments))
        new = Message(file, message, comments.get(path, ""), declared)
        if (first := self.by_name.setdefault(name, new)).descriptor != message:
            other = f"{name} is defined otherwise in {first.file.name}, which is taken"
            self.conflicts.append(Complaint(file.name, 0, f"{other}. Rename or leave out one."))
            return
        scope = f"{name}."
        self._take_enums(scope, message.enum_type, (*path, at.ENUM_TYPE_FIELD_NUMBER), comments)
        extensions = (*path, at.EXTENSION_FIELD_NUMBER)
        self._take_extensions(file, scope, message.extension, extensions, comments)
        for index, each in enumerate(message.nested_type):
            inner = (*path, at.NESTED_TYPE_FIELD_NUMBER, index)
            self._take_message(file, scope, each, inner, comments)

    def _take_enums(
        self,
        scope: str,
        enums: Sequence[EnumDescriptorProto],
        path: SourcePath,
        comments: dict[SourcePath, str],
    ) -> None:
        for index, enum in enumerate(enums):
            values = []
            for position, value in enumerate(enum.value[:MOST_ENUM_VALUES]):
                comment = comments.get((*path, index, enum.VALUE_FIELD_NUMBER, position))
                values.append(f"{value.name} ({comment})" if comment else value.name)
            if more := len(enum.value) - len(values):
                values.append(f"and {more:,} more")
            about = comments.get((*path, index), ""), f"Values: {', '.join(values)}"
            self._enums.setdefault(scope + enum.name, about)

    def _take_extensions(
        self,
        file: Compiled,
        scope: str,
        extensions: Sequence[FieldDescriptorProto],
        path: SourcePath,
        comments: dict[SourcePath, str],
    ) -> None:
        for index, each in enumerate(extensions):
            declared = _Declared(each, comments.get((*path, index), ""))
            self._extensions.setdefault(scope + each.name, (file, declared))

    def _extend(self, full_name: str, extension: _Declared) -> None:
        if message := self.by_name.get(_extendee(extension)):
            name = extension.descriptor.name
            is_taken = any(each.name == name for each in message.fields)
            name = full_name.replace(".", "_") if is_taken else name
            message.fields.append(self._field(name, extension))

    def _field(self, name: str, declared: _Declared) -> Field:
        value = declared.descriptor
        form = "repeated {}" if value.label == value.LABEL_REPEATED else "{}"
        entry = self.by_name.get(_type_of(value))
        if entry and entry.descriptor.options.map_entry:
            key, value = entry.descriptor.field
            form = f"map<{_type_of(key)}, {{}}>"
        type_ = _type_of(value)
        is_opaque = type_.startswith(_WELL_KNOWN) or not value.type_name
        message = None if is_opaque else self.by_name.get(type_)
        of_enum, values = ("", "") if is_opaque else self._enums.get(type_, ("", ""))
        of_type = message.description if message else of_enum
        comment = declared.comment or of_type or declared.group_comment
        return Field(
            name,
            form.format(f"{type_} (enum)" if value.type == value.TYPE_ENUM else type_),
            " — ".join(filter(None, (comment, values))),
            type_ if message else None,
        )


def _fields_of(
    message: DescriptorProto, path: SourcePath, comments: dict[SourcePath, str]
) -> Iterator[_Declared]:
    for index, each in enumerate(message.field):
        oneof = (*path, message.ONEOF_DECL_FIELD_NUMBER, each.oneof_index)
        yield _Declared(
            each,
            comments.get((*path, message.FIELD_FIELD_NUMBER, index), ""),
            comments.get(oneof, "") if each.HasField("oneof_index") else "",
        )


def _type_of(descriptor: FieldDescriptorProto) -> str:
    scalar = FieldDescriptorProto.Type.Name(descriptor.type).removeprefix("TYPE_").lower()
    return str(descriptor.type_name.removeprefix(".") or scalar)


def _extendee(extension: _Declared) -> str:
    return str(extension.descriptor.extendee).removeprefix(".")
