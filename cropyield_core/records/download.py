"""Getting catalogue files into the workspace, from their addresses or from a mirror."""

import logging
import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import urlsplit

import pooch
import requests

from cropyield_core.errors import CropyieldError
from cropyield_core.gate import Permit
from cropyield_core.progress import Progress, stage
from cropyield_core.records.catalogue import Source

MIRROR_VARIABLE = "CROPYIELD_MIRROR"
TIMEOUT_S = (10, 60)


def mirror_folder() -> Path | None:
    mirror = os.environ.get(MIRROR_VARIABLE)
    return Path(mirror).expanduser().resolve() if mirror else None


def download(permit: Permit, sources: Sequence[Source], progress: Progress) -> None:
    """Files that are already there with the right checksum are left alone."""
    if permit.workspace.generated:
        raise CropyieldError("This is the demo workspace. Real records are never mixed with generated ones.")
    pooch.get_logger().setLevel(logging.WARNING)
    total_bytes = sum(source.size_bytes for source in sources)
    done_bytes = 0
    for source in sources:
        within = stage(progress, done_bytes / total_bytes, (done_bytes + source.size_bytes) / total_bytes)
        _retrieve(source, permit.workspace.downloads / source.path, within)
        done_bytes += source.size_bytes


def _retrieve(source: Source, target: Path, progress: Progress) -> None:
    mirror = mirror_folder()
    progress(0, f"Fetching {source.path}")
    downloader = (
        _mirror_copier(mirror / source.path)
        if mirror
        else pooch.HTTPDownloader(progressbar=_ByteCounter(source, progress), chunk_size=1 << 16, timeout=TIMEOUT_S)
    )
    host = urlsplit(source.url).hostname
    try:
        pooch.retrieve(source.url, f"sha256:{source.sha256}", target.name, target.parent, downloader=downloader)
    except requests.HTTPError as error:
        raise CropyieldError(f"{host} did not give {source.path}: {error}") from error
    except requests.RequestException as error:
        raise CropyieldError(
            f"Could not download {source.path} from {host}. Is this computer offline? Connect and try again, "
            f"or set {MIRROR_VARIABLE} to a folder that holds the files. Finished files are kept."
        ) from error
    except ValueError as error:
        raise CropyieldError(
            f"{source.path} from {mirror or host} does not match its SHA-256 checksum, so it was not kept. "
            "That copy is damaged or has been changed."
        ) from error


def _mirror_copier(original: Path) -> Callable[[str, str, object], None]:
    def copy(url: str, target: str, registry: object) -> None:
        if not original.is_file():
            raise CropyieldError(f"The mirror lacks {original}. Add it, or unset {MIRROR_VARIABLE} to download it.")
        shutil.copyfile(original, target)

    return copy


class _ByteCounter:
    """The progress bar interface that pooch drives."""

    def __init__(self, source: Source, progress: Progress) -> None:
        self.source, self.progress = source, progress
        self.total = self.done_bytes = 0

    def update(self, size_bytes: int) -> None:
        self.done_bytes += size_bytes
        self.progress(min(self.done_bytes / self.source.size_bytes, 1), f"Fetching {self.source.path}")

    def reset(self) -> None:
        self.done_bytes = 0

    def close(self) -> None:
        self.progress(1, f"Checking {self.source.path}")
