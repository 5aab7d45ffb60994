"""What can go wrong with a model, each as one line that names the setting to change."""

import re

from finrag.errors import ServiceError
from finrag.settings import Settings

_BLAMES_WINDOW = re.compile(r"(?i)context[ _](?:length|size|window|limit)|prompt is too long")
_SETTINGS_SENT = {"max_tokens": "max_tokens", "max_completion_tokens": "max_tokens", "temperature": "temperature"}


class ModelError(ServiceError):
    """The model could not be reached, or its reply cannot be used. This is never a refusal or a score."""


class ReplyError(ModelError):
    """The model replied, but not in the form that was asked for."""


class RecordingMissError(ModelError):
    """The recording holds no reply to this prompt."""


def explain(error: Exception, name: str, settings: Settings) -> ModelError:
    """Each client has exceptions of its own, so they are told apart by status and name.

    A server's own words are never repeated: they may quote the key or the prompt.
    """
    provider, _, model = name.partition(":")
    status, kind = getattr(error, "status_code", None), type(error).__name__
    if "Timeout" in kind:
        return ModelError(f"{name} did not reply within {settings.llm_timeout:g} seconds. Raise llm_timeout.")
    if "Connect" in kind:
        cure = "Run `ollama serve`, or set ollama_url" if provider == "ollama" else "Check llm_url"
        return ModelError(f"The server of {name} does not answer. {cure}.")
    if status == 404:
        cure = f"Run `ollama pull {model}`" if provider == "ollama" else "Check its name and llm_url"
        return ModelError(f"The server has no model {model}. {cure}.")
    if status in (401, 403):
        return ModelError(f"The server of {name} refused the key. Set llm_api_key.")
    if status in (400, 413):
        return ModelError(_rejection(error, name) or f"{name} rejected the request (status {status}).")
    return ModelError(f"{name} failed with {f'status {status}' if status else kind}.")


def _rejection(error: Exception, name: str) -> str | None:
    """The cause and its cure, if the server names a cause that a setting can cure."""
    if _BLAMES_WINDOW.search(f"{getattr(error, 'code', '')} {error}"):
        return f"The prompt exceeds the window of {name}. Keep context_window within its limit, or lower top_k."
    if "does not support thinking" in str(error):
        return f"{name} cannot think. Set thinking to false."
    if setting := _SETTINGS_SENT.get(str(getattr(error, "param", None))):
        return f"{name} rejected the value of {setting}. Change that setting."
    return None
