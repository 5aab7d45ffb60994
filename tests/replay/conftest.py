import pytest

from finrag.replay import load_cases, prepare_collection
from finrag.settings import load_settings


@pytest.fixture(scope="session")
def golden():
    return load_cases("golden")


@pytest.fixture(scope="session")
def samples(home, golden):
    """Settings for the collection of the sample filings, without tracing."""
    return prepare_collection(load_settings(home=home, trace=False), golden)


@pytest.fixture
def offline(tmp_path):
    """Settings for a target, which needs no service."""
    return load_settings(home=tmp_path / "home", cache=tmp_path / "cache", trace=False)
