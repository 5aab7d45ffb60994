"""Remakes docs/images/report.png: `finrag demo`, then `python -m tests.reports.picture`.

A week of scripted traffic on the sample filings goes into Phoenix, and is annotated as any other would be.
"""

import random
import tempfile
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from finrag.demo import COLLECTION, PLANTED_FAULTS, QUESTIONS
from finrag.engine import FilingQueryEngine
from finrag.engine.drafts import Draft
from finrag.monitor import annotate
from finrag.reports.traffic import write_report
from finrag.settings import load_settings
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.project import NoProjectError
from tests.browser import chromium, open_page
from tests.tracing.traffic import store

PICTURE = Path(__file__).resolve().parents[2] / "docs" / "images" / "report.png"
FAULTY = PLANTED_FAULTS | {
    "What were Microsoft's total assets in FY2025?": "Microsoft's total assets in FY2025 were $512,163 million.",
    "What was Apple's R&D expense in FY2025?": "Apple's R&D expense in FY2025 was $34,550 billion.",
    "What was Microsoft's net income in FY2025?": "Microsoft's net income in FY2025 was $97.4 billion.",
    "What was Apple's operating income in FY2025?": "I cannot answer: the filing does not give operating income.",
}
VAGUE = {"How is Microsoft's balance sheet in FY2025?": "One figure stands out: 619,003, and another is 343,479."}
# The answers of each day, and the share of them that are scripted: a bad release goes out on the fifth.
WEEK = ((24, 0.1), (31, 0.1), (28, 0.1), (33, 0.1), (35, 0.4), (30, 0.33), (26, 0.12))


@dataclass(frozen=True)
class Scripted:
    text: str
    name = "scripted faults"
    span_kind = "CHAIN"

    def answer(self, task, span):
        span.step(task.passages, self.name)
        return Draft(self.text, refused=self.text.startswith("I cannot"))


def traffic(engine):
    chance, midnight = random.Random(1), datetime.now(UTC).replace(hour=0, minute=0)
    for age, (answers, scripted) in enumerate(reversed(WEEK), 1):
        for number in range(answers):
            if number < answers * scripted:
                question, text = chance.choice([*(FAULTY | VAGUE).items()])
                answer = replace(engine.pipeline, answerer=Scripted(text)).ask(question)
            else:
                answer = engine.ask(chance.choice([*QUESTIONS, *FAULTY]))
            spans = engine.tracing.take(answer.trace_id)
            shift = midnight - timedelta(days=age, hours=-chance.uniform(8, 18)) - spans[0].start
            release = {"metadata.release": "2.5" if age == 1 else "2.4" if age <= 3 else "2.3"}
            yield [
                replace(span, start=span.start + shift, end=span.end + shift, attributes={**span.attributes, **release})
                for span in spans
            ]


def send_traffic(settings):
    with FilingQueryEngine(settings.model_copy(update={"trace": False})) as engine:
        traces = list(traffic(engine))
    store(settings, *traces)
    annotate(settings, [trace[0].trace_id for trace in traces])


def main():
    settings = load_settings(collection=COLLECTION, project="sample-filings")
    with Phoenix.open(settings) as phoenix:
        try:
            phoenix.project.require()
        except NoProjectError:
            send_traffic(settings)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        write_report(settings, report := Path(folder, "report.html"))
        with open_page(browser, report.as_uri(), height=1500) as page:
            page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
