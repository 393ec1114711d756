"""Tables that are declared under several spellings, like `orders` and `public.orders`."""

from collections import defaultdict

from scheduler.core.graph import Graph


class DeclaredSpellings:
    """Each spelling keeps its own versions and settings. Only lineage shows them as one."""

    def __init__(self, declared: Graph) -> None:
        #: For each spelling of such a table, the one that it is shown by.
        self.chosen: dict[str, str] = {}
        self._alike: dict[str, list[str]] = {}
        # The links of local names are symlinks, which are files of their own.
        links = {text: name for text, name in declared.links.items() if not name.is_local}
        self._tables = {_table(text): _table(name.base_path) for text, name in links.items()}
        written = {text for job in declared.jobs.values() for text in job.outputs} if links else ()
        by_target = defaultdict(list)
        for text in declared.names if links else ():
            target = links.get(text) or declared.names[text]
            by_target[target.base, target.pattern].append(text)
        for texts in (texts for texts in by_target.values() if texts[1:]):
            chosen = min(texts, key=lambda text: (text not in written, text))
            self.chosen |= dict.fromkeys(texts, chosen)
            self._alike[chosen] = texts

    def all_of(self, chosen: str) -> list[str]:
        """All the spellings that are shown by this one, or none if it is alone."""
        return self._alike.get(chosen, [])

    def table_of(self, text: str) -> str:
        """Without its partitions. What is no table stays as it is."""
        table = self._tables.get(_table(text), _table(text))
        return table if table.startswith("db://") else text


def _table(text: str) -> str:
    return "/".join(text.split("/", 4)[:4])
