"""The Python side of drawing: sizes, buffers and threads."""

import functools
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from enactive.tower.rendering.art.atlas import load_atlas
from enactive.tower.rendering.canvas import new_canvas
from enactive.tower.rendering.frame import draw
from enactive.tower.rules import MAX_IMAGE_SIZE, MIN_IMAGE_SIZE

PIXELS_PER_THREAD = 60_000  # With less to draw, waking a thread costs more than it saves.


class Frames(NamedTuple):
    """[N, size, size, 3] uint8, [N, size, size] float32 and [N, size, size] uint8; the last two only on request."""

    image: np.ndarray
    depth: np.ndarray | None
    segmentation: np.ndarray | None


class _Scratch(threading.local):
    def __init__(self) -> None:
        self.canvas = new_canvas()


_scratch = _Scratch()


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(os.cpu_count(), thread_name_prefix="enactive-tower")


def _draw(worlds: np.ndarray, order: np.ndarray, counts: np.ndarray, size: int, *arrays: np.ndarray) -> bool:
    return draw(worlds, order, counts, size, _scratch.canvas, *arrays)


def render(
    worlds: np.ndarray, size: int, *, depth: bool = False, segmentation: bool = False, threads: int = 1
) -> Frames:
    """Draw [N] WORLD records into new arrays."""
    if not MIN_IMAGE_SIZE <= size <= MAX_IMAGE_SIZE:
        raise ValueError(f"the image size is {size}; it must be from {MIN_IMAGE_SIZE} to {MAX_IMAGE_SIZE}")
    count, pixels = len(worlds), size * size
    images = np.empty((count, pixels * 3), np.uint8)
    depths, segments = np.empty((count, pixels * depth), np.float32), np.empty((count, pixels * segmentation), np.uint8)
    threads = min(threads, count, count * pixels // PIXELS_PER_THREAD)
    order = worlds["look"]["theme"].argsort(kind="stable")  # One theme's textures just fit a core's cache.
    work = worlds, order, np.zeros(2, np.int64), size, load_atlas(), images, depths, segments
    jobs = [_pool(os.getpid()).submit(_draw, *work) for _ in range(threads - 1)]
    if not _draw(*work):
        for job in jobs:
            job.result()
    return Frames(
        images.reshape(count, size, size, 3),
        depths.reshape(count, size, size) if depth else None,
        segments.reshape(count, size, size) if segmentation else None,
    )
