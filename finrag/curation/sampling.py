"""Draws answers at random for review, flagged or not."""

import random
from datetime import datetime

from finrag.reports.traffic.judged_answers import answers_in
from finrag.tracing.phoenix import Phoenix
from finrag.tracing.phoenix.draws import Draw


def draw_sample(phoenix: Phoenix, count: int, since: datetime | None = None) -> dict[str, bool]:
    """Mark up to `count` readable answers that were not drawn before. Return their span ids, and if each is decided.

    Decided answers take part: people pick the doubtful ones, so the rest would look better than the traffic is.
    """
    drawn: list[tuple[str, bool]] = []
    period: list[datetime] = []
    seen = 0
    for answer in (answer for trace in phoenix.traces(since) for answer in answers_in(trace, private=False)):
        # Answers that were drawn before count for the period, which would otherwise depend on that draw's luck.
        period = [min([answer.started, *period]), max([answer.started, *period])]
        if answer.readable and not answer.sampled:
            seen += 1
            # Reservoir sampling: each answer is as likely to stay, and only `count` are held.
            if (place := seen - 1 if seen <= count else random.randrange(seen)) < count:
                drawn[place : place + 1] = [(answer.episode.span_id, answer.decision is not None)]
    if drawn:
        random.shuffle(drawn)  # A write that is cut short then leaves a random part.
        Draw(period[0], period[1], len(drawn) / seen).store(phoenix, dict(drawn))
    return dict(drawn)
