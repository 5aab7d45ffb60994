"""How a fact is shown to people: its name, its place, and the `Source` that a finding lists."""

from finrag_core.facts import Fact, ProseFact, TableFact
from finrag_core.finance.periods import without_periods
from finrag_core.passages import document_of, page_of, place_of
from finrag_evals.figures.findings import Source
from finrag_evals.figures.values import Value


def name_of(fact: Fact) -> str:
    """A cell's row and column, or the words around a figure in prose, in quotation marks."""
    if isinstance(fact, ProseFact):
        text, figure = fact.sentence, fact.phrase.figure
        words = (*text[: figure.start].split()[-10:], figure.text, *text[figure.end :].split()[:5])
        return f'"{" ".join(words).replace(" ,", ",").removesuffix(".").rstrip()}"'
    assert isinstance(fact, TableFact)
    cell = fact.cell
    column = without_periods(cell.heading) if fact.column_terms or cell.change else ""
    label = cell.label or "the unlabelled row"
    parent = cell.parents[-1] if cell.parents and len(label.split()) < 2 else ""
    return ", ".join(filter(None, (parent, label, column)))


def describe(fact: Fact) -> str:
    """ "Net sales for FY2024", or the words around a figure in prose."""
    if isinstance(fact, ProseFact):
        return f"in {name_of(fact)}"
    return f"{name_of(fact)} for {fact.period}" if fact.period and str(fact.period) else name_of(fact)


def cite(*facts: Fact | None) -> str:
    """Where figures are printed, as " (a.pdf, p. 32)", if their passages' metadata says."""
    places = dict.fromkeys(place_of(fact.origin.passage) for fact in facts if fact)
    return f" ({where})" if (where := "; ".join(filter(None, places))) else ""


def cite_inputs(value: Value) -> str:
    return cite(*(leaf.fact for leaf in value.leaves()))


def source_of(fact: Fact) -> Source:
    passage = fact.origin.passage
    row, column = (
        (fact.cell.full_label, fact.cell.heading) if isinstance(fact, TableFact) else (name_of(fact)[1:-1], "")
    )
    document = passage.metadata.get("document")
    return Source(
        *(
            fact.origin.position,
            fact.start,
            fact.end,
            passage.text[fact.start : fact.end],
            str(fact.quantity),
            row,
            column,
        ),
        period=str(fact.period) if fact.period else None,
        issuer=fact.company.name if fact.company else None,
        document=document if isinstance(document, str) else document_of(passage),
        page_index=page_of(passage),
    )
