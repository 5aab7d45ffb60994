"""Invented filings, and episodes over them in which any one stage can be broken."""

from dataclasses import replace

from finrag_evals import Episode, Passage, evaluate
from finrag_evals.episode import Hop, Retrieval, Routing, Step

HARBOR, LARK = "Harbor Quill Bancorp", "Larkspur Trust Corporation"
QUESTION = "What was Harbor Quill's net interest income in 2025?"
RIGHT = "Harbor Quill's net interest income in 2025 was $4,812 million."
INVENTED = "Harbor Quill's net interest income in 2025 was $5,150 million."


def passage(text, issuer=HARBOR, year=2025, page=40):
    document = f"{issuer.split()[0].lower()}-{year}.pdf"
    return Passage(text, {"issuer": issuer, "fiscal_year": year, "document": document, "page_index": page})


def statement(year, *figures):
    return (
        f"Statements of income\n(USD in millions)\n| | {year} | {year - 1} |\n|---|---|---|\n"
        "| Net interest income | {} | {} |\n| Provision for credit losses | {} | {} |".format(*figures)
    )


INCOME = passage(statement(2025, "4,812", "4,377", "310", "455"))
OLD_INCOME = passage(statement(2021, "3,106", "2,954", "120", "610"), year=2021)
LARK_INCOME = passage(statement(2025, "2,264", "2,101", "95", "88"), LARK, page=51)
PROPERTIES = passage("We own our head office in Portland and lease 212 branches.", page=18)
LARK_PROPERTIES = passage("In 2023 we leased 84 branches and owned a data centre.", LARK, 2023, 12)


def hop(number=1, question=QUESTION, answer=RIGHT, found=(INCOME, PROPERTIES), shown=None, **route):
    routing = Routing(f"route-{number}", **route) if route else None
    search = Retrieval(f"search-{number}", question, tuple(found))
    step = Step(f"model-{number}", question, answer, tuple(found if shown is None else shown))
    return Hop(f"hop-{number}", question, answer, routing, (search,), (step,))


def episode(*hops, **fields):
    hops = hops or (hop(),)
    shown = tuple(passage for hop in hops for step in hop.steps for passage in step.passages)
    return replace(Episode(hops[0].question, hops[-1].answer, shown, hops, span_id="root"), **fields)


def said(episode, name, **options):
    """The annotations of one name, through the runner as in production."""
    evaluation = evaluate(episode, **options)
    assert not evaluation.errors
    return [annotation for annotation in evaluation.annotations if annotation.name == name]
