"""The manual's pages, and the blocks of code in them."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"
DOCS = ROOT / "docs"
MANUAL = sorted(DOCS.rglob("*.md"))
PAGES = [README, *MANUAL, *ROOT.glob("examples/*/README.md")]
#: Those that a reader follows by typing.
WALKS = [README, DOCS / "quickstart.md", *sorted(DOCS.glob("how-to/*.md"))]

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    language: str
    text: str

    @property
    def file_name(self):
        """A YAML block that begins with a file's name, as a comment, is that file."""
        named = self.language == "yaml" and re.match(r"# (\S+\.yaml)\n", self.text)
        return named and named[1]

    @property
    def installs(self):
        return "pip install" in self.text


def blocks(page, *languages):
    found = [Block(*each) for each in _BLOCK.findall(page.read_text())]
    return [block for block in found if not languages or block.language in languages]


def prose(page):
    return _BLOCK.sub("", page.read_text())


def name_of(page):
    return str(page.relative_to(ROOT))
