"""Settings, as people and Windows write them."""

from pathlib import Path

import pytest

from finrag.errors import InputError
from finrag.settings import load_settings

pytestmark = pytest.mark.usefixtures("workplace")


def test_a_flag_wins_over_the_environment_and_that_over_the_files(monkeypatch):
    Path("finrag.toml").write_text("top_k = 1\nworkers = 1\nmax_tokens = 1\nchunk_overlap = 1")
    Path(".env").write_text("FINRAG_TOP_K=2\nFINRAG_WORKERS=2\nFINRAG_MAX_TOKENS=2\nFINRAG_CHUNK_OVERLAP=")
    monkeypatch.setenv("FINRAG_TOP_K", "3")
    monkeypatch.setenv("FINRAG_WORKERS", "3")
    found = load_settings(top_k=4, workers=None)
    assert (found.top_k, found.workers, found.max_tokens, found.chunk_overlap) == (4, 3, 2, 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_both_files_are_read_in_any_usual_encoding(encoding):
    Path(".env").write_text('export FINRAG_EDGAR_USER_AGENT="Zoë"\r\nPHOENIX_API_KEY=k\r\nOTHER=1\r\n', encoding)
    Path("finrag.toml").write_text("# Zoë's\r\ntop_k = 3\r\n", encoding)
    found = load_settings()
    assert (found.edgar_user_agent, found.phoenix_api_key.get_secret_value(), found.top_k) == ("Zoë", "k", 3)


@pytest.mark.parametrize("typed", ["a:b,c:d", "a:b, c:d", '["a:b", "c:d"]'])
def test_a_variable_can_list_evaluators(typed, monkeypatch):
    monkeypatch.setenv("FINRAG_EVALUATORS", typed)
    assert load_settings().evaluators == ("a:b", "c:d")


def test_a_misspelt_variable_is_pointed_out_and_another_program_s_is_not(caplog, monkeypatch):
    Path(".env").write_text("FINRAG_DATABSE_URL=postgresql://me:hunter2@127.0.0.1/db")
    monkeypatch.setenv("FINRAG_SERVICE_HOST", "1")
    load_settings()
    assert caplog.messages == ["FINRAG_DATABSE_URL is ignored. Did you mean FINRAG_DATABASE_URL?"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Top_K = 3", "no setting 'Top_K'. Did you mean 'top_k'"),
        ("top_k = 0", "Bad setting top_k"),
        ("llm_api_key = hunter2", r"not valid TOML: Invalid value \(at line 1"),
        ("[thresholds]\nearnings_call = 70", "between 0 and 1"),
    ],
)
def test_a_fault_in_the_file_is_named(text, message):
    Path("finrag.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_settings()


def test_a_flag_can_choose_the_reader_over_a_model_that_is_set(monkeypatch):
    monkeypatch.setenv("FINRAG_LLM", "ollama:some-model")
    assert (load_settings().llm, load_settings(llm="reader").llm) == ("ollama:some-model", None)
