"""A local stand-in for Ollama, OpenAI and Anthropic, which gives scripted replies."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class ModelServer(ThreadingHTTPServer):
    """Each of `replies` is a text, a status code, `HANG`, or a dict of `text`, `cut_off`, `thinking` and `tokens`."""

    HANG = object()

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies, self.requests, self.keys = [], [], []
        self.closing = threading.Event()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.keys.append(self.headers["Authorization"] or self.headers["x-api-key"])
        reply = self.server.replies.pop(0)
        if reply is ModelServer.HANG:
            self.server.closing.wait()
        elif isinstance(reply, int):
            self._send(reply, {"error": f"refused {self.server.keys[-1]}"})
        else:
            self._send(200, _body(self.path, **({"text": reply} if isinstance(reply, str) else reply)))

    def _send(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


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
    with ModelServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
