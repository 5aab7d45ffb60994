"""Providers, faults and recordings, against a local mock."""

import pickle
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from pydantic import BaseModel

from finrag.errors import InputError
from finrag.models import ModelError, RecordingMissError, RelevanceJudge, open_model
from finrag.settings import load_settings
from tests.model_server import HANG

NAMES = ["ollama:tiny", "openai:tiny", "anthropic:a-model-newer-than-the-client"]
KEY = "sk-very-secret"


class Verdict(BaseModel):
    passed: bool


@pytest.fixture
def configured(model_server, tmp_path):
    def settings(**changes):
        usual = {
            "ollama_url": model_server.url,
            "llm_url": model_server.url,
            "llm_api_key": KEY,
            "cache": tmp_path / "cache",
        }
        return load_settings(**usual | changes)

    return settings


@pytest.mark.parametrize("name", NAMES)
def test_each_provider_reports_text_tokens_and_a_cut(model_server, configured, name):
    model_server.replies = [{"text": "<think>It may be 7.</think> It is", "cut_off": True, "tokens": 31}]
    reply = open_model(name, configured()).reply("What is it?", "Be brief.")
    assert (reply.text, reply.cut_off, reply.prompt_tokens, reply.completion_tokens) == ("It is", True, 31, 9)


def test_ollama_is_told_the_window_temperature_length_and_schema(model_server, configured):
    model_server.replies = ['{"passed": true}']
    model = open_model("ollama:tiny", configured(context_window=4096, max_tokens=50))
    assert model.structured("Did it pass?", Verdict).passed
    [request] = model_server.requests
    assert request["options"] == {"num_ctx": 4096, "temperature": 0, "num_predict": 50}
    assert request["format"] == Verdict.model_json_schema()
    assert (request["truncate"], request["shift"], request["think"]) == (False, False, False)


@pytest.mark.parametrize(("given", "sent"), [("true", True), ("false", False), ("low", "low")])
def test_ollama_is_told_how_much_to_think(model_server, configured, monkeypatch, given, sent):
    monkeypatch.setenv("FINRAG_THINKING", given)
    model_server.replies = [{"text": "Hello.", "thinking": "A greeting."}]
    assert open_model("ollama:tiny", configured()).reply("Hello?").text == "Hello."
    assert model_server.requests[0]["think"] == sent


def refusal(param, code, message="Not with this model."):
    return {"error": {"message": message, "type": "invalid_request_error", "param": param, "code": code}}


@pytest.mark.parametrize("code", ["unsupported_value", "unsupported_parameter"])
def test_what_a_reasoning_model_refuses_is_learnt_once(model_server, configured, caplog, code):
    refusals = [refusal("max_tokens", "unsupported_parameter"), refusal("temperature", code)]
    model_server.replies = [*refusals, '{"passed": true}', "Hello."]
    model = open_model("openai:newer-than-the-client", configured(max_tokens=50))
    assert model.structured("Did it pass?", Verdict).passed
    assert model.reply("Hello?").text == "Hello."
    watched = ("max_tokens", "max_completion_tokens", "temperature")
    assert [{name: request[name] for name in watched if name in request} for request in model_server.requests] == [
        {"max_tokens": 50, "temperature": 0},
        {"max_completion_tokens": 50, "temperature": 0},
        {"max_completion_tokens": 50},
        {"max_completion_tokens": 50},
    ]
    assert model_server.requests[2]["response_format"]["json_schema"]["schema"] == Verdict.model_json_schema()
    assert caplog.text.count("takes no temperature") == 1


def test_threads_that_are_refused_together_all_ask_again(model_server, configured):
    both_asked = threading.Barrier(2, timeout=30)

    class Together(list):
        def pop(self, index):
            if "error" in (reply := super().pop(index)):
                both_asked.wait()
            return reply

    model_server.replies = Together(["Hi.", *[refusal("max_tokens", "unsupported_parameter")] * 2, "Hello.", "Hello."])
    model = open_model("openai:tiny", configured())
    model.reply("Hi?")
    with ThreadPoolExecutor(2) as threads:
        assert [reply.text for reply in threads.map(model.reply, ["One?", "Two?"])] == ["Hello.", "Hello."]


@pytest.mark.parametrize(
    ("name", "replies", "cure"),
    [
        (NAMES[0], [{"error": "the input length exceeds the context length"}], "context_window"),
        (NAMES[1], [refusal("messages", "context_length_exceeded", KEY)], "context_window"),
        (NAMES[2], [{"error": {"message": "prompt is too long: 9 tokens > 8 maximum"}}], "context_window"),
        (NAMES[0], [{"error": '"tiny" does not support thinking'}], "Set thinking"),
        (NAMES[1], [refusal("max_tokens", "invalid_value")], "value of max_tokens"),
        (NAMES[1], [refusal("temperature", "unsupported_value")] * 2, "value of temperature"),
        (NAMES[1], [refusal(KEY, "unsupported_parameter")], "status 400"),
        *((name, [400], "status 400") for name in NAMES),
    ],
)
def test_a_rejection_is_blamed_on_what_the_server_names(model_server, configured, name, replies, cure):
    model_server.replies = list(replies)
    with pytest.raises(ModelError, match=cure) as raised:
        open_model(name, configured()).reply("Hello?")
    assert ("context_window" in str(raised.value)) == (cure == "context_window")
    assert KEY not in str(raised.value)
    assert len(model_server.requests) == len(replies)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("fault", "cure"), [(401, "llm_api_key"), (404, "no model"), ("hang", "llm_timeout")])
def test_a_fault_names_its_cure_and_never_the_key(model_server, configured, name, fault, cure):
    model_server.replies = [HANG if fault == "hang" else fault]
    with pytest.raises(ModelError, match=cure) as raised:
        open_model(name, configured(llm_timeout=0.2 if fault == "hang" else 60)).reply("Hello?")
    assert KEY not in str(raised.value)


@pytest.mark.parametrize("name", NAMES)
def test_a_server_that_is_down(configured, name):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(ModelError, match="does not answer"):
            open_model(name, configured(ollama_url=url, llm_url=url)).reply("Hello?")


def test_a_busy_server_is_asked_again(model_server, configured):
    model_server.replies = [429, "Hello."]
    assert open_model("openai:tiny", configured()).reply("Hello?").text == "Hello."


def test_openais_key_is_not_sent_to_another_server(model_server, configured, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    model_server.replies = ["Hello."]
    open_model("openai:tiny", configured(llm_api_key=None)).reply("Hello?")
    assert KEY not in model_server.keys[0]


@pytest.mark.parametrize(
    ("reply", "cure"),
    [
        ({"text": "", "thinking": "Revenue was $394 billion", "cut_off": True}, "max_tokens"),
        ({"text": "Fine.", "tokens": 8192}, "lost its start"),
    ],
)
def test_a_reply_that_cannot_be_trusted_is_an_error(model_server, configured, reply, cure):
    model_server.replies = [reply]
    with pytest.raises(ModelError, match=cure):
        open_model("ollama:tiny", configured()).reply("Hello?")


def test_an_unknown_provider_is_an_input_error(configured):
    with pytest.raises(InputError, match="ollama:MODEL"):
        open_model("llama3", configured())


def test_a_broken_reply_is_an_error_and_is_not_cached(model_server, configured):
    model_server.replies = ['{"passed": tr', '```json\n{"passed": false}\n```']
    with pytest.raises(ModelError, match="JSON"):
        open_model("ollama:tiny", configured(), cached=True).structured("Did it pass?", Verdict)
    for _ in range(2):
        assert not open_model("ollama:tiny", configured(), cached=True).structured("Did it pass?", Verdict).passed
    assert len(model_server.requests) == 2


def test_a_recording_replays_without_the_model_and_reports_a_changed_prompt(model_server, configured, tmp_path):
    path = tmp_path / "replies.jsonl"
    path.write_text('{"version": 1, "key": "left by a k')
    model_server.replies = ["Hello."]
    open_model("ollama:tiny", configured(recording=path, record=True)).reply("A private question?")
    replaying = open_model("ollama:tiny", configured(recording=path))
    assert replaying.reply("A private question?").text == "Hello."
    with pytest.raises(RecordingMissError):
        replaying.reply("Another question?")
    assert len(model_server.requests) == 1
    assert "private" not in path.read_text()


def test_opens_a_recording_of_format_1(configured):
    settings = configured(recording=Path(__file__).with_name("recording_v1.jsonl"))
    assert open_model("ollama:tiny", settings).reply("Hello?", "Be brief.").text == "Hello."


@pytest.mark.parametrize(("text", "problem"), [('{"version": 2}', "newer"), ("question,answer", "line 1")])
def test_another_file_is_not_taken_for_a_recording(configured, tmp_path, text, problem):
    (path := tmp_path / "other.jsonl").write_text(text)
    with pytest.raises(InputError, match=problem):
        open_model("ollama:tiny", configured(recording=path, record=True)).reply("Hello?")


def test_the_relevance_judge_travels_to_a_worker(model_server, configured):
    model_server.replies = ['{"relevant": true}', '{"relevant": false}']
    judge = pickle.loads(pickle.dumps(RelevanceJudge("ollama:tiny", configured())))
    assert [judge("Revenue?", text) for text in ("Revenue was 5.", "We rent offices.")] == [True, False]
