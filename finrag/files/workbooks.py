"""The rows of an Excel or OpenDocument workbook, as the text that a CSV of it would hold."""

from collections.abc import Collection
from pathlib import Path

from finrag.errors import InputError
from finrag.files.csv import HEADER_WITHIN_ROWS, Row, header_rank
from finrag.files.text import reading

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")


def read_workbook(path: Path, expected: Collection[str]) -> list[Row]:
    """The header and the rows below it, from the sheet whose header has the most `expected` names."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with reading(path), path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            loaded = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
    except CalamineError as error:
        raise InputError(f"{path} cannot be opened as a workbook ({error}). Save it again, or as CSV.") from error
    sheets = [sheet.to_python(skip_empty_area=False) for sheet in loaded]
    tables = [[(line, [*map(_as_text, row)]) for line, row in enumerate(sheet, 1)] for sheet in sheets]
    tables = [[row for row in table if any(row[1])] for table in tables]
    starts = [(table, at) for table in tables for at in range(min(len(table), HEADER_WITHIN_ROWS if expected else 1))]
    if not starts:
        return []
    table, at = max(starts, key=lambda start: header_rank(start[0][start[1]][1], expected))
    return table[at:]


def _as_text(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()
