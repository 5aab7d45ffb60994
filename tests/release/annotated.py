"""The JSON keys of the annotations, found by judging a trace and an answer that call for all of them."""

import json
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from finrag_evals import Gold, evaluate
from finrag_evals.episode import Evidence
from finrag_evals.spans import Span, episodes_from_spans

TABLE = "(USD in millions)\n| | 2025 | 2024 |\n|---|---|---|\n| Revenue | 4,812 | 4,377 |\n| Net income | 914 | 768 |"
QUESTION = "What was revenue in 2025, and how much did net income grow?"
HOPS = {
    "What was revenue in 2025?": "Revenue in 2025 was $4,377 million [1].",
    "How much did net income grow in 2025?": "Net income grew 19.0% from 2024 to 2025 [1].",
}
ANSWER = " ".join(HOPS.values())


def annotation_keys():
    (episode,) = episodes_from_spans(list(spans()))
    gold = Gold("$4,812 million", evidence=(Evidence(TABLE),))
    for found in evaluate(replace(episode, gold=gold)).annotations:
        yield from keys(f"annotation {found.name}.metadata", json.loads(json.dumps(dict(found.metadata))))
    row = {"question": QUESTION, "answer": ANSWER, "contexts": [TABLE], "expected": "$4,812 million"}
    command = [sys.executable, "-P", "-m", "finrag", "check", "-", "--json", "--explain"]
    done = subprocess.run(command, input=json.dumps(row), capture_output=True, text=True, check=True)
    yield from keys("finrag check --json prints row", json.loads(done.stdout))


def keys(path, value):
    yield path
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from keys(f"{path}.{key}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from keys(f"{path}[]", inner)


def spans():
    def span(name, parent, kind, start, end, asked, said, more=None):
        times = (datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=second) for second in (start, end))
        return Span("t", name, parent, name, kind, *times, {"input.value": asked, "output.value": said, **(more or {})})

    yield span("root", None, "CHAIN", 0, 20, QUESTION, ANSWER)
    for at, (question, answer) in enumerate(HOPS.items()):
        hop, start = f"hop{at}", 1 + 5 * at
        yield span(hop, "root", "CHAIN", start, start + 4, question, answer)
        found = {"retrieval.documents.0.document.content": TABLE}
        yield span(f"search{at}", hop, "RETRIEVER", start, start + 1, question, "", found)
        yield span(f"model{at}", hop, "LLM", start + 2, start + 3, f"{TABLE}\n\n{question}", answer)
