import os
import re
from pathlib import Path

import pytest

from finrag.tracing import Tracing
from finrag.tracing.phoenix import Phoenix
from finrag_evals import Passage

os.environ.pop("CONFIDENT_API_KEY", None)

DOCS = Path(__file__).parents[2] / "docs"
TABLE = """Harbor Quill Bancorp (USD in millions)
| | FY2025 | FY2024 |
|---|---|---|
| Net interest income | 4,812 | 4,377 |
| Dividends paid | 310 | 455 |"""


@pytest.fixture
def manual(workplace, settings):
    """Saves a page's files in the workplace, and returns its command lines."""

    def follow(page):
        text = (DOCS / page).read_text("utf-8").replace("my-app", settings.project)
        for name, code in re.findall(r"(?s)```(?:python|toml)\n# (\S+)\n(.*?)```", text):
            # Settings would apply to every snippet, so a test that wants them renames the file.
            (workplace / name.replace(".toml", ".toml.example")).write_text(code)
        return [line for block in re.findall(r"(?s)```sh\n(.*?)```", text) for line in block.splitlines()]

    return follow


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
