"""An invented bank's figures, in every shape in which pipelines leave a table."""

from finrag_core.tables.markdown import to_markdown
from finrag_core.tables.table import RawRow, build_table
from finrag_evals import Passage
from finrag_evals.figures import check_figures

NAME = "Harbor Quill Bancorp"
CAPTION = "(USD millions, except per share)"
YEARS = ("2025", "2024")
ROWS = (
    ("Net interest income", "4,812", "4,377"),
    ("Provision", "310", "455"),
    ("Securities gains (losses)", "(62)", "18"),
    ("Diluted EPS", "3.18", "2.79"),
    ("CET1 ratio", "11.4%", "10.9%"),
)


def _markdown(rows):
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])


def _html(rows):
    return "<table>" + "".join(f"<tr>{''.join(f'<td>{text}</td>' for text in row)}</tr>" for row in rows) + "</table>"


def _our_chunk(rows):
    head, lines = to_markdown(build_table("", CAPTION, rows[0][1:], [RawRow(row[0], row[1:]) for row in rows[1:]]))
    return "\n".join([head, *lines])


SHAPES = {
    "pipes": lambda rows: "\n".join(" | ".join(row) for row in rows),
    "tabs": lambda rows: "\n".join("\t".join(row) for row in rows),
    "markdown": _markdown,
    "html": _html,
    "aligned": lambda rows: "\n".join(f"{row[0]:<32}" + "".join(f"{text:>22}" for text in row[1:]) for row in rows),
    "row a line": lambda rows: "\n".join(" ".join(row).strip() for row in rows),
    "cell a line": lambda rows: "\n".join(text for row in rows for text in row if text),
    "one line": lambda rows: " ".join(text for row in rows for text in row if text),
    "our chunk": _our_chunk,
}


def table(shape="markdown", rows=ROWS, headings=YEARS, name=NAME, caption=CAPTION):
    return f"{name}\n{caption}\n{SHAPES[shape]([('', *headings), *rows])}"


def findings(answer, *passages, question=""):
    given = [passage if isinstance(passage, Passage) else Passage(passage) for passage in passages or [table()]]
    return check_figures(answer, given, question)


def verdicts(answer, *passages, question=""):
    return " ".join(finding.verdict for finding in findings(answer, *passages, question=question))
