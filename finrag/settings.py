"""Settings, from flags, then the environment, then `.env`, then `finrag.toml`, then other programs' variables."""

import json
import logging
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import platformdirs
from openinference.semconv.resource import ResourceAttributes
from pydantic import AliasChoices, Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import (
    BaseSettings,
    EnvSettingsSource,
    InitSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)
from rapidfuzz import fuzz, process

from finrag import variables
from finrag.errors import InputError
from finrag.files.text import read_text
from finrag_core.finance.vocabulary import extend_vocabulary

SETTINGS_FILE = Path("finrag.toml")
DEFAULT_THRESHOLDS = {"balance_sheet": 0.95, "10k_filing": 0.85, "annual_report": 0.80, "earnings_call": 0.70}
_PREFIX = "FINRAG_"

log = logging.getLogger(__name__)


class Settings(BaseSettings):
    """Every setting. Its environment variable is FINRAG_ and its name, unless another is given."""

    model_config = SettingsConfigDict(
        env_prefix=_PREFIX, env_ignore_empty=True, extra="ignore", frozen=True, populate_by_name=True
    )

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("finrag"))
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("finrag"))
    """What can be rebuilt and is shared between homes: models, vectors, the Phoenix server's environment."""
    collection: str = Field("default", min_length=1, max_length=100)
    vocabulary: Path | None = None

    database_url: SecretStr | None = None
    phoenix_url: str | None = Field(
        None, validation_alias=AliasChoices("FINRAG_PHOENIX_URL", "PHOENIX_ENDPOINT", "PHOENIX_COLLECTOR_ENDPOINT")
    )
    phoenix_api_key: SecretStr | None = Field(
        None, validation_alias=AliasChoices("FINRAG_PHOENIX_API_KEY", "PHOENIX_API_KEY")
    )
    project: str = Field("finrag", min_length=1)
    trace: bool = True
    privacy: bool = False

    parser: Literal["pdfium", "pdfplumber"] = "pdfium"
    chunk_size: int = Field(1500, ge=200, le=20_000)
    """In characters, as is the overlap."""
    chunk_overlap: int = Field(150, ge=0)
    embed: str | None = None
    """`minilm`, `none` or `ollama:MODEL`. Unset, a collection keeps its embedder and a new one takes `minilm`."""
    workers: int | None = Field(None, ge=1)
    ray: str | None = None
    edgar_user_agent: str | None = None
    edgar_url: str | None = None
    """A mirror that stands in for both of EDGAR's hosts."""

    routing: bool = True
    merge_overlaps: bool = True
    top_k: int = Field(8, ge=1, le=200)
    llm: str | None = None
    """`ollama:MODEL`, `openai:MODEL` or `anthropic:MODEL`. Unset, the reader answers."""
    llm_url: str | None = None
    llm_api_key: SecretStr | None = None
    ollama_url: str = "http://127.0.0.1:11434"
    context_window: int = Field(8192, ge=256)
    max_tokens: int = Field(700, ge=1)
    temperature: float = Field(0, ge=0, le=2)
    thinking: bool | Literal["low", "medium", "high"] = False
    """Whether, or how long, an Ollama model thinks before it replies. Thoughts count towards `max_tokens`."""
    llm_timeout: float = Field(120, gt=0)
    guard: bool = False
    recording: Path | None = None
    """A file of model replies to replay. With `record`, the model is called for those that it lacks."""
    record: bool = False

    judge: str | None = None
    judge_calls: int = Field(1000, ge=0)
    """The most answers a day whose undecided claims one process sends to the judge."""
    evaluators: Annotated[tuple[str, ...], NoDecode] = ()
    """The user's own evaluators, each as `module:function`."""
    thresholds: dict[str, float] = DEFAULT_THRESHOLDS
    risk_threshold: float | None = Field(None, gt=0, le=1)
    """The risk from which a figure is called faulty. Unset, the checker's own holds."""

    @field_validator("home", "cache")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @field_validator("evaluators", mode="before")
    @classmethod
    def _listed(cls, value: Any) -> Any:
        """Text holds a JSON list, or names between commas."""
        if not isinstance(value, str):
            return value
        return json.loads(value) if value.lstrip().startswith("[") else value.replace(",", " ").split()

    @field_validator("llm")
    @classmethod
    def _none_for_the_reader(cls, name: str | None) -> str | None:
        """The reader has a name, so that a flag or a variant can choose it over a model that a file sets."""
        return None if name == "reader" else name

    @field_validator("thresholds")
    @classmethod
    def _over_defaults(cls, thresholds: dict[str, float]) -> dict[str, float]:
        if not all(0 <= threshold <= 1 for threshold in thresholds.values()):
            raise ValueError("each threshold must be between 0 and 1")
        return DEFAULT_THRESHOLDS | thresholds

    @model_validator(mode="after")
    def _overlap_fits(self) -> Self:
        if self.chunk_overlap * 2 > self.chunk_size:
            raise ValueError("chunk_overlap must be at most half of chunk_size")
        return self

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        in_env_file = EnvSettingsSource(settings_cls)
        in_env_file.env_vars = variables.in_file()
        in_settings_file = InitSettingsSource(settings_cls, _standard_defaults() | _settings_in_file())
        return init_settings, env_settings, in_env_file, in_settings_file

    def vocabulary_setup(self) -> Callable[[], object]:
        """What makes the user's line items known to a process. It holds them itself, so it can run on any machine."""
        return partial(extend_vocabulary, _read_toml(self.vocabulary) if self.vocabulary else {})

    def apply_vocabulary(self) -> None:
        """Make the user's line items known to this process."""
        try:
            self.vocabulary_setup()()
        except ValueError as error:
            raise InputError(f"{self.vocabulary}: {error}") from error


def load_settings(**flags: Any) -> Settings:
    """Read the settings and apply the user's vocabulary. A flag that is None was not given."""
    settings = read_settings(**flags)
    settings.apply_vocabulary()
    return settings


def read_settings(**flags: Any) -> Settings:
    """As `load_settings`, but the vocabulary of this process stays as it is."""
    _reject_unknown(flags, "load_settings")
    _warn_of_misspelt_variables()
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        name = f" {first['loc'][0]}" if first["loc"] else ""
        raise InputError(f"Bad setting{name}: {first['msg'].removeprefix('Value error, ')}.") from error
    except ValueError as error:
        raise InputError(f"Bad setting: {error}.") from error


def _settings_in_file() -> dict[str, Any]:
    values = _read_toml(SETTINGS_FILE) if SETTINGS_FILE.is_file() else {}
    _reject_unknown(values, str(SETTINGS_FILE))
    return values


def _standard_defaults() -> dict[str, str]:
    """The address and project that are set for any traced program. A setting of finrag's own wins, wherever it is."""
    defaults: dict[str, str] = {}
    for given in (variables.in_file(), variables.in_environment()):
        resource = variables.pairs(given.get("otel_resource_attributes", ""))
        project = given.get("phoenix_project") or given.get("phoenix_project_name")
        found = {
            "phoenix_url": given.get("otel_exporter_otlp_traces_endpoint") or given.get("otel_exporter_otlp_endpoint"),
            "project": project or resource.get(ResourceAttributes.PROJECT_NAME),
        }
        defaults |= {name: value.strip() for name, value in found.items() if value}
    return defaults


def _warn_of_misspelt_variables() -> None:
    """Only a warning, since other programs may use the prefix: Kubernetes does, for a service named finrag."""
    names = {name.upper() for name in variables.everywhere()}
    given = {name.removeprefix(_PREFIX).lower() for name in names if name.startswith(_PREFIX)}
    for name in sorted(given - Settings.model_fields.keys()):
        if near := process.extractOne(name, list(Settings.model_fields), scorer=fuzz.ratio, score_cutoff=80):
            log.warning("%s%s is ignored. Did you mean %s%s?", _PREFIX, name.upper(), _PREFIX, near[0].upper())


def _reject_unknown(values: dict[str, Any], source: str) -> None:
    for name in values.keys() - Settings.model_fields.keys():
        near = process.extractOne(name.lower(), list(Settings.model_fields), score_cutoff=70)
        raise InputError(f"{source}: there is no setting {name!r}." + (f" Did you mean {near[0]!r}?" if near else ""))


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error
