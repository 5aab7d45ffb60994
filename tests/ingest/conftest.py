import pytest

from finrag.ingest import ingest
from tests.ingest.killed_ingest import work_in_this_process


@pytest.fixture
def stored_text(index):
    def read():
        with index.scope() as scope:
            return "\n".join(chunk.text for chunk in scope.fetch(range(scope.size)).values())

    return read


@pytest.fixture
def run(settings, monkeypatch):
    """Ingests, and gives each document's status."""
    work_in_this_process(monkeypatch)

    def statuses(*paths, settings=settings, **options):
        return [(outcome.document, outcome.status) for outcome in ingest(paths, settings, **options)]

    return statuses
