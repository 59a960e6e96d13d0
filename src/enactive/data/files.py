"""Files that are either whole or absent, and folders that one process writes at a time."""

import json
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """Yield a draft path to write a file or a folder to; it takes the name `path` only if the block ends well.

    A file replaces what was at `path`. A folder cannot replace one that holds anything.
    """
    draft = path.with_name(f".{path.stem}.partial{path.suffix}")
    path.parent.mkdir(parents=True, exist_ok=True)
    _discard(draft)
    try:
        yield draft
        if draft.is_file():
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
        draft.replace(path)
    finally:
        _discard(draft)


def _discard(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def claim(folder: Path, kind: str, version: int, settings: dict[str, Any]) -> Iterator[None]:
    """Hold `folder` for the work that `settings` describe, which are kept in its `<kind>.json`.

    The folder must be new, empty, or claimed before with the same settings; anything else is refused untouched.
    """
    check_claim(folder, kind, version, settings)
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise ValueError(f"another process is writing to {folder}") from None
    try:
        if not check_claim(folder, kind, version, settings):
            with whole(folder / f"{kind}.json") as draft:
                content = {"format": f"enactive-{kind}", "version": version, "settings": settings}
                draft.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")
        yield
    finally:
        lock.release()


def read_settings(folder: Path, kind: str, version: int) -> dict[str, Any]:
    """The settings that `folder` was claimed with."""
    path = folder / f"{kind}.json"
    if not path.is_file():
        raise ValueError(f"{folder} holds no {kind}: there is no {path.name} in it")
    try:
        content = json.loads(path.read_bytes())
        found, settings = int(content["version"]), dict(content["settings"])
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is damaged or was not written by enactive ({error})") from None
    check_version(path, found, version)
    return settings


def check_version(path: Path, found: int, known: int) -> None:
    if found > known:
        raise ValueError(f"{path} has format version {found} and this enactive reads up to {known}; upgrade enactive")


def check_claim(folder: Path, kind: str, version: int, settings: dict[str, Any], ignored: Collection[str] = ()) -> bool:
    """Whether the folder is already claimed for these settings. Raises if it holds anything else."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file; the output must be a folder")
    if not (folder / f"{kind}.json").exists():
        if folder.exists() and any(not entry.name.startswith(".") for entry in folder.iterdir()):
            raise ValueError(f"{folder} is not empty and holds no {kind}; choose a new or empty folder")
        return False
    stored = {name: value for name, value in read_settings(folder, kind, version).items() if name not in ignored}
    changes = list(_differences(stored, json.loads(json.dumps(settings))))
    if changes:
        raise ValueError(f"{folder} was made with other settings ({'; '.join(changes)}); choose another folder")
    return True


def _differences(stored: Any, asked: Any, name: str = "") -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(asked, dict):
        for key in stored | asked:
            yield from _differences(stored.get(key), asked.get(key), f"{name}.{key}" if name else key)
    elif stored != asked:
        yield f"{name} is {stored} there and {asked} now"
