"""Traffic of an invented RAG app. Every trace has passages of its own, so that no cache flatters the checker."""

import random

from finrag.batches import batches
from finrag.errors import ServiceError
from finrag.settings import Settings
from finrag.tracing import OpenSpan, Tracing
from finrag.tracing.phoenix import Phoenix
from finrag_evals import Passage
from finrag_evals.spans import attributes as keys

WRONG_EVERY = 10
_FLUSH_EVERY = 100
_ITEMS = (
    *("Revenue", "Cost of sales", "Gross profit", "Research and development", "Selling, general and administrative"),
    *("Total operating expenses", "Operating income", "Interest expense", "Income before taxes", "Net income"),
)
_REGIONS = ("the Americas", "Europe", "Japan", "the rest of Asia", "Africa", "Australia")


def store_traces(settings: Settings, count: int) -> None:
    """Put traces of nine spans into the project. The first of every ten answers gives the wrong year's figure."""
    with Tracing(settings) as tracing, Phoenix.open(settings) as phoenix:
        for numbers in batches(range(count), _FLUSH_EVERY):
            roots = [_answer(tracing, random.Random(number), wrong=number % WRONG_EVERY == 0) for number in numbers]
            if not tracing.flush():
                raise ServiceError("Phoenix did not take the benchmark's spans.")
            phoenix.spans.wait_for([roots[-1].span_id], patience=600)
            phoenix.spans.wait_for([span.span_id for root in roots for span in tracing.take(root.trace_id)])


def _answer(tracing: Tracing, chance: random.Random, wrong: bool) -> OpenSpan:
    rows = {item: [chance.randrange(1000, 99_999) for _ in range(3)] for item in _ITEMS}
    item = chance.choice(_ITEMS)
    question = f"What was Harbor Quill's {item.lower()} in 2025?"
    answer = f"{item} was ${rows[item][wrong]:,} million in 2025, against ${rows[item][2]:,} million in 2023."
    passages = [
        Passage(text, {"file_name": "harbor-2025.pdf", "page_label": str(page)}, f"chunk-{page}", 1 / page)
        for page, text in enumerate((_statement(rows), _discussion(chance)), 1)
    ]
    context = "\n\n".join(passage.text for passage in passages)
    with tracing.span("query", "CHAIN", question) as root:
        with tracing.span("retrieve", "RETRIEVER", question) as search:
            search.documents(passages)
            with tracing.span("_retrieve", "RETRIEVER", question), tracing.span("embed", "EMBEDDING", question):
                pass
        with tracing.span("synthesize", "CHAIN", question), tracing.span("get_response", "CHAIN", context):
            with tracing.span("split_text", "CHAIN", context):
                pass
            with tracing.span("predict", "LLM", context), tracing.span("complete", "LLM") as model:
                model.set(keys.PROMPTS, [f"Context:\n{context}\nQuery: {question}\nAnswer: "])
                model.output(answer)
        root.output(answer)
    return root


def _statement(rows: dict[str, list[int]]) -> str:
    lines = (f"{item} {' '.join(f'{value:,}' for value in values)}" for item, values in rows.items())
    heading = "Harbor Quill Inc.\nConsolidated Statements of Operations\n(In millions)\nYears ended December 31,"
    return "\n".join((heading, "2025 2024 2023", *lines))


def _discussion(chance: random.Random) -> str:
    return " ".join(
        f"Orders in {region} rose {chance.randrange(2, 30)}% in 2025 to ${chance.randrange(100, 999)} million, "
        "mainly because of higher demand for services, partly offset by weaker foreign currencies."
        for region in _REGIONS
    )
