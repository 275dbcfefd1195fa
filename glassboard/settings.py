"""The host's settings: every `GLASSBOARD_*` environment variable is read here and nowhere else."""

import os
from functools import lru_cache
from typing import Literal

from pydantic import DirectoryPath, Field, FilePath, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from glassboard.errors import InputError

PREFIX = "GLASSBOARD_"


class Settings(BaseSettings):
    """One field per variable; `docs/hosting.md` describes each."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    weights: DirectoryPath | None = None
    models: DirectoryPath | None = None
    stockfish: str | None = None
    book: FilePath | None = None
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    precision: Literal["auto", "float32", "bfloat16"] = "auto"

    llm_url: str | None = None
    llm_model: str | None = None
    llm_key: SecretStr | None = None
    llm_share_key: bool = False
    llm_calls_per_hour: int = Field(default=20, ge=1)
    hf_llm: str = "openai/gpt-oss-120b"
    local_llm: str = "HuggingFaceTB/SmolLM3-3B"

    # Set by Hugging Face, not by the host.
    space_id: str | None = Field(default=None, validation_alias="SPACE_ID")
    oauth_client_id: str | None = Field(default=None, validation_alias="OAUTH_CLIENT_ID")
    zero_gpu: bool = Field(default=False, validation_alias="SPACES_ZERO_GPU")


_VARIABLES = [
    str(field.validation_alias or PREFIX + name.upper())
    for name, field in Settings.model_fields.items()
]


def settings() -> Settings:
    """Read the environment as it is now. A bad value raises `InputError` naming its variable."""
    return _parsed(tuple(map(os.environ.get, _VARIABLES)))


@lru_cache(maxsize=1)
def _parsed(values: tuple[str | None, ...]) -> Settings:
    """`values` is only the cache's key: parsing is too slow to repeat for every frame drawn."""
    try:
        return Settings()
    except ValidationError as error:
        faults = (f"{PREFIX}{str(e['loc'][0]).upper()}: {e['msg']}." for e in error.errors())
        raise InputError(" ".join(faults)) from None
