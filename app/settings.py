"""Every setting, read from the environment. docs/operations.md describes each."""

from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt, SecretStr
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

GIB = 2**30


def _split_commas(value: Any) -> Any:
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else value


Key = Annotated[SecretStr, Field(min_length=1)]
CommaSeparated = BeforeValidator(_split_commas)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TAGTIDE_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    data_dir: Path = Field(default_factory=lambda: user_data_path("tagtide"))
    database_url: SecretStr | None = None
    broker_url: SecretStr | None = None

    api_key: Annotated[list[Key], NoDecode, CommaSeparated] = []
    read_key: Annotated[list[Key], NoDecode, CommaSeparated] = []
    cors_origins: Annotated[list[str], NoDecode, CommaSeparated] = []

    max_file_bytes: PositiveInt = 4 * GIB
    max_json_bytes: PositiveInt = GIB // 2
    max_queued_jobs: PositiveInt = 5_000
    max_queued_bytes: PositiveInt = 16 * GIB

    lease_seconds: PositiveFloat = 20
    part_seconds: PositiveFloat = 1_800
    shutdown_seconds: PositiveFloat = 5
    retention_days: PositiveFloat | None = None
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    @property
    def needs_key(self) -> bool:
        return bool(self.api_key or self.read_key)

    def private_dir(self, name: str = "") -> Path:
        """The data directory, or a folder in it, made so that only its owner can enter."""
        for folder in (self.data_dir, self.data_dir / name):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder.resolve()
