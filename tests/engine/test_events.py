"""What the reader takes for a report of an event, on invented sentences."""

import pytest

from finrag.engine.questions import Kind, parse_question
from finrag.engine.reader import read
from finrag.engine.routing import IssuerMention
from finrag_evals import Passage

ACQUISITIONS = "Did Quill mention any mergers or acquisitions? If there is no mention, return False."
CAPITAL = "Did Quill report any changes to its capital structure?"
LEADERSHIP = "Which leadership positions changed at Quill? Give me the title of the position."
PRODUCTS = "What are the names of new products launched by Quill?"


def ask(question, text, kind):
    start = question.index("Quill")
    request = parse_question(question, [IssuerMention("Quill", start, start + len("Quill"))], kind)
    where = {"document": "quill.pdf", "page_index": 4, "issuer": "Quill", "period_end": "2025-12-31"}
    return read(request, [Passage(text, where)]).typed(kind)


@pytest.mark.parametrize(
    ("question", "sentence", "holds"),
    [
        (ACQUISITIONS, "On 3 May 2025, Quill Ltd acquired 100% of the ordinary shares of Nib Ltd.", True),
        (ACQUISITIONS, "The Group has completed three acquisitions, all of them in Wales.", True),
        (ACQUISITIONS, "Shares remain to be issued under the acquisition of Nib Works Inc, a former unit.", False),
        (CAPITAL, "In March 2025, we issued $200 million of 4% senior notes due 2032.", True),
        (CAPITAL, "In March 2019, we issued $200 million of 4% senior notes due 2032.", False),
        (CAPITAL, "In 2025, we issued 30,000 shares under our employee stock purchase plan.", False),
        (CAPITAL, "In June 2025, our investee Nib effected a reverse stock split.", False),
        ("Did Quill detail any restructuring plans?", "Restructuring expenses of $9 million weighed on 2025.", True),
        ("Did Quill detail any restructuring plans?", "The bank approved one troubled debt restructuring.", False),
        ("Did Quill outline any new ESG initiatives?", "In 2025 we established a sustainability council.", True),
        ("Did Quill outline any new ESG initiatives?", "We use rules established by a sustainability body.", False),
        ("Did Quill announce any new product launches?", "In 2025 we introduced a new share award plan.", False),
    ],
)
def test_only_the_issuers_own_recent_event_is_a_yes(question, sentence, holds):
    assert ask(question, sentence, Kind.BOOLEAN) is holds


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("Ada Reed – Non-Executive Director (appointed 8 February 2025)", ["Non-Executive Director"]),
        ("During the year, Bo Lin was appointed President and CEO.", ["President and Chief Executive Officer"]),
        ("In May 2025 our CFO, Cy Oak, was promoted to Chief Operating Officer.", ["Chief Operating Officer"]),
        ("Our General Counsel, Di Fox, resigned in May 2025 to join a court.", ["General Counsel"]),
        ("Her years at Nib culminated in her appointment as Managing Director.", None),
        ("He was Treasurer until 2010, when he was named President.", None),
        ("Ada Reed was appointed Chair of the Audit Committee in July 2025.", None),
    ],
)
def test_the_title_that_changed_hands_is_named(text, titles):
    assert ask(LEADERSHIP, text, Kind.NAMES) == titles


def test_products_are_named_only_if_they_are_new():
    text = "In April 2025 we launched the Heron Pro 2 in Europe. We introduced Wren Classic for schools long ago."
    assert ask(PRODUCTS, text, Kind.NAMES) == ["Heron Pro 2"]
