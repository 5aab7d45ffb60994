"""A model as the engine's answerer."""

import json
import os
import shutil
import socket
import subprocess

import httpx
import pytest
from huggingface_hub import snapshot_download
from llama_index.core.llms import MockLLM
from tenacity import retry, stop_after_delay, wait_fixed

from finrag.engine import FilingQueryEngine
from finrag.models import ModelError, open_model
from finrag.monitor import annotate_spans
from tests.model_server import HANG

REVENUE = "What was Apple's revenue in FY2024?"


@pytest.fixture
def settings(samples, model_server):
    return samples.model_copy(update={"llm": "ollama:tiny", "ollama_url": model_server.url, "trace": False})


def ask(settings, question=REVENUE, kind=None, **changes):
    with FilingQueryEngine(settings.model_copy(update=changes)) as engine:
        answer = engine.ask(question, kind)
        return answer, engine.tracing.take(answer.trace_id)


def labels(settings, spans):
    [outcome] = annotate_spans(settings, spans)
    return {name: annotation.label for name, annotation in outcome.verdicts[0].evaluation.by_name.items()}


def test_numbered_citations_become_filing_and_page(settings, model_server):
    model_server.replies = ["Revenue in FY2024 was $391.0 billion [1]. See also [99]."]
    answer, spans = ask(settings)
    [page] = answer.citations
    assert (
        answer.text
        == f"Revenue in FY2024 was $391.0 billion [{page.document}, p. {page.page_index + 1}]. See also [99]."
    )
    assert (answer.value, answer.answerer) == (391e9, "ollama:tiny")
    assert labels(settings, spans)["figures"] == "verified"


def test_a_models_wrong_year_is_blamed_on_generation(settings, model_server):
    model_server.replies = ["Revenue in FY2024 was $394.3 billion [1]."]
    found = labels(settings, ask(settings)[1])
    assert (found["figures"], found["diagnosis"]) == ("hallucinated", "generation")


@pytest.mark.parametrize("window", [2048, 512])
def test_a_long_prompt_is_trimmed_before_it_is_sent_and_the_span_says_so(settings, model_server, window):
    model_server.replies = ["I cannot answer: the figure is missing."] * 2
    ask(settings)
    answer, spans = ask(settings, context_window=window)
    whole, trimmed = (request["messages"][-1]["content"] for request in model_server.requests)
    [call] = [span for span in spans if span.kind == "LLM"]
    assert len(trimmed) < min(len(whole), 3 * window)
    assert trimmed.startswith("[1] Apple")
    assert trimmed.endswith(REVENUE)
    assert call.attributes["finrag.prompt.trimmed"]
    assert answer.refused


def test_a_figure_that_the_token_limit_cut_in_two_is_dropped(settings, model_server):
    model_server.replies = [
        {"text": "Revenue in FY2024 was $391,035 million [1]. A year before it was $383,2", "cut_off": True}
    ]
    answer, _ = ask(settings)
    assert "383" not in answer.text
    assert "cut off" in answer.text


@pytest.mark.parametrize(
    ("kind", "given", "typed"),
    [
        ("number", 391035000000, 391.035e9),
        ("number", "N/A", None),
        ("boolean", False, False),
        ("name", "Apple", "Apple"),
        ("names", ["Mac", "iPad"], ["Mac", "iPad"]),
    ],
)
def test_typed_answers(settings, model_server, kind, given, typed):
    model_server.replies = [json.dumps({"explanation": "So it says.", "passages": [1], "answer": given})]
    answer, _ = ask(settings, kind=kind)
    assert (answer.typed, answer.refused, bool(answer.citations)) == (typed, typed is None, typed is not None)


def test_each_hop_and_the_composition_call_the_model(settings, model_server):
    said = ["Apple's FY2025 revenue was $416,161 million [1].", "Microsoft's FY2025 revenue was $281,724 million [1]."]
    model_server.replies = [*said, "Apple, with $416,161 million [1] against Microsoft's $281,724 million [2]."]
    answer, spans = ask(settings, "Who had more revenue in FY2025, Apple or Microsoft?")
    assert [page.document[:5] for page in answer.citations] == ["apple", "micro"]
    assert labels(settings, spans)["figures"] == "verified"


def test_the_model_is_not_asked_about_an_issuer_that_is_not_indexed(settings, model_server):
    assert ask(settings, "What was Tesla's revenue?")[0].refused
    assert not model_server.requests


def test_any_llamaindex_llm_can_answer(settings):
    with FilingQueryEngine(settings, llm=MockLLM()) as engine:
        assert REVENUE in engine.ask(REVENUE).text


def test_a_timeout_on_one_question_of_a_batch_spares_the_others(cli, model_server, tmp_path):
    model_server.replies = ["It was $391,035 million [1].", HANG, "It was $391,035 million [1]."]
    (tmp_path / "batch.jsonl").write_text("".join(json.dumps({"id": n, "question": REVENUE}) + "\n" for n in range(3)))
    env = {"FINRAG_OLLAMA_URL": model_server.url, "FINRAG_LLM_TIMEOUT": "2"}
    run = cli("ask", "--batch", "batch.jsonl", "--llm", "ollama:tiny", "--no-trace", "--json", env=env)
    assert run.returncode == 3
    assert [row["value"] for row in run.rows] == [391.035e9, None, 391.035e9]
    assert "llm_timeout" in run.rows[1]["error"]


@pytest.fixture
def real_ollama(tmp_path):
    """A private Ollama on loopback, with a model that is far too small to be right."""
    if not shutil.which("ollama"):
        pytest.skip("ollama is not on the PATH")
    weights = tmp_path / "weights"
    snapshot_download(
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        local_dir=weights,
        allow_patterns=["*.json", "*.txt", "model.safetensors"],
    )
    (tmp_path / "Modelfile").write_text(f"FROM {weights}\n")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    own = {"OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1", "OLLAMA_MODELS": str(tmp_path), "HOME": str(tmp_path)}
    env = os.environ | own
    with subprocess.Popen(
        ["ollama", "serve"], env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            retry(stop=stop_after_delay(60), wait=wait_fixed(0.2))(httpx.get)(f"http://{address}")
            subprocess.run(["ollama", "create", "smol"], env=env, cwd=tmp_path, check=True, capture_output=True)
            yield f"http://{address}"
        finally:
            process.terminate()


def test_a_real_ollama_gets_a_prompt_that_fits_its_window(settings, real_ollama):
    small = {"context_window": 1024, "max_tokens": 200, "llm_timeout": 500}
    answer, spans = ask(settings, llm="ollama:smol", ollama_url=real_ollama, **small)
    [call] = [span for span in spans if span.kind == "LLM"]
    assert 300 < call.attributes["llm.token_count.prompt"] < 1024 - 200
    assert call.attributes["finrag.prompt.trimmed"]
    assert answer.text


def test_a_real_ollama_refuses_a_prompt_beyond_the_window_that_its_model_was_trained_for(settings, real_ollama):
    beyond = settings.model_copy(update={"ollama_url": real_ollama, "context_window": 16_384, "llm_timeout": 500})
    with pytest.raises(ModelError, match="exceeds the window"):
        open_model("ollama:smol", beyond).reply("1" * 9000)


SLANG = "How much dough did Apple rake in during FY2024?"


def test_a_model_restates_a_question_and_code_finds_the_figure(settings, model_server):
    model_server.replies = [REVENUE]
    answer, _ = ask(settings, SLANG)
    assert (answer.value, answer.answerer, answer.read_as) == (391_035e6, "reader", REVENUE)


def test_a_restatement_that_asks_something_else_is_dropped(settings, model_server):
    model_server.replies = ["What was Microsoft's revenue in FY2025?", "I cannot answer: the passages do not say."]
    answer, _ = ask(settings, SLANG)
    assert (answer.refused, answer.answerer, answer.read_as) == (True, "ollama:tiny", None)
