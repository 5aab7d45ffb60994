"""LlamaIndex LLMs by name, each with an explicit window, timeout and temperature."""

import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from finrag.errors import InputError
from finrag.settings import Settings

if TYPE_CHECKING:
    from llama_index.core.llms import LLM

_OPENAI_URL = "https://api.openai.com/v1"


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
    if schema and kind == "OpenAILike":
        return {"response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}}
    return {}


def _ollama(model: str, settings: Settings) -> Any:
    from llama_index.llms.ollama import Ollama

    return Ollama(
        model,
        base_url=settings.ollama_url,
        temperature=settings.temperature,
        context_window=settings.context_window,
        request_timeout=settings.llm_timeout,
        additional_kwargs={"num_predict": settings.max_tokens},
    )


def _openai(model: str, settings: Settings) -> Any:
    from llama_index.llms.openai_like import OpenAILike

    # OpenAI's own key is not sent to another's server, and a local server needs none.
    key = _key(settings, None if settings.llm_url else "OPENAI_API_KEY")
    return OpenAILike(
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
