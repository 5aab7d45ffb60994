"""Invented filings, small enough to ingest in an instant."""

import random
from string import ascii_lowercase

from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate


def prose(seed, sentences=12):
    chance = random.Random(seed)
    words = ["".join(chance.choices(ascii_lowercase, k=7)) for _ in range(sentences * 10)]
    return " ".join(" ".join(words[start : start + 10]).capitalize() + "." for start in range(0, len(words), 10))


def cover(issuer="Harbor Quill Bancorp", year=2025, amendment=0):
    return [
        "UNITED STATES SECURITIES AND EXCHANGE COMMISSION",
        *(["FORM 10-K/A", f"(Amendment No. {amendment})"] if amendment else ["FORM 10-K"]),
        "ANNUAL REPORT PURSUANT TO SECTION 13 OR 15(d) OF THE SECURITIES EXCHANGE ACT OF 1934",
        f"For the fiscal year ended December 31, {year}",
        issuer,
        "(Exact name of registrant as specified in its charter)",
    ]


def report(issuer="Harbor Quill Bancorp", year=2025, amendment=0, income="4,812"):
    """The paragraphs of a 10-K. Its prose is the same in every year, as real prose nearly is."""
    return [
        *cover(issuer, year, amendment),
        "Item 1. Business",
        prose("business"),
        "Item 7. Management's Discussion and Analysis",
        prose("discussion"),
        f"Net interest income was ${income} million.",
    ]


def write(path, paragraphs):
    """As PDF or HTML, by the suffix."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".pdf":
        style = getSampleStyleSheet()["Normal"].clone("spaced", spaceAfter=14)
        SimpleDocTemplate(str(path)).build([Paragraph(text, style) for text in paragraphs])
    else:
        path.write_text(f"<html><body>{''.join(f'<p>{text}</p>' for text in paragraphs)}</body></html>")
    return path
