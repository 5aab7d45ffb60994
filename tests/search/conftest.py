import pytest

from finrag.index import FilingIndex


@pytest.fixture
def index(settings):
    with FilingIndex(settings) as opened:
        yield opened


@pytest.fixture
def dense_index(settings, ollama, tmp_path):
    changes = {"embed": "ollama:nomic-embed-text", "ollama_url": ollama.url, "cache": tmp_path, "workers": 1}
    with FilingIndex(settings.model_copy(update=changes)) as opened:
        yield opened
