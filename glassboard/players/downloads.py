"""Finds a model's files: in the host's weights folder, beside its card, or by download."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError
from tqdm.auto import tqdm

from glassboard.errors import ModelUnavailable
from glassboard.players.catalogue import Source
from glassboard.settings import settings

Progress = Callable[[int, int], None]
"""Told the bytes downloaded so far, and the total."""

_OFFLINE = "It has not been downloaded, and downloads are turned off (HF_HUB_OFFLINE)."


def locate(source: Source, name: str, beside: Path, files: list[str], progress: Progress) -> Path:
    """The folder that holds `source`'s files. Only those that match `files` are downloaded."""
    weights = settings().weights
    if weights and (local := weights / (source.folder or name)).is_dir():
        return local
    if source.repository:
        return _from_hub(source.repository, source.revision, files, progress)
    if source.urls:
        return _from_urls(source, source.folder or name)
    return beside


def _from_hub(repository: str, revision: str | None, files: list[str], progress: Progress) -> Path:
    class Bar(tqdm):  # type: ignore[type-arg]
        """The terminal's progress bar, which also reports the bytes written."""

        def __init__(self, *args: Any, **kwargs: Any) -> None:
            self._counts_bytes = str(kwargs.get("desc")).startswith("Reconstructing")
            self._written = 0.0
            kwargs.update(disable=None, leave=False)
            super().__init__(*args, **kwargs)

        def update(self, n: float | None = 1) -> None:
            super().update(n or 0)
            self._written += n or 0
            if self._counts_bytes and self.total:
                progress(int(self._written), int(self.total))

    try:
        return Path(
            huggingface_hub.snapshot_download(
                repository, revision=revision, allow_patterns=files, tqdm_class=Bar
            )
        )
    except Exception as error:
        if huggingface_hub.is_offline_mode():
            raise ModelUnavailable(_OFFLINE) from error
        refusal = error if isinstance(error, HfHubHTTPError) else error.__cause__
        if isinstance(refusal, HfHubHTTPError):
            status = refusal.response.status_code
            raise ModelUnavailable(f"The Hub refused {repository} (HTTP {status}).") from error
        raise ModelUnavailable(f"{repository} could not be downloaded from the Hub.") from error


def _from_urls(source: Source, name: str) -> Path:
    folder = huggingface_hub.cached_assets_path("glassboard", name)
    path = folder / str(source.file)
    if path.exists() and hashlib.sha256(path.read_bytes()).hexdigest() == source.sha256:
        return folder
    if huggingface_hub.is_offline_mode():
        raise ModelUnavailable(_OFFLINE)
    reason = ""
    for url in source.urls:
        try:
            content = httpx2.get(url, follow_redirects=True, timeout=20).raise_for_status().content
        except httpx2.HTTPError:
            reason = f"{source.file} could not be downloaded from {httpx2.URL(url).host}."
            continue
        if hashlib.sha256(content).hexdigest() == source.sha256:
            path.write_bytes(content)
            return folder
        reason = f"The download of {source.file} does not match its checksum."
    raise ModelUnavailable(reason)
