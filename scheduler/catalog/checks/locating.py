"""Where the data to be checked lies, some of which may still await publishing."""

import os
import tempfile
from collections.abc import Iterator, Mapping

from scheduler.catalog.checks.protocol import Batch
from scheduler.catalog.data.source import Source, source_of
from scheduler.core import names
from scheduler.core.definitions import Definitions
from scheduler.core.names import Name
from scheduler.core.partitions import Partition, parse_partition, template_of
from scheduler.datasets.files import every_file


def source_for(batch: Batch, dataset: str, partition: str) -> Source:
    """Of the partition's keys, those that the dataset has."""
    keys, template = parse_partition(partition), template_of(dataset)
    own = ""
    if template:
        own = Partition(
            keys.period if template.grain else None, keys.free_among(template.free)
        ).text
    definitions = Definitions(datasets=batch.settings, connections=batch.connections)
    staged = _staged(name_of(dataset, own, batch.root), batch.staged)
    return source_of(dataset, definitions, batch.root, own, staged)


def name_of(dataset: str, partition: str, root: str) -> Name:
    if template := template_of(dataset):
        return template.name_of(parse_partition(partition), root)
    return names.parse(dataset, root)


def _staged(name: Name, staged: Mapping[str, str]) -> str | None:
    if not (staged and name.is_local):
        return None
    name = name.moved_to(os.path.realpath(name.base_path))
    moves = {os.path.realpath(target): path for target, path in staged.items()}
    moves = {t: path for t, path in moves.items() if name.overlaps(names.found(names.split(t)))}
    for target, path in moves.items():
        if not name.has_wildcard and _is_within(name.base_path, target):
            return path + name.base_path.removeprefix(target)
    return _mirror(name, moves) if moves else None


def _mirror(name: Name, moves: Mapping[str, str]) -> str:
    """A folder of links to the files that it will have, where only some of them are new."""
    folder = tempfile.mkdtemp()  # it goes with the folder of this batch
    for member, path in _files_to_be(name, moves):
        os.makedirs(os.path.dirname(link := f"{folder}/{member}"), exist_ok=True)
        os.symlink(path, link)
    return folder


def _files_to_be(name: Name, moves: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for member, _ in every_file(name):
        if not any(_is_within(name.member_path(member), target) for target in moves):
            yield member, name.member_path(member)
    for target, path in moves.items():
        staged = names.found(names.split(path))
        inner = [f"/{each}" for each, _ in every_file(staged)] if os.path.isdir(path) else [""]
        for below in inner:
            member = (target + below).removeprefix(f"{name.base_path}/")
            if _is_within(target + below, name.base_path) and name.takes(member.split("/")):
                yield member, path + below


def _is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")
