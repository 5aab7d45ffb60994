"""One table, in the forms in which converters leave it. Each takes the header and the rows as lists of texts."""

import csv
import io


def _pipes(row):
    return f"| {' | '.join(row)} |"


def _markdown(header, rows, joint="\n"):
    return joint.join([_pipes(header), "|" + "---|" * len(rows[0]), *map(_pipes, rows)])


def _signs_apart(row):
    parts = (part for text in row[1:] for part in text.replace("$", "$|").replace(")", "|)").split("|"))
    return [row[0], *(part.strip() for part in parts)]


def _padded(rows):
    width = max(map(len, rows))
    return [[*row, *[""] * (width - len(row))] for row in rows]


def _csv(header, rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def _spanning(header, rows):
    """As pandas reads a filing's HTML: a figure without a sign spans the column of signs, and is copied into it."""

    def cells(text):
        return ["$", text[1:].strip(), "NaN"] if text.startswith("$") else [text, text, "NaN"]

    lines = [["NaN", "NaN", *(year for year in header[1:] for _ in range(3))]]
    lines += ([row[0], row[0], *(cell for text in row[1:] for cell in cells(text))] for row in rows)
    return ["", *map(str, range(len(lines[0])))], [[str(at), *line] for at, line in enumerate(lines)]


def _printed(header, rows):
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in (header, *rows))


def _formula(text):
    return "$" + text.replace("$", r"\$").replace("%", r"\%") + "$"


def _tabular(header, rows):
    lines = (" & ".join(row).replace("$", r"\$").replace("%", r"\%") + r" \\" for row in (header, *rows))
    return "\\begin{tabular}{lrr}\n\\hline\n" + "\n".join(lines) + "\n\\end{tabular}"


def _html(header, rows):
    cell = '<td style="width:12%"><span style="font-size:10pt">&#160;{}</span></td>'
    return "<table>" + "".join(f"<tr>{''.join(map(cell.format, row))}</tr>" for row in (header, *rows)) + "</table>"


FORMS = {
    "no corner": lambda header, rows: "\n".join(map(_pipes, [header[1:], *rows])),
    "corner at the end": lambda header, rows: _markdown([*header[1:], ""], rows),
    "no corner, signs apart": lambda header, rows: "\n".join(map(_pipes, [header[1:], *map(_signs_apart, rows)])),
    "signs apart, padded": lambda header, rows: "\n".join(map(_pipes, _padded([header, *map(_signs_apart, rows)]))),
    "tabs, no corner": lambda header, rows: "\n".join(map("\t".join, [header[1:], *rows])),
    "folded": lambda header, rows: _markdown(
        ["Col1", *header[1:]], [list(map("<br>".join, zip(*rows[:-1], strict=True))), rows[-1]]
    ),
    "markdown on a line": lambda header, rows: _markdown(header, rows, " "),
    "markdown joined by br": lambda header, rows: _markdown(header, rows, "<br>"),
    "lines joined by br": lambda header, rows: "<br/>".join(" ".join(row) for row in (header, *rows)),
    "bold": lambda header, rows: _markdown(header, [[f"**{text}**" for text in row] for row in rows]),
    "triplets": lambda header, rows: ". ".join(
        f"{row[0]}, {heading} = {text}" for row in rows for heading, text in zip(header[1:], row[1:], strict=True)
    ),
    "formulas": lambda header, rows: _markdown(header, [[row[0], *map(_formula, row[1:])] for row in rows]),
    "tabular": _tabular,
    "styled html": _html,
    "glued": lambda header, rows: "\n".join([" ".join(header), *(row[0] + " ".join(row[1:]) for row in rows)]),
    "csv": _csv,
    "semicolons": lambda header, rows: _csv(header, rows, ";"),
    "frame as markdown": lambda header, rows: _markdown(*_spanning(header, rows)),
    "frame as csv": lambda header, rows: _csv(*_spanning(header, rows)).replace("NaN", ""),
    "frame as text": lambda header, rows: _printed(*_spanning(header, rows)),
    "frame with labels for an index": _printed,
}


def converted(form, rows, headings=("2025", "2024")):
    return "(In millions, except per share)\n\n" + FORMS[form](["", *headings], [list(row) for row in rows])
