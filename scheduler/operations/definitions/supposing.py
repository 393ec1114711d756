"""A workspace as it would be with other definitions."""

from scheduler.core.definitions import Catalog
from scheduler.operations.workspace import Workspace


class Supposed(Workspace):
    """Only for reading. Its store is the real one."""

    def __init__(self, real: Workspace, definitions: Catalog) -> None:
        super().__init__(real.root, real.here)
        self.store, self.caller = real.store, real.caller
        self._definitions = definitions

    def catalog(self) -> Catalog:
        return self._definitions
