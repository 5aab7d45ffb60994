"""One pytest test for each golden case.

pytest loads this module in every suite on the machine, so it imports the rest of finrag only for a marked test.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from finrag.curation.testing import CaseTest, Systems

MARKER = "finrag"
FIXTURE = "finrag_case"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("finrag").addoption(
        "--finrag-trace", action="store_true", help="Trace and annotate each golden case in Phoenix."
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        f"{MARKER}(dataset, target=None, baseline=None, filings=(), only=(), **settings): "
        f"run the test once for each golden case, which it takes as `{FIXTURE}`.",
    )


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if FIXTURE in metafunc.fixturenames and (marker := metafunc.definition.get_closest_marker(MARKER)):
        from finrag.curation.testing import parameters

        metafunc.parametrize(FIXTURE, parameters(marker, metafunc.definition.path.parent), indirect=True)


@pytest.fixture(scope="session")
def _finrag_systems(pytestconfig: pytest.Config) -> Iterator["Systems"]:
    from finrag.curation.testing import Systems

    with ExitStack() as stack:
        yield Systems(stack, trace=pytestconfig.getoption("finrag_trace"))


@pytest.fixture
def finrag_case(request: pytest.FixtureRequest, _finrag_systems: "Systems") -> "CaseTest":
    """The golden case of this test. `check()` asks its question, and fails the test unless the case passes."""
    from finrag.curation.testing import CaseTest

    if not hasattr(request, "param"):
        pytest.fail(f'{FIXTURE} needs a dataset: mark the test @pytest.mark.{MARKER}("cases.jsonl").', pytrace=False)
    suite, case = request.param
    return CaseTest(case, suite, _finrag_systems)
