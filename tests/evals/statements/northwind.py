"""An invented filing and call, and the verdicts on answers about them."""

from finrag_evals import Passage, check

SEGMENTS = Passage(
    "Net sales by region (USD in millions)\n| Region | 2025 | 2024 |\n|---|---|---|\n| Americas | 1,420 | 1,310 |\n"
    "| Europe | 905 | 980 |\n| Asia | 800 | 395 |\n| Total | 3,125 | 2,685 |",
    {"document": "northwind.pdf", "page_index": 30},
)
REVIEW = Passage(
    "Gross margin increased to 41.2% from 39.8%, primarily due to lower freight costs and a shift toward services. "
    "Management did not identify any material weakness in internal control. "
    "Our financial statements were audited by Halloran Pike LLP. "
    "The senior notes mature on March 15, 2029. The term loan matures on June 30, 2027. "
    "We are evaluating a sale of the Dayton plant. "
    "We are in compliance with all debt covenants.",
    {"document": "northwind.pdf", "page_index": 22},
)
CALL = Passage(
    "Ada Voss, Chief Executive Officer: We remain cautious about demand in the second half, "
    "but we are not seeing any cancellations.",
    {"document": "call.pdf", "page_index": 1},
)
PASSAGES = [SEGMENTS, REVIEW, CALL]
MARGIN_QUESTION = "What happened to Northwind's gross margin?"
WIDENED, CONTRACTED = "Gross margin increased.", "Gross margin contracted."
REWORDED = "Its books were signed off by outside accountants."


def said(answer, question="", passages=PASSAGES):
    return check(answer, passages, question)["statements"]
