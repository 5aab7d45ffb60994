"""HTTP servers on loopback, which stand in for EDGAR, models and replay targets."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    """A subclass has `get` or `post`."""

    def do_GET(self):
        self.get()

    def do_POST(self):
        self.post()

    def posted(self):
        return json.loads(self.rfile.read(int(self.headers["Content-Length"])))

    def answer(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def hang(self):
        self.server.closing.wait()

    def log_message(self, *_):
        pass


@contextmanager
def serving(handler, **state):
    """Yield a running server that has a `url`, and the `state` as attributes."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        vars(server).update(state, url=f"http://127.0.0.1:{server.server_port}", closing=threading.Event())
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
