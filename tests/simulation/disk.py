"""Files and tables in a dictionary. A writer's rows in a table are the file `URI#writer`."""

from collections import Counter

TORN = "(torn)"


def is_uri(name):
    return "://" in name


def holds(name, path):
    return path == name or path.startswith(name if name.endswith("/") else f"{name}#")


def overlap(names, others):
    return any(holds(a, b) or holds(b, a) for a in names for b in others)


class Disk:
    def __init__(self, on_change):
        self.files = {}
        #: The files that someone other than a command has open for writing.
        self.open = set()
        #: The files that someone other than a command was the last to touch.
        self.foreign = set()
        self.writes = Counter()
        #: How often each file has been given new content. A deletion does not count.
        self.arrivals = Counter()
        self._on_change = on_change
        self._last_whole = {}
        self._revisions = Counter()

    @property
    def deleted(self):
        return [path for path, content in self._last_whole.items() if content is None]

    def put(self, path, content):
        """Leave a file like this. None deletes it."""
        if content != self._last_whole.get(path) or is_uri(path):
            self._revisions[path] += 1
            self.arrivals.update([path] * (content is not None))
        self._last_whole[path] = content
        if content is None:
            self.files.pop(path, None)
        else:
            self.files[path] = content
        self._written(path)

    def tear(self, path):
        self.files[path] = TORN
        self._written(path)

    def read(self, name, skip=()):
        return {p: c for p, c in self.files.items() if holds(name, p) and p not in skip}

    def revision(self, name, skip=()):
        """A count that grows whenever the dataset's content changes."""
        return sum(n for p, n in self._revisions.items() if holds(name, p) and p not in skip)

    def _written(self, path):
        self.writes[path] += 1
        self._on_change(path)
