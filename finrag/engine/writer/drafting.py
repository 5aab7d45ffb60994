"""Turns a model's reply into a draft: citations by filing and page, a main figure, or a refusal."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from finrag.engine.drafts import Draft, cite
from finrag.engine.questions import Request
from finrag.engine.writer.forms import Form
from finrag.models import ModelError, Reply
from finrag_evals import Passage
from finrag_evals.correctness.numbers import concluding_figure
from finrag_evals.refusals import assertions, is_refusal

_CITATION = re.compile(r"\[(\d{1,3}(?:\s*,\s*\d{1,3})*)\]")
_WHOLE_SENTENCES = re.compile(r"(?s).*(?:[.!?\]](?=\s)|\n)")


def from_text(reply: Reply, request: Request, passages: Sequence[Passage], model: str) -> Draft:
    text = _finished_part(reply.text, model) if reply.cut_off else reply.text
    draft = _cited(text, passages)
    if is_refusal(text, request.question):
        return replace(draft, refused=True)
    stated = concluding_figure(assertions(_CITATION.sub("", text)), request.question)
    if stated and (request.quantitative or request.wants_figures):
        return replace(draft, value=abs(stated.figure.quantity.value) * (stated.direction or 1))
    return draft


def from_form(form: Form, passages: Sequence[Passage]) -> Draft:
    """The typed answer is spelt out in the text too, so that the guard and the evaluators see it."""
    if form.answer in ("N/A", "", []):
        return Draft.refusal(_CITATION.sub("", form.explanation).strip() or "the passages do not say")
    marks = "".join(f" [{number}]" for number in form.passages if 0 < number <= len(passages))

    def draft(answer: str) -> Draft:
        return _cited(f"{answer}{marks}. {form.explanation}".strip(), passages)

    match form.answer:
        case bool(holds):
            return replace(draft("Yes" if holds else "No"), holds=holds)
        case float(number):
            value = Decimal(str(number)).normalize()
            return replace(draft(f"{value:,f}"), value=value)
    names = tuple(form.answer) if isinstance(form.answer, list) else (str(form.answer),)
    return replace(draft(", ".join(names)), names=names)


def _finished_part(text: str, model: str) -> str:
    """A reply that stops at the token limit may stop inside a figure."""
    if not (whole := _WHOLE_SENTENCES.match(text)):
        raise ModelError(f"The reply of {model} was cut off in its first sentence. Raise max_tokens.")
    return f"{whole[0].rstrip()}\n(The reply was cut off here by max_tokens.)"


def _cited(text: str, passages: Sequence[Passage]) -> Draft:
    """A number that points at no passage stays as it is, and cites nothing."""
    cited: dict[int, Passage] = {}

    def spell_out(match: re.Match[str]) -> str:
        numbers = [int(number) for number in match[1].split(",")]
        if not all(0 < number <= len(passages) for number in numbers):
            return match[0]
        cited.update({number: passages[number - 1] for number in numbers})
        return " ".join(dict.fromkeys(cite(cited[number]) for number in numbers))

    return Draft(_CITATION.sub(spell_out, text), tuple(cited.values()))
