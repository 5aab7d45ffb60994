"""One model, with its replies checked, recorded or replayed."""

import json
import re
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel, ValidationError
from tenacity import retry, retry_if_exception, stop_after_attempt, wait_exponential

from finrag.errors import FinragError, InputError
from finrag.models.failures import ModelError, RecordingMissError, ReplyError, explain
from finrag.models.providers import make_llm, schema_arguments, split_name
from finrag.models.recordings import Recording
from finrag.models.replies import Prompt, Reply, estimate_tokens, read_response
from finrag.settings import Settings

if TYPE_CHECKING:
    from llama_index.core.llms import LLM

Form = TypeVar("Form", bound=BaseModel)

_TEMPLATE_TOKENS = 48
"""What a chat template adds around the messages."""
_BUSY = (429, 502, 503, 529)
_JSON_OBJECT = re.compile(r"\{.*\}", re.DOTALL)


class Model:
    """Safe to share between threads."""

    def __init__(self, name: str, settings: Settings, llm: "LLM | None" = None, *, cached: bool = False) -> None:
        self.name = name
        self._settings = settings
        self._given = llm
        self._window = min(settings.context_window, llm.metadata.context_window) if llm else settings.context_window
        kept_in = settings.recording or (settings.cache / "replies.jsonl" if cached else None)
        self._recording = Recording(kept_in) if kept_in else None
        self._replays_only = bool(settings.recording) and not settings.record
        if self._replays_only and kept_in and not kept_in.exists():
            raise InputError(f"There is no recording at {kept_in}. Make one with --record.")

    def room(self, prompt: Prompt) -> int:
        """How many more tokens the prompt could hold, leaving space for the reply. Negative if it is too long."""
        for_reply = min(self._settings.max_tokens, self._window // 4)
        return self._window - for_reply - _TEMPLATE_TOKENS - estimate_tokens(prompt.system + prompt.user)

    def reply(self, prompt: str, system: str = "") -> Reply:
        return self.send(Prompt(system, prompt))

    def structured(self, prompt: str, form: type[Form], system: str = "") -> Form:
        """A reply that follows a pydantic model. Any other is an error, and is not kept."""
        return self.parse(self.send(prompt_for(form, system, prompt), form), form)

    def would_call(self, prompt: Prompt) -> bool:
        """Whether sending a prompt costs a call, as it does not if the reply is kept."""
        return not self._replays_only and not (self._recording and self._recording.get(self.name, prompt))

    def send(self, prompt: Prompt, form: type[BaseModel] | None = None) -> Reply:
        """With a `form`, a reply that does not follow it raises before it can be recorded."""
        if self._recording and (kept := self._recording.get(self.name, prompt)):
            return kept
        if self._replays_only:
            raise RecordingMissError(
                f"{self._settings.recording} holds no reply of {self.name} to this prompt, which is new or has "
                "changed. Record it with --record."
            )
        reply = self._call(prompt)
        if form:
            self.parse(reply, form)
        if self._recording:
            self._recording.add(self.name, prompt, reply)
        return reply

    def parse(self, reply: Reply, form: type[Form]) -> Form:
        found = _JSON_OBJECT.search(reply.text)
        try:
            return form.model_validate_json(found[0] if found else reply.text)
        except ValidationError:
            cause = "was cut off; raise max_tokens" if reply.cut_off else "is not the JSON that was asked for"
            raise ReplyError(f"The reply of {self.name} {cause}.") from None

    @cached_property
    def _llm(self) -> "LLM":
        return self._given or make_llm(self.name, self._settings)

    def _call(self, prompt: Prompt) -> Reply:
        if self.room(prompt) < 0:
            raise ModelError(f"The prompt does not fit into {self._window:,} tokens. Raise context_window.")
        try:
            reply = _chat(self._llm, prompt)
        except FinragError:
            raise
        except Exception as error:
            raise explain(error, self.name, self._settings) from None
        # An old Ollama, or one behind the caller's own client, still cuts a prompt. A full window is a sure sign.
        if self.name.startswith("ollama:") and (reply.prompt_tokens or 0) >= self._window:
            raise ModelError(f"The prompt filled the window of {self.name}, and lost its start. Raise context_window.")
        if not reply.text:
            cure = " It spent all of its tokens on thinking; raise max_tokens." * reply.cut_off
            raise ReplyError(f"{self.name} gave an empty reply.{cure}")
        return reply


def open_model(model: "str | LLM", settings: Settings, *, cached: bool = False) -> Model:
    """A model by name, or any LlamaIndex LLM. With `cached`, a prompt is sent only once on this machine."""
    if settings.record and not settings.recording:
        raise InputError("--record needs --recording FILE.")
    if isinstance(model, str):
        split_name(model)
        return Model(model, settings, cached=cached)
    provider = "ollama:" if type(model).__name__ == "Ollama" else ""
    return Model(provider + model.metadata.model_name, settings, model, cached=cached)


def prompt_for(form: type[BaseModel], system: str, user: str) -> Prompt:
    schema = form.model_json_schema()
    return Prompt(f"{system}\nReply with one JSON object of this schema: {json.dumps(schema)}".lstrip(), user, schema)


@retry(
    retry=retry_if_exception(lambda error: getattr(error, "status_code", None) in _BUSY),
    stop=stop_after_attempt(3),
    wait=wait_exponential(0.5),
    reraise=True,
)
def _chat(llm: "LLM", prompt: Prompt) -> Reply:
    from llama_index.core.llms import ChatMessage

    turns = (("system", prompt.system), ("user", prompt.user))
    messages = [ChatMessage(role=role, content=text) for role, text in turns if text]
    return read_response(llm.chat(messages, **schema_arguments(llm, prompt.schema)))
