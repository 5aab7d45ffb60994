"""One call of a model, as a span that shows exactly what was sent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from finrag.engine.drafts import Draft, Task, cite
from finrag.engine.writer import drafting, prompts
from finrag.engine.writer.forms import FORMS
from finrag.models import Model, ModelError
from finrag.models.failures import RecordingMissError
from finrag.models.language_model import prompt_for
from finrag.models.replies import Prompt
from finrag.tracing import OpenSpan
from finrag_evals import Passage

TRIMMED = "finrag.prompt.trimmed"
"""The attribute that lists the passages which were dropped or shortened to fit the window."""


@dataclass(frozen=True, slots=True)
class Writer:
    """With `closed_book`, the model may answer from memory; only benchmarks want that."""

    model: Model
    question_first: bool = False
    closed_book: bool = False
    span_kind: ClassVar[str] = "LLM"

    @property
    def name(self) -> str:
        return self.model.name

    def answer(self, task: Task, span: OpenSpan) -> Draft:
        passages, dropped = prompts.fit(task.passages, self.model.room(self._prompt(task, ())))
        prompt = self._prompt(task, passages)
        _record_prompt(span, self.name, prompt, passages, dropped)
        if task.passages and not passages:
            raise ModelError(f"No passage fits into the window of {self.name}. Raise context_window.")
        form = FORMS[task.request.kind] if task.request.kind else None
        reply = self.model.send(prompt, form)
        span.reply(reply.text, reply.prompt_tokens, reply.completion_tokens)
        if form:
            return drafting.from_form(self.model.parse(reply, form), passages)
        return drafting.from_text(reply, task.request, passages, self.name)

    def restate(self, question: str, span: OpenSpan) -> str | None:
        """The question in plainer words. None if a recording that is being replayed was made without this step."""
        prompt = Prompt(prompts.RESTATING, question)
        span.prompt(self.name, prompt.system, prompt.user)
        try:
            reply = self.model.send(prompt)
        except RecordingMissError:
            return None
        span.reply(reply.text, reply.prompt_tokens, reply.completion_tokens)
        return reply.text.strip().partition("\n")[0][: 2 * len(question) + 100]

    def _prompt(self, task: Task, passages: Sequence[Passage]) -> Prompt:
        system = prompts.FROM_MEMORY if self.closed_book else prompts.FROM_PASSAGES
        user = prompts.user_message(task, passages, question_first=self.question_first)
        return prompt_for(FORMS[task.request.kind], system, user) if task.request.kind else Prompt(system, user)


def _record_prompt(
    span: OpenSpan, model: str, prompt: Prompt, passages: Sequence[Passage], dropped: Sequence[Passage]
) -> None:
    span.step(passages, model)
    span.prompt(model, prompt.system, prompt.user)
    if dropped:
        span.set(TRIMMED, [cite(passage) for passage in dropped])
