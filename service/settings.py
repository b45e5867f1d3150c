"""The server's settings. Each is a flag of `poseblend serve`, and a `POSEBLEND_*` variable."""

import ipaddress
import os
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SecretStr, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from poseblend.scene.limits import MEGABYTE, Limits

DEFAULT_DATA = Path("poseblend-data")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower().rstrip(".") == "localhost"


class Settings(BaseSettings, Limits):
    model_config = SettingsConfigDict(env_prefix="POSEBLEND_", env_ignore_empty=True, hide_input_in_errors=True)

    host: str = Field("127.0.0.1", description="the address to listen on; any but loopback needs a token")
    port: int = Field(8000, ge=0, le=65535, description="the port; 0 takes a free one")
    data: Path = Field(DEFAULT_DATA, description="the folder that worlds are stored in")
    token: SecretStr | None = Field(None, description="the bearer token that every request must then have")
    allowed_origins: Annotated[list[str], NoDecode] = Field(
        [], description="other sites whose pages may call, with commas between"
    )
    workers: int = Field(min(os.cpu_count() or 1, 4), ge=1, le=256, description="processes that hold worlds")
    synchronous: Literal["NORMAL", "FULL"] = Field(
        "FULL", description="NORMAL is faster, but a power cut can lose its last requests"
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field("info", description="debug logs every request")
    idle_seconds: float = Field(300, gt=0, description="seconds unused, after which a world leaves memory")
    rebase_idle_seconds: float = Field(5, gt=0, description="seconds of replay past which an idle world is rebased")
    rebase_busy_seconds: float = Field(60, gt=0, description="seconds of replay past which any world is rebased")
    max_catch_up_seconds: float = Field(
        0.25, gt=0, description="seconds that a running world may lag before it drops time"
    )
    max_request_bytes: int = Field(32 * MEGABYTE, gt=0, description="bytes in one JSON request")
    max_nesting: int = Field(32, gt=0, description="levels of nesting in one JSON request")
    max_steps: int = Field(100_000, gt=0, description="steps in one request")
    max_request_seconds: float = Field(30, gt=0, description="seconds of work in one request")
    max_worlds: int = Field(10_000, gt=0, description="stored worlds")
    max_open_worlds: int = Field(32, gt=0, description="worlds in memory in one worker, running ones apart")
    max_worker_bytes: int = Field(3072 * MEGABYTE, ge=512 * MEGABYTE, description="bytes of memory in one worker")
    max_overflow_workers: int = Field(8, gt=0, le=256, description="extra workers, for worlds that hold others up")
    max_disk_bytes: int = Field(20_480 * MEGABYTE, gt=0, description="bytes in the store and its write-ahead log")
    max_recording_bytes: int = Field(128 * MEGABYTE, gt=0, description="bytes of poses in one recording or take")
    max_recordings: int = Field(10_000, gt=0, description="recordings that are under way")
    max_buffered_events: int = Field(10_000, gt=0, description="events that a world keeps for slow streams")

    @field_validator("allowed_origins", mode="before")
    @classmethod
    def _split(cls, value: Any) -> Any:
        return (
            [each.strip().rstrip("/") for each in value.split(",") if each.strip()] if isinstance(value, str) else value
        )

    @model_validator(mode="after")
    def _guarded(self) -> Self:
        if not is_loopback(self.host) and not (self.token and self.token.get_secret_value()):
            raise ValueError(
                f"{self.host} can be reached from other machines, so it needs a token. Set POSEBLEND_TOKEN"
            )
        return self
