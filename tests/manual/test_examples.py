"""Follows each page from top to bottom in a folder of its own, and runs its commands and snippets."""

import json
import shlex
import shutil

import pytest

from finrag.benchmarks.speed.made_up_report import write_report
from finrag.replay import append_cases, load_cases
from tests.manual.pages import PAGES, ROOT, SHELLS, finrag_lines
from tests.tracing.harbor import INCOME, QUESTION, SOUND
from tests.tracing.traffic import as_row, rag, store

TESTED_ELSEWHERE = [
    f"docs/{name}.md" for name in ("ablation", "adapters", "agents", "annotations", "generate", "review")
]
ONLY_PARSED = {"fetch", "bench", "--ray", "--watch", "up", "down", "doctor"}
"""These need EDGAR, a benchmark's files or a cluster, never end, or have tests with services of their own."""
REPLY = "Apple's total revenue in FY2024 was $391,035 million."


def has_examples(page):
    lines = (words for _, block in page.blocks(*SHELLS) for words in finrag_lines(block))
    return page.blocks("python") or any(ONLY_PARSED.isdisjoint(words) for words in lines)


@pytest.fixture
def users_files(workplace):
    """What the pages assume that their reader has. One case stands in for the golden set, which CI replays whole."""
    shutil.copytree(ROOT / "datasets", workplace / "datasets")
    (golden := workplace / "datasets" / "golden" / "cases.jsonl").unlink()
    [case] = load_cases("golden")[:1]
    append_cases(golden, [case])
    baseline = golden.with_name("baseline-sample.json")
    accepted = json.loads(baseline.read_text())
    baseline.write_text(json.dumps(accepted | {"cases": {case.id: accepted["cases"][case.id]}}))
    (workplace / "golden").symlink_to(golden.parent)
    (workplace / "filings").mkdir()
    shutil.copy(ROOT / "datasets" / "samples" / "apple_fy2024_10k_sample.html", workplace / "filings")
    write_report(workplace / "report.pdf", pages=1)
    write_report(workplace / "10-k.pdf", pages=2)
    (workplace / "cases.csv").write_text(f'question,expected\n{case.question},"{case.expected}"\n')
    (workplace / "my_app.py").write_text(f"def answer(question):\n    return {REPLY!r}\n")
    (workplace / "answers.jsonl").write_text(json.dumps({"question": QUESTION, "answer": SOUND, "contexts": [INCOME]}))
    (workplace / "spans.jsonl").write_text("\n".join(json.dumps(as_row(span)) for span in rag()))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.name not in TESTED_ELSEWHERE and has_examples(page)], ids=lambda p: p.name
)
@pytest.mark.usefixtures("users_files")
def test_the_examples_run(page, finrag, settings, samples, model_server, monkeypatch):
    text = page.path.read_text("utf-8")
    monkeypatch.setenv("FINRAG_EMBED", "none")
    monkeypatch.setenv("FINRAG_WORKERS", "1")
    monkeypatch.setenv("FINRAG_OLLAMA_URL", model_server.url)
    model_server.replies += [REPLY] * 5
    if "finrag ingest" not in text:
        monkeypatch.setenv("FINRAG_COLLECTION", samples.collection)
    if "my-app" in text:
        store(settings, rag())
    own_names = {"my-app": settings.project, "--project finrag": f"--project {settings.project}"}
    own_names['"finrag-demo"'] = repr(samples.collection)

    for language, block in page.blocks(*SHELLS, "python"):
        for name, own in own_names.items():
            block = block.replace(name, own)
        if language == "python":
            exec(compile(block, page.name, "exec"), {"__name__": "__main__"})
            continue
        for words in filter(ONLY_PARSED.isdisjoint, finrag_lines(block)):
            run = finrag(shlex.join(words))
            assert run.code == 0, (words, run.out, run.err)
