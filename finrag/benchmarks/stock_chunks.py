"""How well figures bind on the chunks of LlamaIndex's default PDF reader and splitter, which keep no table layout."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

from finrag.errors import InputError
from finrag.filings.model import Filing, PageTable
from finrag_core.finance.quantities import Quantity
from finrag_core.tables.table import Cell, Row
from finrag_evals import Passage
from finrag_evals.figures import check_figures

KINDS = ("sound", "wrong_period", "invented")
_DISTORTION = Decimal("1.137")


@dataclass(frozen=True, slots=True)
class ScriptedAnswer:
    """A scripted answer of one of the `KINDS`, and the verdict on its figure."""

    kind: str
    page_index: int
    in_statement: bool
    answer: str
    verdict: str
    explanation: str


def trials(path: Path, filing: Filing) -> Iterator[ScriptedAnswer]:
    """Three answers for each cell of a row that sets years side by side, checked against the chunks that print it.

    What a cell means is taken from finrag's own reading of the PDF's layout.
    """
    chunks = _chunks_by_page(path)
    for section in filing.sections:
        for part in (block for block in section.blocks if isinstance(block, PageTable)):
            for cell, other in (pair for row in part.table.rows for pair in _pairs(row)):
                digits = f"{abs(cell.quantity.number):,f}"
                passages = [chunk for chunk in chunks[part.page_index] if digits in chunk.text]
                stated = (cell.quantity, other.quantity, _invented(cell.quantity))
                for kind, quantity in zip(KINDS, stated, strict=True) if passages else ():
                    verdict = _judge(cell, quantity, passages)
                    yield ScriptedAnswer(kind, part.page_index, section.statement is not None, *verdict)


def _chunks_by_page(path: Path) -> dict[int, list[Passage]]:
    from llama_index.core.node_parser import SentenceSplitter

    try:
        from llama_index.readers.file import PDFReader
    except ImportError:
        raise InputError("This needs LlamaIndex's PDF reader: pip install llama-index-readers-file.") from None
    chunks = defaultdict(list)
    for page_index, page in enumerate(PDFReader().load_data(path)):
        for node in SentenceSplitter().get_nodes_from_documents([page]):
            chunks[page_index].append(Passage(node.get_content(), node.metadata))
    return chunks


def _pairs(row: Row) -> Iterator[tuple[Cell, Cell]]:
    """Each cell with its neighbour of another year, where the two differ."""
    cells = [cell for cell in row.cells if cell.label and _year(cell) and abs(cell.quantity.number) >= 5]
    if len({_year(cell) for cell in cells}) == len(cells):
        neighbours = zip(cells, cells[1:] + cells[:1], strict=True)
        yield from (
            (cell, other) for cell, other in neighbours if abs(cell.quantity.value) != abs(other.quantity.value)
        )


def _year(cell: Cell) -> int | None:
    return cell.period.fiscal_year if cell.period else None


def _invented(quantity: Quantity) -> Quantity:
    return replace(quantity, number=(quantity.number * _DISTORTION).quantize(quantity.number))


def _judge(cell: Cell, quantity: Quantity, passages: Sequence[Passage]) -> tuple[str, str, str]:
    item = cell.label if not cell.parents else f"{cell.label} ({cell.parents[-1].rstrip(':')})"
    answer = f"In fiscal {_year(cell)}, {item} was {quantity}."
    findings = check_figures(answer, passages, f"What was {item} in fiscal {_year(cell)}?")
    return (answer, findings[-1].verdict.value, findings[-1].explanation) if findings else (answer, "unread", "")
