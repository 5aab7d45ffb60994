"""Episodes from the traces that LlamaIndex and LangChain really emit."""

from dataclasses import replace

import pypdf
import pytest
from llama_index.core import SimpleDirectoryReader, VectorStoreIndex
from llama_index.core.embeddings import MockEmbedding

from finrag.monitor import Job
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.tracer import as_span
from finrag_evals import evaluate
from finrag_evals.spans import awaited, by_trace, episodes_from_spans
from tests.tracing import apps
from tests.tracing.harbor import INCOME, QUESTION, SOUND, STAFF, WRONG_PERIOD
from tests.tracing.traffic import labels, stored

# The libraries warn about each other.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

ONE_CALL = [
    *(apps.sync_query, apps.async_query, apps.chat_model_query, apps.streaming_query, apps.async_streaming_query),
    *(apps.tree_summarize_query, apps.fusion_query),
    *(apps.context_chat, apps.condensing_chat, apps.condense_question_chat, apps.streaming_chat, apps.function_agent),
    *(apps.langchain_chain, apps.langchain_completion, apps.langchain_retrieval_chain),
]
SEVERAL_CALLS = [apps.refine_query, apps.sub_question_query, apps.async_sub_question_query, apps.react_agent]


@pytest.fixture(scope="module")
def exporter():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LANGSMITH_TRACING", "false")
        with apps.instrumented() as exporter:
            yield exporter


@pytest.fixture
def episode_of(exporter):
    """Runs an app. Its other traces, such as those of indexing, must give no episode and wait for nothing."""

    def run(app, *arguments, **options):
        exporter.clear()
        app(*arguments, **options)
        found = []
        for spans in by_trace(replace(as_span(span), name="") for span in exporter.get_finished_spans()).values():
            episodes = episodes_from_spans(spans)
            assert awaited(spans, episodes) is None
            found += episodes
        (episode,) = found
        return episode

    return run


@pytest.mark.parametrize("app", ONE_CALL + SEVERAL_CALLS)
def test_finds_the_question_the_answer_and_what_reached_the_model(episode_of, app):
    episode = episode_of(app, WRONG_PERIOD)

    assert (episode.question, episode.answer) == (QUESTION, WRONG_PERIOD)
    assert sorted(passage.text for passage in episode.passages) == sorted([INCOME, STAFF])
    verdicts = evaluate(episode).by_name
    assert [claim["verdict"] for claim in verdicts["figures"].metadata["claims"]] == ["wrong_period"]
    assert verdicts["diagnosis"].label == "generation"
    if app in ONE_CALL:
        assert (len(episode.hops), len(episode.retrievals), len(episode.all_steps)) == (1, 1, 1)
        assert verdicts["diagnosis"].metadata["span_id"] == episode.all_steps[0].span_id


@pytest.mark.parametrize("app", [apps.sub_question_query, apps.async_sub_question_query])
def test_each_sub_question_is_a_hop(episode_of, app):
    episode = episode_of(app, SOUND)

    assert sorted(hop.question for hop in episode.hops) == sorted(apps.SUB_QUESTIONS)
    assert [(len(hop.retrievals), len(hop.steps)) for hop in episode.hops] == [(1, 1), (1, 1)]
    (composing,) = episode.steps
    assert {passage.text for passage in composing.passages} == {INCOME, STAFF}


@pytest.mark.parametrize("app", [apps.filtered_query, apps.reranked_query, apps.model_reranked_query])
def test_a_passage_that_was_dropped_supports_nothing(episode_of, app):
    episode = episode_of(app, SOUND)

    assert [passage.text for passage in episode.passages] == [STAFF]
    verdicts = evaluate(episode).by_name
    assert (verdicts["figures"].label, verdicts["diagnosis"].label) == ("hallucinated", "context_dropped")


@pytest.mark.parametrize("app", [apps.refine_query, apps.condensing_chat, apps.fusion_query])
def test_what_a_model_said_earlier_is_no_source(episode_of, app):
    episode = episode_of(app, "Net interest income was $9,999 million in 2025.")

    assert evaluate(episode).by_name["figures"].label == "hallucinated"
    assert not any("9,999" in passage.text for passage in episode.passages)


def test_an_agent_that_repeats_a_call_is_in_a_loop(episode_of):
    episode = episode_of(apps.react_agent, SOUND, searches=3)

    diagnosis = evaluate(episode).by_name["diagnosis"]
    assert (diagnosis.label, diagnosis.metadata["span_id"]) == ("loop", episode.tool_calls[1].span_id)


def test_gives_the_same_verdicts_on_spans_that_went_through_phoenix(exporter, settings):
    exporter.clear()
    apps.streaming_query(WRONG_PERIOD)
    apps.langchain_completion(SOUND)
    apps.function_agent(SOUND)
    spans = exporter.get_finished_spans()
    project = type(spans[0].resource)({"openinference.project.name": settings.project})
    for span in spans:
        span._resource = project
    with Phoenix.open(settings) as phoenix:
        phoenix.connection.send_spans(spans)
        phoenix.spans.wait_for([as_span(span).span_id for span in spans])

    with Job(settings.model_copy(update={"workers": 1})) as job:
        summary = job.run()

    assert summary.statuses.keys() == {"evaluated", "skipped"}
    annotations = stored(settings)
    assert labels(annotations) == ["hallucinated", "verified", "verified"]
    assert labels(annotations, "step_figures") == labels(annotations)
    assert sorted(labels(annotations, "relevance")) == ["irrelevant"] * 3 + ["relevant"] * 3


@pytest.fixture(scope="module")
def apple_income_statement(shared_data, tmp_path_factory):
    """The page as LlamaIndex's default reader and splitter leave it."""
    path, excerpt = tmp_path_factory.mktemp("filing") / "apple.pdf", pypdf.PdfWriter()
    excerpt.add_page(pypdf.PdfReader(shared_data / "filings" / "AAPL_FY2024_10-K.pdf").pages[31])
    excerpt.write(path)
    pages = SimpleDirectoryReader(input_files=[path]).load_data()
    return VectorStoreIndex.from_documents(pages, embed_model=MockEmbedding(embed_dim=4))


@pytest.mark.parametrize(
    ("figure", "verdict"),
    [("$391,035 million", "verified"), ("$394.3 billion", "wrong_period"), ("$402.7 billion", "unsupported")],
)
def test_judges_a_stock_app_over_a_real_filing(episode_of, apple_income_statement, figure, verdict):
    llm = apps.ScriptedLLM(replies=[f"Apple's total net sales in fiscal 2024 were {figure}."])

    episode = episode_of(apple_income_statement.as_query_engine(llm=llm).query, "What were Apple's 2024 net sales?")

    assert [claim["verdict"] for claim in evaluate(episode).by_name["figures"].metadata["claims"]] == [verdict]
