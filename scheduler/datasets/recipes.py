"""Fingerprints of a job's code: its command, and the scripts that the command names."""

import os
import posixpath
from functools import cache

import msgspec
from xxhash import xxh3_64_hexdigest

from scheduler.core import names
from scheduler.core.definitions import Job
from scheduler.core.errors import RefusedError
from scheduler.core.records import Member, Recipe
from scheduler.core.scripts import scripts_in
from scheduler.datasets import files

#: The part of a recipe that stands for the definition itself.
DEFINITION = "its definition"


class Recipes:
    def __init__(self, root: str) -> None:
        self._root = root
        self._scripts_in = cache(scripts_in)  # jobs that differ only in their data share a command
        self._known: dict[str, dict[str, Member]] = {}
        #: By `id`, since a job has a dict in it. Keeping the job keeps its id from being reused.
        self._fixed: dict[int, tuple[Job, str, list[names.Name]]] = {}

    def of(self, job: Job) -> Recipe:
        """As the files are now. What follows from the definition alone is worked out once."""
        if id(job) not in self._fixed:
            what_runs = (
                job.command,
                job.shell,
                job.cwd,
                job.env,
                job.secrets,
                job.reads,
                job.outputs,
            )
            digest = xxh3_64_hexdigest(msgspec.json.encode(what_runs, order="sorted"))
            code = [names.parse(text, self._root) for text in self.code_of(job)]
            self._fixed[id(job)] = (job, digest, code)
        _, digest, code = self._fixed[id(job)]
        return {DEFINITION: digest} | {name.text: self._digest(name) for name in code}

    def forget_definitions(self) -> None:
        self._fixed.clear()

    def code_of(self, job: Job) -> list[str]:
        """The code files, named like datasets. What the job itself writes is not its code."""
        code = [*job.code, names.escape(job.sql)] if job.sql else list(job.code)
        for script in self._scripts_in(job.command):
            try:
                folder = posixpath.normpath(posixpath.join(self._root, job.cwd))
                text = names.canonical(names.escape(script), self._root, folder)
            except RefusedError:
                continue  # no file that could be declared has such a name
            name = names.parse(text, self._root)
            is_data = any(names.parse(out, self._root).contains(name) for out in job.outputs)
            if not is_data and not os.path.isdir(name.base_path):
                code.append(text)
        return list(dict.fromkeys(code))

    def _digest(self, name: names.Name) -> str:
        known = self._known.setdefault(name.text, {})
        try:
            surveyed = files.survey(name, known, keep=lambda member: "__pycache__" not in member)
            changes = files.sight(surveyed).changes
        except OSError:
            return "unreadable"
        for path, member in changes.items():
            if member:
                known[path] = member
            else:
                known.pop(path, None)
        if not known:
            return "missing"
        return xxh3_64_hexdigest(ascii(sorted((p, m.digest) for p, m in known.items())).encode())
