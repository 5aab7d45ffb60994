"""LlamaIndex LLMs by name, each with an explicit window, timeout and temperature."""

import logging
import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from finrag.errors import InputError
from finrag.settings import Settings

if TYPE_CHECKING:
    from llama_index.core.llms import LLM, ChatMessage

_OPENAI_URL = "https://api.openai.com/v1"
_UNSUPPORTED = ("unsupported_parameter", "unsupported_value")

log = logging.getLogger(__name__)


def split_name(name: str) -> tuple[str, str]:
    provider, _, model = name.partition(":")
    if provider not in _PROVIDERS or not model:
        raise InputError(f"Name a model as ollama:MODEL, openai:MODEL or anthropic:MODEL, not {name!r}.")
    return provider, model


def make_llm(name: str, settings: Settings) -> "LLM":
    provider, model = split_name(name)
    try:
        llm: LLM = _PROVIDERS[provider](model, settings)
    except ImportError:
        raise InputError(f"{name} needs finrag's extra `{provider}`: pip install '.[{provider}]'.") from None
    return llm


def schema_arguments(llm: "LLM", schema: Mapping[str, Any] | None) -> dict[str, Any]:
    """Where a server can enforce a JSON schema, it is asked to. Every prompt states the schema too."""
    kind = type(llm).__name__
    if schema and kind == "Ollama":
        return {"format": schema}
    if schema and kind in ("OpenAILike", "AnyOpenAI"):
        return {"response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}}
    return {}


def _ollama(model: str, settings: Settings) -> Any:
    from llama_index.llms.ollama import Ollama
    from ollama import Client

    class WholePromptClient(Client):
        """Unless told not to, Ollama drops the start of a prompt to make room. The stock client cannot tell it."""

        def _request_raw(self, *args: Any, **kwargs: Any) -> Any:
            kwargs["json"] |= {"truncate": False, "shift": False}
            return super()._request_raw(*args, **kwargs)  # type: ignore[no-untyped-call]

    return Ollama(
        model,
        client=WholePromptClient(settings.ollama_url, timeout=settings.llm_timeout),
        base_url=settings.ollama_url,
        temperature=settings.temperature,
        context_window=settings.context_window,
        request_timeout=settings.llm_timeout,
        thinking=settings.thinking,
        additional_kwargs={"num_predict": settings.max_tokens},
    )


def _openai(model: str, settings: Settings) -> Any:
    from llama_index.llms.openai_like import OpenAILike
    from openai import BadRequestError

    refused: set[str] = set()

    class AnyOpenAI(OpenAILike):
        """Learns from the server what a reasoning model refuses. The stock class goes by a list of names."""

        def chat(self, messages: "Sequence[ChatMessage]", **kwargs: Any) -> Any:
            sent = {"max_tokens", "temperature"} - refused  # Before the call, since other threads add to `refused`.
            try:
                return super().chat(messages, **kwargs)
            except BadRequestError as error:
                if error.code not in _UNSUPPORTED or error.param not in sent:
                    raise
                if error.param == "temperature" and error.param not in refused:
                    log.warning("openai:%s takes no temperature, so its replies may vary.", model)
                refused.add(error.param)
            return self.chat(messages, **kwargs)

        def _get_model_kwargs(self, **kwargs: Any) -> dict[str, Any]:
            arguments = super()._get_model_kwargs(**kwargs)
            if "max_tokens" in refused:
                arguments["max_completion_tokens"] = settings.max_tokens
            return {name: value for name, value in arguments.items() if name not in refused}

    # OpenAI's own key is not sent to another's server, and a local server needs none.
    key = _key(settings, None if settings.llm_url else "OPENAI_API_KEY")
    return AnyOpenAI(
        model=model,
        api_base=settings.llm_url or _OPENAI_URL,
        api_key=key,
        is_chat_model=True,
        context_window=settings.context_window,
        max_tokens=settings.max_tokens,
        temperature=settings.temperature,
        timeout=settings.llm_timeout,
        max_retries=0,
    )


def _anthropic(model: str, settings: Settings) -> Any:
    from llama_index.core.llms import LLMMetadata
    from llama_index.llms.anthropic import Anthropic

    class AnyAnthropic(Anthropic):
        """The stock class rejects every model that is newer than its own table of windows."""

        @property
        def metadata(self) -> LLMMetadata:
            return LLMMetadata(context_window=settings.context_window, is_chat_model=True, model_name=model)

    return AnyAnthropic(  # type: ignore[call-arg]
        model=model,
        base_url=settings.llm_url,
        api_key=_key(settings, None if settings.llm_url else "ANTHROPIC_API_KEY"),
        max_tokens=settings.max_tokens,
        temperature=min(settings.temperature, 1),
        timeout=settings.llm_timeout,
        max_retries=0,
    )


def _key(settings: Settings, variable: str | None) -> str:
    if settings.llm_api_key:
        return settings.llm_api_key.get_secret_value()
    if variable and not os.environ.get(variable):
        raise InputError(f"This model needs a key. Set FINRAG_LLM_API_KEY or {variable}.")
    return os.environ[variable] if variable else "none"


_PROVIDERS: dict[str, Callable[[str, Settings], Any]] = {"ollama": _ollama, "openai": _openai, "anthropic": _anthropic}
