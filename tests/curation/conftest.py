import pytest

from finrag.tracing import Tracing
from finrag.tracing.phoenix import Phoenix
from finrag_evals import Passage

TABLE = """Harbor Quill Bancorp (USD in millions)
| | FY2025 | FY2024 |
|---|---|---|
| Net interest income | 4,812 | 4,377 |
| Dividends paid | 310 | 455 |"""


@pytest.fixture
def traced(settings):
    """Sends answers about a made-up bank to Phoenix, and returns their trace ids once they are stored."""

    def send(*exchanges, **changes):
        ids = []
        with Tracing(settings.model_copy(update=changes)) as tracing:
            for question, answer in exchanges:
                with tracing.span("query", "CHAIN", question) as span:
                    span.step([Passage(TABLE, {"document": "quill.pdf", "page_index": 40, "form": "10-K"})])
                    span.answer(answer, refused=answer.startswith("I cannot"))
                ids.append(span.trace_id)
        with Phoenix.open(settings) as phoenix:
            phoenix.spans.once_stored(ids)
        return ids

    return send
