"""Draws PDFs for tests. Positions are in points from the top left corner."""

import textwrap

from reportlab.pdfgen.canvas import Canvas

from finrag.filings.layout import Grid
from finrag.filings.model import Paragraph

LETTER = (612, 792)
SPREAD = (1224, 792)
BOLD = "Helvetica-Bold"

INCOME = [
    ["(In millions)", "2024", "2023"],
    ["Net sales of products", "4,812", "4,377"],
    ["Cost of goods sold", "(2,950)", "(2,801)"],
    ["Research and design", "412", "398"],
    ["Operating income", "1,450", "1,178"],
]
BALANCE = [
    ["(In millions)", "2024", "2023"],
    ["Cash and equivalents", "910", "655"],
    ["Trade receivables", "1,204", "1,187"],
    ["Plant and equipment", "3,330", "3,100"],
    ["Total of all assets", "5,444", "4,942"],
]
SALES = (
    "Sales of our pumps rose in every region during the year as utilities replaced old equipment and as the "
    "new plant in Ohio reached its full output, which let us shorten the time that customers wait for an order."
)
COSTS = (
    "Costs of steel and copper fell in the second half of the year, but wages and freight rose by more than we "
    "had planned, so that the margin on spare parts was a little lower than it had been in the year before."
)


class Printer:
    def __init__(self, path, size=LETTER, **options):
        self.path = path
        self.canvas = Canvas(str(path), pagesize=size, **options)
        self._height = size[1]

    def text(self, x, y, text, font="Helvetica", size=10):
        """Returns where the text ends."""
        self.canvas.setFont(font, size)
        self.canvas.drawString(x, self._height - y, text)
        return x + self.canvas.stringWidth(text, font, size)

    def lines(self, x, y, lines):
        for index, line in enumerate(lines):
            self.text(x, y + 12 * index, line)

    def prose(self, x, y, text, letters=100):
        self.lines(x, y, textwrap.wrap(text, letters))

    def table(self, x, y, rows, columns=(380, 460)):
        """Cells end at `columns`, which count from x."""
        for index, (label, *cells) in enumerate(rows):
            self.text(x, y + 14 * index, label)
            for right, cell in zip(columns, cells, strict=False):
                self.canvas.drawRightString(x + right, self._height - y - 14 * index, cell)

    def next_page(self):
        self.canvas.showPage()

    def save(self):
        self.canvas.save()
        return self.path


def contents(layout):
    """Each paragraph's text and each grid's cells, in reading order."""
    return [cells(block) if isinstance(block, Grid) else block.text for block in layout.blocks]


def cells(grid):
    return [[box.text for box in row.boxes] for row in grid.rows]


def headings(layout):
    return [block.text for block in layout.blocks if isinstance(block, Paragraph) and block.heading]
