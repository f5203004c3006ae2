"""Reads the manual's pages and their snippets. CONTRIBUTING.md says what the words after a block's language mean."""

import re
import textwrap
from dataclasses import dataclass

from support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.MULTILINE)


@dataclass(frozen=True)
class Snippet:
    place: str
    language: str
    words: dict[str, str]
    code: str

    @property
    def runs_in_its_page(self):
        return "file" in self.words or (self.language in ("sh", "python") and not {"test", "from"} & set(self.words))

    @property
    def slow(self):
        return bool({"slow", "shrunk"} & set(self.words))


def name_of(page):
    return str(page.relative_to(ROOT))


def snippets_of(page):
    text = page.read_text()
    snippets = []
    for block in FENCED.finditer(text):
        language, *words = block[2].split() or [""]
        line = text.count("\n", 0, block.start()) + 1
        values = dict(word.partition("=")[::2] for word in words)
        snippets.append(Snippet(f"{name_of(page)}:{line}", language, values, textwrap.dedent(block[3])))
    return snippets


def prose_of(page):
    return FENCED.sub("", page.read_text())
