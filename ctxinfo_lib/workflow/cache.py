"""Downloads and derived files, built once and shared between processes."""

import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ctxinfo_lib.workflow.files import digest, make_folder

# `verify` points this at an empty folder, so that it starts from raw data but downloads nothing twice.
DERIVED_VARIABLE = "_CTXINFO_DERIVED"

Builder = Callable[[Path], None]


def cache_root() -> Path:
    if chosen := os.environ.get("CTXINFO_CACHE"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ctxinfo"


def _build(folder: Path, build: Builder, wait: bool) -> None:
    if folder.exists():
        return
    try:
        lock = FileLock(f"{folder}.lock").acquire(blocking=wait)
    except Timeout:
        return
    with lock:
        if folder.exists():
            return
        scratch = folder.with_suffix(".part")
        shutil.rmtree(scratch, ignore_errors=True)
        build(make_folder(scratch))
        scratch.rename(folder)


def cached_folders(kind: str, jobs: Sequence[tuple[Any, Builder]]) -> list[Path]:
    """A folder for each (config, builder). Processes that ask for the same folders share the work."""
    parent = make_folder(Path(os.environ.get(DERIVED_VARIABLE) or cache_root() / "derived") / kind)
    folders = [parent / digest(config) for config, _ in jobs]
    for wait in (False, True):
        for folder, (_, build) in zip(folders, jobs, strict=True):
            _build(folder, build, wait)
    return folders


def cached_folder(kind: str, config: Any, build: Builder) -> Path:
    """The folder that `build` fills. `config` must hold everything that determines its content."""
    return cached_folders(kind, [(config, build)])[0]
