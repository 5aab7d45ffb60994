"""The page in a real browser."""

from datetime import timedelta

import pytest

from tests.browser import chromium, open_page
from tests.dashboard.stored import PHOENIX, annotated, bare, person, write
from tests.traces.harbor import INCOME, QUESTION, SOUND, WRONG_PERIOD
from tests.traces.traffic import rag, span

MARKUP = "<img src=x><script>document.title='run'</script></style>{{ 7 * 7 }}&amp;"
LOWEST_CONTRAST = """() => {
  const channel = v => (v /= 255) <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4;
  const light = colour => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map(channel);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = node => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour === 'rgba(0, 0, 0, 0)' ? behind(node.parentElement) : colour;
  };
  const written = [...document.querySelectorAll('body *')].filter(node => node.textContent.trim());
  const ratios = written.map(node => light(getComputedStyle(node).color) / light(behind(node)));
  return Math.min(...ratios.map(ratio => Math.max(ratio, 1 / ratio)));
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def wrong():
    return rag(WRONG_PERIOD, age=timedelta(days=3))


@pytest.fixture(scope="module")
def report(tmp_path_factory, wrong):
    odd = rag(
        f"{WRONG_PERIOD} {MARKUP}",
        f"{QUESTION} {MARKUP}\0\u202e{'W' * 200}",
        [INCOME.replace("millions)", f"millions)\n{MARKUP}")],
    )
    traces = [
        annotated(wrong, person(wrong[-1], "figures", "verified", explanation=MARKUP)),
        *(annotated(rag(SOUND, age=timedelta(days=days))) for days in (3, 3, 3, 1)),
        annotated(odd),
        bare(rag()),
    ]
    return write(tmp_path_factory.mktemp("report") / "page.html", *traces, project=f"harbor {MARKUP}").as_uri()


def test_reads_without_scripts_or_network(browser, report, wrong):
    with open_page(browser, report, java_script_enabled=False) as page:
        assert "2 of 6 checked answers" in page.inner_text("#hallucinated")
        assert page.locator("#hallucinated .ticks b").all_inner_texts() == ["1/4", "–", "0/1", "1/1"]
        heights = [bar.bounding_box()["height"] for bar in page.locator("#hallucinated .plot i").all()]
        assert heights == pytest.approx([heights[2] / 4, 2, heights[2]], abs=1)
        assert "1 of 7 answers not evaluated" in page.inner_text("#coverage")

        page.get_by_text("The numbers by day").press("Enter")
        assert page.get_by_role("table", name="Rates over time").get_by_role("row").count() == 5

        case = page.locator(".case").last
        assert case.locator("mark").all_inner_texts() == ["$4,377 million", "4,812", "4,377"]
        assert case.get_by_role("columnheader").all_inner_texts()[1:] == ["2025", "2024"]
        assert case.locator(".exhibit").bounding_box()["x"] > case.locator("mark").first.bounding_box()["x"]
        assert case.get_by_role("link").get_attribute("href") == f"{PHOENIX}/redirects/spans/{wrong[1].span_id}"
        assert (page.requested, page.complaints) == ([report], [])


def test_users_text_stays_text(browser, report):
    with open_page(browser, report) as page:
        assert page.locator("img, script").count() == 0
        assert page.title() == f"harbor {MARKUP} · finrag"
        for part in ("h1", ".case h3", ".answer", ".exhibit figcaption", ".disagreement"):
            assert MARKUP in page.inner_text(part)
        assert "\u202e" not in page.inner_text("body")


def test_is_legible_in_light_and_dark_and_on_a_phone(browser, report):
    with open_page(browser, report, width=320) as page:
        backgrounds = set()
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
            assert page.evaluate(LOWEST_CONTRAST) >= 4.5
        assert len(backgrounds) == 2
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        for link in page.get_by_role("navigation").get_by_role("link").all():
            assert page.locator(link.get_attribute("href")).count() == 1


@pytest.mark.parametrize(
    ("traces", "advice"),
    [([], "has no traces"), ([[span("EMBEDDING", {})]], "are instrumented"), ([rag()], "Nothing has been evaluated")],
)
def test_says_what_to_do_and_shows_no_rate(tmp_path, traces, advice):
    page = write(tmp_path / "page.html", *map(bare, traces), project="my app").read_text().partition("<body>")[2]

    assert advice in page
    assert "finrag annotate --project &#39;my app&#39;" in page
    assert "%" not in page.replace("my%20app", "")
