"""The two decorators that every kernel uses, and the folder that caches what they compile."""

import functools
import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

# With reference counting off nothing can allocate, and arrays cost nothing to pass.
OPTIONS = {"error_model": "numpy", "_nrt": False}


@functools.cache
def cache_folder() -> Path | None:
    """A writable folder named after all of the tower's sources, or None.

    Numba alone would keep a stale kernel after a change to a helper in another file.
    """
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    folder = Path(os.environ.get("ENACTIVE_CACHE") or user_cache_path("enactive")) / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def scalar(function: Function) -> Function:
    """A helper that kernels call. It allocates nothing and checks no bounds."""
    return register_jitable(**OPTIONS, no_cfunc_wrapper=True)(function)


def kernel(function: Function) -> Function:
    """An entry point that Python calls. It releases the GIL, so threads can share a batch of worlds."""
    folder, users_folder = cache_folder(), numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)
    try:
        return cast(Function, numba.njit(function, cache=folder is not None, nogil=True, error_model="numpy"))
    finally:
        numba.config.CACHE_DIR = users_folder
