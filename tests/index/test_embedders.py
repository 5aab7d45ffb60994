import socket

import pytest

from finrag.errors import ServiceError
from finrag.index.embedders import Ollama
from tests.model_server import HANG


def embed(url, timeout=5):
    return Ollama("ollama:nomic-embed-text", url, timeout).embed_passages(["one", ""])


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (500, b'{"error": "out of memory"}', "cannot embed with nomic-embed-text: out of memory"),
        (502, b"<html>\nBad gateway\n</html>", "cannot embed"),
        (200, b"<html>Sign in</html>", "sent no vectors"),
        (200, b"[]", "sent no vectors"),
        (200, b'{"embeddings": [[1, 2]]}', "sent no vectors"),
        (200, b'{"embeddings": [[], []]}', "sent no vectors"),
        (200, b'{"embeddings": [[1, 2], [1]]}', "sent no vectors"),
        (200, b'{"embeddings": [[1, 2], [1, NaN]]}', "sent no vectors"),
    ],
)
def test_a_faulty_reply_is_one_plain_line(ollama, status, body, message):
    ollama.reply = status, body
    with pytest.raises(ServiceError, match=message) as caught:
        embed(ollama.url)
    assert "\n" not in str(caught.value)


def test_a_silent_server_names_the_timeout_setting(ollama):
    ollama.reply = HANG
    with pytest.raises(ServiceError, match="Raise llm_timeout"):
        embed(ollama.url, timeout=0.05)


def test_a_server_that_is_down_names_the_cure():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ServiceError, match="ollama serve"):
            embed(f"http://127.0.0.1:{closed.getsockname()[1]}")
