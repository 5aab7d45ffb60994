import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from finrag.index import FilingIndex


@pytest.fixture
def index(settings):
    with FilingIndex(settings) as opened:
        yield opened


class Ollama(ThreadingHTTPServer):
    """Stands in for a model: a text's vector turns away from the query's with each "far" that it holds."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Embeddings)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.texts = []
        self.fails_after = None
        self.reply = None
        self.go_on = None


class _Embeddings(BaseHTTPRequestHandler):
    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        fails = self.server.fails_after is not None and len(self.server.texts) >= self.server.fails_after
        if not fails:
            self.server.texts += texts
        reply = {"error": "model not found"} if fails else {"embeddings": [[10, t.count("far"), 0] for t in texts]}
        status, body = self.server.reply or (404 if fails else 200, json.dumps(reply).encode())
        if self.server.go_on:
            self.server.go_on.wait()
            return
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def ollama():
    with Ollama() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def dense_index(settings, ollama, tmp_path):
    changes = {"embed": "ollama:nomic-embed-text", "ollama_url": ollama.url, "cache": tmp_path, "workers": 1}
    with FilingIndex(settings.model_copy(update=changes)) as opened:
        yield opened
