"""The models that turn text into vectors: `minilm`, `ollama:MODEL` or `none`."""

import logging
import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from finrag.errors import InputError, ServiceError
from finrag.settings import Settings

if TYPE_CHECKING:
    from fastembed import TextEmbedding

NONE = "none"
DEFAULT = "minilm"
OLLAMA = "ollama:"

Vector = list[float]

_MINILM_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_MINILM_CHARACTERS = 1400
"""About the 256 tokens on which the model was trained. More costs time and finds no more."""
_TASK_PREFIXES = {
    "nomic-embed-text": ("search_query: ", "search_document: "),
    "mxbai-embed-large": ("Represent this sentence for searching relevant passages: ", ""),
}
_loading = threading.Lock()


class Embedder(Protocol):
    """Small and picklable, so that it can be sent to workers; the model loads on first use."""

    @property
    def name(self) -> str: ...

    def embed_query(self, question: str) -> Vector: ...

    def embed_passages(self, texts: list[str]) -> list[Vector]: ...


@dataclass(frozen=True, slots=True)
class MiniLM:
    """all-MiniLM-L6-v2, quantized, on one core."""

    folder: Path
    name: str = DEFAULT

    def embed_query(self, question: str) -> Vector:
        return self.embed_passages([question])[0]

    def embed_passages(self, texts: list[str]) -> list[Vector]:
        with _loading:
            model = _load_minilm(self.folder)
        # A quantized vector depends on the rest of its batch, and batches are no faster.
        return [vector.tolist() for vector in model.embed([text[:_MINILM_CHARACTERS] for text in texts], batch_size=1)]


@dataclass(frozen=True, slots=True)
class Ollama:
    """Any embedding model that an Ollama server has, with the task prefixes that it was trained on."""

    name: str
    url: str
    timeout: float

    def embed_query(self, question: str) -> Vector:
        return self._embed([self._prefixes[0] + question])[0]

    def embed_passages(self, texts: list[str]) -> list[Vector]:
        return self._embed([self._prefixes[1] + text for text in texts])

    @property
    def _model(self) -> str:
        return self.name.removeprefix(OLLAMA)

    @property
    def _prefixes(self) -> tuple[str, str]:
        return next((prefixes for family, prefixes in _TASK_PREFIXES.items() if family in self._model), ("", ""))

    def _embed(self, texts: list[str]) -> list[Vector]:
        import httpx
        import ollama

        try:
            with ollama.Client(self.url, timeout=self.timeout) as client:
                vectors = client.embed(self._model, [text.strip() or "-" for text in texts]).embeddings
        except httpx.TimeoutException:
            raise ServiceError(f"Ollama sent no vectors in {self.timeout:g} seconds. Raise llm_timeout.") from None
        except (ConnectionError, httpx.TransportError):
            raise ServiceError("Ollama does not answer. Run `ollama serve`, or set ollama_url.") from None
        except ollama.ResponseError as error:
            cure = f" Run `ollama pull {self._model}`." if error.status_code == httpx.codes.NOT_FOUND else ""
            cause = " ".join(str(error.error).split())[:200]
            raise ServiceError(f"Ollama cannot embed with {self._model}: {cause}.{cure}") from None
        except (ValueError, TypeError):
            vectors = []
        if len(vectors) != len(texts) or not _usable(vectors):
            raise ServiceError(f"Ollama sent no vectors from {self._model}. Is it an embedding model?")
        return [list(vector) for vector in vectors]


def choose_embedder(asked: str | None, recorded: str | None, collection: str) -> str:
    """The embedder to use now. `none` goes with any other, since it neither writes nor reads a vector."""
    if asked is None:
        return recorded or DEFAULT
    name = asked.strip().removesuffix(":latest")
    name = name.lower() if name.lower() in (NONE, DEFAULT) else name
    if name not in (NONE, DEFAULT) and not (name.startswith(OLLAMA) and name != OLLAMA):
        raise InputError(f"There is no embedder {asked!r}. Use minilm, none or ollama:MODEL.")
    if recorded not in (None, NONE, name) and name != NONE:
        raise InputError(
            f"Collection {collection!r} was embedded with {recorded}, not {name}. "
            f"Use --embed {recorded}, or another --collection."
        )
    return name


def make_embedder(name: str, settings: Settings) -> Embedder | None:
    if name == NONE:
        return None
    if name == DEFAULT:
        return MiniLM(settings.cache / "models")
    return Ollama(name, settings.ollama_url, settings.llm_timeout)


def _usable(vectors: Sequence[Sequence[float]]) -> bool:
    """Of one length, finite and not nil, since others would fail in Postgres or rank at random."""
    return len(set(map(len, vectors))) == 1 and all(any(one) and math.isfinite(sum(one)) for one in vectors)


@cache
def _load_minilm(folder: Path) -> "TextEmbedding":
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    if all(model["model"] != _MINILM_REPOSITORY for model in TextEmbedding.list_supported_models()):
        TextEmbedding.add_custom_model(
            _MINILM_REPOSITORY,
            pooling=PoolingType.MEAN,
            normalization=True,
            sources=ModelSource(hf=_MINILM_REPOSITORY),
            dim=384,
            model_file="onnx/model_quantized.onnx",
        )
    return TextEmbedding(_MINILM_REPOSITORY, threads=1, specific_model_path=str(_fetch_minilm(folder)))


def _fetch_minilm(folder: Path) -> Path:
    """Download the model once. fastembed's own download retries for most of a minute when there is no network."""
    from filelock import FileLock
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import disable_progress_bars  # type: ignore[attr-defined]

    names = ("config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")
    target = folder / DEFAULT
    try:
        with FileLock(folder / f"{DEFAULT}.lock"):
            for name in (*names, "onnx/model_quantized.onnx"):
                if not (target / name).is_file():
                    disable_progress_bars()
                    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # It announces each retry.
                    hf_hub_download(_MINILM_REPOSITORY, name, local_dir=target)
    except Exception as error:  # The hub's errors share no base class, and differ between its versions.
        raise ServiceError(
            f"Could not download {_MINILM_REPOSITORY} from huggingface.co into {target} ({type(error).__name__}). "
            "Check the network and the disk, or use --embed none."
        ) from error
    return target
