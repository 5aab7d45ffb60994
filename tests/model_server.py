"""Local stand-ins for Ollama, OpenAI and Anthropic."""

import json

import pytest

from tests.serving import Handler, serving

HANG = object()


class _Chat(Handler):
    def post(self):
        self.server.requests.append(self.posted())
        self.server.keys.append(self.headers["Authorization"] or self.headers["x-api-key"])
        reply = self.server.replies.pop(0)
        if reply is HANG:
            self.hang()
        elif isinstance(reply, int):
            self._send(reply, {"error": f"refused {self.server.keys[-1]}"})
        elif isinstance(reply, dict) and "error" in reply:
            self._send(400, reply)
        else:
            self._send(200, _body(self.path, **({"text": reply} if isinstance(reply, str) else reply)))

    def _send(self, status, body):
        self.answer(status, json.dumps(body).encode(), {"Content-Type": "application/json"})


class _Embeddings(Handler):
    def post(self):
        texts = self.posted()["input"]
        fails = self.server.fails_after is not None and len(self.server.texts) >= self.server.fails_after
        if not fails:
            self.server.texts += texts
        reply = {"error": "model not found"} if fails else {"embeddings": [[10, t.count("far"), 0] for t in texts]}
        if self.server.reply is HANG:
            self.hang()
        else:
            self.answer(*self.server.reply or (404 if fails else 200, json.dumps(reply).encode()))


def _body(path, text, cut_off=False, thinking=None, tokens=100):
    message = {"role": "assistant", "content": text}
    reason = "length" if cut_off else "stop"
    if path == "/api/chat":
        counts = {"prompt_eval_count": tokens, "eval_count": 9}
        return {"message": message | {"thinking": thinking}, "done": True, "done_reason": reason, **counts}
    if path.endswith("/chat/completions"):
        usage = {"prompt_tokens": tokens, "completion_tokens": 9, "total_tokens": tokens + 9}
        return {"choices": [{"index": 0, "message": message, "finish_reason": reason}], "usage": usage}
    content = {"role": "assistant", "type": "message", "content": [{"type": "text", "text": text}]}
    usage = {"input_tokens": tokens, "output_tokens": 9}
    return content | {"stop_reason": "max_tokens" if cut_off else "end_turn", "usage": usage}


@pytest.fixture
def model_server():
    """Each of `replies` is a text, a status code, `HANG`, or a dict of `text`, `cut_off`, `thinking` and `tokens`.

    A dict with an `error` is sent as it is, with status 400.
    """
    with serving(_Chat, replies=[], requests=[], keys=[]) as server:
        yield server


@pytest.fixture
def ollama():
    """Embeds texts: a text's vector turns away from the query's with each "far" that it holds."""
    with serving(_Embeddings, texts=[], fails_after=None, reply=None) as server:
        yield server
