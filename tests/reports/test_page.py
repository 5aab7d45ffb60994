"""The page in a real browser."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from finrag.reports.traffic.page import spans_url, write_survey
from finrag.tracing.phoenix import Phoenix
from tests.browser import chromium, open_page
from tests.reports.stored import (
    PHOENIX,
    again,
    annotated,
    bare,
    person,
    survey_of,
    with_attributes,
    with_metadata,
    write,
)
from tests.tracing.harbor import INCOME, INVENTED, QUESTION, SOUND, WRONG_PERIOD
from tests.tracing.traffic import rag, span, store

MARKUP = "<img src=x><script>document.title='run'</script></style>{{ 7 * 7 }}&amp;"
USER = "'\"><img src=x>&a=b#%"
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
        annotated(with_attributes(odd, {"user.id": USER})),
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

        case = page.locator(f"[data-span='{wrong[-1].span_id}']")
        assert case.locator("mark").all_inner_texts() == ["$4,377 million", "4,812", "4,377"]
        assert case.get_by_role("columnheader").all_inner_texts()[1:] == ["2025", "2024"]
        assert case.locator(".exhibit").bounding_box()["x"] > case.locator("mark").first.bounding_box()["x"]
        assert case.get_by_role("link").get_attribute("href") == f"{PHOENIX}/redirects/spans/{wrong[1].span_id}"
        assert (page.requested, page.complaints) == ([report], [])
        page.get_by_text("The other 5").click()
        assert page.locator(".case:visible").count() == 7


def test_users_text_stays_text(browser, report):
    with open_page(browser, report) as page:
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
        assert page.title() == f"harbor {MARKUP} · finrag"
        for part in ("h1", ".case h3", ".answer", ".exhibit figcaption", ".disagreement"):
            assert MARKUP in " ".join(page.locator(part).all_inner_texts())
        assert "\u202e" not in page.inner_text("body")
        page.locator("#by-user tr", has_text=USER).get_by_role("link").first.click()
        assert USER in page.inner_text(".case .trail")
        assert (page.inner_text("output"), page.complaints) == ("1 of 7 answers", [])


def test_every_count_leads_to_its_answers(browser, report):
    with open_page(browser, report) as page:
        followed = page.evaluate("""() => [...document.querySelectorAll('a.count')].map(count => {
          count.click();
          return [parseInt(count.textContent), parseInt(document.querySelector('output').value)];
        })""")

        assert len(followed) > 20
        assert [said for said, _ in followed] == [found for _, found in followed]


def test_narrows_two_thousand_answers_and_opens_the_span_to_blame(browser, settings, tmp_path):
    question = "What was net interest income in 2025?"

    def about(issuer, answer, **timing):
        passage = INCOME.replace("Harbor Quill Bancorp", issuer)
        return with_metadata(rag(answer, question, [passage], **timing), {"company": issuer})

    linked = about("Tern Bank", WRONG_PERIOD, age=timedelta(days=20))
    store(settings, linked)
    others = [about("Harbor Quill", one) for one in (SOUND, WRONG_PERIOD)] + [about("TERN BANK", INVENTED)]
    judged = list(map(annotated, others))
    survey = survey_of(annotated(linked), *(again(judged[n % 3]) for n in range(1999)))
    with Phoenix.open(settings) as phoenix:
        write_survey(survey, phoenix, path := tmp_path / "page.html", spans=spans_url(survey, phoenix))

    with open_page(browser, path.as_uri()) as page:
        page.get_by_label("Issuer", exact=True).select_option("Tern Bank")
        expect(page.locator("output")).to_have_text("667 of 2,000 answers, 2 without repeats")
        page.get_by_label("Text").fill("$5,150 INTEREST")
        expect(page.locator(".case")).to_contain_text(["Given 666 times"])
        page.get_by_label("Text").fill("")
        page.get_by_label("Kind of fault").select_option("wrong_period")
        expect(page.locator("output")).to_have_text("1 of 2,000 answers")
        assert (page.requested, page.complaints) == ([path.as_uri()], [])

        these = page.get_by_role("link", name="Open these in Phoenix").get_attribute("href")
        page.get_by_role("link", name="Open the span to blame").click()
        expect(page.get_by_role("button", name=f"Copy Span ID {linked[1].span_id}")).to_be_visible(timeout=45_000)

        # The trace is older than the 7 days that Phoenix opens on.
        page.goto(these)
        expect(page.locator("table").get_by_text(question).first).to_be_attached(timeout=45_000)
        expect(page.locator(".cm-content").first).to_have_text(f'span_id in ["{linked[-1].span_id}"]')


def test_a_phone_shows_the_verdict_and_the_quoted_cell_without_a_swipe(browser, tmp_path):
    years = " | ".join(f"Year ended December 31, {year}" for year in range(2025, 2018, -1))
    table = f"(USD millions)\n\n| | {years} |\n{'|---' * 8}|\n"
    table += "| Net income (loss) | 4,812 | 4,377 | 3,950 | 3,101 | 2,764 | 1,518 | (120) |"
    trace = annotated(rag("Net income was $4,812 million in 2019.", "What was net income in 2019?", [table]))

    with open_page(browser, write(tmp_path / "page.html", trace).as_uri(), width=390) as page:
        cell = page.locator(".exhibit td", has_text="(120)")
        for part in (page.locator(".status .chip").first, cell):
            assert 0 < (box := part.bounding_box())["x"] < box["x"] + box["width"] < 390
        assert cell.locator("mark").bounding_box()["height"] < 25
        assert cell.locator(".marked").inner_text().split("\n")[0] == "(120)"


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
