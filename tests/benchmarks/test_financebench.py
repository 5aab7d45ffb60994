import json
import uuid

import pytest

from finrag.benchmarks.financebench.asking import prepare, run_cases
from finrag.benchmarks.financebench.dataset import DOCUMENTS, QUESTIONS, read_dataset
from finrag.benchmarks.financebench.modes import Mode, parse_modes
from finrag.benchmarks.financebench.runs import answering_runs, retrieval_runs
from finrag.benchmarks.financebench.summary import summarise
from finrag.engine import FilingQueryEngine
from finrag.errors import InputError
from finrag.tracing.phoenix import Phoenix

FILINGS = {
    "LUMEN_2022_10K": ("Lumen Works", 2022, 4812, 5444),
    "LUMEN_2019_10K": ("Lumen Works", 2019, 3377, 4942),
    "TERN_2022_10K": ("Tern Harbour", 2022, 2307, 3961),
}


def row(number, question, answer, document, page, question_type="metrics-generated"):
    evidence = [{"evidence_text": answer, "doc_name": document, "evidence_page_num": page}]
    fields = {"question": question, "answer": answer, "doc_name": document, "question_type": question_type}
    return {"financebench_id": f"id_{number}", **fields, "evidence": evidence}


ROWS = [
    row(1, "What was Lumen Works' revenue in FY2022, in USD millions?", "$4,812", "LUMEN_2022_10K", 2),
    row(2, "What were Tern Harbour's total assets in FY2022, in USD millions?", "$7,777", "TERN_2022_10K", 3),
    row(3, "What was Tern Harbour's goodwill in FY2022?", "$123 million", "TERN_2022_10K", 9, "novel-generated"),
    row(4, "What was Marrow Lane's revenue in FY2022?", "$1 million", "MARROW_2022_10K", 2),
]


def write_lines(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(one) + "\n" for one in rows))


@pytest.fixture(scope="module")
def folder(tmp_path_factory, print_report):
    folder = tmp_path_factory.mktemp("financebench")
    for name, filing in FILINGS.items():
        print_report(folder / "pdfs" / f"{name}.pdf", *filing)
    listed = [{"doc_name": name, "company": f[0], "doc_type": "10k", "doc_period": f[1]} for name, f in FILINGS.items()]
    write_lines(folder / "data" / DOCUMENTS, listed)
    write_lines(folder / "data" / QUESTIONS, ROWS)
    return folder


@pytest.fixture(scope="module")
def collection():
    """One for the module, so that the filings are read once."""
    return f"test-{uuid.uuid4().hex[:10]}"


@pytest.fixture
def run_first_case(folder, collection, settings, model_server):
    """Runs the first question, and gives each run's result."""

    def run(make_runs, **changes):
        shared = {"collection": collection, "trace": False, "ollama_url": model_server.url}
        own = settings.model_copy(update=shared | changes)
        runs = make_runs(own)
        with FilingQueryEngine(own) as engine:
            cases = prepare(engine, read_dataset(folder), runs)
            return [run_cases(engine, one, cases[:1])[0] for one in runs]

    return run


def test_the_reader_is_graded_traced_and_annotated(cli, folder, settings, tmp_path):
    run = cli(
        "bench", "financebench", folder, "--mode", "all", "--embed", "none", "--project", settings.project, "--json"
    )
    assert run.returncode == 0, run.stderr
    assert "Skipping closedBook for the reader" in run.stderr
    assert "Skipping 1 of 4 questions" in run.stderr
    assert {row["mode"] for row in run.rows} == {"oracle", "singleStore", "sharedStore"}
    metrics, novel, overall = run.rows[-3:]
    assert (metrics["correct"], metrics["incorrect"], metrics["page_recall_at_5"]) == (0.5, 0.5, 1)
    assert (novel["refused"], novel["page_recall_at_5"]) == (1, 0)
    assert (overall["question_type"], overall["questions"], overall["skipped"]) == ("all", 3, 1)
    assert overall["relevance_agreement"]["passages"]["total"] > 0

    for mode in ("oracle", "singleStore", "sharedStore"):
        lines = (tmp_path / "financebench-results" / f"reader_{mode}.jsonl").read_text().splitlines()
        results = [json.loads(line) for line in lines]
        assert [one["label"] for one in results] == ["Correct Answer", "Incorrect Answer", "Refusal"]
    assert (results[0]["financebench_id"], results[0]["gold_answer"]) == ("id_1", "$4,812")
    with Phoenix.open(settings) as phoenix:
        spans = phoenix.spans.of_traces([results[0]["trace_id"]])[results[0]["trace_id"]]
        assert {"correctness", "figures", "retrieval_recall"} <= {one.name for one in phoenix.annotations.read(spans)}


def test_each_mode_shows_a_model_its_own_context(run_first_case, model_server):
    model_server.replies = ["It was $4,812 million [1]."] * len(Mode)
    results = run_first_case(lambda own: answering_runs(["ollama:tiny"], list(Mode), own), routing=False, top_k=50)
    assert [result.grade for result in results] == ["correct"] * len(Mode)
    prompts = {mode: sent["messages"][-1]["content"] for mode, sent in zip(Mode, model_server.requests, strict=True)}

    def modes_with(text):
        return {mode for mode, prompt in prompts.items() if text in prompt}

    assert modes_with("4,812") == set(Mode) - {"closedBook"}
    assert modes_with("5,444") == {"inContext", "inContext_reverse", "singleStore", "sharedStore"}
    assert modes_with("3,377") == modes_with("2,307") == {"sharedStore"}
    assert {mode for mode in Mode if prompts[mode].startswith("Question")} == {"closedBook", "oracle", "inContext"}


def test_a_models_failure_is_counted_apart(run_first_case, model_server):
    model_server.replies = [500, "It was $4,812 million [1]."]
    results = run_first_case(lambda own: answering_runs(["ollama:one", "ollama:two"], [Mode.ORACLE], own))
    assert [result.run.file_name for result in results] == ["ollama-one_oracle.jsonl", "ollama-two_oracle.jsonl"]
    overall = summarise(results)[-1]
    assert (overall.questions, overall.errors, overall.correct, overall.refused) == (2, 1, 1, 0)


def test_a_filing_that_is_cut_to_fit_the_window_is_counted(run_first_case, model_server):
    model_server.replies = ["I cannot answer: no revenue is given."]
    [result] = run_first_case(lambda own: answering_runs(["ollama:tiny"], [Mode.IN_CONTEXT], own), context_window=450)
    assert (result.grade, summarise([result])[-1].trimmed) == ("refusal", 1)


def test_retrieval_alone_has_a_recall_and_no_grade(run_first_case):
    results = run_first_case(lambda _: retrieval_runs(list(Mode)))
    summaries = [summarise([result])[-1] for result in results]
    assert [(one.mode, one.page_recall_at_5, one.correct, one.errors) for one in summaries] == [
        ("singleStore", 1, None, 0),
        ("sharedStore", 1, None, 0),
    ]


def test_a_run_that_makes_no_sense_is_refused(settings):
    with pytest.raises(InputError, match="Name a model"):
        answering_runs(["reader"], [Mode.CLOSED_BOOK], settings)
    with pytest.raises(InputError, match="needs one of them"):
        retrieval_runs([Mode.ORACLE])
    with pytest.raises(InputError, match="no mode 'openBook'"):
        parse_modes(["shared-store", "openBook"])


def test_fields_may_be_spelt_as_the_documentation_does(tmp_path):
    evidence = [{"evidence_doc_name": "TERN_2021_10K", "evidence_page_num": 0}]
    write_lines(tmp_path / QUESTIONS, [ROWS[1] | {"financebench_id": 7, "evidence": evidence}])
    [case] = read_dataset(tmp_path).cases
    assert (case.id, case.pages) == (7, {("TERN_2021_10K.pdf", 0)})


def test_evidence_without_a_page_is_refused_with_its_line(tmp_path):
    write_lines(tmp_path / QUESTIONS, [ROWS[0], ROWS[1] | {"evidence": [{"doc_name": "TERN_2022_10K"}]}])
    with pytest.raises(InputError, match="line 2, field 'evidence'"):
        read_dataset(tmp_path)
