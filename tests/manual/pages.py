"""The README and the manual, read as data."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
SHELLS = ("sh", "bash")


@dataclass(frozen=True)
class Page:
    name: str

    @property
    def path(self):
        return ROOT / self.name

    @property
    def tokens(self):
        return MarkdownIt("commonmark").enable("table").parse(self.path.read_text("utf-8"))

    def blocks(self, *languages):
        """The language and text of each fenced block."""
        return [(one.info, one.content) for one in self.tokens if one.type == "fence" and one.info in languages]

    def inline(self, *kinds):
        return [child for token in self.tokens for child in token.children or () if child.type in kinds]

    @property
    def quoted(self):
        """What stands in backticks."""
        return [token.content for token in self.inline("code_inline")]

    @property
    def links(self):
        return [token.attrGet("href") or token.attrGet("src") for token in self.inline("link_open", "image")]

    @property
    def anchors(self):
        """As GitHub makes them from the headings."""
        tokens = self.tokens
        headings = (tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open")
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    def table(self, heading):
        """The rows of the table whose first column has this heading."""
        found = re.search(rf"(?m)^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", self.path.read_text("utf-8"))
        return [[cell.strip() for cell in row.split("|")[1:-1]] for row in found[1].splitlines()]


PAGES = [
    Page(str(path.relative_to(ROOT)))
    for pattern in ("README.md", "docs/*.md", "datasets/README.md", "dashboards/README.md")
    for path in sorted(ROOT.glob(pattern))
]


def finrag_lines(block):
    """The arguments of each `finrag` command in a block of shell or of a CI workflow."""
    joined = re.sub(r"\\\n|\n +(?=--)", " ", block)
    lines = re.findall(r"(?m)^ *(?:\w+=\S+ +)*finrag +(.*)", joined)
    return [shlex.split(re.split(r" [|>] ", line)[0], comments=True) for line in lines]


def names_in(cell):
    return re.findall(r"`([^`]+)`", cell)
